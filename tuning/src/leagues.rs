//! The mix of rules, boards and openings on which Kaya trains and is tested.

use kaya::tools::{Random, Sieve, random_opening};
use kaya::{Engine, Game, Rule, Size};
use rand::RngExt;
use rand::seq::IndexedRandom;

/// The rules and board sides to play, and how often. Side 0 stands for any size.
const LEAGUES: [(Rule, i64, u32); 13] = [
    (Rule::Freestyle, 15, 16),
    (Rule::Freestyle, 20, 18),
    (Rule::Freestyle, 11, 6),
    (Rule::Freestyle, 0, 2),
    (Rule::Standard, 15, 19),
    (Rule::Standard, 0, 2),
    (Rule::Renju, 15, 20),
    (Rule::Renju, 0, 2),
    (Rule::Caro, 15, 7),
    (Rule::Caro, 0, 1),
    (Rule::ExactCaro, 15, 5),
    (Rule::ExactCaro, 0, 1),
    (Rule::ExactCaro, 20, 1),
];

/// A game in one of the leagues, after an opening that passes `sieves`.
pub fn start(sieves: &[Sieve], engine: &mut Engine, random: &mut Random) -> Game {
    let &(rule, side, _) =
        LEAGUES.choose_weighted(random, |league| league.2).expect("weights are set");
    let mut side = || if side == 0 { random.random_range(7..=22) } else { side };
    let size = Size::new(side(), side()).expect("the sides are in range");
    // Untrained weights may find nothing even, and then any opening will do.
    let mut tries = std::iter::repeat_n(sieves, 200).chain(std::iter::repeat(&[][..]));
    let opening = tries.find_map(|sieves| random_opening(rule, size, sieves, engine, random));
    opening.unwrap_or_else(|| Game::new(rule, size))
}
