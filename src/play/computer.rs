//! The computer's moves, which are perfect where a built-in strategy has the position.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::seat::Seat;
use super::session::GameSession;
use crate::game::{Board, Point, PointSet, Score};
use crate::proof::Strategy;
use crate::search::{Engine, Level, Limits, Report};

pub const FULL_STRENGTH_TIME: Duration = Duration::from_secs(3);

/// The strategy's move for `board`, unless it is `excluded`. `moves` is the order of the game as
/// far as that is known.
pub fn perfect_move(board: &Board, moves: &[Point], excluded: PointSet) -> Option<Report> {
    let (point, plies) = Strategy::built_in(board.rule())?.advise(board, moves)?;
    (!excluded.contains(point)).then(|| Report::unsearched(vec![point], Score::win_in(plies)))
}

impl GameSession {
    /// The computer's level, if it is to move.
    pub fn computer_to_move(&self) -> Option<Level> {
        if let Seat::Computer(level) = self.seats[self.turn()?] { Some(level) } else { None }
    }

    /// Its move. The `seed` chooses among nearly equal ones.
    pub fn computer_move(&self, engine: &mut Engine, limits: &Limits, seed: u64) -> Option<Point> {
        let (level, board) = (self.computer_to_move()?, self.game.board());
        let perfect =
            (level == Level::Full).then(|| perfect_move(board, board.moves(), limits.excluded));
        let search =
            || engine.play(level, board, limits, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        perfect.flatten().or_else(search).map(|report| report.best())
    }
}
