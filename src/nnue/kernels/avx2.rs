//! The network's hot loops in AVX2.

use std::arch::x86_64::*;

use super::portable;
use crate::game::simd::memory::{load, store};
use crate::game::{Point, PointSet};
use crate::nnue::head::{Head, Query};
use crate::nnue::model::Mapping;
use crate::nnue::network::*;
use crate::nnue::patterns::Variant;
use crate::nnue::perspective::Context;
use crate::nnue::quantised::*;
use crate::nnue::scored::{ScoredMove, ScoredMoves};
use crate::nnue::shape::*;
use crate::nnue::tower::{Scratch, Tower};

/// The bytes in a vector.
const BLOCK: usize = 32;
const _: () = assert!(STRIP == BLOCK && CHANNELS.is_multiple_of(BLOCK));

#[target_feature(enable = "avx2")]
pub fn build_codebook(mapping: &Mapping, variant: Variant, codebook: &mut Codebook) {
    codebook.build::<64>(mapping, variant, |values| {
        let values = _mm256_castsi256_ps(load(values));
        _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(values, _mm256_setzero_ps())) as u8
    });
}

#[target_feature(enable = "avx2")]
pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove {
    let Some(last) = moves.last_chunk::<8>() else { return portable::best_below(moves, ceiling) };
    // Counted down from just below the ceiling, the best move has the least unsigned distance, and
    // the moves above wrap around to distances greater than that of `ScoredMove::NONE`.
    let start = ceiling.0.wrapping_sub(1);
    let distances =
        |moves: &[ScoredMove; 8]| _mm256_sub_epi32(_mm256_set1_epi32(start), load(moves));
    let mut eight = _mm256_min_epu32(distances(last), distances(&[ScoredMove::NONE; 8]));
    for moves in moves.as_chunks().0 {
        eight = _mm256_min_epu32(eight, distances(moves));
    }
    let four = _mm_min_epu32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
    let two = _mm_min_epu32(four, _mm_shuffle_epi32::<0b11_10>(four));
    ScoredMove(
        start.wrapping_sub(_mm_cvtsi128_si32(_mm_min_epu32(two, _mm_shuffle_epi32::<1>(two)))),
    )
}

/// One block of a point's features. Two lines cannot overflow a byte, and four saturate.
#[inline]
#[target_feature(enable = "avx2")]
fn features(codebook: &Codebook, [a, b, c, d]: [u16; 4], block: usize) -> __m256i {
    let line = |row: u16| load(&codebook.row(row)[block * BLOCK..]);
    let sum =
        _mm256_adds_epi8(_mm256_add_epi8(line(a), line(b)), _mm256_add_epi8(line(c), line(d)));
    _mm256_max_epi8(sum, _mm256_setzero_si256())
}

#[target_feature(enable = "avx2")]
pub fn accumulate(
    accumulator: &mut Accumulator,
    codebook: &Codebook,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    let mut totals = [_mm256_setzero_si256(); CHANNELS / 8];
    for (total, accumulator) in totals.iter_mut().zip(accumulator.as_chunks::<8>().0) {
        *total = load(accumulator);
    }
    // new^2 - old^2 is (new + old)(new - old): an unsigned byte times a signed one.
    let mut replace = |block: usize, old: __m256i, new: __m256i| {
        let (plus, minus) = (_mm256_add_epi8(new, old), _mm256_sub_epi8(new, old));
        for (parity, mask) in [0x00ff, !0x00ff].into_iter().enumerate() {
            let gain = _mm256_maddubs_epi16(_mm256_and_si256(plus, _mm256_set1_epi16(mask)), minus);
            let (low, high) = (4 * block + parity, 4 * block + parity + 2);
            totals[low] =
                _mm256_add_epi32(totals[low], _mm256_madd_epi16(gain, _mm256_set1_epi32(1)));
            totals[high] = _mm256_add_epi32(totals[high], _mm256_srai_epi32::<16>(gain));
        }
    };
    for block in 0..CHANNELS / BLOCK {
        replace(block, features(codebook, rows[taken.index()], block), _mm256_setzero_si256());
    }
    for change in changes {
        let rows = &rows[change.point().index()];
        // The directions pair up as in `features`: the two straight ones, and the two diagonals.
        let row = |other: usize| rows[change.direction() ^ other];
        let (new, b, c, d) = (row(0), row(1), row(2), row(3));
        for block in 0..CHANNELS / BLOCK {
            let old = features(codebook, [change.old(), b, c, d], block);
            replace(block, old, features(codebook, [new, b, c, d], block));
        }
    }
    for (total, accumulator) in totals.into_iter().zip(accumulator.as_chunks_mut::<8>().0) {
        store(accumulator, total);
    }
}

