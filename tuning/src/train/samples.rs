//! From games to the positions that are learnt from, each with its targets.

use kaya::tools::Random;
use kaya::training::{SCORE_SCALE, ThreatLevel};
use kaya::{Point, Rule, Score};
use rand::RngExt;
use rayon::prelude::*;

use crate::data::Game;

/// One game in this many is held out, whole, for validation.
const HELD_OUT: u64 = 40;
/// How much of a position's target comes from the next position's rather than from its own search.
/// Later searches see further, and the last one knows the result.
const HINDSIGHT: f32 = 0.92;

/// A position, by reference: twelve bytes.
#[derive(Clone, Copy)]
pub struct Sample {
    game: u32,
    turn: u16,
    /// Where every move loses, the one chosen teaches nothing.
    has_policy: bool,
    /// The expected score of the side to move.
    pub target: f32,
}

/// Samples, kept apart by rule: the mapping network's cost grows with the variants in a batch.
#[derive(Default)]
pub struct Pool([Vec<Sample>; Rule::ALL.len()]);

impl Pool {
    pub fn count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// `count` random samples of one rule. Each rule comes up by its share of the pool.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Sample> {
        let mut ticket = random.random_range(0..self.count());
        let holds = |rule: &&Vec<Sample>| {
            ticket.checked_sub(rule.len()).map(|rest| ticket = rest).is_none()
        };
        let samples = self.0.iter().find(holds).expect("the ticket is below the count");
        (0..count).map(|_| samples[random.random_range(0..samples.len())]).collect()
    }

    pub fn batches(&self, size: usize) -> Vec<&[Sample]> {
        self.0.iter().flat_map(|samples| samples.chunks(size)).collect()
    }
}

pub struct Dataset {
    games: Vec<Game>,
    pub training: Pool,
    pub validation: Pool,
}

impl Dataset {
    pub fn new(games: Vec<Game>) -> Self {
        let (mut training, mut validation) = (Pool::default(), Pool::default());
        let samples: Vec<_> =
            games.par_iter().enumerate().map(|(n, game)| samples(n as u32, game)).collect();
        for (game, samples) in games.iter().zip(samples) {
            let pool = if is_held_out(game) { &mut validation } else { &mut training };
            pool.0[game.rule as usize].extend(samples);
        }
        Self { games, training, validation }
    }

    pub fn held_out_games(&self) -> impl Iterator<Item = &Game> {
        self.games.iter().filter(|game| is_held_out(game))
    }

    /// What the search made of the position of `sample`.
    pub fn score(&self, sample: Sample) -> Score {
        self.games[sample.game as usize].turns[usize::from(sample.turn)].score
    }

    /// The position of `sample`, as the engine takes it.
    pub fn replay(&self, sample: Sample) -> kaya::Game {
        let (game, moves, _) = self.position(sample);
        kaya::Game::from_moves(game.rule, game.size, &moves).expect("samples follow legal moves")
    }

    /// The game of `sample`, the moves that lead to it, and the move to learn.
    pub fn position(&self, sample: Sample) -> (&Game, Vec<Point>, Option<Point>) {
        let (game, turn) = (&self.games[sample.game as usize], usize::from(sample.turn));
        (
            game,
            game.moves_before(turn).collect(),
            sample.has_policy.then_some(game.turns[turn].best),
        )
    }
}

fn is_held_out(game: &Game) -> bool {
    game.index % HELD_OUT == HELD_OUT - 1
}

pub fn win_chance(score: Score) -> f32 {
    1.0 / (1.0 + (-score.value() as f32 / SCORE_SCALE).exp())
}

/// The positions of a game that a search would evaluate.
fn samples(number: u32, game: &Game) -> Vec<Sample> {
    let (mut samples, mut next) = (Vec::new(), None);
    for (number_of_turn, (turn, level)) in
        game.turns.iter().zip(game.threat_levels()).enumerate().rev()
    {
        // A four is blocked with little thought, so the score of that move says little.
        let hindsight = if level == ThreatLevel::Four { 1.0 } else { HINDSIGHT };
        let own = win_chance(turn.score);
        let later = next.filter(|_| turn.played == turn.best && !turn.score.is_proven());
        let target = later.map_or(own, |later: f32| own + hindsight * (1.0 - later - own));
        next = Some(target);
        if matches!(level, ThreatLevel::Three | ThreatLevel::Free) {
            let has_policy = !turn.score.is_loss();
            samples.push(Sample { game: number, turn: number_of_turn as u16, has_policy, target });
        }
    }
    samples
}
