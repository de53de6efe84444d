use rand::RngExt;
use rand::seq::IteratorRandom;

use super::*;
use crate::game::testing::*;
use crate::game::{Game, OpeningRule, Rule, Size, Threats, parse_points};
use crate::nnue::Network;
use crate::record::{Finish, Opening};
use crate::search::Resources;
use crate::threat::referee::{loses_within, wins_within};

fn engine() -> Engine {
    Engine::new(Network::built_in(), Resources { table_bytes: 4 << 20, threads: 1 })
}

/// Moves with spaces between them, of which any may be `pass`.
fn record(rule: Rule, side: i64, moves: &str) -> Record {
    let size = Size::new(side, side).unwrap();
    let steps = moves.split(' ').flat_map(|word| match word {
        "pass" => vec![None],
        _ => parse_points(word, size).unwrap().into_iter().map(Some).collect(),
    });
    Record { rule: Some(rule), moves: steps.map(Into::into).collect(), ..Record::new(size) }
}

fn reviewed(record: &Record, nodes: u64) -> Review {
    let review = review(&mut engine(), record, &Effort::of_nodes(nodes), || {}).unwrap();
    assert_consistent(&review);
    review
}

/// What must hold of any review, however short its searches.
#[track_caller]
fn assert_consistent(review: &Review) {
    for (ply, step) in review.moves.iter().enumerate() {
        let context = format!("move {}: {step:?}", ply + 1);
        let lets_go = step.before.is_win() && !step.after.is_win();
        assert_eq!(step.fault() == Some(Fault::MissedWin), lets_go, "{context}");
        assert!(
            step.after.score() <= step.before.score() || step.before.score().is_proven(),
            "{context}"
        );
        assert!(step.before.is_win() || !step.after.is_win(), "{context}");
        assert!(step.after.is_loss() || !step.before.is_loss(), "{context}");
        assert!(!(step.lost_the_game && step.before.is_loss()), "{context}");
        assert!(step.better().is_none_or(|line| Some(line[0]) != step.point), "{context}");
        if let Some(next) = review.moves.get(ply + 1) {
            let proofs = (next.before.is_loss(), next.before.is_win());
            assert_eq!((step.after.is_win(), step.after.is_loss()), proofs, "{context}");
        }
    }
    let mut since_lost = review.moves.iter().skip_while(|step| !step.lost_the_game);
    let is_reprieve = |step: &Judgement| {
        Some(step.color) == review.winner
            && step.fault() == Some(Fault::MissedWin)
            && !step.may_still_win()
    };
    assert!(!since_lost.any(is_reprieve));
}

/// A game of quick searches, with a share of careless moves.
fn careless_game(rule: Rule, size: Size, random: &mut Random) -> Game {
    let (mut game, mut engine) = (Game::new(rule, size), engine());
    while game.outcome().is_none() {
        let board = game.board();
        let near = board.legal(board.points_near_stones()).into_iter().choose(random);
        let limits = Effort::of_nodes(200).start().limits(1);
        let searched = || engine.search_board(board, &limits, |_| {}).unwrap().best();
        game.play(near.filter(|_| random.random_bool(0.2)).unwrap_or_else(searched)).unwrap();
    }
    game
}

#[test]
fn every_ignored_three_and_four_is_named_however_lost_the_game_is() {
    let ignored = |moves: &str| {
        let mut record = Record::from(
            &Game::from_moves(
                Rule::Freestyle,
                Size::FIFTEEN,
                &parse_points(moves, Size::FIFTEEN).unwrap(),
            )
            .unwrap(),
        );
        record.result =
            Some(Finish { winner: Some(Color::Black), forfeit: Some(Forfeit::Resignation) });
        let review =
            super::review(&mut Engine::default(), &record, &Effort::of_nodes(500), || {}).unwrap();
        assert!(review.is_resigned);
        let named = |(number, step): (usize, &Judgement)| {
            let words = format!("Leaves the {} unanswered.", step.ignores?);
            assert!(step.in_words().to_string().contains(&words));
            Some(format!("{number} {}", step.ignores?))
        };
        (1..).zip(&review.moves).filter_map(named).collect::<Vec<_>>()
    };
    assert_eq!(ignored("h8a1i8o1j8a15h9o15k8a8"), ["6 open three", "8 open three", "10 open four"]);
    // A block is an answer even where it comes too late, and so is a four to a three.
    assert_eq!(ignored("h8a1i8a2o15a3j8a4a5g8k8l8"), [""; 0]);
    assert_eq!(ignored("h8g8i8a1j8a3k8a5"), ["8 four"]);
}

