//! What a search tells of itself.

use std::time::Duration;

use crate::game::{Point, Score};

/// Something that happened during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An iteration has ended, and another follows.
    Iteration(&'a Report),
    /// The search turns to this move of the root.
    Trying(Point),
    /// It is done with a move of the root, for this iteration.
    Tried {
        /// The move.
        point: Point,
        /// Whether it is proven to lose.
        loses: bool,
    },
}

/// A move, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// For the side to move at the root.
    pub score: Score,
    /// Never empty. With a proven score it runs to the five, unless a search for a move alone had
    /// no time left for that. It may get there sooner than the score, which is an upper bound.
    pub moves: Vec<Point>,
    /// In a symmetric position, the other points that are the same move as the first.
    pub mirrors: Vec<Point>,
}

/// How likely each result is (WDL). The three add up to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    /// The chance of a win.
    pub win: f64,
    /// The chance of a draw.
    pub draw: f64,
    /// The chance of a loss.
    pub loss: f64,
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The last iteration, in plies.
    pub depth: u32,
    /// The deepest ply that a principal variation reached.
    pub selective_depth: u32,
    /// The moves made, over all threads.
    pub nodes: u64,
    /// What the search's stopwatch read; zero if it had none.
    pub elapsed: Duration,
    /// Best first, and never empty.
    pub lines: Vec<Variation>,
    /// The chance of a draw, in 256ths of the most that a score allows.
    pub(crate) draw_share: u16,
}

impl Report {
    /// The move to play.
    pub fn best(&self) -> Point {
        self.line()[0]
    }

    /// The score of that move, for the side that plays it.
    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    /// The chances behind `score`, which is that of one of the lines. They agree with its
    /// [expected points](Score::expected_score), in which a draw counts half.
    pub fn chances(&self, score: Score) -> Chances {
        let expected = score.expected_score();
        let half = expected.min(1.0 - expected) * f64::from(self.draw_share) / 256.0;
        Chances { win: expected - half, draw: 2.0 * half, loss: 1.0 - expected - half }
    }

    /// The principal variation.
    pub fn line(&self) -> &[Point] {
        &self.lines[0].moves
    }

    /// A sensible move, found with neither search nor network. `None` only if the board is full.
    #[cfg(feature = "tools")]
    pub(crate) fn guess(board: &crate::game::Board) -> Option<Self> {
        Some(Self::unsearched(
            vec![crate::threat::sensible_moves(board).into_iter().next()?],
            Score::DRAW,
        ))
    }

    #[cfg(feature = "web")]
    pub(crate) fn unsearched(moves: Vec<Point>, score: Score) -> Self {
        let lines = vec![Variation { score, moves, mirrors: Vec::new() }];
        Self {
            depth: 0,
            selective_depth: 0,
            nodes: 0,
            elapsed: Duration::ZERO,
            lines,
            draw_share: 0,
        }
    }
}
