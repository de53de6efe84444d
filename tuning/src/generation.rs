//! Whole generations: play, train, test the new weights against the old, keep the winner.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kaya::Network;
use kaya::tools::Shard;
use kaya::training::Model;

use crate::duel::{self, Side};
use crate::files;
use crate::selfplay::SelfPlay;
use crate::train::{self, Train};

const MAGIC: &str = "kaya-generation 1";
/// The words by which a `result.txt` is known.
const VERDICT: &str = "the new weights are";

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
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(40..=100_000_000))]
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
    #[arg(long, value_name = "X", default_value_t = 0.003, value_parser = train::parse_rate)]
    rate: f32,
    /// Pairs of games in the match
    #[arg(long, value_name = "N", default_value_t = 400)]
    pairs: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Generation {
    pub fn run(&self) -> Result<()> {
        let from = self.from.as_deref().map(kaya::tools::load_network).transpose()?;
        let _lock = files::lock_folder(&self.out)?;
        let recipe = self.recipe(from.as_deref());
        let is_recorded = self.check_recipe(&recipe)?;
        let mut best = self.first_parent(from)?;
        self.check_best()?;
        if !self.folder(1).exists() {
            self.record(&recipe)?;
        } else if !is_recorded {
            log::warn!(
                "{} has no recipe.txt: these settings are for its unfinished generations",
                self.out.display()
            );
        }
        let last = self.finished().last().map_or(self.until, |number| number.max(self.until));
        for number in 1..=last {
            if !self.winner(number).exists() {
                self.breed(number, best)?;
                self.record(&recipe)?;
            }
            best = kaya::tools::load_network(&self.winner(number))?;
            if self.finished().last() == Some(number) {
                self.check_best()?;
                files::replace(&self.out.join("best.net"), &best.model().encode())?;
            }
            let result = self.folder(number).join("result.txt");
            let result = fs::read_to_string(&result)
                .with_context(|| format!("cannot read {}", result.display()))?;
            print!("Generation {number}: {result}");
        }
        Ok(())
    }

    fn folder(&self, number: u16) -> PathBuf {
        self.out.join(format!("{number:03}"))
    }

    /// It is written last, so a generation that has it is finished.
    fn winner(&self, number: u16) -> PathBuf {
        self.folder(number).join("winner.net")
    }

    fn finished(&self) -> impl Iterator<Item = u16> {
        (1..=u16::MAX).take_while(|&number| self.winner(number).exists())
    }

    /// What decides the run. The built-in weights go by name, so that a run outlives their change.
    fn recipe(&self, from: Option<&Network>) -> String {
        let Self { games, nodes, window, steps, rate, pairs, seed, .. } = self;
        let from =
            from.map_or("built-in".into(), |from| format!("{:08x}", from.model().checksum()));
        format!(
            "from {from}, games {games}, nodes {nodes}, window {window}, steps {steps}, \
             rate {rate}, pairs {pairs}, seed {seed}"
        )
    }

    /// Fails if the folder records another recipe. Returns whether it records any.
    fn check_recipe(&self, recipe: &str) -> Result<bool> {
        let path = self.out.join("recipe.txt");
        files::check_own(&path, |bytes| bytes.starts_with(MAGIC.as_bytes()))?;
        let Some(bytes) = files::read(&path)? else { return Ok(false) };
        let text = String::from_utf8_lossy(&bytes);
        let recorded = text.lines().nth(1).unwrap_or_default();
        ensure!(
            recorded == recipe,
            "{} is of another run ({recorded}); choose another --out",
            path.display()
        );
        Ok(true)
    }

    fn record(&self, recipe: &str) -> Result<()> {
        files::replace(&self.out.join("recipe.txt"), format!("{MAGIC}\n{recipe}\n").as_bytes())
    }

    /// The weights that the run began with, or is to begin with.
    fn first_parent(&self, from: Option<Arc<Network>>) -> Result<Arc<Network>> {
        let path = self.folder(1).join("parent.net");
        if !path.exists() {
            return Ok(from.unwrap_or_else(Network::built_in));
        }
        let parent = kaya::tools::load_network(&path)?;
        ensure!(
            from.is_none_or(|from| from.model().values() == parent.model().values()),
            "{} is of another run, which began with other weights; choose another --out",
            self.out.display()
        );
        Ok(parent)
    }

    /// `best.net` may be replaced only while a generation's folder has the same weights.
    fn check_best(&self) -> Result<()> {
        files::check_own(&self.out.join("best.net"), |bytes| {
            let winners =
                self.finished().map(|number| kaya::tools::load_network(&self.winner(number)));
            winners.flatten().any(|winner| holds(bytes, &winner))
        })
    }

    fn breed(&self, number: u16, defender: Arc<Network>) -> Result<()> {
        log::info!("generation {number}, from the weights {:08x}", defender.model().checksum());
        let folder = self.folder(number);
        let [parent, result_file] = ["parent.net", "result.txt"].map(|name| folder.join(name));
        files::check_own(&parent, |bytes| holds(bytes, &defender))?;
        files::check_own(&result_file, |bytes| String::from_utf8_lossy(bytes).contains(VERDICT))?;
        files::create_folder(&folder)?;
        files::replace(&parent, &defender.model().encode())?;
        let seed = self.seed.wrapping_mul(1 << 16).wrapping_add(number.into());

        // More games would no longer fit the checkpoint.
        if !folder.join("checkpoint").exists() {
            let (out, games, weights) = (folder.clone(), self.games.into(), Some(parent.clone()));
            SelfPlay { out, games, nodes: self.nodes, seed, weights, shard: Shard::WHOLE }.run()?;
        }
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
        let result = format!("{}; {VERDICT} {verdict}\n", duel::summary(&results));
        files::replace(&result_file, result.as_bytes())?;
        let winner = &sides[usize::from(!is_better)].network;
        files::replace(&self.winner(number), &winner.model().encode())
    }
}

/// Whether `bytes` are a file of `network`'s weights.
fn holds(bytes: &[u8], network: &Network) -> bool {
    Model::decode(bytes).is_ok_and(|model| model.values() == network.model().values())
}