/// Narrows two vectors of words into one of halfwords, in order, with saturation.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow(low: __m256i, high: __m256i) -> __m256i {
    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(low, high))
}

/// A layer whose outputs are kept between `floor` and `ceiling`.
#[inline]
#[target_feature(enable = "avx2")]
fn layer(weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], [floor, ceiling]: Clip) -> Units {
    let mut accumulator = [load(bias), load(&bias[8..]), load(&bias[16..]), load(&bias[24..])];
    for (weights, &pair) in weights.iter().zip(input.as_chunks::<2>().0) {
        let pair = _mm256_set1_epi32(bytemuck::cast(pair));
        for (sum, weights) in accumulator.iter_mut().zip(weights.as_chunks::<8>().0) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, load(weights)));
        }
    }
    let mut output = [0; BLOCK];
    for (output, &[low, high]) in
        output.as_chunks_mut::<16>().0.iter_mut().zip(accumulator.as_chunks().0)
    {
        let values =
            narrow(_mm256_srai_epi32::<WEIGHT_BITS>(low), _mm256_srai_epi32::<WEIGHT_BITS>(high));
        let raised = _mm256_max_epi16(values, _mm256_set1_epi16(floor));
        store(output, _mm256_min_epi16(raised, _mm256_set1_epi16(ceiling)));
    }
    output
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn byte_layer(layer: &ByteDense, input: &Bytes) -> Units {
    // Each output has two sums side by side, one for each pair of the four inputs.
    let mut sums = [_mm256_setzero_si256(); STRIP / 8];
    for (weights, &four) in layer.weights.iter().zip(input.as_chunks().0) {
        let four = _mm256_set1_epi32(i32::from_ne_bytes(four));
        for (sum, weights) in sums.iter_mut().zip(weights.as_chunks::<8>().0) {
            *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(four, load(weights)));
        }
    }
    let mut output = layer.bias;
    for (output, &[low, high]) in output.as_chunks_mut::<16>().0.iter_mut().zip(sums.as_chunks().0)
    {
        let sums = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_hadd_epi16(low, high));
        let biased = _mm256_add_epi16(load(output), sums);
        store(output, biased);
    }
    output
}

/// [`layer`] as a closure, which unlike the function may be called from portable code.
#[inline]
#[target_feature(enable = "avx2")]
fn kernel() -> impl Kernel {
    |weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], clip| layer(weights, bias, input, clip)
}

#[target_feature(enable = "avx2")]
pub fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units {
    let whole = |roots: &[f32]| _mm256_cvttps_epi32(_mm256_castsi256_ps(load(roots)));
    let (roots, mut pooled) = (portable::pool(accumulator), [0; CHANNELS]);
    for (pooled, roots) in pooled.as_chunks_mut::<16>().0.iter_mut().zip(roots.as_chunks::<16>().0)
    {
        store(pooled, narrow(whole(roots), whole(&roots[8..])));
    }
    head.forward(kernel(), &pooled, empty_points)
}

#[target_feature(enable = "avx2")]
pub fn query(query: &Query, hidden: &Units) -> Units {
    layer(&query.weights, &query.bias, hidden, UNCLIPPED)
}

#[target_feature(enable = "avx2")]
pub fn policy(
    codebook: &Codebook,
    rows: &Rows,
    query: &Units,
    points: PointSet,
    out: &mut ScoredMoves,
) {
    // Unpacking takes the first eight bytes of each half, or the last eight.
    let (first, last, zero) = (load(query), load(&query[16..]), _mm256_setzero_si256());
    let for_low = _mm256_permute2x128_si256::<0x20>(first, last);
    let for_high = _mm256_permute2x128_si256::<0x31>(first, last);
    for point in points {
        let features = features(codebook, rows[point.index()], 0);
        let low = _mm256_madd_epi16(_mm256_unpacklo_epi8(features, zero), for_low);
        let eight = _mm256_add_epi32(
            low,
            _mm256_madd_epi16(_mm256_unpackhi_epi8(features, zero), for_high),
        );
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
        let logit = _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)));
        out.push(ScoredMove::new(point, logit >> LOGIT_SHIFT));
    }
}

#[target_feature(enable = "avx2")]
pub fn tower(
    tower: &Tower,
    context: &Context,
    scratch: &mut Scratch,
    moves: &mut ScoredMoves,
) -> [i32; 2] {
    tower.run((kernel(), |layer: &_, input: &_| byte_layer(layer, input)), context, scratch, moves)
}
