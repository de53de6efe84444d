//! What the owner may do with the engine and the book, and what others may.

use kaya::book::{Book, Position};
use serde_json::{Value, json};

use crate::assert_refused;
use crate::client::{Client, Server, token};

fn game(moves: &[&str]) -> Value {
    json!({ "rule": "freestyle", "size": "15", "moves": moves })
}

#[test]
fn only_the_owner_changes_the_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    let mut command = Server::command();
    let server = Server::spawn(command.arg("--book").arg(&path));
    let moves = ["h8", "a1", "i8", "o1", "j8", "a15"];
    let note =
        json!({ "type": "note", "game": game(&moves), "comment": "Won", "labels": { "g8": "A" } });
    let (hint, read) =
        ["hint", "book"].map(|kind| json!({ "type": kind, "game": game(&moves) })).into();

    let stranger = Client { forwarded_for: Some("192.0.2.1"), ..*server };
    let mut visitor = stranger.page(&token(), &token());
    visitor.call(Value::clone(&hint)).unwrap();
    assert_refused(visitor.call(note.clone()), "Only the server's owner");
    let book = Book::open_read_only(&path).unwrap();
    assert_eq!(book.count().unwrap(), 0);

    let mut owner = server.page(&token(), "");
    owner.call(hint).unwrap();
    owner.call(note).unwrap();
    let mut position = Position::new(kaya::Rule::Freestyle, kaya::Size::FIFTEEN);
    moves.into_iter().for_each(|point| position.play(point.parse().unwrap()));
    assert_eq!(
        book.get(&position).unwrap().unwrap().proven().unwrap().score,
        kaya::Score::win_in(3)
    );
    let seen = visitor.call(read).unwrap();
    assert_eq!((&seen["comment"], &seen["labels"]), (&json!("Won"), &json!({ "g8": "A" })));
}

#[test]
fn a_public_servers_owner_is_whoever_has_its_link() {
    let folder = tempfile::tempdir().unwrap();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let url = format!("http://127.0.0.1:{port}");
    let mut command = Server::command();
    command.arg("--book").arg(folder.path().join("book"));
    let server = Server::spawn(command.args(["--public-url", &url, "--port", &port.to_string()]));
    let may_write = |owner_key: &str| {
        server.page(&token(), owner_key).call(json!({ "type": "about" })).unwrap()["book"]["may_write"].take()
    };
    let owner_key = server.advice.split_once("/#owner/").unwrap().1;
    assert_eq!([owner_key, "", &owner_key[1..]].map(may_write), [true, false, false]);
}

#[test]
fn a_stop_or_a_closed_page_frees_the_engine() {
    let server = Server::start();
    let stranger = Client { forwarded_for: Some("192.0.2.1"), ..*server };
    let analyse =
        json!({ "type": "analyse", "game": game(&["a1", "b2"]), "lines": 1, "is_brief": false });
    let hint = json!({ "type": "hint", "game": game(&["h8", "a1", "i8", "o1", "j8", "a15"]) });
    let mut pages: Vec<_> = (0..5).map(|_| stranger.page(&token(), "")).collect();
    for page in &mut pages[..4] {
        let id = page.begin(analyse.clone());
        assert!(page.next(id).unwrap()["news"]["lines"].is_array());
    }
    assert_refused(pages[4].call(hint.clone()), "of your searches");
    pages[0].send(json!({ "stop": 1 }));
    pages[0].call(hint.clone()).unwrap();
    let id = pages[0].begin(analyse);
    pages[0].next(id).unwrap();

    let mut last = pages.pop().unwrap();
    drop(pages);
    assert!((0..100_000).any(|_| last.call(hint.clone()).is_ok()));
}
