//! From games to the positions that are learnt from, each with its targets.

use kaya::internals::generate::Random;
use kaya::internals::*;
use rand::RngExt;
use rayon::prelude::*;

use crate::data::Game;

/// One game in this many is held out, whole, for validation.
const HELD_OUT: u64 = 40;
/// How much of a position's target comes from the next position's rather than from its own search.
/// Later searches see further, and the last one knows the result.
const HINDSIGHT: f32 = 0.75;

/// A position, by reference: twelve bytes.
#[derive(Clone, Copy)]
pub struct Sample {
    game: u32,
    turn: u16,
    /// Where every move loses, the one chosen teaches nothing.
    has_policy: bool,
    /// The win chance of the side to move.
    pub target: f32,
}

/// Samples, kept apart by rule: the generator's cost grows with the variants in a batch.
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
            let pool =
                if game.index % HELD_OUT == HELD_OUT - 1 { &mut validation } else { &mut training };
            pool.0[game.rule as usize].extend(samples);
        }
        Self { games, training, validation }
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

pub fn win_chance(score: Score) -> f32 {
    1.0 / (1.0 + (-score.value() as f32 / SCORE_SCALE).exp())
}

/// The positions of a game that a search would evaluate.
fn samples(number: u32, game: &Game) -> Vec<Sample> {
    let mut targets = vec![0.0; game.turns.len()];
    let mut next = None;
    for (target, turn) in targets.iter_mut().zip(&game.turns).rev() {
        let own = win_chance(turn.score);
        let later = next.filter(|_| turn.played == turn.best && !turn.score.is_proven());
        *target = later.map_or(own, |later: f32| own + HINDSIGHT * (1.0 - later - own));
        next = Some(*target);
    }
    let mut board = Board::from_moves(game.rule, game.size, &game.opening);
    let mut samples = Vec::new();
    for ((turn, record), target) in (0..).zip(&game.turns).zip(targets) {
        if matches!(Situation::of(&board), Situation::Free | Situation::FacingThree)
            && !wins_in_five(&board)
        {
            samples.push(Sample {
                game: number,
                turn,
                has_policy: !record.score.is_loss(),
                target,
            });
        }
        board.play(record.played);
    }
    samples
}
