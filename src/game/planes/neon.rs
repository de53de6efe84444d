//! The sweeps in NEON.

use std::arch::aarch64::*;

use super::layout::{Plane, Planes};
use crate::game::point::{MARGIN, Point, STRIDE, Size};
use crate::game::point_set::{FIRST, PointSet};
use crate::game::simd::memory::{load, store};
use crate::game::threats::{Grader, Threats};

/// A vector holds sixteen points of a row, for one colour.
#[target_feature(enable = "neon")]
pub fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
    let first = centre.index() - reach * STRIDE - MARGIN;
    for row in 0..2 * reach + 1 {
        let at = (first + row * STRIDE) % Point::COUNT;
        let pairs: [uint8x16_t; 4] = planes.shapes.each_ref().map(|plane| load(&plane.0[at..]));
        let black = pairs.map(|pair| vandq_u8(pair, vdupq_n_u8(15)));
        let white = pairs.map(|pair| vshrq_n_u8::<4>(pair));
        for (color, [a, b, c, d]) in [black, white].into_iter().enumerate() {
            let (high_a, high_b) = (vmaxq_u8(a, b), vmaxq_u8(c, d));
            let lows = vmaxq_u8(vminq_u8(a, b), vminq_u8(c, d));
            let best = vqtbl1q_u8(load(&grader.best[color]), vmaxq_u8(high_a, high_b));
            let second = vmaxq_u8(vminq_u8(high_a, high_b), lows);
            let allowed = vandq_u8(best, vqtbl1q_u8(load(&grader.second[color]), second));
            let threats = vandq_u8(allowed, load(&planes.vacant.0[at..]));
            store(&mut planes.threats[color].0[at..], threats);
        }
    }
}

#[target_feature(enable = "neon")]
pub fn summarise(planes: &Planes, size: Size) -> [Threats; 2] {
    planes.threats.each_ref().map(|plane| {
        let rows = plane.0[FIRST..][..size.height() * STRIDE].as_chunks::<16>().0;
        let all = rows.iter().fold(vdupq_n_u8(0), |all, half| vorrq_u8(all, load(half)));
        let bytes: [u8; 16] = bytemuck::cast(all);
        Threats(bytes.into_iter().fold(0, |all, one| all | one))
    })
}

#[target_feature(enable = "neon")]
pub fn select(plane: &Plane, size: Size, mask: u8) -> PointSet {
    // Each byte keeps its own bit, so three pairwise sums pack two rows into a word.
    let bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
    let mut set = PointSet::default();
    for (pair, word) in set.0.iter_mut().enumerate().take(size.height().div_ceil(2)) {
        let quarters: [uint8x16_t; 4] = load(&plane.0[FIRST + 2 * pair * STRIDE..]);
        let [a, b, c, d] = quarters.map(|bytes| vandq_u8(vtstq_u8(bytes, vdupq_n_u8(mask)), bits));
        let nibbles = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
        *word = vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)));
    }
    set
}
