//! Refusals as HTTP responses.

use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

pub type Reply<T> = Result<T, Refused>;

#[derive(Clone)]
pub struct Refused(pub StatusCode, pub String);

/// The response also carries the refusal as an extension, for the log.
impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.0, Extension(self.clone()), self.1).into_response()
    }
}

pub fn missing(refusal: impl Into<String>) -> Refused {
    Refused(StatusCode::NOT_FOUND, refusal.into())
}

pub fn unavailable(refusal: impl Into<String>) -> Refused {
    Refused(StatusCode::SERVICE_UNAVAILABLE, refusal.into())
}
