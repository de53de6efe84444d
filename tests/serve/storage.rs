//! Tables outlast their server.

use std::time::Duration;

use serde_json::json;

use crate::client::{Page, Server, point};

fn moves_seen(page: &Page) -> usize {
    page.view["game"]["moves"].as_array().unwrap().len()
}

#[test]
fn a_kill_loses_no_move_that_a_player_has_seen() {
    let data = tempfile::tempdir().unwrap();
    let start = || Server::with_data(&mut Server::command(), data.path());
    let (mut server, mut kept) = (start(), 0);
    for round in 0..10 {
        let mut pages: Vec<_> = (0..8).map(|_| server.open("friend")).collect();
        std::thread::scope(|scope| {
            for page in &mut pages {
                page.play(&point(0)).unwrap();
                scope.spawn(|| (1..60).try_for_each(|place| page.play(&point(place))));
            }
            std::thread::sleep(Duration::from_millis(3 * round));
            drop(server);
        });
        server = start();
        for page in pages {
            let found = moves_seen(&server.visit(&page.table, &page.key).unwrap());
            assert!((0..=1).contains(&(found - moves_seen(&page))));
            kept += found;
        }
    }
    assert!(kept > 80);
}

#[test]
fn the_computer_moves_after_a_restart_and_two_servers_share_a_folder() {
    let data = tempfile::tempdir().unwrap();
    let start = || Server::with_data(&mut Server::command(), data.path());
    let (first, second) = (start(), start());
    let mut page = first.open("full");
    page.play("h8").unwrap();
    drop(first);
    assert_eq!(second.visit(&page.table, &page.key).unwrap().until_moves(2)[0], "h8");
}

#[test]
fn version_1_opens_whole() {
    let data = tempfile::tempdir().unwrap();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/tables-1.sqlite");
    std::fs::copy(file, data.path().join("tables.sqlite")).unwrap();
    let server = Server::with_data(&mut Server::command(), data.path());
    // Its rows are dated in the year 2200, so that they do not expire.
    let mut page = server.visit(&"c".repeat(32), &"b".repeat(32)).unwrap();
    let seats =
        page.view["seats"].as_array().unwrap().iter().map(|it| json!([it["name"], it["score"]]));
    assert_eq!(seats.collect::<Vec<_>>(), [json!(["Ann", 1.0]), json!(["小林", 0.0])]);
    assert_eq!((page.until_moves(2), &page.view["round"]), (json!(["h8", "i9"]), &json!(1)));
    page.play("g7").unwrap();
    let game = &page.call(json!({ "type": "games" })).unwrap()["games"][0]["game"];
    let result = json!({ "winner": "black", "forfeit": "resignation" });
    assert_eq!(
        [&game["rule"], &game["moves"], &game["result"]],
        [&json!("renju"), &json!(["h8"]), &result]
    );
}
