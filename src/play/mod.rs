//! Play between people and the computer, with no network, disk or runtime in it. Users know a
//! [`GameSession`] as a table.

mod action;
mod computer;
mod refusal;
mod seat;
mod session;
#[cfg(test)]
mod tests;
pub mod view;
mod wish;

pub use action::{Action, Presence};
pub use computer::FULL_STRENGTH_TIME;
#[cfg(feature = "tools")]
pub use computer::perfect_move;
pub use refusal::{Refusal, require};
pub use session::GameSession;
pub use wish::Wish;
