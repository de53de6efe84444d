//! Matches between any Gomocup brains. `docs/match.md` is the manual.
//!
//! A [`plan::Plan`] says what is to be played. [`runner`] hands its games to [`worker`]s, each of
//! which holds a [`contest`] between two [`brain`]s under a [`referee`]. Each [`result`] goes to
//! the [`folder`] and the [`tally`].

mod brain;
mod contest;
pub mod contestant;
mod exports;
pub mod folder;
pub mod generate;
mod journal;
pub mod manifest;
pub mod plan;
mod process;
pub mod progress;
mod ratings;
pub mod referee;
pub mod report;
pub mod result;
pub mod runner;
pub mod shard;
pub mod statistics;
pub mod tally;
pub mod time_control;
mod worker;
