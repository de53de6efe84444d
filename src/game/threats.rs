//! What a stone would threaten, judged from its two best lines.

use std::ops::BitOr;

use super::rule::{Color, Rule};
use super::shape::Shape;

/// The threats that a stone on an empty point would make, as a set of flags.
///
/// For Black in renju, overlines and double fours make none. A double three may be real or false,
/// so a point with two open threes keeps its other flags and needs a check for a foul.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Threats(pub(super) u8);

impl Threats {
    pub const FIVE: Self = Self(1);
    pub const OPEN_FOUR: Self = Self(1 << 1);
    pub const DOUBLE_FOUR: Self = Self(1 << 2);
    /// A four and an open three. In renju Black's three may be false.
    pub const FOUR_THREE: Self = Self(1 << 3);
    /// A four that prepares another four in a second line.
    pub const FOUR_PLUS: Self = Self(1 << 4);
    /// Any four.
    pub const FOUR: Self = Self(1 << 5);
    pub const DOUBLE_THREE: Self = Self(1 << 6);
    /// An open three, without a four.
    pub const THREE: Self = Self(1 << 7);

    /// A four that no single stone stops.
    pub const WINNING_FOUR: Self = Self(Self::OPEN_FOUR.0 | Self::DOUBLE_FOUR.0);

    /// Whether any of `flags` is set.
    pub const fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }
}

impl BitOr for Threats {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// For each colour, the flags that a point's best and second-best shapes allow. The point has
/// those that both allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grader {
    pub best: [[u8; 16]; 2],
    pub second: [[u8; 16]; 2],
}

impl Grader {
    pub fn new(rule: Rule) -> Self {
        let second = |color| Shape::tabulate(|shape| as_second(shape, rule.has_fouls(color)).0);
        Self {
            best: [Shape::tabulate(|shape| as_best(shape).0); 2],
            second: Color::BOTH.map(second),
        }
    }
}

fn as_best(shape: Shape) -> Threats {
    let four = Threats::FOUR | Threats::FOUR_PLUS | Threats::FOUR_THREE | Threats::DOUBLE_FOUR;
    match shape {
        Shape::Five => Threats::FIVE,
        Shape::OpenFour => four | Threats::OPEN_FOUR,
        Shape::Four => four,
        Shape::OpenThree | Shape::WideThree => Threats::THREE | Threats::DOUBLE_THREE,
        _ => Threats::default(),
    }
}

fn as_second(shape: Shape, has_fouls: bool) -> Threats {
    let alone = Threats::FIVE | Threats::OPEN_FOUR | Threats::FOUR | Threats::THREE;
    let with_three = alone | Threats::FOUR_PLUS | Threats::FOUR_THREE;
    match shape {
        _ if shape < Shape::ClosedThree => alone,
        Shape::ClosedThree => alone | Threats::FOUR_PLUS,
        Shape::OpenThree | Shape::WideThree if has_fouls => with_three,
        Shape::OpenThree | Shape::WideThree => with_three | Threats::DOUBLE_THREE,
        _ if has_fouls => Threats::FIVE,
        _ => alone | Threats::FOUR_PLUS | Threats::DOUBLE_FOUR,
    }
}
