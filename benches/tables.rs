//! How long `kaya serve` takes to save and relay a move, with many tables in play and the engine thinking.

#[expect(dead_code, reason = "the tests need more of it")]
#[path = "../tests/serve/client.rs"]
mod client;

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use client::{Server, point};
use serde_json::json;

const TABLES: usize = 200;
const MOVES: usize = 60;
/// Far quicker than people play.
const BETWEEN_MOVES: Duration = Duration::from_millis(200);

/// The times from sending each move until the opponent has it.
fn play_table(server: &Server, number: usize, start: &Barrier) -> Vec<Duration> {
    let host = server.open("remote");
    let mut pages = [server.join(&host.table), host];
    pages.reverse();
    pages[0].until(|view| view["can"]["move"] == true);
    start.wait();
    thread::sleep(BETWEEN_MOVES * number as u32 / TABLES as u32);
    let relay = |place: usize| {
        thread::sleep(BETWEEN_MOVES);
        let sent = Instant::now();
        pages[place % 2].play(&point(place)).unwrap();
        pages[1 - place % 2].until_moves(place + 1);
        sent.elapsed()
    };
    (0..MOVES).map(relay).collect()
}

/// Keeps the computer thinking at full strength until `done`. Returns how long it thought.
fn occupy_engine(server: &Server, done: &AtomicBool) -> Duration {
    let (mut page, start) = (server.open("full"), Instant::now());
    while !done.load(Relaxed) {
        page.play("h8").unwrap();
        page.until_moves(2);
        page.act(json!({ "type": "undo" })).unwrap();
        page.until_moves(0);
    }
    start.elapsed()
}

fn main() {
    let (server, start, done) = (&Server::start(), &Barrier::new(TABLES), &AtomicBool::new(false));
    let (mut times, thought) = thread::scope(|scope| {
        let engine = scope.spawn(|| occupy_engine(server, done));
        let tables: Vec<_> =
            (0..TABLES).map(|n| scope.spawn(move || play_table(server, n, start))).collect();
        let times: Vec<_> = tables.into_iter().flat_map(|table| table.join().unwrap()).collect();
        done.store(true, Relaxed);
        (times, engine.join().unwrap())
    });
    times.sort();
    let [median, high, worst] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{TABLES} tables, {} moves, the computer playing for {thought:.1?}", times.len());
    println!("relayed in {median:.2?} (median), {high:.2?} (99th percentile), {worst:.2?} (worst)");
}
