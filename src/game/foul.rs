//! Black's forbidden moves in renju.

use super::lines::{Cell, Lines};
use super::point::{Direction, Point};
use super::rule::Color;
use super::shape::Shape;
use super::shape_table::ShapeTable;

/// Why Black may not play a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once.
    DoubleFour,
    /// Two real open threes at once.
    DoubleThree,
}

impl Foul {
    /// Its name in plain words, such as `double three`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        }
    }
}

/// The foul, if any, of a black stone on the empty `point`, where it makes `shapes`.
#[inline]
pub fn find(table: &ShapeTable, lines: &Lines, point: Point, shapes: [Shape; 4]) -> Option<Foul> {
    let count = |test: fn(Shape) -> bool| shapes.into_iter().filter(|&shape| test(shape)).count();
    if count(|shape| shape >= Shape::OpenThree) == 0 {
        return None;
    }
    match shapes.into_iter().max() {
        Some(Shape::Five) => None,
        Some(Shape::Overline) => Some(Foul::Overline),
        Some(Shape::TwoFours) => Some(Foul::DoubleFour),
        _ if count(Shape::is_four) > 1 => Some(Foul::DoubleFour),
        _ if count(Shape::is_open_three) > 1 => {
            has_two_real_threes(table, lines, point, shapes).then_some(Foul::DoubleThree)
        }
        _ => None,
    }
}

#[inline(never)]
fn has_two_real_threes(
    table: &ShapeTable,
    lines: &Lines,
    point: Point,
    shapes: [Shape; 4],
) -> bool {
    let mut lines = lines.clone();
    lines.toggle(point, Cell::Black);
    let threes = Direction::ALL.into_iter().filter(|&line| shapes[line as usize].is_open_three());
    threes.filter(|&line| is_real_three(table, &lines, point, line)).nth(1).is_some()
}

/// A three is real if a stone that is neither a five nor a foul makes it a straight four.
fn is_real_three(table: &ShapeTable, lines: &Lines, point: Point, direction: Direction) -> bool {
    let shape = |window| table.get(window).of(Color::Black);
    let window = lines.window(point, direction);
    window.gaps().filter(|&gap| shape(window.with(gap, Cell::Black)) == Shape::OpenFour).any(
        |gap| {
            let next = point.step(direction, gap);
            let shapes = Direction::ALL.map(|direction| shape(lines.window(next, direction)));
            !shapes.contains(&Shape::Five) && find(table, lines, next, shapes).is_none()
        },
    )
}
