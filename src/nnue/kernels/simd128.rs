//! The network's hot loops in WebAssembly's vectors.

use std::arch::wasm32::*;
use std::array::from_fn;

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

/// Wider strips would not fit x86's registers, since all of a row's loads come first.
pub fn build_codebook(mapping: &Mapping, variant: Variant, codebook: &mut Codebook) {
    let four = |values: &[f32]| i32x4_bitmask(f32x4_gt(load(values), f32x4_splat(0.0)));
    codebook.build::<16>(mapping, variant, |values| four(values) | four(&values[4..]) << 4);
}

/// Folds the four words of a vector into one.
#[inline(always)]
fn reduce(four: v128, operation: impl Fn(v128, v128) -> v128) -> i32 {
    let two = operation(four, i32x4_shuffle::<2, 3, 0, 1>(four, four));
    i32x4_extract_lane::<0>(operation(two, i32x4_shuffle::<1, 0, 3, 2>(two, two)))
}

pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove {
    let Some(last) = moves.last_chunk::<4>() else { return portable::best_below(moves, ceiling) };
    // Counted down from just below the ceiling, the best move has the least unsigned distance, and
    // the moves above wrap around to distances greater than that of `ScoredMove::NONE`.
    let start = ceiling.0.wrapping_sub(1);
    let distances = |moves: &[ScoredMove; 4]| i32x4_sub(i32x4_splat(start), load(moves));
    let mut four = u32x4_min(distances(last), distances(&[ScoredMove::NONE; 4]));
    for moves in moves.as_chunks().0 {
        four = u32x4_min(four, distances(moves));
    }
    ScoredMove(start.wrapping_sub(reduce(four, |a, b| u32x4_min(a, b))))
}

/// One block of a point's features. Two lines cannot overflow a byte, and four saturate.
#[inline(always)]
fn features(codebook: &Codebook, [a, b, c, d]: [u16; 4], block: usize) -> v128 {
    let line = |row: u16| load(&codebook.row(row)[block * BLOCK..]);
    let sum = i8x16_add_sat(i8x16_add(line(a), line(b)), i8x16_add(line(c), line(d)));
    i8x16_max(sum, i8x16_splat(0))
}

pub fn accumulate(
    accumulator: &mut Accumulator,
    codebook: &Codebook,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    // For each block and each byte of a word, the gains of that byte's four channels.
    let mut gains = [[i32x4_splat(0); 4]; CHANNELS / BLOCK];
    let mut replace = |block: usize, old: v128, new: v128| {
        let even = |bytes| v128_and(bytes, u16x8_splat(0xff));
        let odd = |bytes| u16x8_shr(bytes, 8);
        for (parity, (old, new)) in
            [(even(old), even(new)), (odd(old), odd(new))].into_iter().enumerate()
        {
            let gain = i16x8_mul(i16x8_add(new, old), i16x8_sub(new, old));
            let gains = &mut gains[block];
            gains[parity] = i32x4_add(gains[parity], i32x4_dot_i16x8(gain, i32x4_splat(1)));
            gains[parity + 2] = i32x4_add(gains[parity + 2], i32x4_shr(gain, 16));
        }
    };
    for block in 0..CHANNELS / BLOCK {
        replace(block, features(codebook, rows[taken.index()], block), i8x16_splat(0));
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
    for (block, gains) in gains.iter().enumerate() {
        for (byte, &gain) in gains.iter().enumerate() {
            let sums = &mut accumulator[sum_place(block * BLOCK + byte)..];
            store(sums, i32x4_add(load(sums), gain));
        }
    }
}

/// A layer whose outputs are kept between `floor` and `ceiling`.
#[inline(always)]
fn layer(weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], [floor, ceiling]: Clip) -> Units {
    let mut accumulator: [v128; STRIP / 4] = from_fn(|n| load(&bias[4 * n..]));
    for (weights, &pair) in weights.iter().zip(input.as_chunks::<2>().0) {
        let pair = i32x4_splat(bytemuck::cast(pair));
        for (sum, weights) in accumulator.iter_mut().zip(weights.as_chunks::<4>().0) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(pair, load(weights)));
        }
    }
    let (mut output, scaled) = ([0; STRIP], |sum| i32x4_shr(sum, WEIGHT_BITS as u32));
    for (output, &[low, high]) in
        output.as_chunks_mut::<8>().0.iter_mut().zip(accumulator.as_chunks().0)
    {
        let values = i16x8_narrow_i32x4(scaled(low), scaled(high));
        store(output, i16x8_min(i16x8_max(values, i16x8_splat(floor)), i16x8_splat(ceiling)));
    }
    output
}

