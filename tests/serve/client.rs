//! A real `kaya serve` on loopback, and what its page does with it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream};
use std::ops::Deref;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};
use tungstenite::client::ClientRequestBuilder;
use tungstenite::{Message, WebSocket};

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    /// The line after the address.
    pub advice: String,
    _data: Option<tempfile::TempDir>,
    client: Client,
}

impl Server {
    pub fn start() -> Self {
        Self::spawn(&mut Self::command())
    }

    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kaya"));
        command.arg("serve");
        command
    }

    /// Starts `command` on a free port unless it names one, with a new data folder.
    pub fn spawn(command: &mut Command) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut server = Self::with_data(command, data.path());
        server._data = Some(data);
        server
    }

    pub fn with_data(command: &mut Command, data: &Path) -> Self {
        if command.get_args().all(|word| word != "--port") {
            command.args(["--port", "0"]);
        }
        command.arg("--data").arg(data);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().take(3);
        let [first, advice, _] = lines.map(Result::unwrap).collect::<Vec<_>>().try_into().unwrap();
        let server: SocketAddr = first.strip_prefix("Open http://").unwrap().parse().unwrap();
        let client = Client { server, source: server.ip(), forwarded_for: None };
        Self { process, advice, _data: None, client }
    }
}

/// A key or a table's token that no other has.
pub fn token() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    format!("{:032x}", COUNT.fetch_add(1, Relaxed))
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

    /// A page of the browser with this `key`.
    pub fn page(&self, key: &str, owner_key: &str) -> Page {
        let url = format!("ws://{}/api/socket", self.server);
        let mut request = ClientRequestBuilder::new(url.parse().unwrap());
        if let Some(hops) = self.forwarded_for {
            request = request.with_header("X-Forwarded-For", hops);
        }
        let socket = tungstenite::client(request, self.dial()).unwrap().0;
        let mut page =
            Page { socket, key: key.into(), table: String::new(), view: Value::Null, calls: 0 };
        page.send(json!({ "key": key, "owner_key": owner_key }));
        page
    }

    /// The host's page at a new 15x15 freestyle table.
    pub fn open(&self, opponent: &str) -> Page {
        let (mut page, table) = (self.page(&token(), ""), token());
        let wish = json!({ "rule": "freestyle", "size": "15", "opponent": opponent, "names": ["Ann", "Cy"] });
        page.call(json!({ "type": "open", "table": table, "wish": wish })).unwrap();
        page.watch(&table).unwrap();
        page
    }

    pub fn visit(&self, table: &str, key: &str) -> Result<Page, String> {
        let mut page = self.page(key, "");
        page.watch(table).map(|()| page)
    }

    /// Takes the empty seat.
    pub fn join(&self, table: &str) -> Page {
        let mut page = self.visit(table, &token()).unwrap();
        page.act(json!({ "type": "join", "name": "Bo" })).unwrap();
        page.until(|view| view["seated"] == true);
        page
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Page {
    socket: WebSocket<TcpStream>,
    pub key: String,
    pub table: String,
    /// The last that has come.
    pub view: Value,
    calls: u64,
}

/// The id of the call that watches the table.
const WATCH: u64 = 0;

impl Page {
    /// If the server is gone, the next reading says so.
    pub fn send(&mut self, message: Value) {
        let _ = self.socket.send(Message::text(message.to_string()));
    }

    /// Makes a call, and returns its id.
    pub fn begin(&mut self, request: Value) -> u64 {
        self.calls += 1;
        self.send(json!({ "id": self.calls, "request": request }));
        self.calls
    }

    /// The next news or the answer of a call. A refusal comes as its JSON.
    pub fn next(&mut self, id: u64) -> Result<Value, String> {
        loop {
            let data = self.socket.read().map_err(|error| error.to_string())?.into_data();
            let message: Value = serde_json::from_slice(&data).unwrap_or_default();
            if message["id"] == WATCH && message["news"].is_object() {
                self.view = message["news"].clone();
            }
            match (message.get("refusal"), message.get("id")) {
                (Some(refusal), own) if own.is_none_or(|own| own == id) => {
                    return Err(refusal.to_string());
                }
                (_, Some(own)) if own == id => return Ok(message),
                _ => {}
            }
        }
    }

    pub fn call(&mut self, request: Value) -> Result<Value, String> {
        let id = self.begin(request);
        loop {
            if let Some(answer) = self.next(id)?.get("answer") {
                return Ok(answer.clone());
            }
        }
    }

    pub fn watch(&mut self, table: &str) -> Result<(), String> {
        self.table = table.into();
        self.send(json!({ "id": WATCH, "request": { "type": "watch", "table": table } }));
        self.next_view()
    }

    pub fn next_view(&mut self) -> Result<(), String> {
        self.next(WATCH)?.get("news").map(drop).ok_or("gone".into())
    }

    /// Acts on the table as it was last seen.
    pub fn act(&mut self, mut action: Value) -> Result<(), String> {
        ["version", "round"].into_iter().for_each(|name| action[name] = self.view[name].clone());
        self.call(json!({ "type": "act", "table": self.table, "action": action })).map(drop)
    }

    /// Plays a move, and waits until the table shows it.
    pub fn play(&mut self, point: &str) -> Result<(), String> {
        let version = self.view["version"].clone();
        self.act(json!({ "type": "move", "point": point }))?;
        while self.view["version"] == version {
            self.next_view()?;
        }
        Ok(())
    }

    /// The first state of the table, from the last one on, of which `holds` is true.
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        while !holds(&self.view) {
            self.next_view().unwrap();
        }
        self.view.clone()
    }

    /// The moves, once there are `count`.
    pub fn until_moves(&mut self, count: usize) -> Value {
        self.until(|view| view["game"]["moves"].as_array().unwrap().len() == count)["game"]["moves"]
            .take()
    }
}

/// A move of a game that makes no five: each row has four stones, and every other row is shifted.
pub fn point(place: usize) -> String {
    let (row, column) = (place / 4, place % 4 * 2 + place / 4 % 2 * 8);
    format!("{}{}", char::from(b'a' + column as u8), row + 1)
}
