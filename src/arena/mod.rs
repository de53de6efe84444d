//! Matches between engines.

pub mod generate;
pub mod shard;
