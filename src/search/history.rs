//! Which moves have caused cut-offs so far in this search.

use super::params::{PLY, Params};
use super::worker::MAX_PLY;
use crate::game::{Board, Point};

/// The bound on a history value.
const LIMIT: i32 = 1 << 13;

pub struct History {
    /// By colour and point.
    success: [[i16; Point::COUNT]; 2],
    /// By colour and the opponent's last move.
    counters: [[Option<Point>; Point::COUNT]; 2],
    killers: [Option<Point>; MAX_PLY],
}

impl History {
    pub fn new() -> Self {
        Self {
            success: [[0; Point::COUNT]; 2],
            counters: [[None; Point::COUNT]; 2],
            killers: [None; MAX_PLY],
        }
    }

    /// A function from a move to the appeal that experience adds to it, or takes from it.
    #[inline]
    pub fn appeal(&self, board: &Board, ply: usize, params: &Params) -> impl Fn(Point) -> i32 {
        let side = board.side() as usize;
        let counter = board.moves().last().and_then(|last| self.counters[side][last.index()]);
        let [killer, counter] = [self.killers[ply], counter].map(|p| p.map_or(0, Point::index));
        move |point| {
            i32::from(self.success[side][point.index()]) * params.history_weight / LIMIT
                + i32::from(point.index() == killer) * params.killer_appeal
                + i32::from(point.index() == counter) * params.counter_appeal
        }
    }

    /// Notes that `best` cut off after the moves `failed` did not.
    pub fn learn(
        &mut self,
        board: &Board,
        (ply, depth): (usize, i32),
        best: Point,
        failed: &[Point],
        params: &Params,
    ) {
        let side = board.side() as usize;
        let bonus = (depth * params.history_per_ply / PLY).min(LIMIT / 2);
        let mut adjust = |point: Point, change: i32| {
            // The nearer a value is to the limit, the less it moves toward it.
            let value = &mut self.success[side][point.index()];
            *value += (change - i32::from(*value) * change.abs() / LIMIT) as i16;
        };
        adjust(best, bonus);
        failed.iter().for_each(|&point| adjust(point, -bonus));
        self.killers[ply] = Some(best);
        if let Some(last) = board.moves().last() {
            self.counters[side][last.index()] = Some(best);
        }
    }
}
