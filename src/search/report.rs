//! What a search tells of itself.

use std::time::Duration;

use super::root::{Root, RootMove, sensible_moves};
use crate::game::{Board, Point};
use crate::score::Score;

/// Something that happened during a search.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// An iteration has ended, and another follows.
    Iteration(&'a Report),
    /// The search turns to this move of the root.
    Trying(Point),
    Tried {
        point: Point,
        loses: bool,
    },
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    pub nodes: u64,
    pub elapsed: Duration,
    /// The best move, and the play expected after it. Never empty.
    pub line: Vec<Point>,
    /// The next best lines, if more than one was asked for.
    pub alternatives: Vec<(Score, Vec<Point>)>,
}

impl Report {
    pub fn best(&self) -> Point {
        self.line[0]
    }

    /// Every line with its score, best first.
    pub fn lines(&self) -> impl Iterator<Item = (Score, &[Point])> {
        let others = self.alternatives.iter().map(|(score, line)| (*score, &line[..]));
        std::iter::once((self.score, &self.line[..])).chain(others)
    }

    /// A sensible move, found with neither search nor network. `None` only if the board is full.
    pub fn guess(board: &Board) -> Option<Self> {
        Some(Self::unsearched(vec![sensible_moves(board).into_iter().next()?]))
    }

    pub fn unsearched(line: Vec<Point>) -> Self {
        let (score, elapsed, alternatives) = (Score::DRAW, Duration::ZERO, Vec::new());
        Self { depth: 0, selective_depth: 0, score, nodes: 0, elapsed, line, alternatives }
    }

    pub(super) fn of(root: &mut Root) -> Self {
        root.worker.meter.report();
        let (budget, best) = (root.worker.shared.budget, root.best());
        let describe = |other: &RootMove| (other.score, other.line.to_vec());
        Self {
            depth: best.depth.max(1),
            selective_depth: best.depth.max(root.worker.selective_depth as u32).max(1),
            score: best.score,
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            line: best.line.to_vec(),
            alternatives: root.leaders().skip(1).map(describe).collect(),
        }
    }
}
