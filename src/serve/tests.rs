//! The deadlines, on a server whose clock the test moves. `tests/serve` has the rest.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use serde_json::json;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use tungstenite::{Message, WebSocket};

use super::limits::{REQUEST_TIME, SILENCE};
use super::{Proxies, Site, Store, serve};

struct Server {
    address: SocketAddr,
    runtime: Handle,
    _running: oneshot::Sender<()>,
    _data: tempfile::TempDir,
}

impl Server {
    fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let _data = tempfile::tempdir().unwrap();
        let (site, store) = (Site::new(address, "", None), Store::open(_data.path()).unwrap());
        runtime.spawn(serve(socket, site, Proxies::default(), store, None));
        let (_running, stopped) = oneshot::channel();
        let server = Self { address, runtime: runtime.handle().clone(), _running, _data };
        std::thread::spawn(move || runtime.block_on(stopped));
        server
    }

    fn skip(&self, time: Duration) {
        let skip = self.runtime.spawn(async move {
            tokio::time::pause();
            tokio::time::advance(time).await;
            tokio::time::resume();
        });
        self.runtime.block_on(skip).unwrap();
    }

    fn dial(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(REQUEST_TIME)).unwrap();
        stream
    }

    /// A page's socket, and the hello that is yet to be sent on it.
    fn page(&self) -> (WebSocket<TcpStream>, Message) {
        let hello = json!({ "key": "0".repeat(32), "owner_key": "" });
        let socket = tungstenite::client("ws://localhost/api/socket", self.dial()).unwrap().0;
        (socket, Message::text(hello.to_string()))
    }
}

fn ping(socket: &mut WebSocket<TcpStream>) -> tungstenite::Result<()> {
    socket.send(Message::Ping(Default::default()))?;
    while !socket.read()?.is_pong() {}
    Ok(())
}

fn is_closed(stream: &mut TcpStream) -> bool {
    let end = stream.read_to_end(&mut Vec::new());
    !end.is_err_and(|error| matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut))
}

#[test]
fn a_request_that_trickles_in_is_cut_off() {
    let server = Server::start();
    for start in [
        "GET / HTTP/1.1\r\nA: ",
        "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n",
    ] {
        let mut stream = server.dial();
        stream.write_all(start.as_bytes()).unwrap();
        let is_cut_off = (0..10).any(|_| {
            // Once a later request is answered, the server has seen the earlier bytes.
            server.page();
            server.skip(REQUEST_TIME / 4);
            stream.write_all(b"a").is_err()
        });
        assert!(is_cut_off, "{start}");
    }
}

#[test]
fn pings_keep_a_socket_open_only_after_a_hello() {
    let server = Server::start();
    let [(mut mute, _), (mut seated, hello)] = [server.page(), server.page()];
    seated.send(hello).unwrap();
    seated.read().unwrap();
    for _ in 0..2 * SILENCE.as_secs() {
        server.skip(Duration::from_secs(1));
        let _ = ping(&mut mute);
        ping(&mut seated).unwrap();
    }
    assert!(ping(&mut mute).is_err());
    // A last pong may still be on its way, and renew the deadline once.
    server.skip(SILENCE);
    server.page();
    server.skip(SILENCE);
    assert!(is_closed(seated.get_mut()));
}

#[test]
fn a_client_that_does_not_read_is_cut_off() {
    let server = Server::start();
    let (mut socket, hello) = server.page();
    socket.send(hello).unwrap();
    let request = b"GET /app/table.js HTTP/1.1\r\nHost: localhost\r\n\r\n".to_vec();
    // A text frame with a mask of zeros, which the server answers with a refusal.
    let call = br#"{"id":1,"request":0}"#;
    let frame = [&[0x81, 0x80 + call.len() as u8, 0, 0, 0, 0][..], call].concat();
    for (stream, bytes) in [(Some(socket.into_inner()), frame), (None, request)] {
        let mut stream = stream.unwrap_or_else(|| server.dial());
        let flood = std::thread::spawn(move || {
            let bytes = bytes.repeat(100);
            std::iter::repeat_with(|| stream.write_all(&bytes)).find_map(Result::err).unwrap()
        });
        // Each write renews the deadline until the buffers are full.
        let is_cut_off = (0..100_000).any(|_| {
            server.skip(Duration::from_millis(100));
            std::thread::sleep(Duration::from_millis(1));
            flood.is_finished()
        });
        assert!(is_cut_off);
    }
}
