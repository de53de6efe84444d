//! The daily puzzles: Black moves, White answers, and Black makes five.
//!
//! A date's puzzles must be the same everywhere and for ever. So they come from games between two
//! plain players that use neither the network nor a library's random numbers.

use jiff::civil::Date;

use super::shapes::{Name, made_by};
use super::text::{Text, text};
use crate::game::{Board, Color, Point, Rule, Shape, Size, Threats, mix};
use crate::threat::three_defences;

pub const SIZE: Size = Size::ELEVEN;

/// What wins each of a day's puzzles, and the fewest and most stones on its board.
const KINDS: [(Name, usize, usize); 5] = [
    (Name::OpenFour, 16, 26),
    (Name::OpenFour, 26, 44),
    (Name::DoubleFour, 18, 32),
    (Name::DoubleFour, 24, 44),
    (Name::DoubleFour, 36, 64),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The game so far. Black is to move.
    pub moves: Vec<Point>,
    /// Every first move that wins in two.
    pub solutions: Vec<Point>,
}

/// The verdict on a first move.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Answer {
    pub correct: bool,
    pub text: Text,
    /// The try, and White's refutation if there is one.
    pub line: Vec<Point>,
    /// After a correct try, the points that would make five.
    pub fives: Vec<Point>,
}

pub fn of_day(date: Date) -> Vec<Puzzle> {
    let day = (i64::from(date.year()) * 12 + i64::from(date.month())) * 31 + i64::from(date.day());
    let mut state = mix(day as u64);
    let mut random = move |bound: u64| {
        state = mix(state);
        state % bound
    };
    let mut find = |kind| std::iter::repeat_with(|| generate(kind, &mut random)).flatten().next();
    KINDS.into_iter().filter_map(&mut find).collect()
}

/// Plays one game, until it offers a puzzle of this kind or is decided in another way.
fn generate(
    (name, fewest, most): (Name, usize, usize),
    random: &mut impl FnMut(u64) -> u64,
) -> Option<Puzzle> {
    let mut board = Board::from_moves(Rule::Freestyle, SIZE, &[]);
    board.play(Point::new(4 + random(3) as usize, 4 + random(3) as usize));
    for _ in 0..3 {
        let near = board.points_near_stones();
        board.play(near.into_iter().nth(random(near.len() as u64) as usize)?);
    }
    while board.moves().len() <= most {
        let (side, stones) = (board.side(), board.moves().len());
        let wins = board.points_making(side, Threats::WINNING_FOUR);
        if board.can_make(side, Threats::FIVE) {
            return None;
        }
        if !wins.is_empty() && !board.can_make(!side, Threats::FIVE) {
            // An open three in plain sight would be no puzzle, so there is one solution or none.
            let only = wins.into_iter().next().filter(|_| wins.len() == 1)?;
            let fits = side == Color::Black && stones >= fewest;
            let puzzle = || Puzzle { moves: board.moves().into(), solutions: vec![only] };
            return (fits && made_by(&board, side, only) == Some(name)).then(puzzle);
        }
        // Once the board has enough stones, White may leave an open three unblocked.
        let overlooks_threes =
            name == Name::OpenFour && side == Color::White && stones + 1 >= fewest;
        let scored = board
            .points_near_stones()
            .into_iter()
            .map(|point| (move_score(&board, point, overlooks_threes) * (60 + random(40)), point));
        board.play(scored.max()?.1);
    }
    None
}

/// A static move score: the shapes that a point makes for the mover, and denies the opponent.
fn move_score(board: &Board, point: Point, overlooks_threes: bool) -> u64 {
    let worth = |shape, is_own: bool| match shape {
        Shape::Five => 100_000,
        Shape::OpenFour if !is_own && overlooks_threes => 0,
        Shape::OpenFour => 1000,
        Shape::OpenThree | Shape::WideThree => 24,
        // A plain four scores low, so that closed threes remain to form a double four.
        Shape::Four => 5,
        Shape::ClosedThree => 10,
        Shape::OpenTwo | Shape::WideTwo => 8,
        Shape::ClosedTwo => 3,
        _ => 1,
    };
    let side = board.side();
    let sum =
        |color| board.shapes(color, point).map(|s| worth(s, color == side)).iter().sum::<u64>();
    5 * sum(side) + 4 * sum(!side)
}

