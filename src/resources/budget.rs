//! The nodes and time that a search may use, shared by its threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::stop::{StopSignal, Stopwatch};

/// Even a move "at once" gets this long, which is enough to see the plainest tactics.
const LEAST_TIME: Duration = Duration::from_millis(1);

/// The hard limits of one search.
pub struct Budget {
    stopwatch: Stopwatch,
    earliest_end: Duration,
    time: Duration,
    max_nodes: u64,
    stop_signal: StopSignal,
    nodes: AtomicU64,
    spent: AtomicBool,
}

impl Budget {
    /// A budget of `time` on `stopwatch`, and of about `max_nodes` over all threads.
    pub fn new(
        stopwatch: Stopwatch,
        time: Duration,
        max_nodes: u64,
        stop_signal: StopSignal,
    ) -> Self {
        let least = if stopwatch.is_running() { LEAST_TIME } else { Duration::ZERO };
        Self {
            earliest_end: stopwatch.elapsed() + least,
            stopwatch,
            time,
            max_nodes,
            stop_signal,
            nodes: AtomicU64::new(0),
            spent: AtomicBool::new(false),
        }
    }

    /// A budget of nodes alone.
    #[cfg(feature = "web")]
    pub fn of_nodes(max_nodes: u64) -> Self {
        Self::new(Stopwatch::NONE, Duration::MAX, max_nodes, StopSignal::default())
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// The nodes that meters have reported so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Whether the time is up, or the signal to stop has come.
    pub fn is_out_of_time(&self) -> bool {
        self.elapsed() >= self.time.min(self.stop_signal.limit()).max(self.earliest_end)
    }

    /// Stops every thread.
    pub fn end(&self) {
        self.spent.store(true, Relaxed);
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, reported: 0, unreported: 0, spent: false }
    }

    /// Counts `nodes` more, and says whether the search must stop.
    fn charge(&self, nodes: u64) -> bool {
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if total >= self.max_nodes || self.is_out_of_time() {
            self.end();
        }
        self.spent.load(Relaxed)
    }
}

/// One thread's view of a [`Budget`].
pub struct Meter<'a> {
    budget: &'a Budget,
    reported: u64,
    unreported: u64,
    spent: bool,
}

impl Meter<'_> {
    /// The nodes between looks at the clock, once the search is under way.
    const INTERVAL: u64 = 256;
    /// The first nodes may each wait for the system to clear a large page of the table, so the
    /// interval grows from one node, by one for each this many searched.
    const WARM_UP: u64 = 64;

    /// Counts a node.
    #[inline]
    pub fn tick(&mut self) {
        self.unreported += 1;
        if self.unreported > (self.reported / Self::WARM_UP).min(Self::INTERVAL) {
            self.report();
        }
    }

    /// Whether the search must stop. Results found after this turns true mean nothing.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.spent
    }

    /// The nodes that this thread has searched.
    pub fn nodes(&self) -> u64 {
        self.reported + self.unreported
    }

    /// Brings the budget's count up to date.
    #[cold]
    pub fn report(&mut self) {
        self.spent = self.budget.charge(self.unreported);
        self.reported += std::mem::take(&mut self.unreported);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.nodes.fetch_add(self.unreported, Relaxed);
    }
}
