//! Yields a node's moves, best first, and generates them only when they are needed.

use arrayvec::ArrayVec;

use super::worker::Worker;
use crate::game::{Point, PointSet, Size, Threats};
use crate::threat::three_defences;

/// A move as the picker yields it. It may still be a foul.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    pub appeal: i32,
    /// Whether it is a four that leaves the opponent's three standing.
    pub delays: bool,
}

/// The appeal of a move that comes first without being rated.
const TABLE_APPEAL: i32 = 255;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    /// The real defences under a threat; otherwise the points near the play.
    Rated,
    /// Every other point. Only a search that has found nothing but losses asks for these, and it
    /// must: a loss is not proven until they have all been tried.
    Remote,
}

pub struct Picker {
    stage: Stage,
    /// Whether the side to move faces a three.
    threatened: bool,
    table_move: Option<Point>,
    /// The rated moves not yet yielded: appeal in the high bits, point in the low ones.
    keys: ArrayVec<i32, { Size::MAX_AREA }>,
    /// Under a three, the real defences. In a free position, the rated moves.
    chosen: PointSet,
}

impl Picker {
    #[inline]
    pub fn new(threatened: bool, table_move: Option<Point>) -> Self {
        let (keys, chosen) = Default::default();
        Self { stage: Stage::TableMove, threatened, table_move, keys, chosen }
    }

    /// The next move. `desperate` says that every move so far has lost.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, ply: usize, desperate: bool) -> Option<Candidate> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::Generate;
            // Only a clash of keys can bring an occupied point.
            self.table_move = self.table_move.filter(|&point| worker.board.is_empty(point));
            if let Some(point) = self.table_move {
                return Some(Candidate { point, appeal: TABLE_APPEAL, delays: false });
            }
        }
        if self.stage == Stage::Generate {
            self.stage = Stage::Rated;
            self.generate(worker, ply);
        }
        if self.keys.is_empty() {
            if self.stage == Stage::Remote || self.threatened || !desperate {
                return None;
            }
            self.stage = Stage::Remote;
            self.add(worker.board.empty_points() - self.chosen, |_| 0);
        }
        let key = match self.stage {
            Stage::Remote => self.keys.pop()?,
            _ => self.keys.swap_remove(worker.board.simd().argmax(&self.keys)),
        };
        let point = Point::from_index(key as usize);
        let delays = self.threatened && !self.chosen.contains(point);
        Some(Candidate { point, appeal: key >> Point::COUNT.ilog2(), delays })
    }

    fn generate(&mut self, worker: &mut Worker, ply: usize) {
        let (board, params) = (&worker.board, &worker.shared.params);
        self.chosen = worker.shared.evaluator.rate_moves(board, &mut worker.appeal);
        let mut moves = self.chosen;
        if self.threatened {
            self.chosen = three_defences(board);
            moves = self.chosen | board.points_making(board.side(), Threats::FOUR);
        }
        let experience = worker.history.appeal(board, ply, params);
        self.add(moves, |point| i32::from(worker.appeal[point]) + experience(point));
    }

    #[inline]
    fn add(&mut self, mut moves: PointSet, appeal: impl Fn(Point) -> i32) {
        if let Some(point) = self.table_move {
            moves.remove(point);
        }
        for point in moves {
            self.keys.push(appeal(point) << Point::COUNT.ilog2() | point.index() as i32);
        }
    }
}
