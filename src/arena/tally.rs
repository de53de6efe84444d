//! Counts results. Its memory grows by one bit a game.

use std::collections::{BTreeMap, HashMap};

use super::plan::Fixture;
use super::result::{GameResult, Reason};
use super::statistics::Pentanomial;
use crate::game::Color;

/// One engine's results against another, or against several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// Losses, draws and wins.
    games: [u64; 3],
    pub pairs: Pentanomial,
}

impl Results {
    pub fn games(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    pub fn share(&self) -> f64 {
        self.points() / self.games().max(1) as f64
    }

    /// Wins-losses-draws.
    pub fn record(&self) -> String {
        format!("{}-{}-{}", self.games[2], self.games[0], self.games[1])
    }

    fn plus(mut self, other: &Self) -> Self {
        self.games.iter_mut().zip(other.games).for_each(|(sum, count)| *sum += count);
        self.pairs.0.iter_mut().zip(other.pairs.0).for_each(|(sum, count)| *sum += count);
        self
    }
}

/// Which games of one plan have been counted.
#[derive(Default)]
pub struct Ledger {
    /// A sparse bit set of game numbers.
    counted: HashMap<u64, u64>,
    /// For each pair with one game played, its Black and that engine's half-points.
    unpaired: HashMap<u64, (usize, usize)>,
}

impl Ledger {
    pub fn has(&self, game: u64) -> bool {
        self.counted.get(&(game / 64)).is_some_and(|word| word >> (game % 64) & 1 == 1)
    }

    /// Marks a game as counted, and says whether it is new.
    fn enter(&mut self, game: u64) -> bool {
        let is_new = !self.has(game);
        *self.counted.entry(game / 64).or_default() |= 1 << (game % 64);
        is_new
    }
}

/// One engine's `ERROR` lines in all its games.
pub struct ErrorTotal {
    pub lines: u64,
    pub games: u64,
    /// The first game that had one, and that line.
    pub first: (u64, String),
}

#[derive(Default)]
pub struct Tally {
    /// The engines' names. The maps hold places in this list.
    pub names: Vec<String>,
    results: BTreeMap<[usize; 2], Results>,
    /// Each engine's losses by fault.
    pub faults: BTreeMap<(usize, Reason), u64>,
    pub errors: BTreeMap<usize, ErrorTotal>,
}

impl Tally {
    /// The place of an engine's name, which is added if it is new.
    pub fn enter(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Counts a game of the ledger's plan, unless it has been counted.
    pub fn count(&mut self, ledger: &mut Ledger, fixture: Fixture, result: &GameResult) {
        if !ledger.enter(fixture.number) {
            return;
        }
        self.count_faults(result);
        let [black, white] = [self.enter(&result.black), self.enter(&result.white)];
        let half_points =
            result.ending.winner.map_or(1, |winner| 2 * usize::from(winner == Color::Black));
        // Only under swap2 can this game's Black have had Black in the pair's other game too.
        let earlier = ledger.unpaired.remove(&fixture.pair());
        let pair = earlier.map(|(who, got)| half_points + if who == black { got } else { 2 - got });
        if pair.is_none() {
            ledger.unpaired.insert(fixture.pair(), (black, half_points));
        }
        for (sides, game, pair) in [
            ([black, white], half_points, pair),
            ([white, black], 2 - half_points, pair.map(|pair| 4 - pair)),
        ] {
            let results = self.results.entry(sides).or_default();
            results.games[game] += 1;
            pair.into_iter().for_each(|pair| results.pairs.0[pair] += 1);
        }
    }

    /// Counts a forfeit as a fault, but in no score.
    pub fn excuse(&mut self, ledger: &mut Ledger, fixture: Fixture, result: &GameResult) {
        if ledger.enter(fixture.number) {
            self.count_faults(result);
        }
    }

    fn count_faults(&mut self, result: &GameResult) {
        if let Some(loser) = result.forfeiter().map(|name| self.enter(name)) {
            *self.faults.entry((loser, result.ending.reason)).or_default() += 1;
        }
        for errors in &result.errors {
            let (engine, first) = (self.enter(&errors.engine), (result.game, errors.first.clone()));
            let none = || ErrorTotal { lines: 0, games: 0, first: first.clone() };
            let total = self.errors.entry(engine).or_insert_with(none);
            total.lines = total.lines.saturating_add(errors.count);
            total.games += 1;
            if first < total.first {
                total.first = first;
            }
        }
    }

    pub fn between(&self, engine: usize, opponent: usize) -> Results {
        self.results.get(&[engine, opponent]).copied().unwrap_or_default()
    }

    /// An engine's results against all others.
    pub fn overall(&self, engine: usize) -> Results {
        let own = self.results.range([engine, 0]..[engine + 1, 0]);
        own.fold(Results::default(), |sum, (_, results)| sum.plus(results))
    }

    /// The points that each engine took from each other.
    pub fn points(&self) -> Vec<Vec<f64>> {
        let engines = || 0..self.names.len();
        engines()
            .map(|one| engines().map(|other| self.between(one, other).points()).collect())
            .collect()
    }

    pub fn games(&self) -> u64 {
        self.results.values().map(Results::games).sum::<u64>() / 2
    }
}
