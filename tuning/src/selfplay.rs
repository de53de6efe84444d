//! Node-limited games of the engine against itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use kaya::tools::{Progress, Shard, Sieve, random_for, small_engine};
use kaya::training::ThreatLevel;
use kaya::{Limits, Network, Point, Score};
use rand::RngExt;
use rand::seq::IteratorRandom;
use rayon::prelude::*;

use crate::data::{self, Game, Origin, Turn, Writer};
use crate::{files, leagues};

/// Lopsided openings teach too, so they need only be playable.
const PLAYABLE: [Sieve; 1] = [Sieve { nodes: 400, lead: 300 }];
/// Long games are mostly dead draws.
const MAX_TURNS: usize = 110;
/// So are those whose score has stayed this small for this many moves.
const LEVEL_SCORE: i32 = 25;
const LEVEL_TURNS: usize = 12;
/// One free move in this many is random, since a search meets many positions that follow bad moves.
const EXPLORE_ONE_IN: f64 = 40.0;

/// Plays games against itself on all cores, and saves them as training data
#[derive(clap::Args)]
pub struct SelfPlay {
    /// The folder for the games. The same command goes on where it stopped
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Games over all shards
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    pub games: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 2500)]
    pub nodes: u64,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The weights that play, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Plays only part K of N
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    pub shard: Shard,
}

impl SelfPlay {
    pub fn run(&self) -> Result<()> {
        let path = self.out.join(format!("{}.{}", self.shard.label(), data::EXTENSION));
        let network = files::network(self.weights.as_deref())?;
        let origin =
            Origin { seed: self.seed, nodes: self.nodes, weights: network.model().checksum() };
        let mut missing: BTreeSet<_> =
            (0..self.games).filter(|&index| self.shard.has(index)).collect();
        let total = missing.len() as u64;
        files::create_folder(&self.out)?;
        self.skip_other_shards(&path, origin, &mut missing)?;
        let writer =
            Mutex::new(Writer::open(&path, origin, |game| _ = missing.remove(&game.index))?);
        log::info!("playing {} of {total} games ({origin}) into {}", missing.len(), path.display());
        let progress = Progress::new("games", total - missing.len() as u64, total);
        missing.into_iter().par_bridge().try_for_each(|index| {
            let game = play(self.seed, index, self.nodes, &network);
            progress.advance(String::new);
            writer.lock().unwrap_or_else(PoisonError::into_inner).add(&game)
        })
    }

    /// Takes the games that the folder has in other files than `own` off `missing`.
    fn skip_other_shards(
        &self,
        own: &Path,
        origin: Origin,
        missing: &mut BTreeSet<u64>,
    ) -> Result<()> {
        for file in data::files_in(&self.out)?.into_iter().filter(|file| file != own) {
            let mut played = Vec::new();
            match data::read(&file, |game| played.push(game.index)) {
                Ok(other) if other == origin => {
                    played.iter().for_each(|index| _ = missing.remove(index))
                }
                // A file that is begun may be finished, whatever lies beside it.
                Ok(other) => ensure!(
                    own.exists(),
                    "{} was begun with another seed, nodes or weights ({other}); choose another --out",
                    file.display()
                ),
                // A shard that is just starting has no header yet, and Windows hides a locked file.
                Err(error) => log::warn!("{error:#}"),
            }
        }
        Ok(())
    }
}

/// The chance that the move in such a position is a random one.
pub fn exploration_chance(level: ThreatLevel, score: Score) -> f64 {
    f64::from(level == ThreatLevel::Free && !score.is_proven()) / EXPLORE_ONE_IN
}

/// Whether a game is too long, or has been level for too long, to teach more.
fn is_drawn(turns: &[Turn]) -> bool {
    let level = turns.iter().rev().take_while(|turn| turn.score.value().abs() <= LEVEL_SCORE);
    turns.len() == MAX_TURNS || level.count() == LEVEL_TURNS
}

/// The game with `index` of the run with `seed`.
pub fn play(seed: u64, index: u64, nodes: u64, network: &Arc<Network>) -> Game {
    let mut random = random_for(seed, index);
    let mut engine = small_engine(network);
    let mut game = leagues::start(&PLAYABLE, &mut engine, &mut random);
    let (rule, size) = (game.rule(), game.size());
    let opening = game.moves().iter().flatten().copied().collect();
    let limits = Limits::none().nodes(nodes);
    let mut turns = Vec::new();
    while let Ok(report) = engine.search(&game, &limits, |_| {}) {
        let (best, score, level) = (report.best(), report.score(), ThreatLevel::of(&game));
        let explores = random.random_bool(exploration_chance(level, score));
        let near = |&point: &Point| point.distance(best) <= 2;
        let stray = explores.then(|| game.legal_moves().filter(near).choose(&mut random)).flatten();
        let played = stray.unwrap_or(best);
        turns.push(Turn { played, best, score });
        if level == ThreatLevel::Decided || is_drawn(&turns) || game.play(played).is_err() {
            break;
        }
    }
    Game { index, rule, size, opening, turns }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unbroken_run_of_level_scores_draws_early() {
        let point = Point::new(0, 0);
        let turn = |score| Turn { played: point, best: point, score: Score::estimate(score) };
        let mut turns = vec![turn(-LEVEL_SCORE); LEVEL_TURNS];
        assert!(is_drawn(&turns) && !is_drawn(&turns[1..]));
        turns.insert(1, turn(LEVEL_SCORE + 1));
        assert!(!is_drawn(&turns));
        assert!(is_drawn(&[turn(300); MAX_TURNS]));
    }
}
