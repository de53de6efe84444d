//! For tests: judges claimed wins by the slow rules alone.

use crate::game::testing::SlowBoard;
use crate::game::{Board, Color, Point};

/// Whether `color`, to move, can force a win within `plies`. Every move of both sides is tried, so
/// the board must be nearly full.
pub fn wins_within(board: &SlowBoard, color: Color, plies: usize) -> bool {
    let moves = board.empty_points();
    let forces = |&point: &Point| {
        board.foul(point, color).is_none()
            && loses_within(&board.with(point, color), !color, plies - 1)
    };
    plies > 0 && (moves.iter().any(|&point| board.wins(point, color)) || moves.iter().any(forces))
}

/// Whether every move of `color` loses within `plies`.
pub fn loses_within(board: &SlowBoard, color: Color, plies: usize) -> bool {
    let moves = board.empty_points();
    let loses = |&point: &Point| {
        board.foul(point, color).is_some()
            || !board.wins(point, color)
                && wins_within(&board.with(point, color), !color, plies - 1)
    };
    plies > 0 && !moves.is_empty() && moves.iter().all(loses)
}

/// Plays `strategy` for the side to move against every legal defence, and panics unless it makes a
/// five in every line.
pub fn replay(board: &mut Board, strategy: &mut impl FnMut(&Board) -> Option<Point>) {
    let (attacker, slow) = (board.side(), SlowBoard::of(board));
    if slow.empty_points().into_iter().any(|point| slow.wins(point, attacker)) {
        return;
    }
    let attack = strategy(board).expect("the win vanished after a defence");
    assert!(slow.empty_points().contains(&attack) && slow.foul(attack, attacker).is_none());
    let slow = slow.with(attack, attacker);
    assert!(!slow.empty_points().is_empty(), "the attack filled the board");
    board.play(attack);
    for defence in slow.empty_points() {
        assert!(!slow.wins(defence, !attacker), "{attack} loses to {defence}");
        if slow.foul(defence, !attacker).is_none() {
            board.play(defence);
            replay(board, strategy);
            board.undo();
        }
    }
    board.undo();
}
