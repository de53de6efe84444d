//! What the server answers over HTTP. The routes under `/api` serve only its own page.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{ConnectInfo, Path, State, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::{Html, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::Value;

use super::assets::{self, APP};
use super::caller::Caller;
use super::lease::Lease;
use super::limits::{MESSAGE_BYTES, UNSENT_BYTES};
use super::registry::Registry;
use super::socket;
use super::visitor::Visitor;
use crate::api::{LARGEST_FILE, envelope, file_too_large};
use crate::study::text::Text;

/// The one route whose body may be large. It reads that itself, once it has a place to work in.
pub const FILE_ROUTE: &str = "/api/file";

pub fn router(registry: Arc<Registry>) -> Router {
    Router::new()
        .route("/", get(Html(include_str!("../../web/index.html"))))
        .route("/{*file}", get(async |Path(file): Path<String>| assets::find(APP, &file)))
        .route("/api/socket", get(connect))
        .route(FILE_ROUTE, post(about_a_file))
        .with_state(registry)
}

async fn connect(
    State(registry): State<Arc<Registry>>,
    ConnectInfo(lease): ConnectInfo<Lease>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .max_message_size(MESSAGE_BYTES)
        .max_frame_size(MESSAGE_BYTES)
        .write_buffer_size(0)
        .max_write_buffer_size(UNSENT_BYTES)
        .read_buffer_size(1024)
        .on_upgrade(|socket| socket::attend(socket, lease, registry))
}

/// The request is in a header, and its file is the body.
async fn about_a_file(
    State(registry): State<Arc<Registry>>,
    Extension(visitor): Extension<Visitor>,
    headers: HeaderMap,
    body: Body,
) -> Json<Value> {
    let answer = async {
        let request = headers.get("kaya-request").map_or(&[][..], |value| value.as_bytes());
        let request = serde_json::from_slice(request).map_err(Text::plain)?;
        let permit = registry.engines.long.take_at_once(visitor)?;
        let file = to_bytes(body, LARGEST_FILE).await.map_err(|_| file_too_large())?;
        registry.engines.answer_about(request, file, &Caller::anonymous(visitor), permit).await
    };
    let answer = answer
        .await
        .inspect_err(|refusal| log::info!("refused {visitor}: {:?}", refusal.to_string()));
    Json(envelope(answer))
}