impl Puzzle {
    pub fn board(&self) -> Board {
        Board::from_moves(Rule::Freestyle, SIZE, &self.moves)
    }

    /// Judges a first move. `None` if the point is taken.
    pub fn answer(&self, point: Point) -> Option<Answer> {
        let mut board = Some(self.board()).filter(|board| board.is_empty(point))?;
        let made = made_by(&board, Color::Black, point).map(Name::with_article);
        board.play(point);
        let fives = board.points_making(Color::Black, Threats::FIVE);
        if self.solutions.contains(&point) {
            let text = text!("{0} makes {1}. White cannot stop both fives.", point, made?);
            return Some(Answer {
                correct: true,
                text,
                line: vec![point],
                fives: fives.into_iter().collect(),
            });
        }
        let replies = [
            fives,
            three_defences(&board),
            board.points_making(Color::Black, Threats::WINNING_FOUR),
        ];
        let reply = replies.into_iter().flatten().chain(board.empty_points()).next()?;
        let text = match fives.is_empty() {
            true => {
                text!("{0} makes no four. White plays {1}, and Black has no five.", point, reply)
            }
            false => text!("{0} makes only one four. White blocks it at {1}.", point, reply),
        };
        Some(Answer { correct: false, text, line: vec![point, reply], fives: Vec::new() })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use jiff::ToSpan;
    use jiff::civil::date;

    use super::*;
    use crate::game::testing::SlowBoard;

    fn has_five(board: &SlowBoard, color: Color) -> bool {
        board.empty_points().into_iter().any(|point| board.wins(point, color))
    }

    #[test]
    fn three_years_pass_a_brute_force_check() {
        let mut seen = HashSet::new();
        for day in date(2027, 1, 1).series(1.day()).take(1096) {
            let puzzles = of_day(day);
            assert_eq!(puzzles.len(), 5);
            for puzzle in puzzles {
                let (board, slow) = (puzzle.board(), SlowBoard::of(&puzzle.board()));
                let wins = |&first: &Point| {
                    let after = slow.with(first, Color::Black);
                    after.empty_points().into_iter().all(|reply| {
                        !after.wins(reply, Color::White)
                            && has_five(&after.with(reply, Color::White), Color::Black)
                    })
                };
                let solutions: Vec<_> = slow.empty_points().into_iter().filter(wins).collect();
                assert!(!has_five(&slow, Color::Black) && board.winner().is_none(), "{day}");
                assert_eq!((board.side(), &solutions), (Color::Black, &puzzle.solutions), "{day}");
                assert!(seen.insert(board.key()), "{day}");
            }
        }
    }

    #[test]
    fn every_wrong_try_is_refuted() {
        for puzzle in of_day(date(2027, 6, 1)) {
            let slow = SlowBoard::of(&puzzle.board());
            for point in slow.empty_points() {
                let Answer { correct, line, fives, .. } = puzzle.answer(point).unwrap();
                assert_eq!(
                    (correct, fives.len() > 1),
                    (puzzle.solutions.contains(&point), correct)
                );
                let refutes = || {
                    !has_five(
                        &slow.with(point, Color::Black).with(line[1], Color::White),
                        Color::Black,
                    )
                };
                assert!(correct || refutes());
            }
            assert_eq!(puzzle.answer(puzzle.moves[0]), None);
        }
    }

    #[test]
    fn a_date_keeps_its_puzzles() {
        let first = &of_day(date(2027, 1, 1))[0];
        assert_eq!(crate::record::pos::join(&first.moves), "e7f6h6g9f8g7h8g8g6h9e6e9f9e5h7j9f5h3");
    }
}
