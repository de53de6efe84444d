//! A move and its appeal in one word, so that vectors can pick the best.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::game::{Point, Size};

const POINT_BITS: u32 = Point::COUNT.ilog2();

/// It orders by appeal, and no two moves are equal. Appeal counts sixteenths of the natural
/// logarithm of a move's chance to be best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Rated(pub(super) i32);

pub type RatedMoves = ArrayVec<Rated, { Size::MAX_AREA }>;

impl Rated {
    /// Below every move.
    pub const NONE: Self = Self(i32::MIN);
    /// Above every move.
    pub const TOP: Self = Self(i32::MAX);

    pub const fn new(point: Point, appeal: i32) -> Self {
        Self(appeal << POINT_BITS | point.index() as i32)
    }

    pub const fn point(self) -> Point {
        Point::from_index(self.0 as usize)
    }

    pub const fn appeal(self) -> i32 {
        self.0 >> POINT_BITS
    }

    pub const fn raised(self, appeal: i32) -> Self {
        Self(self.0 + (appeal << POINT_BITS))
    }
}
