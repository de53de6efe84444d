//! From games to the positions that are learnt from, each with its targets.

use std::ops::Range;

use arrayvec::ArrayVec;
use kaya::tools::Random;
use kaya::training::{Inputs, SCORE_SCALE, ThreatLevel};
use kaya::{Point, Rule, Score};
use rand::RngExt;
use rayon::prelude::*;

use crate::data::{Game, LINES, Turn};

/// One game in this many is held out, whole, for validation.
const HELD_OUT: u64 = 40;
/// How much of a position's target comes from the next position's rather than from its own search.
/// Later searches see further, and the last one knows the result.
const HINDSIGHT: f32 = 0.8;

/// The good moves of a position, best first, with shares that add up to one.
pub type PolicyTarget<Move = Point> = ArrayVec<(Move, f32), LINES>;

/// A position, by reference.
#[derive(Clone, Copy)]
pub struct Sample {
    game: u32,
    turn: u16,
    /// Whether the game was drawn. A side line has no result.
    pub is_drawn: Option<bool>,
    /// Whether the quiescence search wins the position.
    pub is_won_by_fours: bool,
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
    /// The games, and then their side lines.
    games: Vec<Game>,
    held_out: Range<usize>,
    pub training: Pool,
    pub validation: Pool,
}

impl Dataset {
    /// Without games for `validation`, some of the others are held out.
    pub fn new(mut games: Vec<Game>, validation: Option<Vec<Game>>) -> Self {
        let held_out = validation.unwrap_or_else(|| games.extract_if(.., is_held_out).collect());
        let learnt = 0..games.len();
        games.extend(held_out);
        let held_out = learnt.end..games.len();
        let [training, validation] = [learnt, held_out.clone()].map(|whole| {
            let split = games[whole.clone()].iter_mut().flat_map(Game::split_off_side_lines);
            let (side_lines, first): (Vec<_>, _) = (split.collect(), games.len());
            games.extend(side_lines);
            let of_game = |n: usize| (games[n].rule, samples(n as u32, &games[n], n < first));
            let numbers = whole.into_par_iter().chain(first..games.len());
            let mut pool = Pool::default();
            for (rule, samples) in numbers.map(of_game).collect::<Vec<_>>() {
                pool.0[rule as usize].extend(samples);
            }
            pool
        });
        Self { games, held_out, training, validation }
    }

    pub fn held_out_games(&self) -> &[Game] {
        &self.games[self.held_out.clone()]
    }

    fn turn(&self, sample: Sample) -> &Turn {
        &self.games[sample.game as usize].turns[usize::from(sample.turn)]
    }

    /// What the search made of the position of `sample`.
    pub fn score(&self, sample: Sample) -> Score {
        self.turn(sample).score
    }

    /// Where every move loses, the one chosen teaches nothing, and the target is empty.
    pub fn policy_target(&self, sample: Sample) -> PolicyTarget {
        let turn = self.turn(sample);
        if turn.score.is_loss() { PolicyTarget::new() } else { turn.shares() }
    }

    /// The position of `sample`, as the engine takes it.
    pub fn replay(&self, sample: Sample) -> kaya::Game {
        let (game, moves) = self.position(sample);
        kaya::Game::from_moves(game.rule, game.size, &moves).expect("samples follow legal moves")
    }

    /// The same, as the network reads it.
    pub fn inputs(&self, sample: Sample) -> Inputs {
        let (game, moves) = self.position(sample);
        Inputs::new(game.rule, game.size, moves)
    }

    fn position(&self, sample: Sample) -> (&Game, Vec<Point>) {
        let game = &self.games[sample.game as usize];
        (game, game.moves_before(sample.turn.into()).collect())
    }
}

fn is_held_out(game: &mut Game) -> bool {
    game.index % HELD_OUT == HELD_OUT - 1
}

pub fn win_chance(score: Score) -> f32 {
    1.0 / (1.0 + (-score.value() as f32 / SCORE_SCALE).exp())
}

/// The positions of a game that a search would evaluate.
fn samples(number: u32, game: &Game, is_whole: bool) -> Vec<Sample> {
    let (mut samples, mut next) = (Vec::new(), None::<f32>);
    let is_drawn = is_whole.then(|| game.winner().is_none());
    for (number_of_turn, (turn, level)) in
        game.turns.iter().zip(game.threat_levels()).enumerate().rev()
    {
        // A four is blocked with little thought, so the score of that move says little.
        let hindsight = if level == ThreatLevel::Four { 1.0 } else { HINDSIGHT };
        let own = win_chance(turn.score);
        // What the played move turned out to be worth beyond its score counts for the best too.
        let played = turn.played_score().filter(|_| !turn.score.is_proven());
        let surprise = next.zip(played).map(|(later, played)| 1.0 - later - win_chance(played));
        let target = (own + hindsight * surprise.unwrap_or(0.0)).clamp(0.0, 1.0);
        next = Some(target);
        if matches!(level, ThreatLevel::WonByFours | ThreatLevel::Three | ThreatLevel::Free) {
            let (turn, is_won_by_fours) = (number_of_turn as u16, level == ThreatLevel::WonByFours);
            samples.push(Sample { game: number, turn, is_drawn, is_won_by_fours, target });
        }
    }
    samples
}
