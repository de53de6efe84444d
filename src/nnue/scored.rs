//! A move and its policy logit in one word, so that vectors can pick the best.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::game::{Point, Size};

const POINT_BITS: u32 = Point::COUNT.ilog2();

/// It orders by logit, and no two moves are equal. A logit counts sixteenths of the natural
/// logarithm of a move's chance to be best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct ScoredMove(pub(super) i32);

pub type ScoredMoves = ArrayVec<ScoredMove, { Size::MAX_AREA }>;

impl ScoredMove {
    /// Below every move.
    pub const NONE: Self = Self(i32::MIN);
    /// Above every move.
    pub const TOP: Self = Self(i32::MAX);

    pub const fn new(point: Point, logit: i32) -> Self {
        Self(logit << POINT_BITS | point.index() as i32)
    }

    pub const fn point(self) -> Point {
        Point::from_index(self.0 as usize)
    }

    pub const fn logit(self) -> i32 {
        self.0 >> POINT_BITS
    }

    pub const fn raised(self, logit: i32) -> Self {
        Self(self.0 + (logit << POINT_BITS))
    }
}
