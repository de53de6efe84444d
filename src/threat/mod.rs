//! Forced play: what is already decided, which defences are real, and wins by threats.
//!
//! Every win that this module claims is proven, counter-fours and fouls included.

mod branches;
mod defence;
mod fours;
mod goal;
#[cfg(feature = "training")]
mod level;
#[cfg(feature = "tools")]
mod proof;
mod situation;
mod solver;
mod status;

#[cfg(test)]
pub mod referee;
#[cfg(all(test, feature = "tools"))]
mod tests;

pub use defence::three_defences;
pub use fours::{quick_win, trace_quick_win};
pub use goal::{Attack, Goal, Verdict};
#[cfg(feature = "training")]
pub use level::ThreatLevel;
#[cfg(feature = "tools")]
pub use proof::{Proof, prove};
pub use situation::{Situation, double_threat, sensible_moves, winning_move, wins_in_five};
pub use solver::{Solver, SolverContext, solve};
