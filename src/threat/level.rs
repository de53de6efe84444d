//! What a trainer needs to know of a position's threats.

use std::time::Duration;

use super::fours::quick_win;
use super::situation::{Situation, wins_in_five};
use crate::game::Game;
use crate::resources::{Budget, StopSignal, Stopwatch};

/// How hard the threats on the board press, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreatLevel {
    /// The result is certain, at most three plies away.
    Decided,
    /// The side to move must block a four.
    Four,
    /// The side to move wins by a four-three or a double three.
    DoubleThreat,
    /// The quiescence search finds a win by fours. From here down, a search asks the network.
    WonByFours,
    /// The side to move faces a three.
    Three,
    /// No move is forced.
    Free,
}

impl ThreatLevel {
    /// The level of `game`'s position.
    pub fn of(game: &Game) -> Self {
        let budget = Budget::new(Stopwatch::NONE, Duration::MAX, u64::MAX, StopSignal::default());
        let board = game.board();
        match Situation::of(board) {
            Situation::Decided(_) => Self::Decided,
            Situation::FacingFour(_) => Self::Four,
            _ if wins_in_five(board) => Self::DoubleThreat,
            _ if quick_win(&mut board.clone(), &mut budget.meter()).is_some() => Self::WonByFours,
            Situation::FacingThree => Self::Three,
            Situation::Free => Self::Free,
        }
    }
}
