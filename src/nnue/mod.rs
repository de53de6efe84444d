//! The evaluation: an efficiently updatable neural network (NNUE) with a value and a policy.
//!
//! [`model`] holds its weights as trained, [`network`] quantises them, and an [`Evaluator`] follows
//! one board with them. The searches see nothing else. `docs/network.md` describes the design.

mod codebook;
mod evaluator;
mod floats;
mod head;
#[cfg(feature = "training")]
pub mod inputs;
mod kernels;
pub mod links;
#[cfg(any(test, feature = "training"))]
pub mod mapping;
pub mod model;
pub mod network;
pub mod patterns;
mod perspective;
mod quantised;
mod scored;
pub mod shape;
#[cfg(test)]
mod tests;
mod tower;
mod units;
pub mod weights_file;

pub use evaluator::{Evaluation, Evaluator};
pub use network::Network;
pub use scored::{POINT_BITS, ScoredMove, ScoredMoves, normalise};
pub use weights_file::BadWeights;
