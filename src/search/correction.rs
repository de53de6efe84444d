//! Correction history: how wrong the evaluation has been so far in this search.
//!
//! The network tends to misjudge a move in the same way wherever in the tree it is played, so its
//! errors are filed under the opponent's last two moves.

use super::history::drift;
use super::params::{PLY, Params};
use crate::game::{Board, Point, Score};

/// The parts of a point of score in which errors are kept.
const GRAIN: i32 = 64;
/// The bound on a kept error.
const LIMIT: i32 = 300 * GRAIN;
/// One result counts as no more than this error, at no more than this depth.
const LARGEST_ERROR: i32 = 400;
const LARGEST_DEPTH: i32 = 10 * PLY;

pub struct CorrectionHistory {
    /// By the side to move, the age of the opponent's move, and its point.
    errors: [[[i16; Point::COUNT]; 2]; 2],
}

impl CorrectionHistory {
    pub fn new() -> Self {
        Self { errors: [[[0; Point::COUNT]; 2]; 2] }
    }

    /// The network's `eval` of the position, moved toward what searches of similar ones gave.
    #[inline]
    pub fn apply(&self, board: &Board, eval: Score, params: &Params) -> Score {
        let (errors, [last, earlier]) = (&self.errors[board.side() as usize], places(board));
        let weighted = i32::from(errors[0][last]) * params.correction_last
            + i32::from(errors[1][earlier]) * params.correction_earlier;
        Score::estimate(eval.value() + weighted / (64 * GRAIN))
    }

    /// Notes that a search to `depth` gave `score` where the corrected evaluation was `eval`.
    #[inline]
    pub fn learn(&mut self, board: &Board, depth: i32, eval: Score, score: Score, params: &Params) {
        let error = (score.value() - eval.value()).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let change = error * depth.min(LARGEST_DEPTH) * params.correction_rate / (16 * PLY);
        for (errors, place) in self.errors[board.side() as usize].iter_mut().zip(places(board)) {
            drift(&mut errors[place], change, LIMIT);
        }
    }
}

/// The indices of the opponent's last two moves; for a missing one, an index off the board.
fn places(board: &Board) -> [usize; 2] {
    [0, 2].map(|age| board.moves().iter().nth_back(age).map_or(0, |point| point.index()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size};

    #[test]
    fn learns_a_steady_error_for_the_moves_that_led_to_it() {
        let size = Size::new(15, 15).unwrap();
        let points: Vec<Point> = size.points().collect();
        let from = |first: usize| {
            let mut board = Board::from_moves(Rule::Freestyle, size, &[]);
            points[first..][..3].iter().for_each(|&point| board.play(point));
            board
        };
        let (seen, other, params) = (from(0), from(50), Params::default());
        let (eval, truth) = (Score::estimate(20), Score::estimate(120));
        let mut correction = CorrectionHistory::new();
        for _ in 0..500 {
            let corrected = correction.apply(&seen, eval, &params);
            correction.learn(&seen, 4 * PLY, corrected, truth, &params);
        }
        assert_eq!(correction.apply(&seen, eval, &params), truth);
        assert_eq!(correction.apply(&other, eval, &params), eval);

        // However many wins follow, an estimate stays an estimate.
        (0..500).for_each(|_| correction.learn(&seen, 99 * PLY, eval, Score::win_in(5), &params));
        let corrected = correction.apply(&seen, eval, &params);
        assert!(corrected > truth && corrected.value() < 500, "{corrected}");
    }
}
