//! The server's guards and messages. `web/tests` drives the page itself.

mod client;
mod engine;
// Only there does every address of 127.0.0.0/8 work, to stand for a visitor.
#[cfg(target_os = "linux")]
mod shares;
mod storage;

use client::{Client, Server, token};
use serde_json::json;

#[track_caller]
fn assert_refused<T>(result: Result<T, String>, part: &str) {
    let refusal = result.err().expect("a refusal");
    assert!(refusal.contains(part), "{refusal}");
}

#[track_caller]
fn assert_reply(response: &str, status: u16, part: &str) {
    assert!(
        response.starts_with(&format!("HTTP/1.1 {status}")) && response.contains(part),
        "{response}"
    );
}

#[test]
fn foreign_and_oversized_requests_are_refused() {
    let server = Server::start();
    assert_reply(&server.request("GET /", "Host: localhost", ""), 200, "default-src 'self'");
    assert_reply(&server.request("GET /", "Host: rebound.example", ""), 403, "that Host");
    for start in ["POST /api/file", "GET /api/socket"] {
        let headers = "Host: localhost\r\nOrigin: http://other.example";
        assert_reply(&server.request(start, headers, ""), 403, "another site");
    }
    let large = " ".repeat((32 << 10) + 1);
    assert_reply(&server.request("POST /", "Host: localhost", &large), 413, "32 KB at most");
    assert_reply(
        &server.request("GET /app/..%2F..%2FCargo.toml", "Host: localhost", ""),
        404,
        "no such",
    );
    let read =
        json!({ "type": "read", "number": 1, "is_pasted": false, "rule": "renju", "size": "15" });
    let headers = format!("Host: localhost\r\nKaya-Request: {read}");
    assert_reply(&server.request("POST /api/file", &headers, &format!("h8{large}")), 200, "\"h8\"");
    let huge = " ".repeat((16 << 20) + 1);
    assert_reply(&server.request("POST /api/file", &headers, &huge), 200, "MB at most");

    let mut page = server.page(&token(), "");
    let open = |table: &str, name: &str| {
        let wish = json!({ "rule": "renju", "size": "9", "opponent": "easy", "names": [name, ""] });
        json!({ "type": "open", "table": table, "wish": wish })
    };
    assert_refused(page.call(open("short", "Ann")), "no token");
    assert_refused(page.call(open(&token(), &"x".repeat(25))), "letters at most");
    assert_refused(page.call(json!({ "type": "cheat" })), "no request");
    assert_refused(page.call(json!(large)), "KB at most");
    assert_refused(server.page("", "").next(1), "with a key");
}

#[test]
fn only_a_seats_key_moves_for_it_and_no_key_is_shown() {
    let server = Server::start();
    let mut host = server.open("remote");
    let mut guest = server.join(&host.table);
    let mut watcher = server.visit(&host.table, &host.table).unwrap();
    host.until(|view| view["can"]["move"] == true);
    assert_refused(watcher.play("h8"), "You are only watching this table.");
    assert_refused(guest.play("h8"), "It is not your turn.");
    assert_refused(host.act(json!({ "type": "undo" })), "There is no help");
    assert_refused(host.play("v22"), "v22 is off the 15x15 board");
    assert_refused(host.act(json!({ "type": "free_seat" })), "while its player is away");

    // Opening it again, as its host or as another, leaves the table as it is.
    let wish = json!({ "rule": "caro", "size": "9", "opponent": "friend", "names": ["X", "Y"] });
    watcher.call(json!({ "type": "open", "table": host.table, "wish": wish })).unwrap();
    host.play("h8").unwrap();
    watcher.until_moves(1);
    let seen = watcher.view.to_string();
    assert!(seen.split(|c: char| !c.is_ascii_hexdigit()).all(|word| word.len() < 32), "{seen}");
    assert_eq!(watcher.call(json!({ "type": "tables" })), Ok(json!([])));

    drop(guest);
    host.until(|view| view["seats"][1]["presence"] == "away");
    assert_refused(server.visit(&token(), &token()), "gone");
}

#[test]
fn the_computer_takes_an_empty_seat_and_its_thinking_can_be_undone() {
    let server = Server::start();
    let mut host = server.open("remote");
    host.act(json!({ "type": "seat_computer", "level": "full" })).unwrap();
    host.until(|view| view["can"]["move"] == true);
    host.play("h8").unwrap();
    host.act(json!({ "type": "undo" })).unwrap();
    host.until_moves(0);
    host.play("a1").unwrap();
    assert_eq!((&host.until_moves(2)[0], &host.view["version"]), (&json!("a1"), &json!(5)));
}

#[test]
fn the_perfect_opponent_begins_and_answers() {
    let server = Server::start();
    let mut host = server.open("perfect");
    host.until_moves(1);
    host.play("a1").unwrap();
    assert_eq!(host.until_moves(3)[0], "h8");
}

#[test]
fn neither_watchers_nor_dead_connections_shut_a_player_out() {
    let server = Server::start();
    let mut host = server.open("remote");
    let mut first = server.join(&host.table);
    let _watchers: Vec<_> = (0..50).map(|_| server.visit(&host.table, &token()).unwrap()).collect();
    assert_refused(server.visit(&host.table, &token()), "watchers");
    let mut later: Vec<_> =
        (0..8).map(|_| server.visit(&host.table, &first.key).unwrap()).collect();
    assert_refused(
        std::iter::repeat_with(|| first.next_view()).find(Result::is_err).unwrap(),
        "other pages",
    );
    host.until(|view| view["can"]["move"] == true);
    host.play("h8").unwrap();
    later.iter_mut().for_each(|page| assert_eq!(page.until_moves(1)[0], "h8"));
}

#[test]
fn refusals_are_logged_without_a_tables_token() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let server =
        Server::spawn(Server::command().env("RUST_LOG", "info").stderr(log.reopen().unwrap()));
    let client = Client { forwarded_for: Some("192.0.2.1"), ..*server };
    let mut page = client.open("remote");
    assert_reply(&client.request("GET /nothing", "Host: localhost", ""), 404, "");
    page.play("h8").unwrap_err();
    let log = std::fs::read_to_string(log).unwrap();
    for line in ["404 \"There is no such file.\"", "\"The other seat is still empty.\""] {
        assert!(
            log.contains(&format!("refused 192.0.2.1: {line}")) && !log.contains(&page.table),
            "{log}"
        );
    }
}
