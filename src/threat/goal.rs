//! What the threat search is asked, and what it answers.

use crate::game::Point;

/// The threats that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// Fours alone: a victory by continuous fours.
    #[doc(alias = "VCF")]
    Fours,
    /// Threes too: a victory by continuous threats.
    #[doc(alias = "VCT")]
    ThreesAndFours,
    /// Also the quiet moves near the stones that threaten a quick win by fours. Against these
    /// every move counts as a defence.
    Quiet,
}

/// The kind of win that is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub attack: Attack,
    /// The most plies that it may take.
    pub within: Option<usize>,
}

impl From<Attack> for Goal {
    fn from(attack: Attack) -> Self {
        Self { attack, within: None }
    }
}

/// Whether the side to move has a forced win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// There is a win against any defence.
    Win {
        /// The move to play.
        first: Point,
        /// The most plies to the five.
        plies: usize,
    },
    /// No win of the kind asked for exists.
    NoWin,
    /// A limit was reached first.
    Unknown,
}
