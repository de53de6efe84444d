//! The network's hot loops in plain Rust: the definition that the vector code must match.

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

pub fn build_codebook(mapping: &Mapping, variant: Variant, codebook: &mut Codebook) {
    codebook.build::<32>(mapping, variant, positive);
}

#[inline(always)]
pub fn positive(values: &[f32; 8]) -> u8 {
    (0..8).fold(0, |bits, n| bits | u8::from(values[n] > 0.0) << n)
}

/// A point's features: the sum of its four lines, kept between 0 and 127.
#[inline(always)]
fn features(codebook: &Codebook, rows: [u16; 4]) -> [i8; CHANNELS] {
    let row = |direction: usize| codebook.row(rows[direction]);
    let (mut features, b, c, d) = (*row(0), row(1), row(2), row(3));
    for n in 0..CHANNELS {
        features[n] = (features[n] + b[n]).saturating_add(c[n] + d[n]).max(0);
    }
    features
}

/// Adds a point's share to the accumulator, or with a `sign` of -1 takes it away.
#[inline]
pub fn add_point(accumulator: &mut Accumulator, codebook: &Codebook, rows: [u16; 4], sign: i32) {
    for (channel, feature) in features(codebook, rows).into_iter().enumerate() {
        accumulator[sum_place(channel)] += sign * i32::from(feature).pow(2);
    }
}

pub fn accumulate(
    accumulator: &mut Accumulator,
    codebook: &Codebook,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    add_point(accumulator, codebook, rows[taken.index()], -1);
    for change in changes {
        let mut rows = rows[change.point().index()];
        add_point(accumulator, codebook, rows, 1);
        rows[change.direction()] = change.old();
        add_point(accumulator, codebook, rows, -1);
    }
}

/// The head's inputs: sqrt(sum + 1/4) - 1/2, from sums in 4096ths to values in 256ths. A square
/// root is exactly rounded on every CPU.
#[inline(always)]
pub fn pool(accumulator: &Accumulator) -> [f32; CHANNELS] {
    let mut roots = [0.0; CHANNELS];
    for (root, &sum) in roots.iter_mut().zip(accumulator) {
        *root = 4.0 * ((sum + 1024) as f32).sqrt() - 127.5;
    }
    roots
}

fn layer(weights: &[Pairs], bias: &[i32; STRIP], input: &[i16], [floor, ceiling]: Clip) -> Units {
    let mut accumulator = *bias;
    for (weights, &[a, b]) in weights.iter().zip(input.as_chunks().0) {
        for (sum, &[for_a, for_b]) in accumulator.iter_mut().zip(weights) {
            let terms = [i32::from(a) * i32::from(for_a), i32::from(b) * i32::from(for_b)];
            *sum = sum.wrapping_add(terms[0].wrapping_add(terms[1]));
        }
    }
    accumulator.map(|sum| (sum >> WEIGHT_BITS).clamp(floor.into(), ceiling.into()) as i16)
}

fn byte_layer(layer: &ByteDense, input: &Bytes) -> Units {
    // Each output has four sums side by side, which lets the compiler use vectors.
    let mut sums = [0_i16; 4 * STRIP];
    for (weights, four) in layer.weights.iter().zip(input.as_chunks::<4>().0) {
        for (n, (sum, &weight)) in sums.iter_mut().zip(weights.as_flattened()).enumerate() {
            *sum = sum.wrapping_add(i16::from(four[n % 4]) * i16::from(weight));
        }
    }
    std::array::from_fn(|n| {
        sums[4 * n..][..4].iter().copied().fold(layer.bias[n], i16::wrapping_add)
    })
}

pub fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units {
    head.forward(layer, &pool(accumulator).map(|root| root as i16), empty_points)
}

pub fn query(query: &Query, hidden: &Units) -> Units {
    layer(&query.weights, &query.bias, hidden, UNCLIPPED)
}

pub fn tower(
    tower: &Tower,
    context: &Context,
    scratch: &mut Scratch,
    moves: &mut ScoredMoves,
) -> [i32; 2] {
    tower.run((layer, byte_layer), context, scratch, moves)
}

pub fn policy(
    codebook: &Codebook,
    rows: &Rows,
    query: &Units,
    points: PointSet,
    out: &mut ScoredMoves,
) {
    for point in points {
        let terms = features(codebook, rows[point.index()]).into_iter().zip(query);
        let logit: i32 =
            terms.map(|(feature, &weight)| i32::from(feature) * i32::from(weight)).sum();
        out.push(ScoredMove::new(point, logit >> LOGIT_SHIFT));
    }
}

#[inline(always)]
pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove {
    let eligible =
        moves.iter().map(|scored| if scored.0 < ceiling.0 { scored.0 } else { i32::MIN });
    ScoredMove(eligible.fold(i32::MIN, i32::max))
}
