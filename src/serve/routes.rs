//! What the server answers over HTTP. The routes under `/api` serve only its own page.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{ConnectInfo, Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::hall::{Hall, token};
use super::lease::Lease;
use super::limits::{MESSAGE_BYTES, UNSENT_BYTES};
use super::room::NO_TABLE;
use super::table::{Refusal, Seat, Table};
use super::visitor::Visitor;
use super::{socket, view};
use crate::record::{psq, sgf};
use crate::study::puzzles::{self, Answer};

macro_rules! assets {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const PAGE: &str = include_str!("../../web/index.html");
const ASSETS: &[(&str, &str)] = assets![
    "base.css",
    "play.css",
    "icon.svg",
    "app.js",
    "board.js",
    "dom.js",
    "link.js",
    "picker.js",
    "puzzles.js",
    "rules.js",
    "table.js"
];
/// The page may load nothing from outside. The review page has its script and styles inside it.
const POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";
const REVIEW_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

type Reply<T> = Result<T, (StatusCode, Refusal)>;

fn bad(refusal: impl Into<Refusal>) -> (StatusCode, Refusal) {
    (StatusCode::BAD_REQUEST, refusal.into())
}

fn unavailable(refusal: Refusal) -> (StatusCode, Refusal) {
    (StatusCode::SERVICE_UNAVAILABLE, refusal)
}

fn missing(refusal: &str) -> (StatusCode, Refusal) {
    (StatusCode::NOT_FOUND, refusal.into())
}

pub fn router(hall: Arc<Hall>) -> Router {
    Router::new()
        .route("/", get(Html(PAGE)))
        .route("/t/{table}", get(Html(PAGE)))
        .route("/t/{table}/{file}", get(finished_game))
        .route("/assets/{name}", get(asset))
        .route("/api/tables", post(open_table))
        .route("/api/tables/{table}", get(connect))
        .route("/api/puzzles", get(todays_puzzles))
        .route("/api/puzzles/try", post(try_puzzle))
        .fallback(async || missing("There is no such page."))
        .layer(middleware::from_fn_with_state(Arc::clone(&hall), guard))
        .with_state(hall)
}

async fn guard(
    State(hall): State<Arc<Hall>>,
    ConnectInfo(lease): ConnectInfo<Lease>,
    mut request: Request,
    next: Next,
) -> Response {
    let lines = request.headers().get_all("x-forwarded-for").iter();
    let hops: Vec<_> = lines.map(|line| String::from_utf8_lossy(line.as_bytes())).collect();
    let visitor = lease.identify(&hops.join(","));
    request.extensions_mut().insert(visitor);
    let mut response = match receive(&hall, request).await {
        Ok(request) => {
            lease.keep_alive();
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    lease.await_request();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // An address holds a table's token.
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The request with its whole body, unless it is foreign or too large.
async fn receive(hall: &Hall, request: Request) -> Reply<Request> {
    let (head, body) = request.into_parts();
    let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or(""));
    let admission = hall.site.admit(text(header::HOST).unwrap_or(""), text(header::ORIGIN));
    admission.map_err(|refusal| (StatusCode::FORBIDDEN, refusal.into()))?;
    let too_large = format!("A message may have {MESSAGE_BYTES} bytes at most.");
    let body = to_bytes(body, MESSAGE_BYTES).await;
    Ok(Request::from_parts(head, body.or(Err((StatusCode::PAYLOAD_TOO_LARGE, too_large)))?.into()))
}

async fn asset(Path(name): Path<String>) -> Reply<impl IntoResponse> {
    let found = ASSETS.iter().find(|asset| asset.0 == name);
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], found.ok_or(missing("There is no such file."))?.1))
}

#[derive(Deserialize)]
struct NewTable {
    rule: String,
    size: String,
    /// A level, `friend` at the same device, or `remote`.
    opponent: String,
    name: String,
}

async fn open_table(
    State(hall): State<Arc<Hall>>,
    Extension(visitor): Extension<Visitor>,
    Json(new): Json<NewTable>,
) -> Reply<Json<Value>> {
    let key = token().map_err(unavailable)?;
    let person = |name| Seat::person(name, &key).map_err(bad);
    let seats = match new.opponent.as_str() {
        "friend" => [person("Player 1")?, person("Player 2")?],
        "remote" => [person(&new.name)?, Seat::Empty],
        level => [person(&new.name)?, Seat::Computer(level.parse().map_err(bad)?)],
    };
    let table = Table::new(new.rule.parse().map_err(bad)?, new.size.parse().map_err(bad)?, seats);
    Ok(Json(json!({ "table": hall.open(table, visitor).map_err(unavailable)?, "key": key })))
}

async fn connect(
    State(hall): State<Arc<Hall>>,
    Path(table): Path<String>,
    ConnectInfo(lease): ConnectInfo<Lease>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .max_message_size(MESSAGE_BYTES)
        .max_frame_size(MESSAGE_BYTES)
        .write_buffer_size(0)
        .max_write_buffer_size(UNSENT_BYTES)
        .read_buffer_size(MESSAGE_BYTES)
        .on_upgrade(|socket| socket::attend(socket, lease, hall, table))
}

async fn finished_game(
    State(hall): State<Arc<Hall>>,
    Extension(visitor): Extension<Visitor>,
    Path((table, file)): Path<(String, String)>,
) -> Reply<Response> {
    let room = hall.find(&table).ok_or(missing(NO_TABLE))?;
    let conflict = |refusal| (StatusCode::CONFLICT, refusal);
    let write = match file.as_str() {
        "game.sgf" => sgf::write,
        "game.psq" => psq::write,
        "review" => {
            let page = Html(room.review(visitor).await.map_err(conflict)?);
            return Ok(([(header::CONTENT_SECURITY_POLICY, REVIEW_POLICY)], page).into_response());
        }
        _ => return Err(missing("There is no such file.")),
    };
    let bytes = write(&room.read(Table::record).map_err(conflict)?).into_bytes();
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], bytes).into_response())
}

async fn todays_puzzles(
    State(hall): State<Arc<Hall>>,
    Extension(visitor): Extension<Visitor>,
) -> Reply<Json<Value>> {
    let date = puzzles::today();
    let puzzles = hall.puzzles(date, visitor).await.map_err(unavailable)?;
    let boards: Value = puzzles.iter().map(|one| view::stones(&one.moves)).collect();
    Ok(Json(json!({ "date": date.to_string(), "size": puzzles::SIZE.width(), "boards": boards })))
}

#[derive(Deserialize)]
struct Try {
    /// The page may have been open since yesterday.
    date: String,
    puzzle: usize,
    point: String,
}

async fn try_puzzle(
    State(hall): State<Arc<Hall>>,
    Extension(visitor): Extension<Visitor>,
    Json(attempt): Json<Try>,
) -> Reply<Json<Answer>> {
    let date = attempt.date.parse().map_err(|_| bad("That is no date."))?;
    let puzzles = hall.puzzles(date, visitor).await.map_err(unavailable)?;
    let puzzle = puzzles.get(attempt.puzzle).ok_or(missing("There is no such puzzle."))?;
    let point = socket::one_point(&attempt.point, puzzles::SIZE).map_err(bad)?;
    puzzle.answer(point).map(Json).ok_or_else(|| bad(format!("{point} is taken.")))
}
