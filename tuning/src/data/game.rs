//! A self-play game, with what its searches found.

use arrayvec::ArrayVec;
use kaya::training::ThreatLevel;
use kaya::{Color, Point, Rule, Score, Size};

/// The most moves of a position that have a score.
pub const LINES: usize = 4;
/// A move that is this many points behind the best gets 1/e times its share.
const TEMPERATURE: f32 = 30.0;

/// One searched position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// It differs from `best` where the game went exploring.
    pub played: Point,
    pub best: Point,
    pub score: Score,
    /// The moves that scored nearly as well, each with the bits of its score.
    rivals: ArrayVec<(Point, u16), { LINES - 1 }>,
}

impl Turn {
    pub fn new(played: Point, best: Point, score: Score) -> Self {
        Self { played, best, score, rivals: ArrayVec::new() }
    }

    /// Returns `None` if the turn has no room for another.
    pub fn add_rival(&mut self, point: Point, score: Score) -> Option<()> {
        self.rivals.try_push((point, score.to_bits())).ok()
    }

    /// The best move and its rivals, with their scores.
    pub fn lines(&self) -> impl Iterator<Item = (Point, Score)> {
        let rivals = self.rivals.iter().map(|&(point, bits)| (point, Score::from_bits(bits)));
        std::iter::once((self.best, self.score)).chain(rivals)
    }

    /// `None` if the move was a random one that the search had not scored.
    pub fn played_score(&self) -> Option<Score> {
        self.lines().find(|&(point, _)| point == self.played).map(|(_, score)| score)
    }

    /// The best move and its rivals, with shares by their scores that add up to one.
    pub fn shares(&self) -> ArrayVec<(Point, f32), LINES> {
        let odds =
            |score: Score| ((score.value() - self.score.value()).min(0) as f32 / TEMPERATURE).exp();
        let sum: f32 = self.lines().map(|(_, score)| odds(score)).sum();
        self.lines().map(|(point, score)| (point, odds(score) / sum)).collect()
    }
}

/// A position that one of a game's searches evaluated, and a few turns from there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideLine {
    /// The turn of that search.
    pub fork: u16,
    /// The moves that lead from there to the position. Like `turns`, it is never empty.
    pub moves: Vec<Point>,
    pub turns: Vec<Turn>,
}

/// A game, up to a certain result or the length limit. Its last score tells how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub index: u64,
    pub rule: Rule,
    pub size: Size,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
    pub side_lines: Vec<SideLine>,
}

impl Game {
    /// Takes out the side lines, each as a game that is cut short.
    pub fn split_off_side_lines(&mut self) -> Vec<Self> {
        let side_lines = std::mem::take(&mut self.side_lines);
        let as_game = |SideLine { fork, moves, turns }| {
            let opening = self.moves_before(fork.into()).chain(moves).collect();
            Self { opening, turns, side_lines: Vec::new(), ..*self }
        };
        side_lines.into_iter().map(as_game).collect()
    }

    /// The moves that lead to the position of `turn`.
    pub fn moves_before(&self, turn: usize) -> impl Iterator<Item = Point> {
        self.opening.iter().copied().chain(self.turns[..turn].iter().map(|turn| turn.played))
    }

    /// The threats in the position of each turn, as far as the moves are legal.
    pub fn threat_levels(&self) -> Vec<ThreatLevel> {
        let mut levels = Vec::new();
        if let Ok(mut game) = kaya::Game::from_moves(self.rule, self.size, &self.opening) {
            for turn in &self.turns {
                let level = ThreatLevel::of(&game);
                if game.play(turn.played).is_err() {
                    break;
                }
                levels.push(level);
            }
        }
        levels
    }

    /// Who moves in `turn`.
    pub fn mover(&self, turn: usize) -> Color {
        Color::BOTH[(self.opening.len() + turn) % 2]
    }

    /// `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        let last = self.turns.last().filter(|turn| turn.score.is_proven())?;
        let mover = self.mover(self.turns.len() - 1);
        Some(if last.score.is_win() { mover } else { !mover })
    }
}
