//! Game files: pos notation, SGF, and those of Piskvork, RenLib, Yixin-Board, PlayOK, renju.net,
//! RenjuBase and China's university contest.
//!
//! [`read`] tells the format by the content, and gives a [`Record`] of each game.
//! [`Record::to_game`] plays it, and [`pos::write`], [`psq::write`], [`sgf::write`] and
//! [`renlib::write`] write it.
//!
//! ```
//! use kaya::record::{self, Overrides, pos};
//!
//! let file = b"(;SZ[15]RU[RIF];B[hh];W[ig])";
//! let first = record::read(file, Overrides::default())?.remove(0).record;
//! let mut game = first.to_game()?;
//! game.pass()?;
//! assert_eq!(pos::write(&[(&game).into()])?, "rule=renju pos=h8,i9,pass\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bdt;
mod c5;
mod draft;
mod error;
mod fields;
#[cfg(feature = "tools")]
pub(crate) mod files;
mod formats;
#[cfg(test)]
pub(crate) mod fuzz;
mod inference;
mod lines;
mod links;
mod model;
mod offsets;
mod opening;
#[cfg(feature = "tools")]
pub(crate) mod openings;
#[cfg(feature = "tools")]
pub(crate) mod pgn;
mod playok;
pub mod pos;
pub mod psq;
mod reading;
mod rec;
mod renjunet;
pub mod renlib;
mod rule_names;
mod sav;
pub mod sgf;
pub(crate) mod signature;
#[cfg(all(test, feature = "tools"))]
mod tests;
pub(crate) mod text;
pub(crate) mod variations;

pub use draft::Overrides;
pub use error::{Cause, Error};
#[cfg(feature = "tools")]
pub(crate) use formats::Place;
#[cfg(feature = "web")]
pub(crate) use formats::read_each;
pub use formats::{read, read_typed};
pub use inference::RuleChoice;
pub use model::{Finish, Forfeit, Move, Opening, Record, Rows};
pub use reading::Reading;
pub use text::Encoding;
