//! Kaya, a five-in-a-row engine for the Gomocup (Piskvork) protocol.
//!
//! The library is the body of the executables, and offers only their entry points.
//! `docs/architecture.md` describes its modules.

mod bench;
mod budget;
mod cli;
#[cfg(test)]
mod corpus;
mod eval;
mod game;
mod line_reader;
mod protocol;
mod score;
mod search;
mod table;
mod team;
mod threat;

pub use cli::brain_main;
