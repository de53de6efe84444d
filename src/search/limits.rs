//! What an engine and one of its searches may use.

use std::time::Duration;

use super::clock::Clock;
use crate::game::{Point, PointSet};
use crate::resources::{Budget, Entry, StopSignal, Stopwatch};

/// What an engine may occupy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// The most that the transposition table may grow to, with the evaluation cache that takes a
    /// quarter. It grows only as far as a search can fill it.
    pub table_bytes: usize,
    /// The threads that search. Without the feature `threads` there is always one.
    pub threads: usize,
}

impl Default for Resources {
    /// 64 MB and one thread.
    fn default() -> Self {
        Self { table_bytes: 64 << 20, threads: 1 }
    }
}

/// What a search is to find, and when it ends: at the first limit that it reaches.
///
/// With a new engine on one thread, a limit of nodes or depth gives the same result on every run
/// and CPU. A stopwatch is never reset, so make timed limits anew for each search.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let limits = kaya::Limits::none().move_time(Duration::from_secs(1), Instant::now()).multi_pv(3);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) stopwatch: Stopwatch,
    pub(crate) clock: Clock,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    pub(crate) stop_signal: StopSignal,
    /// A seed for varying the choice among nearly equal moves.
    pub(crate) variety: Option<u64>,
    pub(crate) multi_pv: usize,
    /// How far behind the best a line may be and still be wanted.
    pub(crate) multi_pv_margin: Option<i32>,
    pub(crate) excluded: PointSet,
    /// Whether the scores and lines matter too, and not only the move.
    pub(crate) is_analysis: bool,
    /// Results of earlier searches by their keys, for the table.
    pub(crate) seeds: Vec<(u64, Entry)>,
    /// The sorted keys of positions that nobody may move into.
    pub(crate) blocked: Vec<u64>,
}

impl Limits {
    /// No limit: the search runs until it is stopped, or until more would be wasted.
    pub fn none() -> Self {
        Self {
            stopwatch: Stopwatch::NONE,
            clock: Clock::default(),
            nodes: None,
            depth: None,
            stop_signal: StopSignal::default(),
            variety: None,
            multi_pv: 1,
            multi_pv_margin: None,
            excluded: PointSet::default(),
            is_analysis: false,
            seeds: Vec::new(),
            blocked: Vec::new(),
        }
    }

    /// Ends the search after about this many nodes. One takes a microsecond or two.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends the search after the iteration of this many plies.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends the search when `stopwatch` reads `time`.
    pub fn move_time(self, time: Duration, stopwatch: impl Into<Stopwatch>) -> Self {
        let clock = Clock { turn: Some(time), exact: true, ..self.clock };
        Self { clock, stopwatch: stopwatch.into(), ..self }
    }

    /// Lets the engine take its share of the time `left` for the game, to which each move adds
    /// `increment`.
    pub fn game_time(
        self,
        left: Duration,
        increment: Duration,
        stopwatch: impl Into<Stopwatch>,
    ) -> Self {
        let clock = Clock { left: Some(left), increment, exact: true, ..self.clock };
        Self { clock, stopwatch: stopwatch.into(), ..self }
    }

    /// Lets `signal` end the search.
    pub fn stop_signal(self, signal: &StopSignal) -> Self {
        Self { stop_signal: signal.clone(), ..self }
    }

    /// Analyses: the best `lines` moves each get a score and a line, and even a forced move is
    /// searched in full.
    pub fn multi_pv(self, lines: usize) -> Self {
        Self { multi_pv: lines, is_analysis: true, ..self }
    }

    /// Scores up to `lines` moves, but only those within `margin` points of the best. That is much
    /// cheaper than [`Limits::multi_pv`] where one move stands out.
    #[cfg(feature = "training")]
    pub fn near_best(self, lines: usize, margin: i32) -> Self {
        Self { multi_pv: lines, multi_pv_margin: Some(margin), ..self }
    }

    /// Keeps the search from choosing any of `points`, while another move is legal.
    pub fn excluding(self, points: impl IntoIterator<Item = Point>) -> Self {
        Self { excluded: points.into_iter().collect(), ..self }
    }

    pub(super) fn budget(&self, time: Duration) -> Budget {
        let (stopwatch, stop_signal) = (self.stopwatch.clone(), self.stop_signal.clone());
        Budget::new(stopwatch, time, self.nodes.unwrap_or(u64::MAX), stop_signal)
    }
}
