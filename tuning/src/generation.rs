//! Whole generations: play, train, test the new weights against the old, keep the winner.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kaya::internals::Shard;

use crate::duel::{self, Side};
use crate::files;
use crate::selfplay::SelfPlay;
use crate::train::Train;

/// Plays, trains, matches the new weights against the best so far, and keeps the winner
#[derive(clap::Args)]
pub struct Generation {
    /// The folder for best.net and a subfolder a generation. The same command goes on from there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The number of the last generation; raise it to go on
    #[arg(long, value_name = "N", default_value_t = 1)]
    until: u16,
    /// The weights to begin with, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Self-play games a generation
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    games: u32,
    /// Nodes a move, in self-play and in the match
    #[arg(long, value_name = "N", default_value_t = 2500)]
    nodes: u64,
    /// Trains on the games of this many generations
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    window: u16,
    /// Training steps a generation
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// The learning rate at its peak
    #[arg(long, value_name = "X", default_value_t = 0.003)]
    rate: f32,
    /// Pairs of games in the match
    #[arg(long, value_name = "N", default_value_t = 400)]
    pairs: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Generation {
    pub fn run(&self) -> Result<()> {
        let mut best = self.from.clone();
        for number in 1.. {
            // It is written last, so a generation that has it is complete.
            let winner = self.folder(number).join("winner.net");
            if !winner.exists() {
                if number > self.until {
                    break;
                }
                self.breed(number, best.as_deref(), &winner)?;
            }
            let weights = files::network(Some(&winner))?.model().encode();
            files::replace(&self.out.join("best.net"), &weights)?;
            let result = self.folder(number).join("result.txt");
            let result = fs::read_to_string(&result)
                .with_context(|| format!("cannot read {}", result.display()))?;
            print!("Generation {number}: {result}");
            best = Some(winner);
        }
        Ok(())
    }

    fn folder(&self, number: u16) -> PathBuf {
        self.out.join(format!("{number:03}"))
    }

    fn breed(&self, number: u16, best: Option<&Path>, winner: &Path) -> Result<()> {
        let (folder, defender) = (self.folder(number), files::network(best)?);
        files::create_folder(&folder)?;
        let parent = folder.join("parent.net");
        files::replace(&parent, &defender.model().encode())?;
        let seed = self.seed.wrapping_mul(1 << 16).wrapping_add(number.into());

        let (games, weights) = (self.games.into(), Some(parent.clone()));
        SelfPlay {
            out: folder.clone(),
            games,
            nodes: self.nodes,
            seed,
            weights,
            shard: Shard::WHOLE,
        }
        .run()?;
        let data = (1..=number).rev().take(self.window.into()).map(|n| self.folder(n)).collect();
        let train = Train {
            data,
            out: folder.clone(),
            from: Some(parent),
            steps: self.steps,
            rate: self.rate,
            seed,
        };
        let sides = [files::network(Some(&train.run()?))?, defender].map(Side::new);

        let results = duel::play(&sides, self.pairs, self.nodes, seed);
        let is_better = results.elo().is_some_and(|elo| elo.estimate > 0.0);
        let verdict = if is_better { "kept" } else { "dropped" };
        let result = format!("{}; the new weights are {verdict}\n", duel::summary(&results));
        files::replace(&folder.join("result.txt"), result.as_bytes())?;
        files::replace(winner, &sides[usize::from(!is_better)].network.model().encode())
    }
}
