//! The pages' files, which are built into the executable.

use axum::http::header;
use axum::response::{Html, IntoResponse, Response};

use super::reply::{Reply, missing};

/// The paths and the contents of files in `web/`.
pub type Assets = &'static [(&'static str, &'static str)];

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

pub const APP: Assets = assets![
    "app/analysis/analysis.css",
    "app/analysis/book.js",
    "app/analysis/display.js",
    "app/analysis/editing.js",
    "app/analysis/engine.js",
    "app/analysis/files.js",
    "app/analysis/moves.js",
    "app/analysis/opening.js",
    "app/analysis/picture.js",
    "app/analysis/proof.js",
    "app/analysis/rows.js",
    "app/analysis/saving.js",
    "app/analysis/screen.js",
    "app/analysis/study.js",
    "app/analysis/tree.js",
    "app/app.css",
    "app/calls.js",
    "app/controls.js",
    "app/database.js",
    "app/games.js",
    "app/host.js",
    "app/language.js",
    "app/lobby.js",
    "app/main.js",
    "app/picker.js",
    "app/puzzles.js",
    "app/review.js",
    "app/rules.js",
    "app/server.js",
    "app/settings.js",
    "app/sheet.js",
    "app/table.js",
    "languages/ja.json",
    "languages/ru.json",
    "languages/zh.json",
    "shared/base.css",
    "shared/board.js",
    "shared/chart.js",
    "shared/dom.js",
    "shared/icon.svg",
    "shared/review.js",
    "shared/screen.css",
    "shared/steps.js",
    "shared/text.js",
];

pub const WATCH: Assets = assets![
    "reports/match.css",
    "reports/standings.js",
    "reports/watch.js",
    "shared/base.css",
    "shared/board.js",
    "shared/dom.js",
    "shared/icon.svg",
];

pub fn find(assets: Assets, name: &str) -> Reply<Response> {
    let (_, text) =
        assets.iter().find(|it| it.0 == name).ok_or(missing("There is no such file."))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text).into_response())
}

/// A page that has its script and styles inside it, and may load nothing.
pub fn whole_page(page: String) -> Response {
    const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; \
        style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
    ([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(page)).into_response()
}
