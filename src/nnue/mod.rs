//! The evaluation: an efficiently updatable neural network (NNUE) with a value and a policy.
//!
//! [`model`] holds its weights as trained, [`network`] quantises them, and an [`Evaluator`] follows
//! one board with them. The searches see nothing else. `docs/network.md` describes the design.

mod evaluator;
#[cfg(feature = "training")]
pub mod inputs;
mod kernels;
pub mod links;
pub mod model;
mod network;
pub mod patterns;
mod refinement;
mod scored;
#[cfg(test)]
mod tests;

pub use evaluator::{Evaluation, Evaluator, Precision};
pub use model::BadWeights;
pub use network::Network;
pub use scored::{ScoredMove, ScoredMoves};
