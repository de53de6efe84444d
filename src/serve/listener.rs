//! Accepts connections, and shares their limited number among the visitors.

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::connect_info::Connected;
use axum::serve::{self, IncomingStream};
use tokio::net::{TcpListener, TcpStream};

use super::connection::Connection;
use super::lease::Lease;
use super::limits::{CONNECTION_SHARE, CONNECTIONS, SPARE_FILES};
use super::share;
use super::visitor::{Proxies, Visitor};

pub struct Listener {
    socket: TcpListener,
    proxies: Arc<Proxies>,
    leases: Vec<Lease>,
    /// The most connections at once.
    capacity: usize,
}

impl Listener {
    /// Raises the process's limit of open files as far as need be, or else makes do with it.
    pub fn new(socket: TcpListener, proxies: Proxies) -> io::Result<Self> {
        let wanted = CONNECTIONS as u64 + SPARE_FILES;
        let files = rlimit::increase_nofile_limit(wanted)?.min(wanted);
        let capacity = files.saturating_sub(SPARE_FILES).max(files / 2) as usize;
        if capacity < CONNECTIONS {
            log::warn!("the limit of {files} open files leaves room for {capacity} connections");
        }
        Ok(Self { socket, proxies: proxies.into(), leases: Vec::new(), capacity })
    }

    /// A lease for `visitor`. If none is free, another is revoked for it, if any gives way.
    fn grant(&mut self, visitor: Visitor) -> Option<Lease> {
        self.leases.retain(Lease::is_held);
        if self.leases.len() >= self.capacity {
            let claims = self.leases.iter().map(Lease::claim).enumerate();
            let loser =
                self.leases.swap_remove(share::gives_way(claims, visitor, CONNECTION_SHARE)?);
            log::info!("a connection of {} gives way to {visitor}", loser.claim().visitor);
            loser.revoke();
        }
        let lease = Lease::new(visitor, Arc::clone(&self.proxies));
        self.leases.push(lease.clone());
        Some(lease)
    }

    fn refuse(&self, stream: TcpStream, visitor: Visitor) -> io::Result<()> {
        let text = format!("The server is full: it keeps {} connections at most.", self.capacity);
        log::info!("refused {visitor}: {text:?}");
        let head = format!("HTTP/1.1 503 Service Unavailable\r\nContent-Length: {}", text.len());
        let mut stream = stream.into_std()?;
        // Closing a socket with an unread request resets it, and the client loses the reply.
        let _ = stream.read(&mut [0; 4096]);
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{text}").as_bytes())
    }
}

impl serve::Listener for Listener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        loop {
            // A revoked connection must get to close its file before another is opened.
            tokio::task::yield_now().await;
            let (stream, peer) = serve::Listener::accept(&mut self.socket).await;
            let Ok(own) = stream.local_addr() else { continue };
            // Nagle's algorithm would delay moves, which are small packets.
            let _ = stream.set_nodelay(true);
            let visitor = self.proxies.peer(peer.ip(), own.ip());
            match self.grant(visitor) {
                Some(lease) => return (Connection::new(stream, lease), peer),
                None => drop(self.refuse(stream, visitor)),
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

impl Connected<IncomingStream<'_, Listener>> for Lease {
    fn connect_info(incoming: IncomingStream<'_, Listener>) -> Self {
        incoming.io().lease.clone()
    }
}
