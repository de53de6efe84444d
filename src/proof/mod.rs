//! Proofs of wins: their form, the one checker, playing by them, and the [`prover`] that makes them.
//! `docs/proofs.md` is the manual.
//!
//! A proof is a graph of [plans](plan). Its meaning, and all that an audit must read, is in
//! [`check`], with [`line`], [`memory`] and [`zone`]. Only the prover depends on the network and on
//! the search's parameters, so a stored proof outlives both.

mod built_in;
mod check;
mod ending;
mod error;
mod follow;
mod line;
mod memory;
mod plan;
pub mod prover;
mod strategy;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
mod tree;
mod zone;

pub use check::Checker;
pub use ending::strongest_first;
#[cfg(test)]
pub use error::Flaw;
pub use error::VerifyError;
pub use line::Line;
pub use memory::Win;
pub use plan::{Answer, Node, Plan, Plans};
pub use strategy::Strategy;
#[cfg(feature = "tools")]
pub use tree::{default_node_limit, verify};
