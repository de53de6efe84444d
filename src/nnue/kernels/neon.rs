//! The network's hot loops in NEON.

use std::arch::aarch64::*;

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
const BLOCK: usize = 16;
const _: () = assert!(STRIP.is_multiple_of(BLOCK));

/// Every 64-bit ARM has NEON, so the compiler has already vectorised this.
#[target_feature(enable = "neon")]
pub fn build_codebook(mapping: &Mapping, variant: Variant, codebook: &mut Codebook) {
    codebook.build::<64>(mapping, variant, portable::positive);
}

/// And this.
#[target_feature(enable = "neon")]
pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove {
    portable::best_below(moves, ceiling)
}

/// One block of a point's features. Two lines cannot overflow a byte, and four saturate.
#[inline]
#[target_feature(enable = "neon")]
fn features(codebook: &Codebook, rows: [u16; 4], block: usize) -> int8x16_t {
    let [a, b, c, d] = rows.map(|row| load(&codebook.row(row)[block * BLOCK..]));
    vmaxq_s8(vqaddq_s8(vaddq_s8(a, b), vaddq_s8(c, d)), vdupq_n_s8(0))
}

#[target_feature(enable = "neon")]
pub fn accumulate(
    accumulator: &mut Accumulator,
    codebook: &Codebook,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    let mut gains = [[vdupq_n_s32(0); 4]; CHANNELS / BLOCK];
    let mut replace = |block: usize, old: int8x16_t, new: int8x16_t| {
        let (old_low, new_low) = (vget_low_s8(old), vget_low_s8(new));
        let low = vmlsl_s8(vmull_s8(new_low, new_low), old_low, old_low);
        let high = vmlsl_high_s8(vmull_high_s8(new, new), old, old);
        for ([first, last], gain) in gains[block].as_chunks_mut().0.iter_mut().zip([low, high]) {
            (*first, *last) = (vaddw_s16(*first, vget_low_s16(gain)), vaddw_high_s16(*last, gain));
        }
    };
    for block in 0..CHANNELS / BLOCK {
        replace(block, features(codebook, rows[taken.index()], block), vdupq_n_s8(0));
    }
    for change in changes {
        let new = rows[change.point().index()];
        let mut old = new;
        old[change.direction()] = change.old();
        for block in 0..CHANNELS / BLOCK {
            replace(block, features(codebook, old, block), features(codebook, new, block));
        }
    }
    for (channel, gain) in bytemuck::cast::<_, [i32; CHANNELS]>(gains).into_iter().enumerate() {
        accumulator[sum_place(channel)] += gain;
    }
}

/// A layer whose outputs are kept between `floor` and `ceiling`.
#[inline]
#[target_feature(enable = "neon")]
fn layer(weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], [floor, ceiling]: Clip) -> Units {
    let mut accumulator: [[int32x4_t; 2]; STRIP / 8] = load(bias);
    for (weights, &[a, b]) in weights.iter().zip(input.as_chunks().0) {
        for ([low, high], weights) in accumulator.iter_mut().zip(weights.as_chunks::<8>().0) {
            let [first, last] = load::<[int16x8_t; 2], _>(weights);
            for (weights, input) in [(vuzp1q_s16(first, last), a), (vuzp2q_s16(first, last), b)] {
                *low = vmlal_n_s16(*low, vget_low_s16(weights), input);
                *high = vmlal_high_n_s16(*high, weights, input);
            }
        }
    }
    let mut output = [0; STRIP];
    for (output, [low, high]) in output.as_chunks_mut::<8>().0.iter_mut().zip(accumulator) {
        let values = vqshrn_high_n_s32::<WEIGHT_BITS>(vqshrn_n_s32::<WEIGHT_BITS>(low), high);
        store(output, vminq_s16(vmaxq_s16(values, vdupq_n_s16(floor)), vdupq_n_s16(ceiling)));
    }
    output
}

#[inline]
#[target_feature(enable = "neon")]
fn byte_layer(layer: &ByteDense, input: &Bytes) -> Units {
    // Each output has four sums side by side, one for each of the four inputs.
    let mut sums = [[vdupq_n_s16(0); 2]; STRIP / 4];
    for (weights, &four) in layer.weights.iter().zip(input.as_chunks().0) {
        let four = vreinterpretq_s8_s32(vdupq_n_s32(i32::from_ne_bytes(four)));
        for ([low, high], weights) in sums.iter_mut().zip(weights.as_chunks::<4>().0) {
            let weights: int8x16_t = load(weights);
            *low = vmlal_s8(*low, vget_low_s8(weights), vget_low_s8(four));
            *high = vmlal_high_s8(*high, weights, four);
        }
    }
    let mut output = layer.bias;
    for (output, &[[a, b], [c, d]]) in
        output.as_chunks_mut::<8>().0.iter_mut().zip(sums.as_chunks().0)
    {
        let biased = vaddq_s16(load(output), vpaddq_s16(vpaddq_s16(a, b), vpaddq_s16(c, d)));
        store(output, biased);
    }
    output
}

/// [`layer`] as a closure, which unlike the function may be called from portable code.
#[inline]
#[target_feature(enable = "neon")]
fn kernel() -> impl Kernel {
    |weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], clip| layer(weights, bias, input, clip)
}

#[target_feature(enable = "neon")]
pub fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units {
    let pooled = portable::pool(accumulator).map(|root| root as i16);
    head.forward(kernel(), &pooled, empty_points)
}

#[target_feature(enable = "neon")]
pub fn query(query: &Query, hidden: &Units) -> Units {
    layer(&query.weights, &query.bias, hidden, UNCLIPPED)
}

#[target_feature(enable = "neon")]
pub fn policy(
    codebook: &Codebook,
    rows: &Rows,
    query: &Units,
    points: PointSet,
    out: &mut ScoredMoves,
) {
    let query: [[int16x8_t; 2]; POLICY / BLOCK] = load(query);
    for point in points {
        let mut logit = vdupq_n_s32(0);
        for (block, [for_low, for_high]) in query.into_iter().enumerate() {
            let bytes = features(codebook, rows[point.index()], block);
            let halves =
                [(vmovl_s8(vget_low_s8(bytes)), for_low), (vmovl_high_s8(bytes), for_high)];
            for (values, weights) in halves {
                logit = vmlal_s16(logit, vget_low_s16(values), vget_low_s16(weights));
                logit = vmlal_high_s16(logit, values, weights);
            }
        }
        out.push(ScoredMove::new(point, vaddvq_s32(logit) >> LOGIT_SHIFT));
    }
}

#[target_feature(enable = "neon")]
pub fn tower(
    tower: &Tower,
    context: &Context,
    scratch: &mut Scratch,
    moves: &mut ScoredMoves,
) -> [i32; 2] {
    tower.run((kernel(), |layer: &_, input: &_| byte_layer(layer, input)), context, scratch, moves)
}
