//! The two ways in which the outside world ends a search.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Tells a search how long it has run. The library reads no clock of its own.
///
/// An [`Instant`] converts into one. Where there is none, as in a browser, pass a function:
///
/// ```
/// use std::time::Duration;
///
/// # fn milliseconds_now() -> u64 { 0 }
/// let start = milliseconds_now();
/// let stopwatch = kaya::Stopwatch::new(move || Duration::from_millis(milliseconds_now() - start));
/// ```
#[derive(Clone)]
pub struct Stopwatch(Option<Arc<dyn Fn() -> Duration + Send + Sync>>);

impl Stopwatch {
    /// It always reads zero, and so serves only searches without a time limit.
    pub(crate) const NONE: Self = Self(None);

    /// A stopwatch that reads what `elapsed` returns. A search calls it every few hundred nodes.
    pub fn new(elapsed: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(elapsed)))
    }

    /// A stopwatch on the same clock that starts now.
    #[cfg(feature = "web")]
    pub(crate) fn lap(&self) -> Self {
        let start = self.elapsed();
        let from_start = |clock: Arc<dyn Fn() -> Duration + Send + Sync>| {
            Self::new(move || clock().saturating_sub(start))
        };
        self.0.clone().map_or(Self::NONE, from_start)
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, |elapsed| elapsed())
    }
}

impl From<Instant> for Stopwatch {
    fn from(start: Instant) -> Self {
        Self::new(move || start.elapsed())
    }
}

impl fmt::Debug for Stopwatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stopwatch").field(&self.elapsed()).finish()
    }
}

/// Ends searches, from another thread or from their own callback. Clones act on the same searches.
#[derive(Clone, Debug)]
pub struct StopSignal {
    /// How long a search may run.
    milliseconds: Arc<AtomicU64>,
}

impl Default for StopSignal {
    fn default() -> Self {
        Self { milliseconds: Arc::new(AtomicU64::new(u64::MAX)) }
    }
}

impl StopSignal {
    /// Ends every search that has this signal, now and later. Each still returns its best move.
    pub fn stop(&self) {
        self.limit_to(Duration::ZERO);
    }

    /// Whether [`StopSignal::stop`] was called.
    pub fn is_stopped(&self) -> bool {
        self.limit().is_zero()
    }

    /// Ends each search once its stopwatch reads `time`.
    pub(crate) fn limit_to(&self, time: Duration) {
        self.milliseconds.fetch_min(time.as_millis().try_into().unwrap_or(u64::MAX), Relaxed);
    }

    pub(crate) fn limit(&self) -> Duration {
        Duration::from_millis(self.milliseconds.load(Relaxed))
    }
}
