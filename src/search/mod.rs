//! The main search, behind one [`Engine`] that reports by callback.

mod balance;
mod busy;
mod clock;
mod correction;
mod deepening;
mod deepest;
mod engine;
mod eval_cache;
mod forecast;
#[cfg(feature = "tools")]
mod hash_file;
mod history;
#[cfg(feature = "training")]
mod leaves;
#[cfg(feature = "web")]
mod level;
mod limits;
mod mate;
#[cfg(feature = "tools")]
mod memory;
mod move_picker;
mod node;
mod opening;
mod params;
mod pruning;
mod pvs;
mod race;
mod report;
mod root;
mod root_move;
mod root_solver;
mod sizing;
mod worker;

#[cfg(test)]
mod tests;

#[cfg(feature = "tools")]
pub use clock::Clock;
pub use engine::Engine;
#[cfg(feature = "tools")]
pub use hash_file::is_hash_file;
#[cfg(feature = "web")]
pub use level::Level;
pub use limits::{Limits, Resources};
#[cfg(feature = "tools")]
pub use memory::Memory;
pub use opening::{OpeningAdvice, OpeningCandidate};
#[cfg(feature = "training")]
pub use params::{Params, Tunable};
pub use report::{Chances, Event, Report, Variation};
#[cfg(feature = "tools")]
pub use root::MAX_DEPTH;
