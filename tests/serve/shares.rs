//! One visitor cannot lock the others out.

use std::io::{Read, Write};
use std::process::Command;

use crate::client::{Client, Page, Server, token};
use crate::{assert_refused, assert_reply};
use serde_json::json;

/// A server after `ulimit` with these arguments. `-n 256` leaves it 224 connections.
fn limited(limit: &str, flags: &[&str]) -> Server {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let script = format!("ulimit {limit} && exec \"$0\" serve \"$@\"");
    Server::spawn(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_kaya")]).args(flags))
}

fn visitor(server: &Server, number: u8) -> Client {
    Client { source: [127, 0, 0, number].into(), ..**server }
}

fn occupy(client: &Client, count: usize) -> Vec<Page> {
    let admitted = |mut page: Page| page.call(json!({ "type": "about" })).map(|_| page).unwrap();
    (0..count).map(|_| admitted(client.page(&token(), ""))).collect()
}

fn assert_full(client: &Client, connections: usize) {
    let mut response = String::new();
    client.dial().read_to_string(&mut response).unwrap();
    assert_reply(&response, 503, &format!("{connections} connections at most"));
}

fn assert_plays(page: &mut Page) {
    page.play("h8").unwrap();
}

#[test]
fn unfinished_requests_give_way_even_behind_a_tunnel() {
    let server = limited("-n 256", &[]);
    let mut playing = server.open("friend");
    let starts =
        ["", "GET / HT", "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"];
    for (slow, other) in [(visitor(&server, 2), visitor(&server, 3)), (*server, *server)] {
        for start in starts {
            let mut held: Vec<_> = (0..300).map(|_| slow.dial()).collect();
            held.iter_mut().for_each(|stream| _ = stream.write_all(start.as_bytes()));
            assert_plays(&mut other.open("friend"));
        }
    }
    assert_plays(&mut playing);
}

#[test]
fn a_visitor_with_every_connection_gives_way() {
    let server = limited("-n 256", &[]);
    let mut playing = visitor(&server, 3).open("friend");
    let _held = occupy(&visitor(&server, 2), 223);
    assert_full(&visitor(&server, 2), 224);
    assert_plays(&mut visitor(&server, 4).open("friend"));
    assert_plays(&mut playing);
}

#[test]
fn visitors_are_told_apart_behind_a_trusted_proxy() {
    for proxy in [1, 9] {
        let server = limited("-n 256", &["--proxy", "127.0.0.9"]);
        let behind = |hops| Client { forwarded_for: Some(hops), ..visitor(&server, proxy) };
        let mut playing = behind("2001:db8:1::1").open("friend");
        let _held =
            ["2001:db8::1", "192.0.2.1, 2001:db8::2"].map(|hops| occupy(&behind(hops), 150));
        assert_plays(&mut behind("192.0.2.1").open("friend"));
        assert_plays(&mut playing);
    }
}

#[test]
fn watchers_give_way_to_the_invited_friend() {
    let server = Server::start();
    let (host, crowd) = (server.open("remote"), visitor(&server, 2));
    let mut watchers: Vec<_> =
        (0..50).map(|_| crowd.visit(&host.table, &token()).unwrap()).collect();
    let lying = Client { forwarded_for: Some("192.0.2.1"), ..crowd };
    assert_refused(lying.visit(&host.table, &token()), "watchers");
    visitor(&server, 3).join(&host.table);
    assert_refused(
        std::iter::repeat_with(|| watchers[0].next_view()).find(Result::is_err).unwrap(),
        "watchers",
    );
}

#[test]
fn a_low_limit_of_open_files_is_raised_or_obeyed() {
    for (limit, connections) in [("-S -n 256", 900), ("-n 256", 224)] {
        let server = limited(limit, &[]);
        let _held = occupy(&server, connections);
        assert_full(&server, connections);
    }
}