#[inline(always)]
fn byte_layer(layer: &ByteDense, input: &Bytes) -> Units {
    // Each weight is read as the high byte of a halfword, so the sums are in the middle of a word.
    let mut sums = [i32x4_splat(0); STRIP / 4];
    for (weights, &four) in layer.weights.iter().zip(input.as_chunks().0) {
        let four = u32x4_splat(u32::from_ne_bytes(four));
        let (even, odd) = (v128_and(four, u16x8_splat(0xff)), u16x8_shr(four, 8));
        for (sum, weights) in sums.iter_mut().zip(weights.as_chunks::<4>().0) {
            let for_even = i32x4_dot_i16x8(even, i16x8_shl(load(weights), 8));
            let for_odd = i32x4_dot_i16x8(odd, v128_and(load(weights), u16x8_splat(0xff00)));
            *sum = i32x4_add(*sum, i32x4_add(for_even, for_odd));
        }
    }
    let mut output = layer.bias;
    for (output, &[low, high]) in output.as_chunks_mut::<8>().0.iter_mut().zip(sums.as_chunks().0) {
        let sums =
            i8x16_shuffle::<1, 2, 5, 6, 9, 10, 13, 14, 17, 18, 21, 22, 25, 26, 29, 30>(low, high);
        let biased = i16x8_add(load(output), sums);
        store(output, biased);
    }
    output
}

pub fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units {
    let whole = |roots: &[f32]| i32x4_trunc_sat_f32x4(load(roots));
    let (roots, mut pooled) = (portable::pool(accumulator), [0; CHANNELS]);
    for (pooled, roots) in pooled.as_chunks_mut::<8>().0.iter_mut().zip(roots.as_chunks::<8>().0) {
        store(pooled, i16x8_narrow_i32x4(whole(roots), whole(&roots[4..])));
    }
    head.forward(layer, &pooled, empty_points)
}

pub fn query(query: &Query, hidden: &Units) -> Units {
    layer(&query.weights, &query.bias, hidden, UNCLIPPED)
}

pub fn policy(
    codebook: &Codebook,
    rows: &Rows,
    query: &Units,
    points: PointSet,
    out: &mut ScoredMoves,
) {
    let query: [v128; POLICY / 8] = from_fn(|n| load(&query[8 * n..]));
    for point in points {
        let mut logit = i32x4_splat(0);
        for (block, &[for_low, for_high]) in query.as_chunks().0.iter().enumerate() {
            let bytes = features(codebook, rows[point.index()], block);
            logit = i32x4_add(logit, i32x4_dot_i16x8(u16x8_extend_low_u8x16(bytes), for_low));
            logit = i32x4_add(logit, i32x4_dot_i16x8(u16x8_extend_high_u8x16(bytes), for_high));
        }
        out.push(ScoredMove::new(point, reduce(logit, |a, b| i32x4_add(a, b)) >> LOGIT_SHIFT));
    }
}

pub fn tower(
    tower: &Tower,
    context: &Context,
    scratch: &mut Scratch,
    moves: &mut ScoredMoves,
) -> [i32; 2] {
    tower.run((layer, byte_layer), context, scratch, moves)
}
