//! Refusals as HTTP responses.

use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use crate::play::Refusal;

pub type Reply<T> = Result<T, Refused>;

#[derive(Clone)]
pub struct Refused(pub StatusCode, pub Refusal);

/// The response also carries the refusal as an extension, for the log.
impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.0, Extension(self.clone()), self.1).into_response()
    }
}

pub fn bad(refusal: impl ToString) -> Refused {
    Refused(StatusCode::BAD_REQUEST, refusal.to_string())
}

pub fn missing(refusal: impl Into<Refusal>) -> Refused {
    Refused(StatusCode::NOT_FOUND, refusal.into())
}

pub fn conflict(refusal: impl Into<Refusal>) -> Refused {
    Refused(StatusCode::CONFLICT, refusal.into())
}

pub fn unavailable(refusal: impl Into<Refusal>) -> Refused {
    Refused(StatusCode::SERVICE_UNAVAILABLE, refusal.into())
}
