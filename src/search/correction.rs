//! Correction history: how wrong the evaluation has been so far in this search.
//!
//! The network tends to misjudge a move in the same way wherever in the tree it comes up, as long
//! as the move's lines look the same. So its errors are filed under the moves that matter most to
//! a position: the last of each side, and the likeliest next one.

use super::history::drift;
use super::params::{PLY, Params};
use crate::game::{Board, Direction, Point, Score};
use crate::nnue::Evaluation;

/// The parts of a point of score in which errors are kept.
const GRAIN: i32 = 64;
/// The bound on a kept error.
const LIMIT: i32 = 270 * GRAIN;
/// One result counts as no more than this error, at no more than this depth.
const LARGEST_ERROR: i32 = 400;
const LARGEST_DEPTH: i32 = 10 * PLY;

/// The places in a table that a position shares with similar ones.
#[derive(Clone, Copy)]
pub struct Contexts {
    /// The opponent's last move.
    last: u16,
    /// That move, and the shapes along its lines. The two below have their shapes too.
    last_shapes: u16,
    /// The side's own last move.
    own: u16,
    /// Only the tower tells which move is the likeliest.
    likeliest: Option<u16>,
}

impl Contexts {
    pub const PLACES: usize = 1 << u16::BITS;

    #[inline]
    pub fn of(board: &Board) -> Self {
        let [last, own] = [0, 1].map(|age| board.moves().iter().nth_back(age).copied());
        let [last, own] = [last, own].map(|point| point.unwrap_or(Point::from_index(0)));
        Self {
            last: place(board, 0, last, 0),
            last_shapes: place(board, 1, last, shapes(board, last)),
            own: place(board, 2, own, shapes(board, own)),
            likeliest: None,
        }
    }

    #[inline]
    pub fn with_likeliest(self, board: &Board, point: Option<Point>) -> Self {
        Self { likeliest: point.map(|point| place(board, 3, point, shapes(board, point))), ..self }
    }

    /// The places of the opponent's last move and of the side's own, with their shapes.
    #[inline]
    pub fn last_moves(self) -> [usize; 2] {
        [self.last_shapes, self.own].map(usize::from)
    }

    /// Each place, and the rate at which it learns.
    #[inline]
    fn places(self, params: &Params) -> impl Iterator<Item = (usize, i32)> {
        let known = [
            (self.last, params.correction_rate),
            (self.last_shapes, params.correction_rate_shapes),
            (self.own, params.correction_rate_own),
        ];
        let likeliest = self.likeliest.map(|place| (place, params.correction_rate_likeliest));
        known.into_iter().chain(likeliest).map(|(place, rate)| (place.into(), rate))
    }
}

/// What either side makes on `point` in each direction.
#[inline]
fn shapes(board: &Board, point: Point) -> u32 {
    u32::from_le_bytes(Direction::ALL.map(|direction| board.shape_pair(point, direction).0))
}

/// Contexts of different kinds are hashed into one table.
#[inline]
fn place(board: &Board, kind: u64, point: Point, shapes: u32) -> u16 {
    let context = (2 * kind + board.side() as u64) << 48 | (point.index() as u64) << 32;
    ((context | u64::from(shapes)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
}

pub struct CorrectionHistory {
    errors: [i16; Contexts::PLACES],
}

impl CorrectionHistory {
    pub fn new() -> Self {
        Self { errors: [0; _] }
    }

    /// The network's value, moved toward what searches of similar positions gave. The less certain
    /// the network is, the further it moves.
    #[inline]
    pub fn apply(&self, contexts: Contexts, evaluation: Evaluation, params: &Params) -> Score {
        let errors = contexts.places(params).map(|(place, _)| i32::from(self.errors[place]));
        let weight =
            params.correction_base + evaluation.uncertainty * params.correction_uncertainty / 256;
        Score::estimate(evaluation.value.value() + errors.sum::<i32>() * weight / (64 * GRAIN))
    }

    /// Notes that a search to `depth` gave `error` more than the corrected evaluation. The `weight`
    /// of that result is in 64ths.
    #[inline]
    pub fn learn(
        &mut self,
        contexts: Contexts,
        error: i32,
        depth: i32,
        weight: i32,
        params: &Params,
    ) {
        let lesson =
            error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * depth.min(LARGEST_DEPTH) * weight / 64;
        for (place, rate) in contexts.places(params) {
            drift(&mut self.errors[place], lesson * rate / (16 * PLY), LIMIT);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;

    const EVALUATION: Evaluation = Evaluation { value: Score::DRAW, uncertainty: 150 };

    /// The contexts after `moves`, of which a search has made the last two.
    fn contexts(moves: &str) -> Contexts {
        let (stones, searched) = moves.split_once(' ').unwrap();
        let mut board = position(Rule::Freestyle, stones);
        let points = crate::parse_points(searched, board.size()).unwrap();
        points.into_iter().for_each(|point| board.play(point));
        Contexts::of(&board)
    }

    #[test]
    fn learns_a_steady_error_for_the_moves_that_led_to_it() {
        let (mut history, params) = (CorrectionHistory::new(), Params::default());
        let value = |history: &CorrectionHistory, moves| {
            history.apply(contexts(moves), EVALUATION, &params).value()
        };
        for _ in 0..500 {
            let error = 100 - value(&history, "g7a1 h8i8");
            history.learn(contexts("g7a1 h8i8"), error, 4 * PLY, 64, &params);
        }
        assert_eq!(value(&history, "g7a1 h8i8"), 100);
        // A stone far away changes nothing, one in line with the moves does, and so do other moves.
        assert_eq!(value(&history, "g7o2 h8i8"), 100);
        assert!((1..60).contains(&value(&history, "g7j8 h8i8")));
        assert_eq!(value(&history, "g7a1 c12d12"), 0);
    }

    #[test]
    fn however_many_wins_follow_an_estimate_stays_an_estimate() {
        let (mut history, params) = (CorrectionHistory::new(), Params::default());
        let (seen, win) = (contexts("g7a1 h8i8"), Score::win_in(5).value());
        (0..500).for_each(|_| history.learn(seen, win, 99 * PLY, 64, &params));
        let corrected = history.apply(seen, EVALUATION, &params).value();
        assert!((300..800).contains(&corrected), "{corrected}");
    }
}
