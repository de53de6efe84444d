//! Whole generations: play, train, test the new weights against the old, keep the winner.
//!
//! Shards share one folder. All play, and then the first to be done trains while the others wait.

mod progress;

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kaya::tools::{Pentanomial, Shard};

use crate::duel::{self, Side};
use crate::selfplay::{SIDE_LINES, SelfPlay};
use crate::train::{self, Train};
use crate::weights::Weights;
use crate::{data, files};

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
    /// Batches of 1024 positions in a training step. Training uses as many cores
    #[arg(long, value_name = "N", default_value_t = train::BATCHES, value_parser = clap::value_parser!(u16).range(1..=256))]
    batches: u16,
    /// Further games that every generation trains on
    #[arg(long, value_name = "GAMES")]
    also: Vec<PathBuf>,
    /// Pairs of games in the match
    #[arg(long, value_name = "N", default_value_t = 400)]
    pairs: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Runs as part K of N, which share the folder
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
}

impl Generation {
    pub fn run(&self) -> Result<()> {
        let from = self.from.as_deref().map(Weights::read).transpose()?;
        // A mistake here must not wait for the end of a generation's play.
        data::load(&self.also)?;
        files::create_folder(&self.out)?;
        let _lock = match self.shard {
            Shard::WHOLE => files::lock_folder(&self.out)?,
            shard => files::lock(&self.out.join(shard.label()))?,
        };
        let recipe = self.recipe(from.as_ref());
        let mut best = self.begin(&recipe, from)?;
        let last = self.finished().last().map_or(self.until, |number| number.max(self.until));
        let mut results = Vec::new();
        for number in 1..=last {
            if !self.winner(number).exists() {
                self.play(number, &best)?;
            }
            let _turn = self.take_turn()?;
            if !self.winner(number).exists() {
                self.breed(number, best)?;
                self.record(&recipe)?;
            }
            best = Weights::read(&self.winner(number))?;
            let result = self.folder(number).join("result.txt");
            let result = fs::read_to_string(&result)
                .with_context(|| format!("cannot read {}", result.display()))?;
            results.push(progress::results_in(&result).unwrap_or_default());
            if self.finished().last() == Some(number) {
                self.publish(&best, &results)?;
            }
            print!("Generation {number}: {result}");
        }
        Ok(())
    }

    /// Waits until no other shard is changing the folder, and keeps them out until the returned
    /// file is closed.
    fn take_turn(&self) -> Result<File> {
        files::wait_for_lock(&self.out.join("turn"))
    }

    /// Checks that the folder is new or of this run. Returns the weights that the run began with.
    fn begin(&self, recipe: &str, from: Option<Weights>) -> Result<Weights> {
        let _turn = self.take_turn()?;
        let is_recorded = self.check_recipe(recipe)?;
        let first = self.first_parent(from)?;
        self.check_published()?;
        if !self.folder(1).exists() {
            self.record(recipe)?;
        } else if !is_recorded {
            log::warn!(
                "{} has no recipe.txt: these settings are for its unfinished generations",
                self.out.display()
            );
        }
        Ok(first)
    }

    fn publish(&self, best: &Weights, results: &[Pentanomial]) -> Result<()> {
        self.check_published()?;
        files::replace(&self.out.join("best.net"), &best.bytes)?;
        files::replace(&self.out.join("progress.svg"), progress::svg(results)?.as_bytes())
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
    fn recipe(&self, from: Option<&Weights>) -> String {
        let Self { games, nodes, window, steps, rate, pairs, seed, .. } = self;
        let from = from.map_or("built-in".into(), |from| format!("{:08x}", from.checksum()));
        let mut recipe = format!(
            "from {from}, games {games}, nodes {nodes}, window {window}, steps {steps}, \
             rate {rate}, pairs {pairs}, seed {seed}{}",
            train::batches_in_recipe(self.batches)
        );
        recipe.extend(self.also.iter().map(|games| format!(", also {games:?}")));
        recipe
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
    fn first_parent(&self, from: Option<Weights>) -> Result<Weights> {
        let path = self.folder(1).join("parent.net");
        if !path.exists() {
            return from.map_or_else(|| Weights::or_built_in(None), Ok);
        }
        let parent = Weights::read(&path)?;
        ensure!(
            from.is_none_or(|from| from.bytes == parent.bytes),
            "{} is of another run, which began with other weights; choose another --out",
            self.out.display()
        );
        Ok(parent)
    }

    /// `best.net` may be replaced only while a generation's folder has the same weights.
    fn check_published(&self) -> Result<()> {
        let is_plot = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(progress::TITLE);
        files::check_own(&self.out.join("progress.svg"), is_plot)?;
        files::check_own(&self.out.join("best.net"), |bytes| {
            let winners = self.finished().map(|number| Weights::read(&self.winner(number)));
            winners.flatten().any(|winner| *bytes == *winner.bytes)
        })
    }

    fn seed_of(&self, number: u16) -> u64 {
        self.seed.wrapping_mul(1 << 16).wrapping_add(number.into())
    }

    /// Returns once the folder has all of the generation's games.
    fn play(&self, number: u16, parent: &Weights) -> Result<()> {
        log::info!("generation {number}, from the weights {:08x}", parent.checksum());
        let (out, turn) = (self.folder(number), self.take_turn()?);
        let path = out.join("parent.net");
        files::check_own(&path, |bytes| *bytes == *parent.bytes)?;
        let is_result = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(VERDICT);
        files::check_own(&out.join("result.txt"), is_result)?;
        files::create_folder(&out)?;
        if !path.exists() {
            files::replace(&path, &parent.bytes)?;
        }
        // More games would no longer fit the checkpoint.
        if out.join("checkpoint").exists() {
            return Ok(());
        }
        drop(turn);
        let Self { games, nodes, shard, .. } = *self;
        let (games, seed, weights) = (games.into(), self.seed_of(number), Some(path));
        SelfPlay { out, games, nodes, side_lines: SIDE_LINES, seed, weights, shard }.run_and_steal()
    }

    /// Trains, and matches the new weights against their `parent`.
    fn breed(&self, number: u16, parent: Weights) -> Result<()> {
        let (folder, seed) = (self.folder(number), self.seed_of(number));
        let window = (1..=number).rev().take(self.window.into()).map(|n| self.folder(n));
        let train = Train {
            data: window.chain(self.also.clone()).collect(),
            out: folder.clone(),
            from: Some(folder.join("parent.net")),
            validation: None,
            steps: self.steps,
            batches: self.batches,
            rate: self.rate,
            layer_rate: Vec::new(),
            seed,
        };
        let rivals = [Weights::read(&train.run()?)?, parent];
        let sides = rivals.clone().map(|weights| Side::new(weights.network));

        let results = duel::play(&sides, self.pairs, self.nodes, seed);
        let is_better = progress::is_better(&results);
        let verdict = if is_better { "kept" } else { "dropped" };
        let result = format!("{}; {VERDICT} {verdict}\n", duel::summary(&results));
        files::replace(&folder.join("result.txt"), result.as_bytes())?;
        files::replace(&self.winner(number), &rivals[usize::from(!is_better)].bytes)
    }
}
