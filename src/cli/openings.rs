//! `kaya openings`.

use std::io::{self, Write};

use anyhow::{Result, ensure};

use super::league::League;
use crate::arena::generate;
use crate::arena::progress::Progress;
use crate::record;

/// Prints distinct, balanced openings in pos notation, one a line
#[derive(clap::Args)]
pub struct Openings {
    #[command(flatten)]
    league: League,
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: u64,
    /// The same seed gives the same openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Openings {
    pub fn run(&self) -> Result<()> {
        let progress = Progress::new("openings", 0, self.count);
        let mut found = 0;
        for opening in generate_with_progress(&self.league, self.seed, self.count, &progress) {
            progress.suspend(|| writeln!(io::stdout(), "{opening}"))?;
            found += 1;
        }
        ensure!(found == self.count, "only {found} balanced openings were found on this board");
        Ok(())
    }
}

/// Up to `count` openings in pos notation.
pub fn generate_with_progress(
    league: &League,
    seed: u64,
    count: u64,
    progress: &Progress,
) -> impl Iterator<Item = String> {
    let openings = (0..count).zip(generate::openings(league.rule, league.size, seed));
    openings.map(|(_, moves)| record::pos::join(&moves)).inspect(|_| progress.advance(String::new))
}
