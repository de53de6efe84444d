//! What a position's threats settle without a search.

use super::defence::{Blocks, four_blocks, three_defences};
use crate::game::{Board, Point, PointSet, Score, Shape, Threats};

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

/// The first kind of move that exists, from a five down to a foul. Even in a lost or drawn game
/// this blocks what can be blocked. It is empty only if the board is full.
pub fn sensible_moves(board: &Board) -> PointSet {
    let (own, size) = (board.side(), board.size());
    if board.empty_points() == size.points().collect() {
        return PointSet::from_iter([size.centre()]);
    }
    let by_situation = match Situation::of(board) {
        Situation::FacingFour(blocks) => blocks.into_iter().collect(),
        Situation::FacingThree => three_defences(board) | board.points_making(own, Threats::FOUR),
        Situation::Decided(score) if score.is_win() => {
            board.points_making(own, Threats::WINNING_FOUR)
        }
        Situation::Decided(_) => board.points_making(!own, Threats::FIVE),
        Situation::Free => board.empty_points(),
    };
    let kinds = [
        board.points_making(own, Threats::FIVE),
        by_situation,
        board.points_making(!own, Threats::WINNING_FOUR),
        board.empty_points(),
    ];
    let found = kinds.into_iter().map(|kind| board.legal(kind)).find(|moves| !moves.is_empty());
    found.unwrap_or_else(|| board.empty_points())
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
    board.can_make(own, Threats::FOUR_THREE | Threats::DOUBLE_THREE)
        && !board.can_make(!own, Threats::FOUR | Threats::FIVE)
        && !board.rule().has_fouls(own)
        && board.moves_left() >= 5
        && (!board.rule().has_fouls(!own) || safe_double_threat(board).is_some())
}

/// The move that wins where [`wins_in_five`] holds.
pub fn double_threat(board: &Board) -> Option<Point> {
    wins_in_five(board).then(|| safe_double_threat(board)).flatten()
}

fn safe_double_threat(board: &Board) -> Option<Point> {
    let own = board.side();
    // A stone in one line of Black's forbidden double four would make the other a legal four.
    let frees_no_four = |&point: &Point| !board.shapes(!own, point).into_iter().any(Shape::is_four);
    board
        .points_making(own, Threats::FOUR_THREE | Threats::DOUBLE_THREE)
        .into_iter()
        .find(frees_no_four)
}
