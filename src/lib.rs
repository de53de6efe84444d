//! Kaya, a five-in-a-row engine for the Gomocup (Piskvork) protocol.
//!
//! The library is the body of the executables, and offers only their entry points.
//! `docs/architecture.md` describes its modules.

// Some items serve only the tuning crate. Dead code is reported when it is built too.
#![cfg_attr(not(feature = "internals"), allow(dead_code))]

mod arena;
mod bench;
mod budget;
mod cli;
#[cfg(test)]
mod corpus;
mod eval;
pub mod files;
mod game;
mod line_reader;
mod play;
mod progress;
mod protocol;
pub mod record;
mod score;
mod search;
mod serve;
mod simd;
mod study;
mod table;
mod team;
mod threat;

pub use cli::{brain_main, tools_main};
pub use game::{Choice, Game, IllegalMove, OpeningRule, Outcome, Phase, Player, Swap2, Symmetry};

/// What the tuning crate builds on. Nothing here is a stable interface.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::arena::{generate, referee::Referee, shard::Shard, statistics::Pentanomial};
    pub use crate::eval::{Evaluator, Network, RatedMoves, alphabet::*, links::*, model::*};
    pub use crate::game::{Board, Cell, Color, Direction, Lines, Point, Rule, Size};
    pub use crate::progress::Progress;
    pub use crate::score::Score;
    pub use crate::search::{Engine, Limits, Params, Resources};
    pub use crate::threat::{Situation, wins_in_five};
}
