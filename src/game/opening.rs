//! Opening rules, which decide who lays the first stones and who takes which colour.

use super::point::Point;
use super::rule::Color;

/// How a game begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpeningRule {
    /// The first player has Black, and every move is free.
    #[default]
    Free,
    /// The first player lays three stones. The second takes a colour, or lays two more and leaves
    /// that choice to the first.
    Swap2,
}

/// One of the two people or programs at a game, whichever colour it ends up with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Who lays the first stone.
    First,
    /// The other.
    Second,
}

/// What a game asks of the [player to act](super::Game::player_to_act).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// To lay stones of both colours in turn.
    Lay {
        /// How many are still to be laid.
        stones: usize,
    },
    /// To make a [`Choice`].
    Choose {
        /// Whether [`Choice::LayTwoMore`] is open too.
        may_lay_more: bool,
    },
    /// To move or pass: the opening is over.
    Play,
}

impl Phase {
    pub(super) fn allows(self, choice: Choice) -> bool {
        matches!(self, Self::Choose { may_lay_more } if may_lay_more || choice != Choice::LayTwoMore)
    }
}

/// An answer to [`Phase::Choose`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// Play this colour from here on.
    Take(Color),
    /// Lay two more stones, and let the opponent take a colour.
    LayTwoMore,
}

/// A player's whole turn in swap2, as the protocol's `SWAP2BOARD` asks for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2 {
    /// Lay the first three stones or the next two, and let the opponent choose.
    Offer(Vec<Point>),
    /// Take Black. The opponent moves next.
    TakeBlack,
    /// Take White, and play this.
    TakeWhite(Point),
}

/// How far a game has come through its opening rule.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    rule: OpeningRule,
    /// Each with the moves made before it.
    choices: Vec<(usize, Choice)>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Self {
        Self { rule, choices: Vec::new() }
    }

    /// The phase after `moves`, and who acts in it if the colours do not tell.
    pub fn phase(&self, moves: usize) -> (Phase, Option<Player>) {
        let (stones, layer, chooser) = match (self.rule, self.choices.last()) {
            (OpeningRule::Free, _) | (_, Some((_, Choice::Take(_)))) => return (Phase::Play, None),
            (OpeningRule::Swap2, None) => (3, Player::First, Player::Second),
            (OpeningRule::Swap2, Some(_)) => (5, Player::Second, Player::First),
        };
        match stones - moves {
            0 => (Phase::Choose { may_lay_more: self.choices.is_empty() }, Some(chooser)),
            stones => (Phase::Lay { stones }, Some(layer)),
        }
    }

    pub fn choose(&mut self, moves: usize, choice: Choice) {
        self.choices.push((moves, choice));
    }

    pub fn rewind_to(&mut self, moves: usize) {
        self.choices.retain(|&(made_after, _)| made_after <= moves);
    }

    pub fn player_of(&self, color: Color) -> Player {
        let first_has = match self.choices[..] {
            [(_, Choice::Take(taken))] => !taken,
            [_, (_, Choice::Take(taken))] => taken,
            _ => Color::Black,
        };
        if color == first_has { Player::First } else { Player::Second }
    }
}
