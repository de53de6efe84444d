//! The page on which a running match is watched. It only reads, and only this computer reaches it.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::thread;

use axum::extract::{Path, State};
use axum::response::{Html, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::Value;

use super::assets::{self, WATCH};
use super::reply::{Reply, unavailable};
use super::{Proxies, Site};
use crate::arena::live::Live;
use crate::arena::report::Page;

#[derive(Clone)]
struct Watched {
    title: Arc<str>,
    live: Arc<Live>,
}

/// Serves the page on a thread of its own until the process ends, and returns its address.
pub fn watch(socket: TcpListener, title: &str, live: Arc<Live>) -> io::Result<String> {
    let site = Site::new(socket.local_addr()?, "localhost", None);
    let url = site.url().to_owned();
    let routes = Router::new()
        .route("/", get(Html(include_str!("../../web/reports/watch.html"))))
        .route("/{*file}", get(async |Path(file): Path<String>| assets::find(WATCH, &file)))
        .route("/api/live/{edition}", get(look))
        .route("/report", get(report))
        .with_state(Watched { title: title.into(), live });
    let runtime = super::runtime()?;
    let serve = super::serve_routes(socket, Arc::new(site), Proxies::default(), routes);
    thread::Builder::new().spawn(move || {
        runtime.block_on(serve).inspect_err(|error| log::error!("the watch page is down: {error}"))
    })?;
    Ok(url)
}

async fn look(State(watched): State<Watched>, Path(edition): Path<u64>) -> Json<Value> {
    let mut now = watched.live.look(edition);
    now["title"] = (*watched.title).into();
    Json(now)
}

/// The report on the games so far.
async fn report(State(Watched { title, live }): State<Watched>) -> Reply<Response> {
    let write = move || {
        let (mut page, leagues) = (Page::default(), live.leagues());
        anyhow::ensure!(!leagues.is_empty(), "The match has not begun.");
        leagues.iter().try_for_each(|league| page.add(league, |_| {}).map(drop))?;
        Ok(page.finish(&title))
    };
    let page =
        tokio::task::spawn_blocking(write).await.map_err(|it| unavailable(it.to_string()))?;
    Ok(assets::whole_page(page.map_err(|error| unavailable(format!("{error:#}")))?))
}
