//! The sweeps in WebAssembly's vectors.

use std::arch::wasm32::*;

use super::layout::{LANE, Plane, Planes};
use crate::game::point::{MARGIN, Point, STRIDE, Size};
use crate::game::point_set::{FIRST, PointSet};
use crate::game::simd::memory::{load, store};
use crate::game::threats::{Grader, Threats};

/// A vector holds sixteen points of a row, for one colour.
pub fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
    let first = centre.index() - reach * STRIDE - MARGIN;
    for row in 0..2 * reach + 1 {
        // The remainder changes nothing, but spares the bounds checks.
        let at = (first + row * STRIDE) % Point::COUNT;
        let pairs = planes.shapes.each_ref().map(|plane| load(&plane.0[at..]));
        // Whole bytes are ordered as their high nibbles are, so those need no mask. x86 has no
        // shift of bytes, so these are shifts of halfwords.
        for (color, [a, b, c, d]) in
            [pairs.map(|pair| u16x8_shl(pair, 4)), pairs].into_iter().enumerate()
        {
            let look_up = |table: &[u8; 16], bytes| {
                u8x16_swizzle(load(table), v128_and(u16x8_shr(bytes, 4), u8x16_splat(15)))
            };
            let (high_a, high_b) = (u8x16_max(a, b), u8x16_max(c, d));
            let lows = u8x16_max(u8x16_min(a, b), u8x16_min(c, d));
            let best = look_up(&grader.best[color], u8x16_max(high_a, high_b));
            let second = look_up(&grader.second[color], u8x16_max(u8x16_min(high_a, high_b), lows));
            let threats = v128_and(v128_and(best, second), load(&planes.vacant.0[at..]));
            store(&mut planes.threats[color].0[at..], threats);
        }
    }
}

pub fn summarise(planes: &Planes, size: Size) -> [Threats; 2] {
    let mut all = [u8x16_splat(0); 2];
    for row in 0..size.height().min(Size::MAX_SIDE) {
        for (all, plane) in all.iter_mut().zip(&planes.threats) {
            let row = &plane.0[FIRST + row * STRIDE..];
            *all = v128_or(*all, v128_or(load(row), load(&row[LANE..])));
        }
    }
    all.map(|all| {
        let word = u64x2_extract_lane::<0>(all) | u64x2_extract_lane::<1>(all);
        Threats([32, 16, 8].into_iter().fold(word, |word, shift| word | word >> shift) as u8)
    })
}

pub fn select(plane: &Plane, size: Size, mask: u8) -> PointSet {
    let mut set = PointSet::default();
    for (pair, word) in set.0.iter_mut().enumerate().take(size.height().div_ceil(2)) {
        let rows = &plane.0[FIRST + 2 * pair * STRIDE..][..2 * STRIDE];
        let lacking = |at: usize| {
            let masked = v128_and(load(&rows[at..]), u8x16_splat(mask));
            u64::from(u8x16_bitmask(u8x16_eq(masked, u8x16_splat(0)))) << at
        };
        *word = !(lacking(0) | lacking(LANE) | lacking(2 * LANE) | lacking(3 * LANE));
    }
    set
}
