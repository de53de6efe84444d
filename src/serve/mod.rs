//! The board in a browser. `docs/serve.md` is the manual, and `web/` holds the page.
//!
//! A [`table`] is plain state and the only referee. A [`room`] shares one among the [`socket`]s of
//! its visitors, and sends its thinking to the [`engines`]. The [`hall`] holds the rooms, behind
//! the [`routes`], which the [`door`] and the [`site`] guard.

mod advice;
mod connection;
mod door;
mod engines;
mod hall;
mod lease;
mod limits;
mod room;
mod routes;
mod share;
mod site;
mod socket;
mod table;
#[cfg(test)]
mod tests;
mod view;
mod visitor;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

pub use site::{PublicUrl, Site};
pub use visitor::Proxies;

/// Serves until the process is ended. One thread relays every table, and others do the thinking.
pub fn run(socket: TcpListener, site: Site, proxies: Proxies) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(serve(socket, site, proxies))
}

async fn serve(socket: TcpListener, site: Site, proxies: Proxies) -> io::Result<()> {
    socket.set_nonblocking(true)?;
    let door = door::Door::new(tokio::net::TcpListener::from_std(socket)?, proxies)?;
    let hall = Arc::new(hall::Hall::new(site));
    tokio::spawn(Arc::clone(&hall).sweep_for_ever());
    let service = routes::router(hall).into_make_service_with_connect_info::<lease::Lease>();
    axum::serve(door, service).await
}
