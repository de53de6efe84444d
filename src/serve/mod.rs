//! The board in a browser. `docs/serve.md` is the manual, and `web/` holds the page.
//!
//! The [`listener`] accepts connections, each with a [`lease`]. Their requests pass the [`guard`]
//! to the [`routes`]. A page then keeps one [`socket`], which carries its [`calls`]. The tables are
//! in the [`store`], the [`registry`] holds a [`room`] for each that is in use, and the [`engines`]
//! do the thinking.
//! A match's [`watch`](mod@watch) page has routes of its own behind the same listener and guard.

mod assets;
mod caller;
mod calls;
mod clock;
mod connection;
mod engines;
mod guard;
mod lease;
mod limits;
mod listener;
mod notes;
mod pool;
mod registry;
mod reply;
mod room;
mod routes;
mod share;
mod site;
mod socket;
mod store;
#[cfg(test)]
mod tests;
mod visitor;
mod watch;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::{Router, middleware};
use tokio::runtime::Runtime;

pub use clock::today;
pub use engines::Books;
pub use site::{PublicUrl, Site};
pub use store::Store;
pub use visitor::Proxies;
pub use watch::watch;

/// Serves until the process is ended. One thread relays every table, and others do the thinking.
pub fn run(
    socket: TcpListener,
    site: Site,
    proxies: Proxies,
    store: Store,
    books: Option<Books>,
) -> io::Result<()> {
    runtime()?.block_on(serve(socket, site, proxies, store, books))
}

fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

async fn serve(
    socket: TcpListener,
    site: Site,
    proxies: Proxies,
    store: Store,
    books: Option<Books>,
) -> io::Result<()> {
    let site = Arc::new(site);
    let registry =
        Arc::new(registry::Registry::new(Arc::clone(&site), store, engines::Engines::new(books)));
    tokio::spawn(Arc::clone(&registry).sweep_for_ever());
    serve_routes(socket, site, proxies, routes::router(registry)).await
}

async fn serve_routes(
    socket: TcpListener,
    site: Arc<Site>,
    proxies: Proxies,
    routes: Router,
) -> io::Result<()> {
    socket.set_nonblocking(true)?;
    let listener = listener::Listener::new(tokio::net::TcpListener::from_std(socket)?, proxies)?;
    let guarded = routes
        .fallback(async || reply::missing("There is no such page."))
        .layer(middleware::from_fn_with_state(site, guard::guard));
    axum::serve(listener, guarded.into_make_service_with_connect_info::<lease::Lease>()).await
}
