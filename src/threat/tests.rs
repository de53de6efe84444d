use super::referee::{loses_within, replay, wins_within};
use super::*;
use crate::game::testing::*;
use crate::game::{Board, Color, Point, Rule, Score, Size, Threats};
use crate::nnue::Network;
use crate::resources::{Budget, ThreadPool, TranspositionTable};

fn nodes(count: u64) -> Budget {
    Budget::of_nodes(count)
}

fn solve_with(
    board: &Board,
    goal: Goal,
    table: &TranspositionTable,
    pool: &ThreadPool,
    budget: u64,
) -> Verdict {
    solve(
        board,
        goal,
        SolverContext { table, network: &Network::built_in(), budget: &nodes(budget) },
        pool,
    )
}

fn verdict(board: &Board, attack: Attack, budget: u64) -> Verdict {
    solve_with(board, attack.into(), &TranspositionTable::new(1 << 20), &ThreadPool::new(1), budget)
}

fn first_move(verdict: Verdict) -> Option<Point> {
    if let Verdict::Win { first, .. } = verdict { Some(first) } else { None }
}

/// Positions under every rule in which no stone has made any of `avoided`.
fn positions(
    count: usize,
    side: i64,
    stones: usize,
    avoided: Threats,
) -> impl Iterator<Item = Board> {
    let (mut random, size) = (random(stones as u64), Size::new(side, side).unwrap());
    (0..count).map(move |n| tense(Rule::ALL[n % 5], size, stones + n % 2, avoided, &mut random))
}

#[test]
fn blocks_are_exactly_the_moves_that_stop_every_five() {
    let mut enclosures = 0;
    for board in positions(6000, 9, 44, Threats::FIVE) {
        let (own, slow) = (board.side(), SlowBoard::of(&board));
        if !board.can_make(!own, Threats::FIVE) {
            continue;
        }
        let stops = |&point: &Point| {
            let next = slow.with(point, own);
            next.empty_points().into_iter().all(|five| !next.wins(five, !own))
                && slow.foul(point, own).is_none()
        };
        let expected: Vec<_> = slow.empty_points().into_iter().filter(stops).collect();
        assert_eq!(defence::four_blocks(&board).to_vec(), expected, "{}", board.rule());
        enclosures += usize::from(expected.len() == 2);
    }
    assert!(enclosures > 50, "too few caro fours could be stopped from beyond");
}

#[test]
fn defences_are_exactly_the_moves_that_stop_every_winning_four() {
    let mut threes = 0;
    for mut board in positions(4000, 10, 36, Threats::FOUR | Threats::FIVE) {
        let attacker = !board.side();
        if Situation::of(&board) != Situation::FacingThree {
            continue;
        }
        threes += 1;
        let defences = three_defences(&board);
        let fours = board.points_making(attacker, Threats::WINNING_FOUR);
        let may_foul = fours.into_iter().any(|four| {
            board.shapes(attacker, four).into_iter().filter(|s| s.is_open_three()).count() > 1
        });
        for point in board.empty_points() {
            board.play(point);
            let left = board.points_making(attacker, Threats::WINNING_FOUR);
            let stopped = left.into_iter().all(|four| !board.is_legal(four));
            board.undo();
            let in_surprisal = board.rule().has_fouls(attacker) && may_foul && !stopped;
            assert!(
                defences.contains(point) == stopped || in_surprisal,
                "{} {point}",
                board.rule()
            );
        }
    }
    assert!(threes > 300);
}

#[test]
fn claimed_distances_hold_against_exhaustive_play() {
    let mut claims = [0; 4];
    for board in positions(12_000, 7, 30, Threats::FOUR | Threats::FIVE) {
        let (own, slow) = (board.side(), SlowBoard::of(&board));
        let mut check = |kind: usize, plies: usize| {
            if plies <= 5 && claims[kind] < 150 {
                claims[kind] += 1;
                assert!(wins_within(&slow, own, plies), "{} claim {kind}", board.rule());
            }
        };
        if let Situation::Decided(score) = Situation::of(&board) {
            check(0, score.plies().unwrap());
            continue;
        }
        if wins_in_five(&board) {
            check(1, 5);
        }
        if let Verdict::Win { plies, .. } = verdict(&board, Attack::ThreesAndFours, 300) {
            check(2, plies);
        }
        if let Some((_, plies)) = quick_win(&mut board.clone(), &mut nodes(u64::MAX).meter()) {
            check(3, plies);
        }
    }
    assert!(claims.iter().all(|&count| count >= 30), "too few claims: {claims:?}");
}

