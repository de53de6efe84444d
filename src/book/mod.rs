//! The book: one file of positions, merged by symmetry, under any rule and size.
//!
//! A [`Book`] maps each [`Position`] to an [`Entry`]. Points go in and come out the way round that
//! the position is given. Writes go through a [`Batch`], whole or not at all.
//!
//! ```
//! use kaya::book::{Batch, Book, Entry, Position};
//! use kaya::{Rule, Size};
//!
//! let after = |point: &str| -> Result<_, kaya::BadPoint> {
//!     Ok(Position::new(Rule::Renju, Size::FIFTEEN).after(point.parse()?))
//! };
//! let book = Book::temporary()?;
//! let mut batch = Batch::default();
//! batch.add(&after("a1")?, &Entry { comment: "A corner".into(), ..Entry::default() })?;
//! book.write(batch)?;
//! assert_eq!(book.get(&after("o15")?)?.unwrap().comment, "A corner");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "tools")]
mod archive;
mod batch;
mod block;
#[cfg(feature = "tools")]
pub(crate) mod copies;
mod encoding;
mod entry;
mod error;
#[cfg(feature = "tools")]
pub mod exchange;
pub(crate) mod file;
#[cfg(feature = "tools")]
pub(crate) mod growth;
#[cfg(feature = "tools")]
mod learner;
mod ledger;
#[cfg(feature = "tools")]
pub(crate) mod listing;
#[cfg(feature = "tools")]
pub(crate) mod mirror;
#[cfg(feature = "tools")]
mod moves;
#[cfg(feature = "tools")]
pub(crate) mod page;
mod position;
mod store;
mod strategies;
#[cfg(feature = "tools")]
pub(crate) mod subtree;
mod table;

#[cfg(test)]
mod tests;

pub use batch::Batch;
pub use entry::{Analysis, Asserted, Entry, Games, Proof};
pub use error::Error;
#[cfg(feature = "tools")]
pub(crate) use learner::Learner;
pub use position::Position;
pub use store::Book;
