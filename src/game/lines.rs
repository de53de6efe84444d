//! The stones, stored line by line so that a point's neighbourhood is one shift away.

use super::point::{Direction, MARGIN, Point, STRIDE, Size};
use super::rule::Color;

/// What stands on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Empty,
    Black,
    White,
    /// Off the board, or out of play in a continuous game. It counts for nobody.
    Dead,
}

impl Cell {
    pub(super) const fn from_bits(bits: u32) -> Self {
        match bits & 3 {
            0 => Self::Empty,
            1 => Self::Black,
            2 => Self::White,
            _ => Self::Dead,
        }
    }
}

impl From<Color> for Cell {
    fn from(color: Color) -> Self {
        match color {
            Color::Black => Self::Black,
            Color::White => Self::White,
        }
    }
}

/// The eleven cells of a line that are centred on a point, two bits each. They decide every five
/// through that point, with its overlines and blocked ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window(pub u32);

/// The low bit of each cell of a window.
const LOW_BITS: u32 = 0x15_5555;

impl Window {
    /// The places of the centre's neighbours.
    pub const STEPS: [isize; 2 * MARGIN] = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5];

    /// Visits the places in [`Window::STEPS`] that are within `reach`, which is 4 or 5.
    #[inline(always)]
    pub fn visit_places(reach: usize, mut visit: impl FnMut(usize)) {
        // Constant bounds let the compiler unroll this into work at fixed offsets.
        for place in 1..Self::STEPS.len() - 1 {
            visit(place);
        }
        if reach == MARGIN {
            visit(0);
            visit(Self::STEPS.len() - 1);
        }
    }

    /// The place of a cell's bits.
    pub const fn shift(step: isize) -> u32 {
        2 * (step + MARGIN as isize) as u32
    }

    pub const fn cell(self, step: isize) -> Cell {
        Cell::from_bits(self.0 >> Self::shift(step))
    }

    pub const fn with(self, step: isize, cell: Cell) -> Self {
        Self(self.0 & !(3 << Self::shift(step)) | (cell as u32) << Self::shift(step))
    }

    #[inline]
    pub const fn has_stones(self) -> bool {
        (self.0 ^ self.0 >> 1) & LOW_BITS != 0
    }

    /// The same cells with Black and White exchanged.
    pub const fn inverted(self) -> Self {
        Self((self.0 & LOW_BITS) << 1 | self.0 >> 1 & LOW_BITS)
    }

    /// The places of the empty neighbours.
    pub fn gaps(self) -> impl Iterator<Item = isize> + Clone {
        Self::STEPS.into_iter().filter(move |&step| self.cell(step) == Cell::Empty)
    }
}

/// One line, turned so that the windows of a point's ten neighbours lie at fixed places.
#[derive(Clone, Copy)]
pub struct Span(u64);

impl Span {
    pub const fn window(self, step: isize) -> Window {
        Window((self.0 >> Window::shift(step)) as u32)
    }
}

/// Every line of the grid in each direction, two bits a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines([[u64; 2 * STRIDE]; 4]);

impl Lines {
    pub fn new(size: Size) -> Self {
        let mut lines = Self([[u64::MAX; 2 * STRIDE]; 4]);
        size.points().for_each(|point| lines.toggle(point, Cell::Dead));
        lines
    }

    /// The number of the line through `point`, and the point's place on it.
    pub const fn locate(point: Point, direction: Direction) -> (usize, u32) {
        let (column, row) = (point.index() % STRIDE, point.index() / STRIDE);
        match direction {
            Direction::Row => (row, column as u32),
            Direction::Column => (column, row as u32),
            Direction::Diagonal => (column + STRIDE - row, column as u32),
            Direction::AntiDiagonal => (column + row, column as u32),
        }
    }

    /// Puts `cell` on an empty point, or takes it off again.
    pub fn toggle(&mut self, point: Point, cell: Cell) {
        for direction in Direction::ALL {
            let (line, place) = Self::locate(point, direction);
            self.0[direction as usize][line] ^= (cell as u64) << (2 * place);
        }
    }

    #[inline]
    pub fn cell(&self, point: Point) -> Cell {
        self.window(point, Direction::Row).cell(0)
    }

    #[inline]
    pub fn span(&self, point: Point, direction: Direction) -> Span {
        let (line, place) = Self::locate(point, direction);
        // What wraps around is the margin at the line's other end, which is dead too.
        let first = place.wrapping_sub(2 * MARGIN as u32);
        Span(self.0[direction as usize][line].rotate_right(first.wrapping_mul(2)))
    }

    #[inline]
    pub fn window(&self, point: Point, direction: Direction) -> Window {
        self.span(point, direction).window(0)
    }
}
