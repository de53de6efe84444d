//! The board in a browser. `docs/serve.md` is the manual, and `web/` holds the page.
//!
//! A [`table`] is plain state and the only referee. A [`room`] shares one among the [`socket`]s of
//! its visitors, and sends its thinking to the [`engines`]. The [`hall`] holds the rooms, behind
//! the [`routes`], which the [`door`] and the [`site`] guard.

mod advice;
mod door;
mod engines;
mod hall;
mod limits;
mod room;
mod routes;
mod site;
mod socket;
mod table;
mod view;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

pub use site::{PublicUrl, Site};

/// Serves until the process is ended. One thread relays every table, and others do the thinking.
pub fn run(listener: TcpListener, site: Site) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let hall = Arc::new(hall::Hall::new(site));
        tokio::spawn(Arc::clone(&hall).sweep_for_ever());
        let door = door::Door::new(tokio::net::TcpListener::from_std(listener)?);
        axum::serve(door, routes::router(hall)).await
    })
}
