//! The network's hot loops in AVX-512, where a whole line is one vector.

use std::arch::x86_64::*;

use bytemuck::cast;

pub use super::avx2::{best_below, build_codebook, policy};
use super::portable;
use crate::game::Point;
use crate::nnue::head::{Head, Query};
use crate::nnue::network::*;
use crate::nnue::perspective::Context;
use crate::nnue::quantised::*;
use crate::nnue::scored::ScoredMoves;
use crate::nnue::tower::{Scratch, Tower};

/// A point's features. Two lines cannot overflow a byte, and four saturate.
#[inline]
#[target_feature(enable = "avx512bw")]
fn features(codebook: &Codebook, [a, b, c, d]: [u16; 4]) -> __m512i {
    let line = |row: u16| cast(*codebook.row(row));
    let sum =
        _mm512_adds_epi8(_mm512_add_epi8(line(a), line(b)), _mm512_add_epi8(line(c), line(d)));
    _mm512_max_epi8(sum, _mm512_setzero_si512())
}

#[target_feature(enable = "avx512bw,avx512vnni")]
pub fn accumulate(
    accumulator: &mut Accumulator,
    codebook: &Codebook,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    // One for each byte of a word, with that byte's channel from all sixteen words.
    let mut gains = [_mm512_setzero_si512(); 4];
    // new^2 - old^2 is (new + old)(new - old): an unsigned byte times a signed one.
    let mut replace = |old: __m512i, new: __m512i| {
        for (byte, gain) in gains.iter_mut().enumerate() {
            let plus = _mm512_maskz_add_epi8(0x1111_1111_1111_1111 << byte, new, old);
            *gain = _mm512_dpbusd_epi32(*gain, plus, _mm512_sub_epi8(new, old));
        }
    };
    replace(features(codebook, rows[taken.index()]), _mm512_setzero_si512());
    for change in changes {
        let rows = &rows[change.point().index()];
        let row = |other: usize| rows[change.direction() ^ other];
        let (new, b, c, d) = (row(0), row(1), row(2), row(3));
        replace(features(codebook, [change.old(), b, c, d]), features(codebook, [new, b, c, d]));
    }
    for (byte, gain) in gains.into_iter().enumerate() {
        for (half, gain) in cast::<_, [__m256i; 2]>(gain).into_iter().enumerate() {
            let accumulator = &mut accumulator.as_chunks_mut::<8>().0[4 * half + byte];
            *accumulator = cast(_mm256_add_epi32(cast(*accumulator), gain));
        }
    }
}

/// A layer whose outputs are kept between `floor` and `ceiling`.
#[inline]
#[target_feature(enable = "avx512bw")]
fn layer(weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], [floor, ceiling]: Clip) -> Units {
    let mut accumulator: [__m512i; 2] = cast(*bias);
    for (&weights, &pair) in weights.iter().zip(input.as_chunks::<2>().0) {
        let pair = _mm512_set1_epi32(cast(pair));
        for (sum, weights) in accumulator.iter_mut().zip(cast::<_, [__m512i; 2]>(weights)) {
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(pair, weights));
        }
    }
    let narrow = |sum| _mm512_cvtsepi32_epi16(_mm512_srai_epi32::<{ WEIGHT_BITS as u32 }>(sum));
    let values = cast([narrow(accumulator[0]), narrow(accumulator[1])]);
    let raised = _mm512_max_epi16(values, _mm512_set1_epi16(floor));
    cast(_mm512_min_epi16(raised, _mm512_set1_epi16(ceiling)))
}

/// [`layer`] as a closure, which unlike the function may be called from portable code.
#[inline]
#[target_feature(enable = "avx512bw")]
fn kernel() -> impl Kernel {
    |weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], clip| layer(weights, bias, input, clip)
}

#[target_feature(enable = "avx512bw")]
pub fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units {
    let [a, b, c, d] = cast(portable::pool(accumulator));
    let whole = |roots| _mm512_cvtsepi32_epi16(_mm512_cvttps_epi32(roots));
    let pooled: [i16; 64] = cast([whole(a), whole(b), whole(c), whole(d)]);
    head.forward(kernel(), &pooled, empty_points)
}

#[target_feature(enable = "avx512bw")]
pub fn query(query: &Query, hidden: &Units) -> Units {
    layer(&query.weights, &query.bias, hidden, UNCLIPPED)
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn byte_layer(layer: &ByteDense, input: &Bytes) -> Units {
    let mut sums = [_mm512_setzero_si512(); 2];
    for (&weights, &four) in layer.weights.iter().zip(input.as_chunks().0) {
        let four = _mm512_set1_epi32(i32::from_ne_bytes(four));
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m512i; 2]>(weights)) {
            *sum = _mm512_dpbusd_epi32(*sum, four, weights);
        }
    }
    let low_halves: Units = std::array::from_fn(|n| 2 * n as i16);
    let sums = _mm512_permutex2var_epi16(sums[0], cast(low_halves), sums[1]);
    cast(_mm512_add_epi16(sums, cast(layer.bias)))
}

#[target_feature(enable = "avx512bw,avx512vnni")]
pub fn tower(
    tower: &Tower,
    context: &Context,
    scratch: &mut Scratch,
    moves: &mut ScoredMoves,
) -> [i32; 2] {
    tower.run((kernel(), |layer: &_, input: &_| byte_layer(layer, input)), context, scratch, moves)
}
