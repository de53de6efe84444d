//! One visitor cannot lock the others out.

use std::io::{Read, Write};
use std::process::Command;

use crate::assert_reply;
use crate::client::{Client, Page, Server};

/// A server after `ulimit` with these arguments. `-n 256` leaves it 224 connections.
fn limited(limit: &str, flags: &[&str]) -> Server {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let script = format!("ulimit {limit} && exec \"$0\" serve \"$@\"");
    Server::spawn(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_kaya")]).args(flags))
}

fn visitor(server: &Server, number: u8) -> Client {
    Client { source: [127, 0, 0, number].into(), ..**server }
}

fn admitted(mut page: Page) -> Page {
    page.expect("table");
    page
}

/// `count` pages at tables of the client's own.
fn occupy(client: &Client, count: usize) -> Vec<Page> {
    let tokens: Vec<_> = (0..count.div_ceil(8)).map(|_| client.create("remote")).collect();
    let visit = |[token, key]: &[String; 2]| admitted(client.visit(token, key));
    tokens.iter().cycle().take(count).map(visit).collect()
}

fn assert_full(client: &Client, connections: usize) {
    let mut response = String::new();
    client.dial().read_to_string(&mut response).unwrap();
    assert_reply(&response, 503, &format!("{connections} connections at most"));
}

fn assert_plays(page: &mut Page) {
    page.play("h8", 1);
    assert_eq!(page.until_stones(1)["status"], "Player 2 to move.");
}

#[test]
fn unopened_invitations_give_way() {
    let server = Server::start();
    let [hoarder, other] = [2, 3].map(|number| visitor(&server, number));
    let [[kept, key], [lost, _]] = [other, hoarder].map(|client| client.create("remote"));
    let mut attended = admitted(hoarder.open("friend").1);
    (0..1000).for_each(|_| _ = hoarder.create("remote"));
    assert_plays(&mut other.open("friend").1);
    assert_plays(&mut attended);
    assert_eq!(other.visit(&kept, &key).expect("table")["status"], "Waiting for a second player.");
    assert_eq!(other.visit(&lost, "").expect("closed")["gone"], true);
}

#[test]
fn unfinished_requests_give_way_even_behind_a_tunnel() {
    let server = limited("-n 256", &[]);
    let mut playing = admitted(server.open("friend").1);
    let starts = [
        "",
        "GET / HT",
        "POST /api/tables HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n",
    ];
    for (slow, other) in [(visitor(&server, 2), visitor(&server, 3)), (*server, *server)] {
        for start in starts {
            let mut held: Vec<_> = (0..300).map(|_| slow.dial()).collect();
            held.iter_mut().for_each(|stream| _ = stream.write_all(start.as_bytes()));
            assert_plays(&mut other.open("friend").1);
        }
    }
    assert_plays(&mut playing);
}

#[test]
fn a_visitor_with_every_connection_gives_way() {
    let server = limited("-n 256", &[]);
    let mut playing = admitted(visitor(&server, 3).open("friend").1);
    let _held = occupy(&visitor(&server, 2), 223);
    assert_full(&visitor(&server, 2), 224);
    assert_plays(&mut visitor(&server, 4).open("friend").1);
    assert_plays(&mut playing);
}

#[test]
fn visitors_are_told_apart_behind_a_trusted_proxy() {
    for proxy in [1, 9] {
        let server = limited("-n 256", &["--proxy", "127.0.0.9"]);
        let behind = |hops| Client { forwarded_for: Some(hops), ..visitor(&server, proxy) };
        let mut playing = admitted(behind("2001:db8:1::1").open("friend").1);
        let _held =
            ["2001:db8::1", "192.0.2.1, 2001:db8::2"].map(|hops| occupy(&behind(hops), 150));
        assert_plays(&mut behind("192.0.2.1").open("friend").1);
        assert_plays(&mut playing);
    }
}

#[test]
fn watchers_give_way_to_the_invited_friend() {
    let server = Server::start();
    let (token, _host) = server.open("remote");
    let crowd = visitor(&server, 2);
    let mut watchers: Vec<_> = (0..50).map(|_| admitted(crowd.visit(&token, ""))).collect();
    let lying = Client { forwarded_for: Some("192.0.2.1"), ..crowd };
    let full = "A table has room for 50 watchers.";
    assert_eq!(lying.visit(&token, "").expect("closed")["text"], full);
    assert_eq!(visitor(&server, 3).join(&token).expect("table")["status"], "Ann to move.");
    assert_eq!(watchers[0].expect("closed")["text"], full);
}

#[test]
fn a_low_limit_of_open_files_is_raised_or_obeyed() {
    for (limit, connections) in [("-S -n 256", 900), ("-n 256", 224)] {
        let server = limited(limit, &[]);
        let _held = occupy(&server, connections);
        assert_full(&server, connections);
    }
}
