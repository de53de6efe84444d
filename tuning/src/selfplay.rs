//! Node-limited games of the engine against itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};
use kaya::tools::{Progress, Shard, Sieve, random_for, small_engine};
use kaya::training::ThreatLevel;
use kaya::{Engine, Event, Limits, Network, Point, Score, StopSignal};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rayon::prelude::*;

use crate::data::{
    self, Game, LINES, LONGEST_SIDE_LINE, MOST_SIDE_LINES, Origin, SideLine, Turn, Writer,
};
use crate::weights::Weights;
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
/// The moves within this many points of the best get a score too.
const RIVAL_MARGIN: i32 = 90;
/// The side lines of a game, unless a command says otherwise. They hold about half of its positions.
pub const SIDE_LINES: u8 = 20;
/// The second turn of a side line gives the first its hindsight.
const SIDE_TURNS: usize = 2;
/// A search with a larger score than this gives no side line, since its game is decided.
const UNDECIDED: i32 = 800;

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
    /// For each game, also searches this many of the positions that its searches evaluated
    #[arg(long, value_name = "N", default_value_t = SIDE_LINES, value_parser = clap::value_parser!(u8).range(..=i64::from(MOST_SIDE_LINES)))]
    pub side_lines: u8,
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
        self.play_missing(|index| self.shard.has(index), usize::MAX).map(drop)
    }

    /// Plays this shard's games, and then those that the other shards have not reached, so that a
    /// slow or dead one holds up nobody. A game that two play is the same game, and counts once.
    pub fn run_and_steal(&self) -> Result<()> {
        /// The games for each core between two looks at the folder.
        const ROUND: usize = 64;
        self.run()?;
        while self.play_missing(|_| true, ROUND * rayon::current_num_threads())? > 0 {}
        Ok(())
    }

    /// Plays up to `most` of the wanted games that the folder lacks. Returns their number.
    fn play_missing(&self, is_wanted: impl Fn(u64) -> bool, most: usize) -> Result<usize> {
        let path = self.out.join(format!("{}.{}", self.shard.label(), data::EXTENSION));
        let weights = Weights::or_built_in(self.weights.as_deref())?;
        let origin = Origin { seed: self.seed, nodes: self.nodes, weights: weights.checksum() };
        let mut missing: BTreeSet<_> = (0..self.games).filter(|&index| is_wanted(index)).collect();
        let total = missing.len() as u64;
        files::create_folder(&self.out)?;
        let _lock = files::lock(&path)?;
        self.skip_other_shards(&path, origin, &mut missing)?;
        let writer =
            Mutex::new(Writer::open(&path, origin, |game| _ = missing.remove(&game.index))?);
        let progress = Progress::new("games", total - missing.len() as u64, total);
        let chosen = match missing.len() <= most {
            true => Vec::from_iter(missing),
            // Shards that steal at once seldom pick the same.
            false => {
                let own = (0..).find(|&index| self.shard.has(index)).unwrap_or_default();
                missing.into_iter().sample(&mut random_for(!self.seed, own), most)
            }
        };
        if !chosen.is_empty() {
            log::info!(
                "playing {} of {total} games ({origin}) into {}",
                chosen.len(),
                path.display()
            );
        }
        chosen.iter().par_bridge().try_for_each(|&index| {
            let game = play(self.seed, index, self.nodes, self.side_lines, &weights.network);
            progress.advance(String::new);
            writer.lock().unwrap_or_else(PoisonError::into_inner).add(&game)
        })?;
        Ok(chosen.len())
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
pub fn play(seed: u64, index: u64, nodes: u64, side_lines: u8, network: &Arc<Network>) -> Game {
    let mut random = random_for(seed, index);
    let mut engine = small_engine(network);
    let mut game = leagues::start(&PLAYABLE, &mut engine, &mut random);
    let (rule, size) = (game.rule(), game.size());
    let opening = game.moves().iter().flatten().copied().collect();
    let (mut turns, mut leaves) = (Vec::new(), Vec::new());
    while let (Some(mut turn), met) = engine.with_leaves(|engine| search(engine, &game, nodes)) {
        if turn.score.value().abs() < UNDECIDED {
            let met = met.into_iter().filter(|moves| moves.len() <= LONGEST_SIDE_LINE);
            leaves.extend(met.map(|moves| (turns.len() as u16, moves)));
        }
        let level = ThreatLevel::of(&game);
        let played = if random.random_bool(exploration_chance(level, turn.score)) {
            game.legal_moves().filter(|point| point.distance(turn.best) <= 2).choose(&mut random)
        } else {
            turn.shares().choose_weighted(&mut random, |line| line.1).ok().map(|line| line.0)
        };
        let played = played.unwrap_or(turn.best);
        turn.played = played;
        turns.push(turn);
        if level == ThreatLevel::Decided || is_drawn(&turns) || game.play(played).is_err() {
            break;
        }
    }
    let game = Game { index, rule, size, opening, turns, side_lines: Vec::new() };
    let leaves = leaves.into_iter().sample(&mut random, side_lines.into());
    let follow = |(fork, moves)| side_line(&mut engine, &game, fork, moves, nodes);
    Game { side_lines: leaves.into_iter().filter_map(follow).collect(), ..game }
}

/// Plays on from the position that `moves` reach from the turn `fork`.
///
/// A search asks the network mostly about positions that follow moves which nobody has checked.
/// They hide far more wins than those of a game.
fn side_line(
    engine: &mut Engine,
    game: &Game,
    fork: u16,
    moves: Vec<Point>,
    nodes: u64,
) -> Option<SideLine> {
    let opening: Vec<_> = game.moves_before(fork.into()).chain(moves.iter().copied()).collect();
    let mut position = kaya::Game::from_moves(game.rule, game.size, &opening).ok()?;
    let mut turns = vec![search(engine, &position, nodes)?];
    while let Some(last) = turns.last()
        && turns.len() < SIDE_TURNS
        && !last.score.is_proven()
        && position.play(last.best).is_ok()
        && let Some(next) = search(engine, &position, nodes)
    {
        turns.push(next);
    }
    Some(SideLine { fork, moves, turns })
}

/// The best move and its rivals. Their scores must be of one depth, so the search ends with an
/// iteration, after about `nodes` on average.
fn search(engine: &mut Engine, game: &kaya::Game, nodes: u64) -> Option<Turn> {
    let signal = StopSignal::default();
    let limits =
        Limits::none().nodes(3 * nodes).near_best(LINES, RIVAL_MARGIN).stop_signal(&signal);
    let mut whole = None;
    let observe = |event: Event| {
        if let Event::Iteration(report) = event {
            whole = Some(report.clone());
            if report.nodes >= nodes * 3 / 4 {
                signal.stop();
            }
        }
    };
    let last = engine.search(game, &limits, observe).ok()?;
    let report = whole.filter(|_| !last.score().is_proven()).unwrap_or(last);
    let mut turn = Turn::new(report.best(), report.best(), report.score());
    // A rival can turn out to be the best by far, and leave the others behind.
    let is_near =
        |score: Score| !report.score().is_proven() && score > report.score() - RIVAL_MARGIN;
    for line in report.lines[1..].iter().filter(|line| is_near(line.score)) {
        turn.add_rival(line.moves[0], line.score);
    }
    Some(turn)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rivals_are_distinct_and_near_the_best() {
        let mut rivals = 0;
        for turn in (0..4).flat_map(|index| play(1, index, 300, 0, &Network::built_in()).turns) {
            let shares = turn.shares();
            let points: BTreeSet<_> = shares.iter().map(|line| line.0).collect();
            assert_eq!(points.len(), shares.len());
            assert!(shares.iter().all(|line| line.1 > shares[0].1 / 21.0), "{turn:?}");
            rivals += shares.len() - 1;
        }
        assert!(rivals > 40, "{rivals}");
    }

    #[test]
    fn side_lines_leave_the_game_as_it_is_and_are_legal() {
        let [plain, mut game] = [0, 30].map(|count| play(1, 0, 300, count, &Network::built_in()));
        let side_lines = game.split_off_side_lines();
        assert_eq!((game, side_lines.len()), (plain, 30));
        assert!(side_lines.iter().all(|line| line.threat_levels().len() == line.turns.len()));
        assert_eq!(side_lines.iter().map(|line| line.turns.len()).max(), Some(SIDE_TURNS));
    }

    #[test]
    fn the_largest_game_fits_a_record() {
        let point = Point::new(0, 0);
        let mut turn = Turn::new(point, point, Score::DRAW);
        while turn.add_rival(point, Score::DRAW).is_some() {}
        let (moves, turns) = (vec![point; LONGEST_SIDE_LINE], vec![turn.clone(); SIDE_TURNS]);
        let side_lines = vec![SideLine { fork: 0, moves, turns }; MOST_SIDE_LINES.into()];
        let (opening, turns) = (vec![point; u8::MAX.into()], vec![turn; MAX_TURNS]);
        let game = Game { opening, turns, side_lines, ..play(1, 0, 1, 0, &Network::built_in()) };

        let file = tempfile::NamedTempFile::new().unwrap();
        let origin = Origin { seed: 1, nodes: 1, weights: 0 };
        Writer::open(file.path(), origin, drop).unwrap().add(&game).unwrap();
        assert_eq!(data::load(&[file.path().into()]).unwrap(), [game]);
    }

    #[test]
    fn only_an_unbroken_run_of_level_scores_draws_early() {
        let point = Point::new(0, 0);
        let turn = |score| Turn::new(point, point, Score::estimate(score));
        let mut turns = vec![turn(-LEVEL_SCORE); LEVEL_TURNS];
        assert!(is_drawn(&turns) && !is_drawn(&turns[1..]));
        turns.insert(1, turn(LEVEL_SCORE + 1));
        assert!(!is_drawn(&turns));
        assert!(is_drawn(&vec![turn(300); MAX_TURNS]));
    }
}
