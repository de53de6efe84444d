//! What a position's threats settle without a search.

use super::defence::{Blocks, four_blocks};
use crate::game::{Board, Point, Shape, Threats};
use crate::score::Score;

/// The state of play for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Situation {
    /// The result is certain, at most three plies away.
    Decided(Score),
    /// The opponent has a four, which these moves stop.
    FacingFour(Blocks),
    /// The opponent is about to make a four that cannot be stopped.
    FacingThree,
    Free,
}

impl Situation {
    #[inline]
    pub fn of(board: &Board) -> Self {
        let (own, left) = (board.side(), board.moves_left());
        if left > 0 && board.can_make(own, Threats::FIVE) {
            return Self::Decided(Score::win_in(1));
        }
        if left <= 1 {
            return Self::Decided(Score::DRAW);
        }
        if board.can_make(!own, Threats::FIVE) {
            let blocks = four_blocks(board);
            let lost = Self::Decided(Score::loss_in(2));
            return if blocks.is_empty() { lost } else { Self::FacingFour(blocks) };
        }
        if left >= 3 && board.can_make(own, Threats::WINNING_FOUR) && winning_four(board).is_some()
        {
            return Self::Decided(Score::win_in(3));
        }
        if left >= 4 && board.can_make(!own, Threats::WINNING_FOUR) {
            return Self::FacingThree;
        }
        Self::Free
    }
}

/// A legal four that cannot be stopped.
fn winning_four(board: &Board) -> Option<Point> {
    let fours = board.points_making(board.side(), Threats::WINNING_FOUR);
    fours.into_iter().find(|&point| board.is_legal(point))
}

/// The move that wins a position which [`Situation::of`] has decided in the mover's favour.
pub fn winning_move(board: &Board) -> Option<Point> {
    let five = board.points_making(board.side(), Threats::FIVE).into_iter().next();
    five.or_else(|| winning_four(board))
}

/// Whether an undecided position is won on the fifth ply by a four-three or a double three. It
/// says so only where no counter-four and no foul could interfere.
#[inline]
pub fn wins_in_five(board: &Board) -> bool {
    let own = board.side();
    let doubles = Threats::FOUR_THREE | Threats::DOUBLE_THREE;
    // A stone in one line of Black's forbidden double four would make the other a legal four.
    let frees_no_four = |point| !board.shapes(!own, point).into_iter().any(Shape::is_four);
    board.can_make(own, doubles)
        && !board.can_make(!own, Threats::FOUR | Threats::FIVE)
        && !board.rule().has_fouls(own)
        && board.moves_left() >= 5
        && (!board.rule().has_fouls(!own)
            || board.points_making(own, doubles).into_iter().any(frees_no_four))
}
