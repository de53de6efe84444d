//! What both searches spend: time and nodes, threads, and the transposition table.
//!
//! Only the features `threads` and `mmap` bring in the operating system. The time and the signal
//! to stop come from the caller.

mod budget;
mod stop;
mod thread_pool;
mod tt;

pub use budget::{Budget, Meter};
pub use stop::{StopSignal, Stopwatch};
pub use thread_pool::ThreadPool;
#[cfg(feature = "tools")]
pub use tt::RawRecord;
pub use tt::{Bound, Buckets, Entry, HAS_LARGE_PAGES, Record, TranspositionTable, safe_size};
