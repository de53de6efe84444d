//! Points, directions and board sizes.

use std::fmt;
use std::str::FromStr;

/// Cells in a row, and rows, of the grid that every board is laid on.
pub const STRIDE: usize = 32;
/// Off-board cells on each side of the largest board: as far as a line shape looks.
pub const MARGIN: usize = 5;

/// An intersection. It prints and parses in pos notation: `h8` is x = 7, y = 7.
///
/// ```
/// assert_eq!("h8".parse(), Ok(kaya::Point::new(7, 7)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// One more than the largest [`Point::index`].
    pub const COUNT: usize = STRIDE * STRIDE;

    /// The difference in index to the farthest cell of a line through a point.
    pub(crate) const CORNER: usize = MARGIN * (STRIDE + 1);

    /// The point in column `x` and row `y`, counted from 0.
    ///
    /// # Panics
    ///
    /// If either is not below [`Size::MAX_SIDE`]. [`Size::point`] checks them instead.
    pub const fn new(x: usize, y: usize) -> Self {
        assert!(x < Size::MAX_SIDE && y < Size::MAX_SIDE);
        Self::from_index((y + MARGIN) * STRIDE + x + MARGIN)
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// A number for the point, the same on every board, for indexing a table. It is never 0.
    pub const fn index(self) -> usize {
        // The remainder changes nothing, but spares every table its bounds check.
        self.0 as usize % Self::COUNT
    }

    /// The column, from 0.
    pub const fn x(self) -> usize {
        self.index() % STRIDE - MARGIN
    }

    /// The row, from 0.
    pub const fn y(self) -> usize {
        self.index() / STRIDE - MARGIN
    }

    /// The cell `steps` away, at most [`MARGIN`]. It may lie off the board.
    pub(crate) const fn step(self, direction: Direction, steps: isize) -> Self {
        Self::from_index(self.index().wrapping_add_signed(direction.offset() * steps))
    }

    /// The number of king's moves to `other`.
    pub fn distance(self, other: Self) -> usize {
        self.x().abs_diff(other.x()).max(self.y().abs_diff(other.y()))
    }

    /// Whether one five could hold both points.
    pub(crate) fn is_in_line_with(self, other: Self) -> bool {
        let (dx, dy) = (self.x().abs_diff(other.x()), self.y().abs_diff(other.y()));
        dx.max(dy) < 5 && (dx == 0 || dy == 0 || dx == dy)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.x() as u8), self.y() + 1)
    }
}

impl FromStr for Point {
    type Err = BadPoint;

    fn from_str(text: &str) -> Result<Self, BadPoint> {
        match parse_points(text, Size::LARGEST)?[..] {
            [point] => Ok(point),
            _ => Err(BadPoint::Syntax(text.chars().take(12).collect())),
        }
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    Diagonal,
    AntiDiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::AntiDiagonal];

    /// Visits all four. Unlike a loop, this makes each one's offsets constants in hot code.
    #[inline(always)]
    pub fn each(mut visit: impl FnMut(Self)) {
        visit(Self::Row);
        visit(Self::Column);
        visit(Self::Diagonal);
        visit(Self::AntiDiagonal);
    }

    /// The change of [`Point::index`] in one step.
    pub const fn offset(self) -> isize {
        const ROW: isize = STRIDE as isize;
        match self {
            Self::Row => 1,
            Self::Column => ROW,
            Self::Diagonal => 1 + ROW,
            Self::AntiDiagonal => 1 - ROW,
        }
    }
}

/// The width and height of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u8,
    height: u8,
}

/// Why a board cannot have some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadSize {
    /// A side is outside the supported range.
    #[error("a board's side must be from {min} to {max}, not {0}", min = Size::MIN_SIDE, max = Size::MAX_SIDE)]
    Side(i64),
    /// The text is neither like `15` nor like `20x15`.
    #[error("expected a side such as 15, or a width and height such as 20x15")]
    Syntax,
}

impl Size {
    /// The shortest side of a board.
    pub const MIN_SIDE: usize = 5;
    /// The longest side of a board.
    pub const MAX_SIDE: usize = STRIDE - 2 * MARGIN;
    /// The points of the largest board.
    pub const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;
    /// The board of most leagues, and the only one on which renju limits a game's length.
    pub const FIFTEEN: Self = Self { width: 15, height: 15 };

    #[cfg(feature = "web")]
    pub(crate) const ELEVEN: Self = Self { width: 11, height: 11 };
    const LARGEST: Self = Self { width: Self::MAX_SIDE as u8, height: Self::MAX_SIDE as u8 };

    /// A board of 5 to 22 points a side.
    pub fn new(width: i64, height: i64) -> Result<Self, BadSize> {
        let side = |length: i64| {
            let supported = Self::MIN_SIDE as i64..=Self::MAX_SIDE as i64;
            if supported.contains(&length) { Ok(length as u8) } else { Err(BadSize::Side(length)) }
        };
        Ok(Self { width: side(width)?, height: side(height)? })
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of points.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The middle point, or on an even side the later of the two.
    pub const fn centre(self) -> Point {
        Point::new(self.width() / 2, self.height() / 2)
    }

    /// The point at `x`, `y`, if it is on the board.
    pub fn point(self, x: i64, y: i64) -> Option<Point> {
        let inside = (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y);
        inside.then(|| Point::new(x as usize, y as usize))
    }

    /// Whether `point` is on the board.
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::new(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = BadSize;

    /// Reads `15` or `20x15`.
    fn from_str(text: &str) -> Result<Self, BadSize> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(BadSize::Syntax),
        }
    }
}

/// Why text is not a list of points.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadPoint {
    /// The start of the text that is no point.
    #[error("expected a point such as h8, found {0:?}")]
    Syntax(String),
    /// The name of a point that a board of this size lacks.
    #[error("{0} is off the {1} board")]
    OffBoard(String, Size),
}

/// Reads pos notation, `h8i9j10`, in either letter case and with or without spaces.
pub fn parse_points(text: &str, size: Size) -> Result<Vec<Point>, BadPoint> {
    let mut points = Vec::new();
    let mut rest = text.trim_start();
    while let Some(letter) = rest.bytes().next() {
        let digits = rest.bytes().skip(1).take_while(u8::is_ascii_digit).count();
        if !letter.is_ascii_alphabetic() || !(1..=9).contains(&digits) {
            return Err(BadPoint::Syntax(rest.chars().take(12).collect()));
        }
        let (name, tail) = rest.split_at(1 + digits);
        let x = i64::from(letter.to_ascii_lowercase() - b'a');
        let point = name[1..].parse().ok().and_then(|row: i64| size.point(x, row - 1));
        points.push(point.ok_or_else(|| BadPoint::OffBoard(name.to_owned(), size))?);
        rest = tail.trim_start();
    }
    Ok(points)
}
