//! Line shapes, and their derivation from the rules.

use super::lines::{Cell, Window};
use super::rule::{Color, Rule};

/// What a stone would make along one line, weakest first. Only fives through that stone count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// No room for a five.
    Dead,
    One,
    /// One stone short of a closed three.
    ClosedTwo,
    /// One stone short of an open three.
    OpenTwo,
    /// One stone short of a wide three.
    WideTwo,
    /// One stone short of a four.
    ClosedThree,
    /// One stone short of an open four, in one way.
    OpenThree,
    /// One stone short of an open four, in several ways.
    WideThree,
    /// One stone short of a five, but one opposing stone can stop it.
    Four,
    /// One stone short of a five, and no opposing stone can stop it.
    OpenFour,
    /// A renju foul by itself, such as `X.XXX.X`.
    TwoFours,
    /// A renju foul by itself: six or more.
    Overline,
    /// A win.
    Five,
}

impl Shape {
    pub const COUNT: usize = Self::Five as usize + 1;

    /// The shape that a nibble stands for.
    pub const fn from_bits(bits: u8) -> Self {
        match bits & 15 {
            1 => Self::One,
            2 => Self::ClosedTwo,
            3 => Self::OpenTwo,
            4 => Self::WideTwo,
            5 => Self::ClosedThree,
            6 => Self::OpenThree,
            7 => Self::WideThree,
            8 => Self::Four,
            9 => Self::OpenFour,
            10 => Self::TwoFours,
            11 => Self::Overline,
            12 => Self::Five,
            _ => Self::Dead,
        }
    }

    /// A table with a byte for each shape, as the vector code looks them up.
    pub fn tabulate(value: impl Fn(Self) -> u8) -> [u8; 16] {
        std::array::from_fn(|bits| value(Self::from_bits(bits as u8)))
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    pub fn is_four(self) -> bool {
        matches!(self, Self::Four | Self::OpenFour)
    }

    /// The shape of a `color` stone at the centre of `window`. `grown` gives the shape of a window
    /// that holds one more such stone.
    pub(super) fn derive(
        rule: Rule,
        color: Color,
        window: Window,
        mut grown: impl FnMut(Window) -> Self,
    ) -> Self {
        let (own, opposing) = (Cell::from(color), Cell::from(!color));
        let wins = |window| {
            let (length, enclosed) = run(color, window);
            rule.wins(color, length, enclosed)
        };
        if wins(window) {
            return Self::Five;
        }
        if rule.has_fouls(color) && run(color, window).0 > 5 {
            return Self::Overline;
        }

        let fives = |window: Window| window.gaps().filter(move |&gap| wins(window.with(gap, own)));
        if let Some(first) = fives(window).next() {
            // The two ends of a straight four lie five apart; any other pair makes two fours.
            if rule.has_fouls(color) && fives(window).any(|gap| gap != first && gap != first + 5) {
                return Self::TwoFours;
            }
            let stops = |gap| fives(window.with(gap, opposing)).next().is_none();
            return if window.gaps().any(stops) { Self::Four } else { Self::OpenFour };
        }

        window.gaps().fold(Self::Dead, |best, gap| match grown(window.with(gap, own)) {
            Self::OpenFour if best.is_open_three() => Self::WideThree,
            next => best.max(next.less_one_stone()),
        })
    }

    fn less_one_stone(self) -> Self {
        match self {
            Self::OpenFour => Self::OpenThree,
            Self::Four => Self::ClosedThree,
            Self::WideThree => Self::WideTwo,
            Self::OpenThree => Self::OpenTwo,
            Self::ClosedThree => Self::ClosedTwo,
            Self::ClosedTwo | Self::OpenTwo | Self::WideTwo => Self::One,
            Self::Dead | Self::One | Self::TwoFours | Self::Overline | Self::Five => Self::Dead,
        }
    }
}

/// The length of the unbroken line through the centre, and whether opposing stones enclose it.
fn run(color: Color, window: Window) -> (usize, bool) {
    let arm = |sign: isize| {
        let stones = (1..=5).take_while(|step| window.cell(sign * step) == color.into()).count();
        (stones, stones < 5 && window.cell(sign * (stones as isize + 1)) == (!color).into())
    };
    let ((before, blocked_before), (after, blocked_after)) = (arm(-1), arm(1));
    (before + 1 + after, blocked_before && blocked_after)
}
