//! A real `kaya serve` on loopback, and what its page does with it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

/// Only a hang takes this long, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    pub address: String,
}

impl Server {
    pub fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kaya"));
        let mut process =
            command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let line =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.strip_prefix("Open http://").unwrap().into() }
    }

    pub fn dial(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// The whole response to `start`, such as `GET /`, with these header lines and this body.
    pub fn request(&self, start: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) = (self.dial(), String::new());
        let fixed = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let request =
            format!("{start} HTTP/1.1\r\n{headers}\r\n{fixed}\r\nConnection: close\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// Opens a 15x15 freestyle table. Returns its token, and its host's page.
    pub fn open(&self, opponent: &str) -> (String, Page) {
        let table =
            json!({ "rule": "freestyle", "size": "15", "opponent": opponent, "name": "Ann" });
        let response = self.request("POST /api/tables", "Host: localhost", &table.to_string());
        let made: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        let [token, key] = ["table", "key"].map(|name| made[name].as_str().unwrap());
        (token.into(), self.visit(token, key))
    }

    pub fn visit(&self, token: &str, key: &str) -> Page {
        let url = format!("ws://{}/api/tables/{token}", self.address);
        let mut page = Page(tungstenite::client(url, self.dial()).unwrap().0);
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
