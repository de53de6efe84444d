//! The network's hot loops in plain Rust: the definition that the vector code must match.

use std::array::from_fn;

use crate::game::{Point, PointSet};
use crate::nnue::model::{CHANNELS, HIDDEN, Model, POLICY, line_steps};
use crate::nnue::network::*;
use crate::nnue::patterns::Variant;
pub use crate::nnue::refinement::refine;
use crate::nnue::scored::{ScoredMove, ScoredMoves};

#[inline(always)]
pub fn build_codebook(model: &Model, variant: Variant, codebook: &mut Codebook) {
    for pattern in 0..variant.pattern_index().count() {
        let mapped = model.map_pattern(variant, pattern);
        for (half, values) in mapped.output.as_chunks::<CHANNELS>().0.iter().enumerate() {
            for (steps, &value) in codebook.0[2 * pattern + half].0.iter_mut().zip(values) {
                *steps = line_steps(value, mapped.ceiling);
            }
        }
    }
}

/// A point's features: the sum of its four lines, kept between 0 and 127.
#[inline]
fn features(codebook: &Codebook, rows: [u16; 4]) -> [i8; CHANNELS] {
    let [a, b, c, d] = rows.map(|row| codebook.row(row));
    from_fn(|n| (a[n] + b[n]).saturating_add(c[n] + d[n]).max(0))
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

fn layer<const O: usize>(weights: &[Pairs<O>], bias: &[i32; O], input: &[i16]) -> [i16; O] {
    let mut accumulator = *bias;
    for (weights, &[a, b]) in weights.iter().zip(input.as_chunks().0) {
        for (sum, &[for_a, for_b]) in accumulator.iter_mut().zip(weights) {
            let pair = i32::from(a) * i32::from(for_a) + i32::from(b) * i32::from(for_b);
            *sum = sum.wrapping_add(pair);
        }
    }
    accumulator.map(|sum| (sum >> WEIGHT_BITS).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
}

pub fn forward(head: &Head, variant: Variant, accumulator: &Accumulator) -> [i16; HIDDEN] {
    let clip = |values: [i16; HIDDEN]| values.map(|value| value.clamp(0, HIDDEN_MAX));
    let pooled = pool(accumulator).map(|root| root as i16);
    let first = clip(layer(&head.first, &head.first_bias[variant.index()], &pooled));
    clip(layer(&head.second, &head.second_bias, &first))
}

pub fn query(query: &Query, hidden: &[i16; HIDDEN]) -> [i16; POLICY] {
    layer(&query.weights, &query.bias, hidden)
}

pub fn policy(
    codebook: &Codebook,
    rows: &Rows,
    query: &[i16; POLICY],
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
