//! Tools for studying positions and games. `docs/analysis.md` is the manual.

pub mod analysis;
pub mod bench;
#[cfg(feature = "tools")]
pub mod diagram;
mod draw;
pub mod explain;
pub mod opening;
#[cfg(feature = "tools")]
pub mod page;
pub mod puzzles;
pub mod review;
pub mod shapes;
pub mod sheet;
#[cfg(feature = "tools")]
pub mod solution;
#[cfg(test)]
mod tests;
pub mod text;
pub mod value;

use std::time::Duration;

use crate::game::{Game, Outcome, Point};
use crate::resources::{StopSignal, Stopwatch};
use crate::search::Limits;

/// What one piece of work may take.
#[derive(Clone, Debug)]
pub struct Effort {
    pub time: Duration,
    /// In place of the time, a limit for each search that gives the same result on any machine.
    pub nodes: Option<u64>,
    pub stop_signal: StopSignal,
    /// What measures the time. It may have started whenever.
    pub clock: Stopwatch,
}

impl Effort {
    pub fn of_nodes(nodes: u64) -> Self {
        let (stop_signal, clock) = (StopSignal::default(), Stopwatch::NONE);
        Self { time: Duration::ZERO, nodes: Some(nodes), stop_signal, clock }
    }

    /// Starts the clock.
    pub fn start(&self) -> Schedule {
        Schedule { effort: self.clone(), stopwatch: self.clock.lap() }
    }
}

/// An [`Effort`] under way, whose time is shared out among several searches.
pub struct Schedule {
    effort: Effort,
    stopwatch: Stopwatch,
}

impl Schedule {
    /// The limits of a search that may take one of `parts` equal parts of the time left.
    pub fn limits(&self, parts: usize) -> Limits {
        let Effort { nodes, stop_signal, .. } = self.effort.clone();
        let time = self.time_left() / parts as u32;
        let limits = Limits::none().multi_pv(1).stop_signal(&stop_signal);
        match nodes {
            Some(nodes) => Limits { stopwatch: self.stopwatch.lap(), ..limits.nodes(nodes) },
            None => limits.move_time(time, self.stopwatch.lap()),
        }
    }

    pub fn time_left(&self) -> Duration {
        self.effort.time.saturating_sub(self.stopwatch.elapsed())
    }

    pub fn is_stopped(&self) -> bool {
        self.effort.stop_signal.is_stopped()
    }
}

/// The stones of the five that has won `game`, if one has.
pub fn five(game: &Game) -> Vec<Point> {
    match game.outcome() {
        Some(Outcome::Five(winner)) => game.board().five(winner).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// A move's point, or `pass`.
pub fn move_name(step: Option<Point>) -> String {
    step.map_or("pass".into(), |point| point.to_string())
}
