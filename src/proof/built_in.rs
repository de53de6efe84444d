//! The strategies inside the executables: Black's wins from the empty board.

use super::strategy::Strategy;
use crate::game::Rule;

const FILES: [&[u8]; 3] = [
    include_bytes!("../../strategies/freestyle-15.strategy"),
    include_bytes!("../../strategies/standard-15.strategy"),
    include_bytes!("../../strategies/renju-15.strategy"),
];

impl Strategy {
    /// The built-in strategy for `rule`, if there is one. Nothing is unpacked, so this is instant.
    pub fn built_in(rule: Rule) -> Option<Self> {
        FILES.into_iter().flat_map(Self::from_static).find(|strategy| strategy.rule == rule)
    }
}
