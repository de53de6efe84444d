//! The rule and size arguments of `kaya match` and `kaya openings`.

use crate::game::{Rule, Size};

/// The game that is played.
#[derive(clap::Args)]
pub struct League {
    /// freestyle, standard, renju, caro or exact-caro; or its code, 0, 1, 4, 8 or 9
    #[arg(long, default_value_t = Rule::Freestyle)]
    pub rule: Rule,
    /// The board's side, from 5 to 22; or WIDTHxHEIGHT
    #[arg(long, default_value = "15")]
    pub size: Size,
}
