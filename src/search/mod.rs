//! The main search, behind one [`Engine`] that reports by callback.

mod clock;
mod engine;
mod history;
mod params;
mod picker;
mod pruning;
mod pvs;
mod root;
mod worker;

#[cfg(test)]
mod tests;

pub use clock::Clock;
pub use engine::{Engine, Limits, Report, Resources};
pub use root::MAX_DEPTH;