#[test]
fn solved_wins_survive_every_defence() {
    let teams = [ThreadPool::new(1), ThreadPool::new(3)];
    for (attack, count) in
        [(Attack::Fours, 1500), (Attack::ThreesAndFours, 400), (Attack::Quiet, 200)]
    {
        let mut wins = 0;
        for (n, mut board) in positions(count, 8, 22, Threats::FOUR | Threats::FIVE).enumerate() {
            let table = TranspositionTable::new(1 << 20);
            let solve = |board: &Board, limit| {
                solve_with(board, attack.into(), &table, &teams[n / 2 % 2], limit)
            };
            if matches!(solve(&board, 2000), Verdict::Win { plies: 5..=11, .. }) {
                wins += 1;
                replay(&mut board, &mut |board| first_move(solve(board, u64::MAX)));
            }
        }
        assert!(wins > 30, "only {wins} wins by {attack:?}");
    }
}

#[test]
fn a_limit_on_plies_keeps_exactly_the_short_wins() {
    let (table, pool, mut verdicts) =
        (TranspositionTable::new(1 << 20), ThreadPool::new(1), [0; 2]);
    for board in positions(1500, 7, 30, Threats::FOUR | Threats::FIVE) {
        if first_move(verdict(&board, Attack::ThreesAndFours, 3000)).is_some() {
            let goal = Goal { attack: Attack::Quiet, within: Some(5) };
            let is_found = first_move(solve_with(&board, goal, &table, &pool, u64::MAX)).is_some();
            let exists = wins_within(&SlowBoard::of(&board), board.side(), 5);
            assert_eq!(is_found, exists, "{}", SlowBoard::of(&board));
            verdicts[usize::from(is_found)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}

#[test]
fn the_leaf_search_finds_only_what_the_solver_confirms() {
    let mut wins = 0;
    for mut board in positions(5000, 12, 50, Threats::FOUR | Threats::THREE | Threats::FIVE) {
        if quick_win(&mut board, &mut nodes(u64::MAX).meter()).is_some() {
            wins += 1;
            assert!(first_move(verdict(&board, Attack::Fours, u64::MAX)).is_some());
        }
    }
    assert!(wins > 100);
}

#[test]
fn a_counter_four_refutes_a_four_three() {
    let mut rows = [
        ". . . . . . . .",
        ". . . . . . . .",
        "O X X X * . . .",
        ". . . . X . . .",
        ". . . . X . . .",
        ". . . . . . . .",
    ];
    let (board, marked) = diagram(Rule::Freestyle, Color::Black, &rows);
    assert_eq!(verdict(&board, Attack::Fours, 1000), Verdict::Win { first: marked[0], plies: 5 });

    // White's block now makes a four in its own column.
    rows[0] = ". . . . . O . .";
    rows[1] = ". . . . . O . .";
    rows[3] = ". . . . X O . .";
    let (board, _) = diagram(Rule::Freestyle, Color::Black, &rows);
    assert!(!wins_in_five(&board));
    assert_eq!(verdict(&board, Attack::Fours, 1000), Verdict::NoWin);
}

#[test]
fn white_wins_by_a_four_whose_block_is_a_foul() {
    let board = position(Rule::Renju, "h8g6f6g5f7g4h7g3g2a1");
    assert_eq!(Situation::of(&board), Situation::Decided(Score::loss_in(2)));
    assert!(loses_within(&SlowBoard::of(&board), Color::Black, 2));
    let mut earlier = position(Rule::Renju, "h8g6f6g5f7g4h7a1g2o15g8");
    assert_eq!(quick_win(&mut earlier, &mut nodes(u64::MAX).meter()), Some((point("g3"), 3)));
}

#[test]
fn tells_no_win_from_unknown() {
    let board = position(Rule::Renju, "g8h9h8i9g7i7h7");
    assert_eq!(verdict(&board, Attack::Fours, 100_000), Verdict::NoWin);
    assert_eq!(verdict(&board, Attack::ThreesAndFours, 3), Verdict::Unknown);
    assert_eq!(verdict(&position(Rule::Renju, "h8h9"), Attack::ThreesAndFours, 10), Verdict::NoWin);
}
