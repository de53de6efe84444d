//! One thread's state during a search.

use arrayvec::ArrayVec;

use super::correction::Correction;
use super::history::History;
use super::params::Params;
use crate::budget::{Budget, Meter};
use crate::eval::{Assessment, Evaluator, Network};
use crate::game::{Board, Point};
use crate::score::Score;
use crate::table::Table;

/// The deepest ply of the main search. The search of fours may go beyond it.
pub const MAX_PLY: usize = 128;

/// No evaluation counts for more. Only a proof then betters such a score, so the search turns to
/// proving the win rather than to making a won position look better still.
const OVERWHELMING: i32 = 1500;

pub type Line = ArrayVec<Point, MAX_PLY>;

/// What all threads of a search share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub table: &'a Table,
    pub budget: &'a Budget,
    pub network: &'a Network,
    pub params: &'a Params,
}

/// Everything is allocated here, before the search begins.
pub struct Worker<'a> {
    pub shared: Shared<'a>,
    pub board: Board,
    pub meter: Meter<'a>,
    pub history: Box<History>,
    pub correction: Box<Correction>,
    pub evaluator: Evaluator<'a>,
    /// The static evaluation at each ply of the current line.
    pub evals: [Score; MAX_PLY],
    /// The best line found from each ply.
    pub lines: Vec<Line>,
    /// The deepest ply reached on a principal variation.
    pub selective_depth: usize,
}

impl<'a> Worker<'a> {
    pub fn new(shared: Shared<'a>, board: &Board) -> Self {
        let mut evaluator = Evaluator::new(shared.network, board);
        Self {
            shared,
            board: board.clone(),
            meter: shared.budget.meter(),
            history: Box::new(History::new()),
            correction: Box::new(Correction::new()),
            evals: [evaluator.evaluate(board); MAX_PLY],
            evaluator,
            lines: vec![Line::new(); MAX_PLY + 1],
            selective_depth: 0,
        }
    }

    /// Plays a move, counting it as a node.
    #[inline]
    pub fn play(&mut self, point: Point) {
        self.shared.table.prefetch(self.board.key_after(point));
        self.meter.tick();
        self.board.play(point);
    }

    /// The static evaluation, corrected by what this search has learnt.
    #[inline]
    pub fn assess(&mut self) -> Assessment {
        let Assessment { score, spread } = self.evaluator.assess(&self.board);
        let score = self.correction.apply(&self.board, score, self.shared.params);
        Assessment {
            score: Score::estimate(score.value().clamp(-OVERWHELMING, OVERWHELMING)),
            spread,
        }
    }

    /// Makes the line at `ply` the move `point`, followed by the line found below it.
    pub fn extend_line(&mut self, ply: usize, point: Point) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(point);
        above[ply].extend(below[0].iter().copied());
    }
}
