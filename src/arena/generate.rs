//! Makes openings: a few random stones, anywhere on the board, kept if a search finds them even.

use std::collections::HashSet;
use std::sync::Arc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rayon::prelude::*;

use crate::game::{Game, Point, Rule, Size, Threats};
use crate::nnue::Network;
use crate::search::{Engine, Limits, Resources};

/// A generator of random numbers that is the same on every run and CPU.
pub type Random = Xoshiro256PlusPlus;

/// The generator for item `index` of a job, independent of all the others'.
pub fn random_for(seed: u64, index: u64) -> Random {
    use rand::SeedableRng;
    Random::seed_from_u64(Random::seed_from_u64(seed).random::<u64>() ^ index)
}

/// A balance check: a search that must find an opening nearly even.
#[derive(Clone, Copy)]
pub struct Sieve {
    /// The length of the search.
    pub nodes: u64,
    /// The largest lead that either side may have.
    pub lead: i32,
}

/// The sieves for a match, cheapest first.
const EVEN: [Sieve; 3] = [
    Sieve { nodes: 300, lead: 250 },
    Sieve { nodes: 4000, lead: 160 },
    Sieve { nodes: 25_000, lead: 120 },
];

/// An engine for short searches. A fresh one gives results that depend on nothing before it.
pub fn small_engine(network: &Arc<Network>) -> Engine {
    Engine::new(Arc::clone(network), Resources { table_bytes: 1 << 20, threads: 1 })
}

/// One try at an opening: three to eight stones around a random point, if they pass all `sieves`.
pub fn random_opening(
    rule: Rule,
    size: Size,
    sieves: &[Sieve],
    engine: &mut Engine,
    random: &mut Random,
) -> Option<Game> {
    let centre = size.points().choose(random)?;
    let spread = random.random_range(2..=4);
    let mut game = Game::new(rule, size);
    for _ in 0..random.random_range(3..=8) {
        let board = game.board();
        let is_calm =
            |point| !board.threats(board.side(), point).has(Threats::FOUR | Threats::THREE);
        let near =
            board.empty_points().into_iter().filter(|point| point.distance(centre) <= spread);
        let point = near.filter(|&point| is_calm(point)).choose(random)?;
        game.play(point).ok()?;
    }
    let passes = |sieve: &Sieve| {
        let limits = Limits::none().nodes(sieve.nodes);
        engine.search(&game, &limits, |_| {}).is_ok_and(|r| r.score().value().abs() <= sieve.lead)
    };
    sieves.iter().all(passes).then_some(game)
}

/// Even openings that differ even when turned or mirrored, found on all cores. The sequence depends
/// only on the arguments and on the engine's version. It ends when no more can be found.
pub fn openings(rule: Rule, size: Size, seed: u64) -> impl Iterator<Item = Vec<Point>> {
    const BATCH: u64 = 32;
    /// The tries in a row that may fail before the board counts as exhausted.
    const PATIENCE: usize = 20_000;
    let try_one = move |n| {
        random_opening(
            rule,
            size,
            &EVEN,
            &mut small_engine(&Network::built_in()),
            &mut random_for(seed, n),
        )
    };
    let mut tries = (0..).flat_map(move |batch| {
        (batch * BATCH..(batch + 1) * BATCH).into_par_iter().map(try_one).collect::<Vec<_>>()
    });
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        let game = tries
            .by_ref()
            .take(PATIENCE)
            .flatten()
            .find(|game| seen.insert(game.canonical_key()))?;
        Some(game.board().moves().to_vec())
    })
}
