use super::*;
use crate::eval::Network;
use crate::game::testing::*;
use crate::game::{Board, Cell, Color, Point, Rule, Size, Threats};
use crate::score::Score;
use crate::simd::Simd;
use crate::threat::referee::{loses_within, replay, wins_within};

fn engine(threads: usize) -> Engine {
    Engine::new(Network::built_in(), Resources { table_bytes: 1 << 20, threads })
}

fn search(engine: &mut Engine, board: &Board, nodes: u64) -> Report {
    engine.search(board, &Limits { nodes: Some(nodes), ..Limits::none() }, |_| {}).unwrap()
}

/// Plays a game out, and returns each search's move, score and nodes.
fn self_play(mut board: Board, engine: &mut Engine) -> Vec<(Point, Score, u64)> {
    let mut moves = Vec::new();
    while board.moves_left() > 0 {
        let (report, slow) = (search(engine, &board, 1500), SlowBoard::of(&board));
        let (best, side) = (report.best(), board.side());
        moves.push((best, report.score, report.nodes));
        let legal: Vec<_> =
            slow.empty_points().into_iter().filter(|&p| slow.foul(p, side).is_none()).collect();
        assert!(legal.contains(&best) || legal.is_empty());
        if slow.wins(best, side) {
            assert_eq!(report.score, Score::win_in(1));
            break;
        }
        board.play(best);
    }
    moves
}

#[test]
fn whole_games_repeat_exactly_in_every_instruction_set() {
    let mut random = random(3);
    for (rule, side) in Rule::ALL.into_iter().zip([20, 6, 15, 11, 22]) {
        let board = tense(rule, Size::new(side, side - 1).unwrap(), 4, Threats::FIVE, &mut random);
        let game = self_play(board.clone(), &mut engine(1));
        assert!(game.len() > 5);
        for simd in Simd::available().skip(1) {
            assert_eq!(game, self_play(board.clone().with_simd(simd), &mut engine(1)));
        }
    }
}

#[test]
fn threads_play_whole_legal_games() {
    for rule in Rule::ALL {
        assert!(self_play(position(rule, "h8i9"), &mut engine(3)).len() > 5);
    }
}

#[test]
fn proven_scores_hold_against_exhaustive_play() {
    let (mut random, mut engine) = (random(4), engine(1));
    let (mut wins, mut losses) = (0, 0);
    for round in 0..3000 {
        let size = Size::new(7, 6).unwrap();
        let board = tense(Rule::ALL[round % 5], size, 27 + round % 2, Threats::FIVE, &mut random);
        let (score, slow) = (search(&mut engine, &board, 500).score, SlowBoard::of(&board));
        match score.plies().filter(|plies| (4..=7).contains(plies)) {
            Some(plies) if score.is_win() => {
                wins += 1;
                assert!(wins_within(&slow, board.side(), plies), "round {round}");
            }
            Some(plies) => {
                losses += 1;
                assert!(loses_within(&slow, board.side(), plies), "round {round}");
            }
            None => {}
        }
    }
    assert!(wins > 20 && losses > 10, "only {wins} wins and {losses} losses");
}

#[test]
fn announced_wins_survive_every_defence() {
    let (mut random, mut engine) = (random(5), engine(1));
    let mut wins = 0;
    for round in 0..250 {
        let size = Size::new(8, 8).unwrap();
        let mut board = tense(Rule::ALL[round % 5], size, 20, Threats::FOUR, &mut random);
        let score = search(&mut engine, &board, 2000).score;
        if score.is_win() && matches!(score.plies(), Some(7..=9)) {
            wins += 1;
            replay(&mut board, &mut |board| Some(search(&mut engine, board, 1_000_000).best()));
        }
    }
    assert!(wins > 10, "only {wins} wins");
}

#[test]
fn a_forced_move_takes_no_thought() {
    let board = position(Rule::Freestyle, "h8g8i8a1j8c1k8");
    let report = search(&mut engine(1), &board, 10_000_000);
    assert_eq!((report.best(), report.depth), (point("l8"), 1));
}

#[test]
fn a_nearly_full_board_is_a_draw() {
    let size = Size::new(5, 5).unwrap();
    let dead =
        size.points().filter(|point| point.x() >= point.y()).map(|point| (point, Cell::Dead));
    let board = Board::set_up(
        Rule::Freestyle,
        size,
        dead.chain([(point("a5"), Cell::Black)]),
        Color::White,
    );
    assert_eq!(search(&mut engine(1), &board, 1_000_000).score, Score::DRAW);
}
