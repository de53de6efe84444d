//! What every HTTP request passes through: its visitor, its checks, and the security headers.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::lease::Lease;
use super::limits::MESSAGE_BYTES;
use super::reply::{Refused, Reply};
use super::routes::FILE_ROUTE;
use super::site::Site;

/// The page may load nothing from outside.
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'";

/// Handlers find the request's `Visitor` among its extensions.
pub async fn guard(
    State(site): State<Arc<Site>>,
    ConnectInfo(lease): ConnectInfo<Lease>,
    mut request: Request,
    next: Next,
) -> Response {
    let lines = request.headers().get_all("x-forwarded-for").iter();
    let hops: Vec<_> = lines.map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    let visitor = lease.identify(&hops.join(","));
    request.extensions_mut().insert(visitor);
    let mut response = match receive(&site, request).await {
        Ok(request) => {
            lease.keep_alive();
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    lease.await_request();
    if response.status().is_client_error() || response.status().is_server_error() {
        let text = response.extensions().get().map_or("", |Refused(_, text)| text);
        log::info!("refused {visitor}: {} {text:?}", response.status().as_u16());
    }
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The request with its whole body, unless it is foreign or too large.
async fn receive(site: &Site, request: Request) -> Reply<Request> {
    let (head, body) = request.into_parts();
    let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or(""));
    let admission = site.admit(text(header::HOST).unwrap_or(""), text(header::ORIGIN));
    admission.map_err(|refusal| Refused(StatusCode::FORBIDDEN, refusal.into()))?;
    if head.uri.path() == FILE_ROUTE {
        return Ok(Request::from_parts(head, body));
    }
    let too_large = format!("A message may have {} KB at most.", MESSAGE_BYTES >> 10);
    let body = to_bytes(body, MESSAGE_BYTES).await;
    let body = body.map_err(|_| Refused(StatusCode::PAYLOAD_TOO_LARGE, too_large))?;
    Ok(Request::from_parts(head, body.into()))
}
