//! What an engine and one of its searches may use.

use std::time::{Duration, Instant};

use super::clock::Clock;
use crate::budget::{Budget, Interrupt};
use crate::game::PointSet;

/// What an engine may occupy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// The most that the table may grow to.
    pub table_bytes: usize,
    pub threads: usize,
}

/// What a search is to find, and when it ends.
#[derive(Clone, Debug)]
pub struct Limits {
    /// When the clock began to run.
    pub start: Instant,
    pub clock: Clock,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub interrupt: Interrupt,
    /// A seed for varying the choice among nearly equal moves.
    pub variety: Option<u64>,
    /// How many of the best moves get a score and a line.
    pub lines: usize,
    /// Points that must not be chosen, while any other is legal.
    pub barred: PointSet,
    /// Whether the score matters too, so that even a forced move is searched.
    pub thorough: bool,
}

impl Limits {
    /// No limits, starting now.
    pub fn none() -> Self {
        Self {
            start: Instant::now(),
            clock: Clock::default(),
            nodes: None,
            depth: None,
            interrupt: Interrupt::default(),
            variety: None,
            lines: 1,
            barred: PointSet::default(),
            thorough: false,
        }
    }

    pub(super) fn budget(&self, time: Duration) -> Budget {
        Budget::new(self.start, time, self.nodes.unwrap_or(u64::MAX), self.interrupt.clone())
    }
}
