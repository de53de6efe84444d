//! Matches between any Gomocup brains. `docs/match.md` is the manual.
//!
//! A [`plan::Plan`] says what is to be played. [`runner`] hands its games to [`table`]s, where a
//! [`referee`] judges two [`player`]s. Each [`outcome`] goes to the [`folder`] and the [`tally`].

mod contest;
pub mod contestant;
mod exports;
pub mod folder;
pub mod generate;
mod journal;
pub mod manifest;
pub mod outcome;
pub mod plan;
mod player;
mod process;
mod ratings;
pub mod referee;
pub mod report;
pub mod runner;
pub mod shard;
pub mod statistics;
mod table;
pub mod tally;
pub mod time_control;