#[test]
fn a_proven_win_lasts_until_it_is_missed_in_any_game() {
    let (mut random, mut missed) = (random(1), 0);
    for round in 0..98 {
        let size = Size::new(9 + round % 3, 11).unwrap();
        let record = Record::from(&careless_game(Rule::ALL[round as usize % 5], size, &mut random));
        let effort = Effort::of_nodes([1, 1, 1, 2000][round as usize % 4]);
        // Some reviews are interrupted, before the first move or a later one.
        let (mut judged, stop_at) = (0, [usize::MAX, 0, 3, usize::MAX, 9, usize::MAX, usize::MAX]);
        let mut advance = || {
            if judged == stop_at[round as usize % 7] {
                effort.stop_signal.stop();
            }
            judged += 1;
        };
        advance();
        let review = review(&mut engine(), &record, &effort, advance).unwrap();
        assert_consistent(&review);
        assert_eq!(review.winner, record.result.unwrap().winner);
        missed += review.moves.iter().filter(|step| step.fault() == Some(Fault::MissedWin)).count();
    }
    assert!(missed > 30, "{missed}");
}

#[test]
fn what_a_review_calls_certain_is_so_by_exhaustive_play() {
    let (mut random, size, mut claims) = (random(2), Size::new(7, 6).unwrap(), [0; 3]);
    for round in 0..300 {
        let rule = [Rule::Freestyle, Rule::Standard, Rule::Caro][round % 3];
        let mut game = Game::from_board(tense(rule, size, 35, Threats::FIVE, &mut random));
        let mut boards = Vec::new();
        while let Some(point) = game.legal_moves().choose(&mut random) {
            boards.push(SlowBoard::of(game.board()));
            game.play(point).unwrap();
        }
        for (step, board) in reviewed(&Record::from(&game), 1).moves.iter().zip(&boards) {
            let (wins, loses) =
                (wins_within(board, step.color, 9), loses_within(board, step.color, 9));
            let claimed = [step.before.is_win(), step.before.is_loss(), step.before == Value::Draw];
            for (kind, is_true) in [wins, loses, !wins && !loses].into_iter().enumerate() {
                assert!(is_true || !claimed[kind], "round {round}: {step:?}");
                claims[kind] += usize::from(claimed[kind]);
            }
        }
    }
    assert!(claims.iter().all(|&count| count > 20), "{claims:?}");
}

#[test]
fn a_win_that_the_next_search_cannot_see_stays_won_until_it_is_missed() {
    // Moves 11 to 14 of a game: Black is winning, and k9 lets that go.
    let start = Record::starting_at(&position(Rule::Renju, "h8h9h10i8g10f10g11i9g9g12"));
    let record = Record { moves: record(Rule::Renju, 15, "i11f8k9j11").moves, ..start };
    let moves = reviewed(&record, 400_000).moves;
    assert_eq!([0, 1].map(|ply| moves[ply].for_black().percent()), [100, 100]);
    assert_eq!(moves[2].fault(), Some(Fault::MissedWin));
    assert!(moves[2].better().is_some());
}

#[test]
fn finds_the_missed_win_and_the_losing_move() {
    // White ignores a three, Black lets it go, and White then ignores it again.
    let review = reviewed(&record(Rule::Freestyle, 15, "h8h7i8i6j8a1o15a15k8l8g8"), 5000);
    assert_eq!(review.winner, Some(Color::Black));
    assert!(review.moves[6].in_words().to_string().starts_with("Misses a win in 2 with "));
    let losing = review.moves.iter().position(|step| step.lost_the_game);
    assert!(matches!(losing, Some(1 | 3 | 5 | 7)), "{losing:?}");
    assert_eq!((review.moves[10].for_black().percent(), review.moves[10].fault()), (100, None));
}

#[test]
fn a_slower_win_is_no_missed_win() {
    // With an open three in hand, Black first plays a four elsewhere.
    let record = record(Rule::Freestyle, 15, "a1o1b1o3c1o15h8m15i8a15j8a13d1e1");
    let step = &reviewed(&record, 1).moves[12];
    assert!(step.after.is_win() && step.fault().is_none(), "{step:?}");
}

