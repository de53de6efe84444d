//! The history heuristic and counter-move history: which moves have caused cut-offs in this search.

use super::params::{PLY, Params};
use crate::game::{Board, Point};

/// The bound on a history value.
const LIMIT: i32 = 1 << 13;
/// The size of the table of replies. A search meets few of all the pairs of points, so the rows
/// may overlap, and the table stays in the cache.
const REPLIES: usize = 1 << 15;

pub struct History {
    /// By colour and point.
    anywhere: [[i16; Point::COUNT]; 2],
    /// By colour, the opponent's last move, and point.
    replies: [i16; REPLIES],
}

impl History {
    pub fn new() -> Self {
        Self { anywhere: [[0; Point::COUNT]; 2], replies: [0; REPLIES] }
    }

    /// A function from a move to what its history adds to its policy logit.
    #[inline]
    pub fn bonus(&self, board: &Board, params: &Params) -> impl Fn(Point) -> i32 {
        let (anywhere, row) = (&self.anywhere[board.side() as usize], row_of_replies(board));
        move |point| {
            let as_reply = self.replies[(row + point.index()) % REPLIES];
            i32::from(anywhere[point.index()]) * params.history_weight / LIMIT
                + i32::from(as_reply) * params.reply_weight / LIMIT
        }
    }

    /// Notes that `best` cut off after the moves `failed` did not.
    pub fn learn(
        &mut self,
        board: &Board,
        depth: i32,
        best: Point,
        failed: &[Point],
        params: &Params,
    ) {
        let (side, row) = (board.side() as usize, row_of_replies(board));
        let mut note = |point: Point, per_ply: i32| {
            let change = (depth * per_ply / PLY).clamp(-LIMIT * 3 / 4, LIMIT / 2);
            drift(&mut self.anywhere[side][point.index()], change, LIMIT);
            drift(&mut self.replies[(row + point.index()) % REPLIES], change, LIMIT);
        };
        note(best, params.history_gain);
        failed.iter().for_each(|&point| note(point, -params.history_loss));
    }
}

/// Where the replies to the last move begin.
fn row_of_replies(board: &Board) -> usize {
    let last = board.moves().last().map_or(0, |last| last.index());
    let context = (2 * last + board.side() as usize) as u32;
    (context.wrapping_mul(0x9e37_79b9) >> (u32::BITS - REPLIES.ilog2())) as usize
}

/// History gravity: adds `change`, which must be within `limit`, to `value`. The nearer that is to
/// the limit, the less it moves toward it, and so old lessons fade.
pub fn drift(value: &mut i16, change: i32, limit: i32) {
    *value += (change - i32::from(*value) * change.abs() / limit) as i16;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size};

    #[test]
    fn a_cut_off_counts_most_as_a_reply_to_the_same_move() {
        let size = Size::new(15, 15).unwrap();
        let points: Vec<Point> = size.points().collect();
        let after = |last: usize| {
            let mut board = Board::from_moves(Rule::Freestyle, size, &[]);
            board.play(points[last]);
            board
        };
        let (good, bad, params) = (points[100], points[101], Params::default());
        let mut history = History::new();
        (0..1000).for_each(|_| history.learn(&after(0), 99 * PLY, good, &[bad], &params));

        let logit = |last, point| history.bonus(&after(last), &params)(point);
        assert_eq!(logit(0, good), params.history_weight + params.reply_weight);
        assert_eq!(logit(0, bad), -logit(0, good));
        assert_eq!(logit(1, good), params.history_weight);
    }
}
