//! The prover: it builds a [`Strategy`] that beats every legal defence. See `docs/proofs.md`.
//!
//! It walks the game depth first, as the checker will and with the checker's own steps, and fills
//! in what is missing. The engine only chooses which attacks to try.

mod archive;
mod attempts;
mod choice;
mod shared;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::OnceLock;
use std::time::Duration;

use super::Strategy;
use crate::game::{Board, Color};
use crate::resources::{StopSignal, Stopwatch, ThreadPool};
pub use archive::{Archive, ArchiveError};
use shared::Shared;
pub use shared::Status;
use worker::{Halt, Worker};

/// What to prove, and with what.
pub struct Task<'a> {
    pub board: &'a Board,
    /// By default the side that a short search favours.
    pub winner: Option<Color>,
    pub archive: &'a dyn Archive,
    /// Whether to take on the first defence with this index. The others are left to other runs.
    pub takes: &'a (dyn Fn(u64) -> bool + Sync),
    pub threads: usize,
    /// For the transposition tables of all threads.
    pub table_bytes: usize,
    /// The work stops when the `stopwatch` reads this.
    pub time: Option<Duration>,
    pub stopwatch: Stopwatch,
    /// The work of each thread, in nodes of the main search.
    pub nodes: Option<u64>,
    pub stop_signal: &'a StopSignal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Proved(Box<Strategy>),
    /// Every defence that the task takes on is beaten, and others remain.
    ShareDone,
    /// No attack is left that may win. That does not prove that none does.
    GaveUp,
    /// The time or the nodes ran out, or the signal came.
    Stopped,
}

/// Works on `task`. Its threads tell `observe` how it goes several times a second, and at the end.
pub fn prove(task: &Task, observe: impl FnMut(&Status) + Send) -> Result<Outcome, ArchiveError> {
    let (shared, first) = (Shared::new(task, observe), OnceLock::new());
    let work = || {
        let _ = first.set(Worker::new(task, &shared).run());
        shared.stop_signal.stop();
    };
    ThreadPool::new(task.threads).run(work, |_| work());
    shared.report();
    match first.into_inner().unwrap_or(Err(Halt::Stopped)) {
        Ok(strategy) => Ok(Outcome::Proved(strategy.into())),
        Err(Halt::ShareDone) => Ok(Outcome::ShareDone),
        Err(Halt::Hopeless) => Ok(Outcome::GaveUp),
        Err(Halt::Archive(error)) => Err(error),
        Err(_) => Ok(Outcome::Stopped),
    }
}
