//! The verdict on one move, and its words.

use crate::game::{Color, Foul, Point};
use crate::study::shapes::Name;
use crate::study::text::{Text, text};
use crate::study::value::Value;

/// The drops in expected score that earn each word.
const IMPRECISE: f64 = 0.05;
const MISTAKE: f64 = 0.12;
const BLUNDER: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Imprecise,
    Mistake,
    Blunder,
    /// The position was a proven win, and after the move it is not.
    MissedWin,
}

/// One move. Its values are from the side of whoever made it.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub color: Color,
    /// `None` is a pass.
    pub point: Option<Point>,
    pub makes: Option<Name>,
    /// The opponent's three or four that it leaves standing.
    pub ignores: Option<Name>,
    pub foul: Option<Foul>,
    /// With the best move.
    pub before: Value,
    /// With the move played.
    pub after: Value,
    /// The best line, if it is known and begins with another move.
    pub alternative: Vec<Point>,
    /// What that move makes.
    pub alternative_makes: Option<Name>,
    pub lost_the_game: bool,
    /// Whether the opening rule governed it. Such a move has other aims than its colour's score.
    pub is_by_opening_rule: bool,
}

impl Judgement {
    /// The expected score that the move gave away.
    pub fn loss(&self) -> f64 {
        self.before.expected_score() - self.after.expected_score()
    }

    pub fn fault(&self) -> Option<Fault> {
        match self.loss() {
            _ if self.is_by_opening_rule => None,
            _ if self.before.is_win() && !self.after.is_win() => Some(Fault::MissedWin),
            BLUNDER.. => Some(Fault::Blunder),
            MISTAKE.. => Some(Fault::Mistake),
            IMPRECISE.. => Some(Fault::Imprecise),
            _ => None,
        }
    }

    /// Whether the move left a proven win for one that is likely, and only lacks a proof.
    pub fn may_still_win(&self) -> bool {
        self.fault() == Some(Fault::MissedWin) && self.loss() < IMPRECISE
    }

    /// The line that should have been played instead.
    pub fn better(&self) -> Option<&[Point]> {
        let matters = self.fault().is_some() || self.lost_the_game;
        (matters && !self.alternative.is_empty()).then_some(&self.alternative)
    }

    /// The position after the move, from Black's side.
    pub fn for_black(&self) -> Value {
        if self.color == Color::Black { self.after } else { self.after.for_opponent() }
    }

    pub fn in_words(&self) -> Text {
        let mut words = Vec::new();
        words.extend(self.is_by_opening_rule.then(|| text!("Under the opening rule.")));
        words.extend(self.foul.map(|foul| text!("A forbidden {0}.", foul)));
        words.extend(self.makes.map(|name| text!("Makes {0}.", name.with_article())));
        words.extend(self.ignores.map(|name| text!("Leaves the {0} unanswered.", name)));
        let better = self.better().map(|line| match self.alternative_makes {
            Some(name) => text!("{0}, {1}", line[0], name.with_article()),
            None => line[0].into(),
        });
        words.extend(self.fault().map(|fault| match fault {
            Fault::Imprecise => text!("Imprecise."),
            Fault::Mistake => text!("A mistake."),
            Fault::Blunder => text!("A blunder."),
            Fault::MissedWin => match (self.before.moves().unwrap_or(1), better.clone()) {
                (moves, Some(better)) => text!("Misses a win in {0} with {1}.", moves, better),
                (moves, None) => text!("Misses a win in {0}.", moves),
            },
        }));
        words
            .extend(self.may_still_win().then(|| text!("It may still win, but is not proven to.")));
        let better = better.filter(|_| self.fault() != Some(Fault::MissedWin));
        words.extend(better.map(|better| match self.before {
            Value::Draw => text!("Better was {0} (a draw).", better),
            value => text!("Better was {0} ({1} for {2}).", better, Text::plain(value), self.color),
        }));
        words.extend(self.lost_the_game.then(|| text!("This move lost the game.")));
        Text::sentences(words)
    }
}
