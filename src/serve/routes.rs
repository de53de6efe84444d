//! What the server answers over HTTP. The routes under `/api` serve only its own page.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::hall::{Hall, NO_TABLE, token};
use super::limits::MESSAGE_BYTES;
use super::table::{Refusal, Seat, Table};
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
        .layer(DefaultBodyLimit::max(MESSAGE_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&hall), guard))
        .with_state(hall)
}

async fn guard(State(hall): State<Arc<Hall>>, request: Request, next: Next) -> Response {
    let admission = {
        let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or(""));
        hall.site.admit(text(header::HOST).unwrap_or(""), text(header::ORIGIN))
    };
    let mut response = match admission {
        Ok(()) => next.run(request).await,
        Err(refusal) => (StatusCode::FORBIDDEN, refusal).into_response(),
    };
    if response.status() == StatusCode::PAYLOAD_TOO_LARGE {
        let refusal = format!("A message may have {MESSAGE_BYTES} bytes at most.");
        response = (response.status(), refusal).into_response();
    }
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
    Json(new): Json<NewTable>,
) -> Reply<Json<Value>> {
    let unavailable = |refusal| (StatusCode::SERVICE_UNAVAILABLE, refusal);
    let key = token().map_err(unavailable)?;
    let person = |name| Seat::person(name, &key).map_err(bad);
    let seats = match new.opponent.as_str() {
        "friend" => [person("Player 1")?, person("Player 2")?],
        "remote" => [person(&new.name)?, Seat::Empty],
        level => [person(&new.name)?, Seat::Computer(level.parse().map_err(bad)?)],
    };
    let table = Table::new(new.rule.parse().map_err(bad)?, new.size.parse().map_err(bad)?, seats);
    Ok(Json(json!({ "table": hall.open(table).map_err(unavailable)?, "key": key })))
}

async fn connect(
    State(hall): State<Arc<Hall>>,
    Path(table): Path<String>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES);
    upgrade.read_buffer_size(MESSAGE_BYTES).on_upgrade(|socket| socket::attend(socket, hall, table))
}

async fn finished_game(
    State(hall): State<Arc<Hall>>,
    Path((table, file)): Path<(String, String)>,
) -> Reply<Response> {
    let room = hall.find(&table).ok_or(missing(NO_TABLE))?;
    let conflict = |refusal| (StatusCode::CONFLICT, refusal);
    let write = match file.as_str() {
        "game.sgf" => sgf::write,
        "game.psq" => psq::write,
        "review" => {
            let page = Html(room.review().await.map_err(conflict)?);
            return Ok(([(header::CONTENT_SECURITY_POLICY, REVIEW_POLICY)], page).into_response());
        }
        _ => return Err(missing("There is no such file.")),
    };
    let bytes = write(&room.read(Table::record).map_err(conflict)?).into_bytes();
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], bytes).into_response())
}

async fn todays_puzzles(State(hall): State<Arc<Hall>>) -> Json<Value> {
    let date = puzzles::today();
    let boards: Value =
        hall.puzzles(date).await.iter().map(|one| view::stones(&one.moves)).collect();
    Json(json!({ "date": date.to_string(), "size": puzzles::SIZE.width(), "boards": boards }))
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
    Json(attempt): Json<Try>,
) -> Reply<Json<Answer>> {
    let puzzles = hall.puzzles(attempt.date.parse().map_err(|_| bad("That is no date."))?).await;
    let puzzle = puzzles.get(attempt.puzzle).ok_or(missing("There is no such puzzle."))?;
    let point = socket::one_point(&attempt.point, puzzles::SIZE).map_err(bad)?;
    puzzle.answer(point).map(Json).ok_or_else(|| bad(format!("{point} is taken.")))
}
