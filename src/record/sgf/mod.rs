//! The Smart Game Format. Games written one after another make a collection.
//!
//! The reader is our own because real files leave out semicolons, which the crates refuse.

mod read;
mod tokens;
mod write;

pub(super) use read::{decode, is_in, read};
pub use write::{write, write_tree};
