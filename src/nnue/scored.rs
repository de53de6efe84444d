//! A move and its policy logit in one word, so that vectors can pick the best.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::game::{Point, Simd, Size};

/// The bits of a point's index.
pub const POINT_BITS: u32 = Point::COUNT.ilog2();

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

/// Shifts all logits so that the greatest is 0.
#[inline]
pub fn normalise(simd: Simd, moves: &mut [ScoredMove]) {
    let top = simd.best_below(moves, ScoredMove::TOP).logit();
    moves.iter_mut().for_each(|scored| *scored = scored.raised(-top));
}

/// Leaves the `most` likeliest moves, or fewer: equal ones stay or go together, so that mirror
/// images do.
#[inline(always)]
pub fn keep_likeliest(moves: &mut ScoredMoves, most: usize) {
    /// Logits beyond this count as equal.
    const LIMIT: i32 = 1 << 9;
    /// The logits that a vectorised loop takes at once.
    const RUN: usize = 64;
    let mut logits = [i16::MIN; Size::MAX_AREA.next_multiple_of(RUN)];
    for (logit, scored) in logits.iter_mut().zip(&*moves) {
        *logit = scored.logit().clamp(1 - LIMIT, LIMIT - 1) as i16;
    }
    // A bisection, unlike a sort, has no branch to mispredict.
    let (mut bar, mut step) = (-LIMIT as i16, LIMIT as i16);
    while step > 0 {
        let mut above = 0_u16;
        for &logit in &logits[..moves.len().next_multiple_of(RUN)] {
            above += u16::from(logit >= bar + step);
        }
        bar += step * i16::from(usize::from(above) > most);
        step /= 2;
    }
    let mut count = 0;
    for place in 0..moves.len() {
        moves[count] = moves[place];
        count += usize::from(logits[place] > bar);
    }
    moves.truncate(count);
}
