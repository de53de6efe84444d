//! The sweeps in AVX2.

use std::arch::x86_64::*;

use super::layout::{Plane, Planes};
use crate::game::point::{MARGIN, Point, STRIDE, Size};
use crate::game::point_set::{FIRST, PointSet};
use crate::game::simd::memory::{load, load_half, store_half};
use crate::game::threats::{Grader, Threats};

/// A vector holds sixteen points of a row, for Black in its low half and for White in its high
/// half, so one byte shuffle looks up both colours in their own tables.
#[target_feature(enable = "avx2")]
pub fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
    let (as_best, as_second) = (load(&grader.best), load(&grader.second));
    let first = centre.index() - reach * STRIDE - MARGIN;
    for row in 0..2 * reach + 1 {
        // The remainder changes nothing, but spares the bounds checks.
        let at = (first + row * STRIDE) % Point::COUNT;
        let twice = |plane: &Plane| _mm256_broadcastsi128_si256(load_half(&plane.0[at..]));
        let line = |direction: usize| {
            let shifts = _mm256_setr_epi64x(0, 0, 4, 4);
            let nibbles = _mm256_srlv_epi64(twice(&planes.shapes[direction]), shifts);
            _mm256_and_si256(nibbles, _mm256_set1_epi8(15))
        };
        let order = |a, b| (_mm256_max_epu8(a, b), _mm256_min_epu8(a, b));
        let ((high_a, low_a), (high_b, low_b)) = (order(line(0), line(1)), order(line(2), line(3)));
        let (best, runner_up) = order(high_a, high_b);
        let second = _mm256_max_epu8(runner_up, _mm256_max_epu8(low_a, low_b));

        let allowed = _mm256_and_si256(_mm256_shuffle_epi8(as_best, best), twice(&planes.vacant));
        let threats = _mm256_and_si256(allowed, _mm256_shuffle_epi8(as_second, second));
        store_half(&mut planes.threats[0].0[at..], _mm256_castsi256_si128(threats));
        store_half(&mut planes.threats[1].0[at..], _mm256_extracti128_si256::<1>(threats));
    }
}

#[target_feature(enable = "avx2")]
pub fn summarise(planes: &Planes, size: Size) -> [Threats; 2] {
    let mut all = [_mm256_setzero_si256(); 2];
    for row in 0..size.height().min(Size::MAX_SIDE) {
        for (all, plane) in all.iter_mut().zip(&planes.threats) {
            *all = _mm256_or_si256(*all, load(&plane.0[FIRST + row * STRIDE..]));
        }
    }
    let lows = _mm256_permute2x128_si256::<0x20>(all[0], all[1]);
    let mut both = _mm256_or_si256(lows, _mm256_permute2x128_si256::<0x31>(all[0], all[1]));
    both = _mm256_or_si256(both, _mm256_srli_si256::<8>(both));
    both = _mm256_or_si256(both, _mm256_srli_si256::<4>(both));
    both = _mm256_or_si256(both, _mm256_srli_si256::<2>(both));
    both = _mm256_or_si256(both, _mm256_srli_si256::<1>(both));
    [Threats(_mm256_extract_epi8::<0>(both) as u8), Threats(_mm256_extract_epi8::<16>(both) as u8)]
}

#[target_feature(enable = "avx2")]
pub fn select(plane: &Plane, size: Size, mask: u8) -> PointSet {
    let (mask, zero) = (_mm256_set1_epi8(mask as i8), _mm256_setzero_si256());
    let row = |y: usize| {
        let masked = _mm256_and_si256(load(&plane.0[FIRST + y * STRIDE..]), mask);
        u64::from(!_mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, zero)) as u32)
    };
    let mut set = PointSet::default();
    for (pair, word) in set.0.iter_mut().enumerate().take(size.height().div_ceil(2)) {
        *word = row(2 * pair) | row(2 * pair + 1) << STRIDE;
    }
    set
}
