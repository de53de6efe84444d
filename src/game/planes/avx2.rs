//! The sweeps in AVX2. A vector holds sixteen points of a row, for Black in its low half and for
//! White in its high half, so one byte shuffle looks up both colours in their own tables.

#![expect(unsafe_code, reason = "vector loads, stores and calls; indices are bounds-checked")]

use std::arch::x86_64::*;

use super::{LANE, Plane, Planes, ShapeWeights};
use crate::game::point::{MARGIN, Point, STRIDE, Size};
use crate::game::point_set::{FIRST, PointSet};
use crate::game::threats::{Grader, Threats};

/// Proof that the CPU has AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }
}

/// Compiles each function for AVX2, and offers it as a safe method of [`Avx2`].
macro_rules! sweeps {
    ($(fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)? $body:block)*) => {
        impl Avx2 {$(
            #[inline]
            pub fn $name(self, $($arg: $type),*) $(-> $out)? {
                #[target_feature(enable = "avx2")]
                fn sweep($($arg: $type),*) $(-> $out)? $body
                // SAFETY: only `detect` makes a `self`, after it has found AVX2.
                unsafe { sweep($($arg),*) }
            }
        )*}
    };
}

sweeps! {
    fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
        let (as_best, as_second) = (table(&grader.best), table(&grader.second));
        let first = centre.index() - reach * STRIDE - MARGIN;
        for row in 0..2 * reach + 1 {
            let at = first + row * STRIDE;
            let [best, second, _] = rank(planes, at);
            let allowed = _mm256_shuffle_epi8(as_best, best);
            let threats = _mm256_and_si256(allowed, _mm256_shuffle_epi8(as_second, second));
            let [black, white] = halves(_mm256_and_si256(threats, load_twice(&planes.vacant, at)));
            store(&mut planes.threats[0], at, black);
            store(&mut planes.threats[1], at, white);
        }
    }

    fn summarise(planes: &Planes, size: Size) -> [Threats; 2] {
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
        let [black, white] = halves(both);
        [Threats(_mm_cvtsi128_si32(black) as u8), Threats(_mm_cvtsi128_si32(white) as u8)]
    }

    fn select(plane: &Plane, size: Size, mask: u8) -> PointSet {
        let mask = _mm256_set1_epi8(mask as i8);
        let row = |y: usize| {
            let masked = _mm256_and_si256(load(&plane.0[FIRST + y * STRIDE..]), mask);
            u64::from(!_mm256_movemask_epi8(_mm256_cmpeq_epi8(masked, _mm256_setzero_si256())) as u32)
        };
        let mut set = PointSet::default();
        for (pair, word) in set.0.iter_mut().enumerate().take(size.height().div_ceil(2)) {
            *word = row(2 * pair) | row(2 * pair + 1) << STRIDE;
        }
        set
    }

    fn weigh_board(planes: &Planes, size: Size, weights: &ShapeWeights) -> [i32; 2] {
        let zero = _mm256_setzero_si256();
        let mut sums = zero;
        weigh(planes, size, weights, |_, row| {
            sums = _mm256_add_epi64(sums, _mm256_sad_epu8(row, zero));
        });
        let [black, white] = halves(_mm256_add_epi64(sums, _mm256_srli_si256::<8>(sums)));
        [_mm_cvtsi128_si32(black), _mm_cvtsi128_si32(white)]
    }

    fn weigh_points(planes: &Planes, size: Size, weights: &ShapeWeights, out: &mut Plane) {
        weigh(planes, size, weights, |at, row| {
            let [black, white] = halves(row);
            store(out, at, _mm_adds_epu8(black, white));
        });
    }

    // The compiler vectorises the portable loop once it may use AVX2's 32-bit maximum.
    fn argmax(keys: &[i32]) -> usize {
        super::portable::argmax(keys)
    }
}

/// Calls `visit` with the place and both colours' weights of each run of sixteen points.
#[inline]
#[target_feature(enable = "avx2")]
fn weigh(
    planes: &Planes,
    size: Size,
    weights: &ShapeWeights,
    mut visit: impl FnMut(usize, __m256i),
) {
    let tables = [table(&weights.0[0]), table(&weights.0[1]), table(&weights.0[2])];
    for run in 0..size.width().div_ceil(LANE).min(2) {
        for row in 0..size.height().min(Size::MAX_SIDE) {
            let at = FIRST + row * STRIDE + MARGIN + run * LANE;
            let mut sum = _mm256_setzero_si256();
            for (table, shapes) in tables.into_iter().zip(rank(planes, at)) {
                sum = _mm256_adds_epu8(sum, _mm256_shuffle_epi8(table, shapes));
            }
            visit(at, _mm256_and_si256(sum, load_twice(&planes.vacant, at)));
        }
    }
}

/// Both colours' three best shapes at sixteen points, best first.
#[inline]
#[target_feature(enable = "avx2")]
fn rank(planes: &Planes, at: usize) -> [__m256i; 3] {
    let line = |direction: usize| {
        let pairs = load_twice(&planes.shapes[direction], at);
        let nibbles = _mm256_srlv_epi64(pairs, _mm256_setr_epi64x(0, 0, 4, 4));
        _mm256_and_si256(nibbles, _mm256_set1_epi8(15))
    };
    let order = |a, b| (_mm256_max_epu8(a, b), _mm256_min_epu8(a, b));
    let ((high_a, low_a), (high_b, low_b)) = (order(line(0), line(1)), order(line(2), line(3)));
    let (best, runner_up) = order(high_a, high_b);
    let (second, third) = order(runner_up, _mm256_max_epu8(low_a, low_b));
    [best, second, third]
}

#[inline]
#[target_feature(enable = "avx2")]
fn halves(both: __m256i) -> [__m128i; 2] {
    [_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both)]
}

#[inline]
#[target_feature(enable = "avx2")]
fn table(colors: &[[u8; 16]; 2]) -> __m256i {
    load(colors.as_flattened())
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8]) -> __m256i {
    let bytes = &bytes[..2 * LANE];
    // SAFETY: the slice holds the 32 bytes read, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load_twice(plane: &Plane, at: usize) -> __m256i {
    let bytes = &plane.0[at % Point::COUNT..][..LANE];
    // SAFETY: the slice holds the 16 bytes read, and the load needs no alignment.
    _mm256_broadcastsi128_si256(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
}

#[inline]
#[target_feature(enable = "avx2")]
fn store(plane: &mut Plane, at: usize, half: __m128i) {
    let bytes = &mut plane.0[at % Point::COUNT..][..LANE];
    // SAFETY: the slice holds the 16 bytes written, and the store needs no alignment.
    unsafe { _mm_storeu_si128(bytes.as_mut_ptr().cast(), half) }
}