#[test]
fn ends_where_the_game_does() {
    let review = reviewed(&record(Rule::Renju, 15, "f8a1g8c1h6e5h7g1h8a9"), 2000);
    assert_eq!((review.moves.len(), review.winner), (9, Some(Color::White)));
    assert!(review.moves[8].lost_the_game);
    assert!(review.moves[8].in_words().to_string().starts_with("A forbidden double three. "));
}

#[test]
fn judges_passes() {
    let review = reviewed(&record(Rule::Freestyle, 15, "h8 pass i8 pass j8 a1 pass pass h9"), 2000);
    assert_eq!((review.moves.len(), review.winner, review.is_draw), (8, None, true));
    assert_eq!((review.moves[2].color, review.moves[3].point), (Color::Black, None));
    assert_eq!(review.moves[6].fault(), Some(Fault::MissedWin));
}

#[test]
fn a_renju_game_of_200_stones_is_a_draw_unless_its_record_goes_on() {
    let mut random = random(3);
    // A position of 198 stones in which Black could make an open four, too late.
    let is_late_win = |board: &Board| {
        let fours = board.legal(board.points_making(Color::Black, Threats::OPEN_FOUR));
        board.stone_count() == 198
            && !fours.is_empty()
            && !board.can_make(Color::White, Threats::FIVE)
    };
    let boards = std::iter::repeat_with(|| {
        tense(Rule::Renju, Size::FIFTEEN, 198, Threats::FOUR, &mut random)
    });
    let mut game = Game::from_board(boards.take(10_000).find(is_late_win).unwrap());
    for _ in 0..2 {
        let board = game.board();
        let is_idle = |&point: &Point| !board.threats(board.side(), point).has(Threats::FOUR);
        game.play(game.legal_moves().find(is_idle).unwrap()).unwrap();
    }
    let mut record = Record { result: None, ..Record::from(&game) };
    let review = reviewed(&record, 2000);
    assert!(review.is_draw && review.winner.is_none());
    assert!(review.moves.iter().all(|step| step.after == Value::Draw && step.fault().is_none()));

    record
        .moves
        .extend(game.board().legal(game.board().empty_points()).into_iter().next().map(Into::into));
    let review = reviewed(&record, 2000);
    assert_eq!((review.moves.len(), review.moves[0].fault()), (3, Some(Fault::MissedWin)));
}

#[test]
fn the_record_decides_only_a_game_that_the_rule_has_not_ended() {
    let stated = |moves, winner| {
        let result = Some(Finish { winner, forfeit: None });
        let review = reviewed(&Record { result, ..record(Rule::Freestyle, 15, moves) }, 100);
        (review.winner, review.is_draw)
    };
    assert_eq!(stated("h8i9", None), (None, true));
    assert_eq!(stated("h8 pass pass", Some(Color::White)), (None, true));
    assert_eq!(stated("h8a1i8a2j8a3k8a4l8", None), (Some(Color::Black), false));
}

#[test]
fn nobody_is_blamed_for_what_an_opening_rule_governs() {
    // Move 4 throws the game away, if it is White's own.
    let mut game = record(Rule::Renju, 15, "h8 i9 f6 a1 g7 a15 e5 d4 e7 o1 d8 o15 f7");
    game.result = Some(Finish { winner: Some(Color::Black), forfeit: None });
    let blamed = |game: &Record| {
        let is_blamed = |step: &Judgement| step.fault().is_some() || step.lost_the_game;
        reviewed(game, 3000).moves[..5].iter().map(is_blamed).collect::<Vec<_>>()
    };
    assert!(blamed(&game)[3]);
    for opening in OpeningRule::ALL.into_iter().skip(1) {
        game.set_opening_rule(opening);
        assert_eq!(blamed(&game), [false; 5], "{opening}");
    }
    game.opening = Opening::swap2(3);
    assert_eq!(blamed(&game)[..4], [false, false, false, true]);
}

#[test]
fn a_game_that_the_opening_lost_has_no_losing_move() {
    let mut game = record(Rule::Freestyle, 15, "h8 a1 i8 o1 h9 a15 i9 o15 j8 a8 g8");
    game.opening = Opening::swap2(5);
    let review = reviewed(&game, 3000);
    assert_eq!(review.winner, Some(Color::Black));
    assert!(!review.moves.iter().any(|step| step.lost_the_game));
}
