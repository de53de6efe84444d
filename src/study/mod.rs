//! Tools for studying positions and games. `docs/analysis.md` is the manual.

pub mod diagram;
pub mod explain;
pub mod page;
pub mod puzzles;
pub mod review;
pub mod shapes;
pub mod solution;
#[cfg(test)]
mod tests;
pub mod verify;

use std::time::{Duration, Instant};

use crate::budget::Interrupt;
use crate::search::{Clock, Limits};

/// What one piece of work may take.
#[derive(Clone, Debug)]
pub struct Effort {
    pub time: Duration,
    /// In place of the time, a limit for each search that gives the same result on any machine.
    pub nodes: Option<u64>,
    pub interrupt: Interrupt,
}

impl Effort {
    pub fn of_nodes(nodes: u64) -> Self {
        Self { time: Duration::ZERO, nodes: Some(nodes), interrupt: Interrupt::default() }
    }

    /// The limits of a search that ends when one of `parts` equal parts of the time left is gone.
    /// The work began at `start`.
    pub fn limits(&self, start: Instant, parts: usize) -> Limits {
        let time = self.time.saturating_sub(start.elapsed()) / parts as u32;
        let clock = Clock::exactly(self.nodes.map_or(time, |_| Duration::MAX));
        let (nodes, interrupt) = (self.nodes, self.interrupt.clone());
        Limits { clock, nodes, interrupt, thorough: true, ..Limits::none() }
    }
}

/// A win chance as people read it. Only a proven result shows as 0% or 100%.
pub fn percent(score: crate::score::Score) -> u32 {
    let rounded = (100.0 * score.win_chance()).round() as u32;
    if score.is_proven() { rounded } else { rounded.clamp(1, 99) }
}
