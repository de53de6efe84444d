//! A real `kaya serve` on loopback, and what its page does with it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};
use tungstenite::client::ClientRequestBuilder;
use tungstenite::{Message, WebSocket};

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    client: Client,
}

impl Server {
    pub fn start() -> Self {
        Self::spawn(Command::new(env!("CARGO_BIN_EXE_kaya")).arg("serve"))
    }

    /// Starts `command` on a free port.
    pub fn spawn(command: &mut Command) -> Self {
        let mut process = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let line =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let server: SocketAddr = line.strip_prefix("Open http://").unwrap().parse().unwrap();
        Self { process, client: Client { server, source: server.ip(), forwarded_for: None } }
    }
}

/// A server serves as a client on its own computer.
impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

#[derive(Clone, Copy)]
pub struct Client {
    pub server: SocketAddr,
    pub source: IpAddr,
    /// What a proxy would say of the client.
    pub forwarded_for: Option<&'static str>,
}

impl Client {
    pub fn dial(&self) -> TcpStream {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::new(self.source, 0).into()).unwrap();
        socket.connect(&self.server.into()).unwrap();
        let stream = TcpStream::from(socket);
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// The whole response to `start`, such as `GET /`, with these header lines and this body.
    pub fn request(&self, start: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) = (self.dial(), String::new());
        let mut fixed = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        fixed.extend(self.forwarded_for.map(|hops| format!("\r\nX-Forwarded-For: {hops}")));
        let request =
            format!("{start} HTTP/1.1\r\n{headers}\r\n{fixed}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// Opens a 15x15 freestyle table. Returns its token, and its host's key.
    pub fn create(&self, opponent: &str) -> [String; 2] {
        let table =
            json!({ "rule": "freestyle", "size": "15", "opponent": opponent, "name": "Ann" });
        let response = self.request("POST /api/tables", "Host: localhost", &table.to_string());
        let made: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        ["table", "key"].map(|name| made[name].as_str().unwrap().into())
    }

    /// A new table's token, and its host's page.
    pub fn open(&self, opponent: &str) -> (String, Page) {
        let [token, key] = self.create(opponent);
        let page = self.visit(&token, &key);
        (token, page)
    }

    pub fn visit(&self, token: &str, key: &str) -> Page {
        let url = format!("ws://{}/api/tables/{token}", self.server);
        let mut request = ClientRequestBuilder::new(url.parse().unwrap());
        if let Some(hops) = self.forwarded_for {
            request = request.with_header("X-Forwarded-For", hops);
        }
        let mut page = Page(tungstenite::client(request, self.dial()).unwrap().0);
        page.send(json!({ "type": "hello", "key": key }));
        page
    }

    /// Takes the empty seat.
    pub fn join(&self, token: &str) -> Page {
        let mut page = self.visit(token, "");
        page.send(json!({ "type": "join", "name": "Bo" }));
        page.expect("seated");
        page
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Page(WebSocket<TcpStream>);

impl Page {
    pub fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    pub fn play(&mut self, point: &str, number: usize) {
        self.send(json!({ "type": "move", "point": point, "number": number }));
    }

    /// The next message of this type.
    pub fn expect(&mut self, kind: &str) -> Value {
        let messages = std::iter::repeat_with(|| self.0.read().unwrap());
        let values = messages.filter_map(|m| serde_json::from_slice::<Value>(&m.into_data()).ok());
        values.into_iter().find(|value| value["type"] == kind).unwrap()
    }

    /// The next state of the table of which `holds` is true.
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.expect("table")).find(holds).unwrap()
    }

    pub fn until_stones(&mut self, count: usize) -> Value {
        self.until(|table| table["stones"].as_array().unwrap().len() == count)
    }
}
