//! The network's hot loops in plain Rust: the definition that the vector code must match.

use std::array::from_fn;

use super::alphabet::Variant;
use super::model::{CHANNELS, HIDDEN, Model, POLICY, line_steps};
use super::network::*;
pub use super::second_look::look_again;
use super::{Change, Rated, RatedMoves};
use crate::game::{Point, PointSet};

#[inline(always)]
pub fn bake(model: &Model, variant: Variant, table: &mut LineTable) {
    for letter in 0..variant.alphabet().count() {
        let generated = model.generate(variant, letter);
        for (half, values) in generated.emitted.as_chunks::<CHANNELS>().0.iter().enumerate() {
            for (steps, &value) in table.0[2 * letter + half].0.iter_mut().zip(values) {
                *steps = line_steps(value, generated.ceiling);
            }
        }
    }
}

/// A point's features: the sum of its four lines, kept between 0 and 127.
#[inline]
fn features(table: &LineTable, rows: [u16; 4]) -> [i8; CHANNELS] {
    let [a, b, c, d] = rows.map(|row| table.row(row));
    from_fn(|n| (a[n] + b[n]).saturating_add(c[n] + d[n]).max(0))
}

/// Adds a point's share to the sums, or with a `sign` of -1 takes it away.
#[inline]
pub fn add_point(sums: &mut Sums, table: &LineTable, rows: [u16; 4], sign: i32) {
    for (channel, feature) in features(table, rows).into_iter().enumerate() {
        sums[sum_place(channel)] += sign * i32::from(feature).pow(2);
    }
}

pub fn accumulate(
    sums: &mut Sums,
    table: &LineTable,
    rows: &Rows,
    taken: Point,
    changes: &[Change],
) {
    add_point(sums, table, rows[taken.index()], -1);
    for change in changes {
        let mut rows = rows[change.point().index()];
        add_point(sums, table, rows, 1);
        rows[change.direction()] = change.old();
        add_point(sums, table, rows, -1);
    }
}

/// The head's inputs: sqrt(sum + 1/4) - 1/2, from sums in 4096ths to values in 256ths. A square
/// root is exactly rounded on every CPU.
#[inline(always)]
pub fn pool(sums: &Sums) -> [f32; CHANNELS] {
    let mut roots = [0.0; CHANNELS];
    for (root, &sum) in roots.iter_mut().zip(sums) {
        *root = 4.0 * ((sum + 1024) as f32).sqrt() - 127.5;
    }
    roots
}

fn layer<const O: usize>(weights: &[Pairs<O>], bias: &[i32; O], input: &[i16]) -> [i16; O] {
    let mut sums = *bias;
    for (weights, &[a, b]) in weights.iter().zip(input.as_chunks().0) {
        for (sum, &[for_a, for_b]) in sums.iter_mut().zip(weights) {
            let pair = i32::from(a) * i32::from(for_a) + i32::from(b) * i32::from(for_b);
            *sum = sum.wrapping_add(pair);
        }
    }
    sums.map(|sum| (sum >> WEIGHT_BITS).clamp(i16::MIN.into(), i16::MAX.into()) as i16)
}

pub fn think(head: &Head, variant: Variant, sums: &Sums) -> [i16; HIDDEN] {
    let clip = |values: [i16; HIDDEN]| values.map(|value| value.clamp(0, HIDDEN_MAX));
    let pooled = pool(sums).map(|root| root as i16);
    let first = clip(layer(&head.first, &head.first_bias[variant.index()], &pooled));
    clip(layer(&head.second, &head.second_bias, &first))
}

pub fn query(query: &Query, hidden: &[i16; HIDDEN]) -> [i16; POLICY] {
    layer(&query.weights, &query.bias, hidden)
}

pub fn rate(
    table: &LineTable,
    rows: &Rows,
    query: &[i16; POLICY],
    points: PointSet,
    out: &mut RatedMoves,
) {
    for point in points {
        let terms = features(table, rows[point.index()]).into_iter().zip(query);
        let logit: i32 =
            terms.map(|(feature, &weight)| i32::from(feature) * i32::from(weight)).sum();
        out.push(Rated::new(point, logit >> APPEAL_SHIFT));
    }
}

#[inline(always)]
pub fn best_below(moves: &[Rated], ceiling: Rated) -> Rated {
    let eligible = moves.iter().map(|rated| if rated.0 < ceiling.0 { rated.0 } else { i32::MIN });
    Rated(eligible.fold(i32::MIN, i32::max))
}
