use rand::seq::IteratorRandom;

use super::*;
use crate::book::{Book, Position};
use crate::game::testing::*;
use crate::game::{Rule, Size, Threats};
use crate::threat::referee::{loses_within, wins_within};
use crate::threat::sensible_moves;

/// Black wins, but has no win by threats. Nor does it after a pass.
const QUIET: &str = "h8a1h9o1h12a15";

fn task<'a>(board: &'a Board, book: Option<&'a Book>, stop_signal: &'a StopSignal) -> Task<'a> {
    let (winner, takes, table_bytes) = (Some(Color::Black), &|_| true, 4 << 20);
    Task {
        board,
        winner,
        archive: book.map_or(&(), |book| book.archive().unwrap()),
        takes,
        threads: 1,
        table_bytes,
        time: None,
        stopwatch: Stopwatch::NONE,
        nodes: None,
        stop_signal,
    }
}

/// The strategy, once checked, and the positions that were worked on.
fn proved(task: &Task) -> (Strategy, u64) {
    let mut positions = 0;
    let outcome = prove(task, |status| positions = status.positions).unwrap();
    let Outcome::Proved(strategy) = outcome else { panic!("{outcome:?}") };
    strategy.check(1, u64::MAX, task.stop_signal, |_, _| {}).unwrap();
    (*strategy, positions)
}

/// Plays by `strategy` against random replies near the stones, whatever the zones say of them.
fn play_out(strategy: &Strategy, random: &mut Random) {
    let mut board = strategy.board();
    loop {
        let (attack, plies) = strategy.advise(&board, board.moves()).unwrap();
        assert!(board.is_legal(attack) && board.moves().len() + plies <= strategy.plies);
        board.play(attack);
        if let Some(winner) = board.winner() {
            return assert_eq!(winner, strategy.winner());
        }
        let replies = sensible_moves(&board) & board.points_near_stones();
        board.play(replies.into_iter().choose(random).unwrap());
    }
}

#[test]
fn no_win_is_proved_that_exhaustive_play_refutes() {
    let (mut random, stop_signal, mut wins) = (random(1), StopSignal::default(), [0; 2]);
    for round in 0..300 {
        let (size, threats) = (Size::new(7, 6).unwrap(), Threats::FOUR | Threats::FIVE);
        let board = tense(Rule::ALL[round % 5], size, 31 + round % 3, threats, &mut random);
        let waits = round / 5 % 2 == 1;
        let winner = Some(if waits { !board.side() } else { board.side() });
        let task =
            Task { winner, nodes: Some(5000), table_bytes: 0, ..task(&board, None, &stop_signal) };
        let Outcome::Proved(strategy) = prove(&task, |_| {}).unwrap() else { continue };
        assert_eq!(Some(strategy.winner()), winner);
        strategy.check(1, u64::MAX, &stop_signal, |_, _| {}).unwrap();
        if strategy.plies <= 6 {
            let judge = if waits { loses_within } else { wins_within };
            assert!(judge(&SlowBoard::of(&board), board.side(), strategy.plies), "round {round}");
            wins[usize::from(waits)] += 1;
        }
    }
    assert!(wins[0] >= 10 && wins[1] > 0, "{wins:?}");
}

#[test]
fn a_quiet_win_is_proved_under_every_rule_and_on_several_threads() {
    let stop_signal = StopSignal::default();
    for (rule, threads) in Rule::ALL.into_iter().zip([3, 1, 2, 1, 2]) {
        let board = position(rule, QUIET);
        let (strategy, _) = proved(&Task { threads, ..task(&board, None, &stop_signal) });
        let mut end = board.clone();
        strategy.main_line().into_iter().for_each(|point| end.play(point));
        assert_eq!(end.winner(), Some(Color::Black), "{rule}");
        (0..30).for_each(|seed| play_out(&strategy, &mut random(seed)));
    }
}

#[test]
fn shards_merge_and_a_book_spares_the_work_in_any_mirror_image() {
    let (stop_signal, book) = (StopSignal::default(), Book::temporary().unwrap());
    let board = position(Rule::Freestyle, "h8a1h9o1i10");
    for part in 0..2 {
        let (own, takes) = (Book::temporary().unwrap(), |index| index % 2 == part);
        let shard = Task { takes: &takes, ..task(&board, Some(&own), &stop_signal) };
        assert_eq!(prove(&shard, |_| {}).unwrap(), Outcome::ShareDone);
        book.merge(&own).unwrap();
    }
    let (strategy, _) = proved(&task(&board, Some(&book), &stop_signal));
    assert_eq!(strategy.winner(), Color::Black);
    let entry = book.get(&Position::of(&board)).unwrap().unwrap();
    assert_eq!(entry.proof.unwrap().score, crate::game::Score::loss_in(strategy.plies));
    assert_eq!(proved(&task(&board, Some(&book), &stop_signal)), (strategy, 0));

    let flipped = position(Rule::Freestyle, "h8a15h7o15i6");
    proved(&task(&flipped, Some(&book), &stop_signal));
}

#[test]
fn a_lost_position_is_given_up_and_a_hard_one_is_left_unfinished() {
    let stop_signal = StopSignal::default();
    let lost = position(Rule::Freestyle, "h8a1i8c1j8e1k8");
    let hopeless = Task { winner: Some(Color::White), ..task(&lost, None, &stop_signal) };
    assert_eq!(prove(&hopeless, |_| {}).unwrap(), Outcome::GaveUp);
    let hard = position(Rule::Renju, "h8h9");
    let brief = Task { nodes: Some(5000), ..task(&hard, None, &stop_signal) };
    assert_eq!(prove(&brief, |_| {}).unwrap(), Outcome::Stopped);
}

#[test]
fn a_promising_attack_is_reported_while_it_is_still_being_searched() {
    let stop_signal = StopSignal::default();
    let attack = |moves| {
        let (board, mut last) = (position(Rule::Renju, moves), Status::default());
        let brief = Task { nodes: Some(60_000), ..task(&board, None, &stop_signal) };
        assert_eq!(prove(&brief, |status| last = status.clone()).unwrap(), Outcome::Stopped);
        assert!(last.defences.is_empty());
        last.attack
    };
    assert!(attack("h8h9i9g7").is_some());
    assert_eq!(attack("a1h8"), None);
}
