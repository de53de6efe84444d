//! Five in a row: the rules, an engine, a threat-space solver and game files, for freestyle and
//! standard gomoku, renju and caro.
//!
//! ```
//! use kaya::{Engine, Game, Limits, Rule, Size};
//!
//! let mut game = Game::new(Rule::Renju, Size::FIFTEEN);
//! game.play("h8".parse()?)?;
//! let report = Engine::default().search(&game, &Limits::none().nodes(10_000), |_| {})?;
//! game.play(report.best())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Set up a game, list legal moves and fouls, and know the outcome | [`Game`] |
//! | Follow swap2 or a renju opening rule | [`OpeningRule`], [`NamedOpening`] |
//! | Search, with limits and progress | [`Engine::search`], [`Limits`] |
//! | Choose stones, colours and offers in an opening | [`Engine::advise`] |
//! | Stop a search | [`StopSignal`] |
//! | Find a forced win (VCF or VCT) | [`Engine::solve`] |
//! | Read and write game files | [`record`] |
//!
//! # Features
//!
//! With `default-features = false` the library needs no operating system, and builds for
//! `wasm32-unknown-unknown`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `threads` | Searches on several threads |
//! | `mmap` | A transposition table in mapped memory, which is ready at once and has large pages on Linux |
//! | `serde` | Serde for [`Point`], [`Color`], [`Size`] and the rules, in their written forms |
//! | `book` | The module `book`: a file of positions, on SQLite |
//! | `web` | The module `api`, which answers Kaya's pages in a browser's worker |
//! | `tools` (default) | All five, and the executables: the protocol, analysis, matches and the server |
//! | `training` | The network's weights and inputs, and the search's parameters |

#![deny(missing_docs)]

// Each module uses only those above it.
mod game;

mod nnue;
mod resources;

mod threat;

mod search;

pub mod record;

#[cfg(feature = "web")]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "the pages need only a part"))]
mod proof;

#[cfg(feature = "web")]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "the pages need only a part"))]
mod study;

#[cfg(feature = "book")]
pub mod book;

#[cfg(feature = "web")]
pub mod api;
#[cfg(feature = "web")]
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "the pages need only a part"))]
mod play;
#[cfg(feature = "tools")]
mod protocol;

#[cfg(feature = "tools")]
mod arena;
#[cfg(feature = "tools")]
mod serve;

#[cfg(feature = "tools")]
mod cli;

pub use game::{
    Action, BadName, BadPoint, BadSize, Choice, Color, Foul, Game, GameOver, IllegalMove,
    NamedOpening, OpeningRule, Outcome, Phase, Player, Point, Rule, Score, Size, Swap2, Symmetry,
    parse_points,
};
pub use nnue::{BadWeights, Network};
pub use resources::{StopSignal, Stopwatch};
pub use search::{
    Chances, Engine, Event, Limits, OpeningAdvice, OpeningCandidate, Report, Resources, Variation,
};
pub use threat::{Attack, Verdict};

/// The executables' entry points, and the parts of the match runner that a tuner shares.
#[cfg(feature = "tools")]
pub mod tools {
    pub use crate::arena::generate::{Random, Sieve, random_for, random_opening, small_engine};
    pub use crate::arena::progress::Progress;
    pub use crate::arena::shard::Shard;
    pub use crate::arena::statistics::{Elo, Pentanomial};
    pub use crate::cli::{brain_main, load_weights, tools_main};
    pub use crate::record::files::{check_replaceable, replace};
}

/// What a trainer or a tuner needs. It follows the network's shape and the search's parameters, and
/// changes when they do.
#[cfg(feature = "training")]
pub mod training {
    pub use crate::nnue::Evaluation;
    pub use crate::nnue::inputs::Inputs;
    pub use crate::nnue::links::{AGES, GATES, Graph, LINK_KINDS, Links, link_gates};
    pub use crate::nnue::mapping::{Mapped, active, add_scaled, affine, clipped, line_steps};
    pub use crate::nnue::model::{
        Block, Head, Kind, Layer, Mapping, Model, Refinement, Tower, room,
    };
    pub use crate::nnue::network::BUILT_IN_WEIGHTS;
    pub use crate::nnue::patterns::Variant;
    pub use crate::nnue::shape::*;
    pub use crate::nnue::weights_file::checksum;
    pub use crate::search::{Params, Tunable};
    pub use crate::threat::ThreatLevel;
}
