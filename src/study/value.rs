//! What a position is worth, as people are told it.

use std::fmt;

use crate::game::Score;
use crate::search::{Chances, Report};

/// A position's worth to one side. A search scores a dead draw and even chances alike; this tells
/// them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// Neither side can force a win.
    Draw,
    /// An estimate, or a proven win or loss.
    Score(Score),
}

impl Value {
    /// Even chances, with nothing proven.
    pub const EVEN: Self = Self::Score(Score::DRAW);

    pub fn score(self) -> Score {
        match self {
            Self::Draw => Score::DRAW,
            Self::Score(score) => score,
        }
    }

    pub fn is_win(self) -> bool {
        self.score().is_win()
    }

    pub fn is_loss(self) -> bool {
        self.score().is_loss()
    }

    /// Whether it is a proven win, loss or draw, and no estimate.
    pub fn is_certain(self) -> bool {
        self == Self::Draw || self.score().is_proven()
    }

    /// The winner's moves to the five, if a win or a loss is proven.
    pub fn moves(self) -> Option<usize> {
        self.score().plies().map(|plies| plies.div_ceil(2))
    }

    /// "wins in 3" or "loses in 3", if either is proven.
    pub fn forced_end(self) -> Option<String> {
        let verb = if self.is_win() { "wins" } else { "loses" };
        self.moves().map(|moves| format!("{verb} in {moves}"))
    }

    /// As the pages show it.
    pub fn for_page(self) -> serde_json::Value {
        let results =
            [(self.is_win(), "win"), (self.is_loss(), "loss"), (self == Self::Draw, "draw")];
        let proven = results.into_iter().find_map(|(holds, result)| holds.then_some(result));
        serde_json::json!({ "percent": self.percent(), "proven": proven, "moves": self.moves() })
    }

    /// The points to expect, where a win is 1 and a draw a half.
    pub fn expected_score(self) -> f64 {
        self.score().expected_score()
    }

    /// The chance of each result, for a line of `report`.
    pub fn chances(self, report: &Report) -> Chances {
        match self {
            Self::Draw => Chances { win: 0.0, draw: 1.0, loss: 0.0 },
            Self::Score(score) => report.chances(score),
        }
    }

    /// The expected score in percent. Only a proven result shows as 0 or 100.
    pub fn percent(self) -> u32 {
        let rounded = (100.0 * self.expected_score()).round() as u32;
        if self.is_certain() { rounded } else { rounded.clamp(1, 99) }
    }

    /// The same position's worth to the other side.
    pub fn for_opponent(self) -> Self {
        self.map(|score| -score)
    }

    /// The worth of the move that led to a position of this value, to whoever made it.
    pub fn for_last_move(self) -> Self {
        self.map(|score| -score.seen_from_root(1))
    }

    /// The worth of the position after a move of this value, to the side then to move.
    pub fn after_move(self) -> Self {
        self.map(|score| -score.seen_from_node(1))
    }

    fn map(self, change: impl FnOnce(Score) -> Score) -> Self {
        match self {
            Self::Draw => Self::Draw,
            Self::Score(score) => Self::Score(change(score)),
        }
    }
}

impl From<Score> for Value {
    fn from(score: Score) -> Self {
        Self::Score(score)
    }
}

/// `draw`, or the expected score as in `72%`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Draw => f.pad("draw"),
            Self::Score(_) => f.pad(&format!("{}%", self.percent())),
        }
    }
}
