//! The main search, behind one [`Engine`] that reports by callback.

mod balance;
mod clock;
mod correction;
mod engine;
mod history;
mod lead;
mod level;
mod params;
mod picker;
mod pruning;
mod pvs;
mod report;
mod root;
mod sizing;
mod worker;

#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use engine::{Engine, Limits, Resources};
pub use level::Level;
#[cfg(feature = "internals")]
pub use params::Params;
pub use report::{Event, Report};
pub use root::MAX_DEPTH;
