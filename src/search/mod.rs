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
#[cfg(feature = "internals")]
pub use params::Params;
pub use root::MAX_DEPTH;
