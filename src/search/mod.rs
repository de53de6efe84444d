//! The main search, behind one [`Engine`] that reports by callback.

mod balance;
mod clock;
mod correction;
mod engine;
mod history;
mod lead;
mod level;
mod limits;
mod mate;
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
pub use engine::Engine;
pub use level::Level;
pub use limits::{Limits, Resources};
#[cfg(feature = "internals")]
pub use params::Params;
pub use report::{Event, Report, Variation};
pub use root::MAX_DEPTH;
