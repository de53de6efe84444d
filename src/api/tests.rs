use base64::prelude::*;
use serde_json::{Value, json};

use super::Worker;
use crate::game::{Size, parse_points};
use crate::resources::{StopSignal, Stopwatch};

fn game(rule: &str, size: &str, moves: &str) -> Value {
    let moves = parse_points(moves, size.parse::<Size>().unwrap()).unwrap();
    json!({ "rule": rule, "size": size, "moves": moves })
}

/// The whole envelope. The worker's clock gains a millisecond at each reading.
fn send(worker: &mut Worker, request: &Value, file: &[u8]) -> Value {
    let ticks = std::sync::atomic::AtomicU64::new(0);
    let tick = move || ticks.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    let stopwatch = Stopwatch::new(move || std::time::Duration::from_millis(tick()));
    let limits = (stopwatch, StopSignal::default());
    serde_json::from_str(&worker.answer(request.to_string().as_bytes(), file, limits, |_| {}))
        .unwrap()
}

#[track_caller]
fn ask(worker: &mut Worker, request: Value, file: &[u8]) -> Value {
    let reply = send(worker, &request, file);
    reply.get("answer").unwrap_or_else(|| panic!("{reply}")).clone()
}

fn read(text: &[u8], is_pasted: bool, size: &str) -> Value {
    let request = json!({ "type": "read", "number": 1, "is_pasted": is_pasted, "rule": "renju", "size": size });
    send(&mut Worker::default(), &request, text)
}

#[test]
fn a_certain_draw_is_called_a_draw() {
    let worker = &mut Worker::default();
    let game = game("freestyle", "5", "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5");
    let request = json!({ "type": "analyse", "game": game, "lines": 5, "is_brief": true });
    let analysis = ask(worker, request, b"");
    let lines = analysis["lines"].as_array().unwrap();
    assert!(analysis["is_draw"] == true && lines.iter().all(|it| it["value"]["proven"] == "draw"));
    let hint = ask(worker, json!({ "type": "hint", "game": game }), b"");
    assert!(hint["text"].to_string().contains("a draw"), "{hint}");
}

#[test]
fn pasted_moves_take_the_boards_rule_and_size_unless_they_have_their_own() {
    for (text, rule, size) in [
        ("h8 i9\r\n j10", "renju", "20x20"),
        ("https://www.gomocalc.com/#/h8i9j10", "renju", "20x20"),
        ("https://www.playok.com/p/?g=gm+h8i9j10#3", "standard", "15x15"),
        ("(;SZ[15]RU[Caro];B[hh]C[two\nlines];W[ig];B[jf])", "caro", "15x15"),
    ] {
        let game = &read(text.as_bytes(), true, "20")["answer"]["game"];
        let found = [&game["rule"], &game["size"], &game["moves"]];
        assert_eq!(found, [&json!(rule), &json!(size), &json!(["h8", "i9", "j10"])], "{text}");
    }
    assert!(read(b"h8 t19", true, "15")["refusal"].to_string().contains("t19"));
    assert_eq!(read(b"h8h9\ni9i10\n", false, "15")["answer"]["games"], 2);
}

#[test]
fn a_tree_survives_each_format() {
    let notes = |comment: &str, labels| json!({ "comment": comment, "labels": labels, "is_marked": false, "is_start": false });
    let nodes = json!([
        [0, null, notes("花月 ] \\", json!({}))],
        [1, "h8", notes("", json!({ "h9": "A", "a1": "far" }))],
        [2, "h9", null],
        [3, "i9", notes("Title\nbody", json!({}))],
        [2, "i9", null],
    ]);
    let tree = json!({ "game": game("renju", "15", ""), "nodes": nodes }).to_string();
    for format in ["sgf", "lib"] {
        let request = json!({ "type": "write", "format": format });
        let file = ask(&mut Worker::default(), request, tree.as_bytes());
        let file = BASE64_STANDARD.decode(file.as_str().unwrap()).unwrap();
        assert_eq!(read(&file, false, "15")["answer"]["nodes"], nodes, "{format}");
    }
}

