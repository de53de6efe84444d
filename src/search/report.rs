//! What a search tells of itself.

use std::time::Duration;

use crate::game::{Board, Point};
use crate::score::Score;
use crate::threat::sensible_moves;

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

/// A move, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    pub score: Score,
    /// Never empty. With a proven score it runs to the five.
    pub moves: Vec<Point>,
    /// In a symmetric position, the other points that are the same move as the first.
    pub mirrors: Vec<Point>,
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub depth: u32,
    pub selective_depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    /// Best first, and never empty.
    pub lines: Vec<Variation>,
}

impl Report {
    pub fn best(&self) -> Point {
        self.line()[0]
    }

    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The principal variation.
    pub fn line(&self) -> &[Point] {
        &self.lines[0].moves
    }

    /// A sensible move, found with neither search nor network. `None` only if the board is full.
    pub fn guess(board: &Board) -> Option<Self> {
        Some(Self::unsearched(vec![sensible_moves(board).into_iter().next()?], Score::DRAW))
    }

    pub fn unsearched(moves: Vec<Point>, score: Score) -> Self {
        let lines = vec![Variation { score, moves, mirrors: Vec::new() }];
        Self { depth: 0, selective_depth: 0, nodes: 0, elapsed: Duration::ZERO, lines }
    }
}
