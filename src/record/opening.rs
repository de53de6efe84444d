//! What a record shows of its opening.

use super::model::{Opening, Record};
use super::rule_names::rule_named;
use crate::game::{OpeningRule, Rule};

/// The [swaps](Opening::swaps) of a swap2 opening that ended with three stones, and with five.
const SWAP2_ENDS: [&str; 2] = ["after 3 stones", "after 5 stones"];

impl Opening {
    /// A swap2 opening in which the colours were chosen after so many `stones`.
    pub(crate) fn swap2(stones: usize) -> Self {
        let swaps = SWAP2_ENDS[usize::from(stones > 3)].into();
        Self { name: OpeningRule::Swap2.to_string(), swaps, ..Self::default() }
    }
}

impl Record {
    /// Names another opening rule, and forgets the choices that were made under the old one.
    pub fn set_opening_rule(&mut self, rule: OpeningRule) {
        if self.opening_rule() != Some(rule) {
            let name = if rule == OpeningRule::Free { "" } else { rule.name() };
            self.opening = Opening { name: name.into(), ..Opening::default() };
        }
    }

    /// How many of the first moves were not a player's free choice for their own colour: stones
    /// laid for the opponent or before a swap, a move 4 that reckons with offers, and a kept offer.
    /// Where the record does not tell, it is the most that its opening rule allows.
    pub fn moves_by_opening_rule(&self) -> usize {
        let Opening { name, offers, swaps } = &self.opening;
        match self.opening_rule() {
            _ if !self.is_plain() => 0,
            Some(OpeningRule::Swap2) if swaps == SWAP2_ENDS[0] => 3,
            Some(_) => 5,
            None if name.is_empty() && offers.is_empty() && swaps.is_empty() => 0,
            // Renju's other opening rules also end with move 5, and gomoku's plain swap with 3.
            None if [self.rule, rule_named(name)].contains(&Some(Rule::Renju)) => 5,
            None => 3,
        }
    }

    /// The moves, if the game begins with Black on an empty board and nobody passes.
    #[cfg(feature = "web")]
    pub(crate) fn laid_stones(&self) -> Option<Vec<crate::game::Point>> {
        self.is_plain().then(|| self.points().into_iter().collect())?
    }
}