#[test]
fn nonsense_is_refused() {
    let (worker, write) = (&mut Worker::default(), json!({ "type": "write", "format": "lib" }));
    let off_the_board = json!([[0, null, { "labels": { "t19": "A" } }]]);
    for nodes in
        [json!([[1, "h8", null]]), json!([[0, null, null], [2, "h8", null]]), off_the_board]
    {
        let tree = json!({ "game": game("renju", "15", ""), "nodes": nodes }).to_string();
        assert!(send(worker, &write, tree.as_bytes())["refusal"].is_string(), "{nodes}");
    }
    let mut set_up = game("renju", "15", "");
    set_up["stones"] = json!([["t19"], []]);
    let mut far = game("renju", "15", "");
    far["moves"] = json!(["t19"]);
    for game in [game("renju", "15", "h8h8"), set_up, far] {
        for kind in ["position", "hint", "review", "prove", "follow_proof", "advise"] {
            let request =
                json!({ "type": kind, "game": game, "is_brief": true, "opening_rule": "rif" });
            assert!(send(worker, &request, b"")["answer"].is_null(), "{request}");
        }
    }
    let request =
        json!({ "type": "try_puzzle", "date": "2027-01-01", "puzzle": 0, "point": "t19" });
    assert!(send(worker, &request, b"")["answer"].is_null());
}

#[test]
fn a_proof_beats_any_defence_whoever_moves_first() {
    for (start, rule) in [("h8a1h9o1i10", "renju"), ("h8a1h9o1i10a15", "caro"), ("h8", "standard")]
    {
        let (worker, mut game) = (&mut Worker::default(), game(rule, "15", start));
        let proved = ask(worker, json!({ "type": "prove", "game": game }), b"");
        assert_eq!(proved["winner"], "black");
        let mut defences =
            ["h10", "g8", "i9", "j11", "h7", "g9", "i8"].into_iter().map(String::from);
        let mut corners =
            (1..16).map(|row| format!("o{row}")).chain((1..15).map(|row| format!("a{row}")));
        let mut left = proved["moves"].as_u64().unwrap();
        while ask(worker, json!({ "type": "position", "game": game }), b"")["result"].is_null() {
            let moves = game["moves"].as_array().unwrap();
            let point = if moves.len() % 2 == 0 {
                left -= 1;
                ask(worker, json!({ "type": "follow_proof", "game": game }), b"")["point"].clone()
            } else {
                let mut all = defences.by_ref().chain(corners.by_ref()).map(Value::from);
                all.find(|point| !moves.contains(point)).unwrap()
            };
            game["moves"].as_array_mut().unwrap().push(point);
        }
        assert_eq!(ask(worker, json!({ "type": "position", "game": game }), b"")["result"], 100);
        assert!(left < proved["moves"].as_u64().unwrap());
    }
}

#[test]
fn an_opening_rule_is_answered_while_it_lasts() {
    let advise = |moves, rule, declared: Option<usize>| {
        let game = game("renju", "15", moves);
        let request =
            json!({ "type": "advise", "game": game, "opening_rule": rule, "declared": declared });
        send(&mut Worker::default(), &request, b"")
    };
    let offers = advise("h8h9i9g7", "yamaguchi", Some(2));
    assert!(
        offers["answer"]["turn"][0][0] == "offer {0}" && offers["answer"]["fifths"][1].is_object()
    );
    assert!(advise("h8h9i9g7", "yamaguchi", None)["refusal"].to_string().contains("number"));
    assert!(advise("a1", "rif", None)["refusal"].to_string().contains("not the centre"));
    assert_eq!(advise("h8h9i9g7g8", "rif", None), json!({ "answer": null }));
}
