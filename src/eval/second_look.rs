//! The second look at a move, in integers. The compiler vectorises it for each instruction set.
//!
//! A move's own lines do not show what it prepares. That shows in the lines that cross them.

use std::array::from_fn;

use super::Rated;
use super::links::{BEARINGS, REACH, bearings, gates, links};
use super::model::{CHANNELS, LINE_SCALE, LOOK, LOOK_LIMIT, LOOK_MARGIN, Model};
use super::network::{LineTable, Rows, VALUE_BITS};
use crate::game::{Board, Lines, Point, ShapePair, Size};

const LINE_BITS: i32 = (LINE_SCALE as i32).ilog2() as i32;
/// What the look sees counts in 1,024ths.
const SEEN_BITS: i32 = 10;
/// Gates count in 64ths, and are kept so small that their product with a feature fits 16 bits.
const GATE_BITS: i32 = 6;
const LARGEST_GATE: i16 = i16::MAX / i8::MAX as i16;
/// Appeal counts in sixteenths.
const APPEAL_BITS: i32 = 4;

#[repr(C, align(64))]
pub struct Weights {
    /// For each pair of shapes and each gap, the sum of both sides' gates.
    gates: [[[i16; LOOK]; REACH]; 256],
    bearings: [[i16; LOOK]; BEARINGS],
}

impl Weights {
    pub fn new(model: &Model) -> Self {
        let count = |value: f32, bits: i32| (value * (1 << bits) as f32).round() as i16;
        let gate = |shapes: usize, gap| {
            let [own, other] = gates(ShapePair(shapes as u8), gap).map(|gate| &model.gates[gate]);
            from_fn(|n| count(own[n] + other[n], GATE_BITS).clamp(-LARGEST_GATE, LARGEST_GATE))
        };
        Self {
            gates: from_fn(|shapes| from_fn(|gap| gate(shapes, gap))),
            bearings: model.bearings.map(|row| row.map(|value| count(value, SEEN_BITS))),
        }
    }
}

/// A position, as the side to move sees it.
pub struct Scene<'a> {
    pub board: &'a Board,
    pub table: &'a LineTable,
    pub lines: &'a Lines,
    pub rows: &'a Rows,
    /// A move of less appeal is not worth the look.
    pub least_appeal: i32,
}

impl Scene<'_> {
    #[inline(always)]
    fn line(&self, point: Point, direction: usize) -> &[i8] {
        &self.table.row(self.rows[point.index()][direction])[CHANNELS - LOOK..]
    }
}

#[inline(always)]
pub fn look_again(weights: &Weights, scene: &Scene, query: &[i16; LOOK], moves: &mut [Rated]) {
    let least = scene.least_appeal.max(-(LOOK_MARGIN as i32) << APPEAL_BITS);
    // Writing every place and counting only the wanted ones avoids a wild branch.
    let (mut places, mut count) = ([0; Size::MAX_AREA], 0);
    for (place, rated) in moves.iter().enumerate() {
        places[count] = place as u16;
        count += usize::from(rated.appeal() >= least);
    }
    for &place in &places[..count] {
        let rated = &mut moves[usize::from(place)];
        let seen = see(weights, scene, rated.point());
        let mut logit = 0_i32;
        for n in 0..LOOK {
            let seen = seen[n].clamp(0, (LOOK_LIMIT as i16) << SEEN_BITS);
            logit = logit.wrapping_add(i32::from(seen) * i32::from(query[n]));
        }
        *rated = rated.raised(logit >> (SEEN_BITS + VALUE_BITS - APPEAL_BITS));
    }
}

#[inline(always)]
fn see(weights: &Weights, scene: &Scene, point: Point) -> [i16; LOOK] {
    let line = |direction| scene.line(point, direction);
    let (a, b, c, d) = (line(0), line(1), line(2), line(3));
    let mut seen = [0; LOOK];
    for n in 0..LOOK {
        let feature = i16::from((a[n] + b[n]).saturating_add(c[n] + d[n]).max(0));
        seen[n] = feature << (SEEN_BITS - LINE_BITS);
    }
    for bearing in bearings(scene.board.moves(), point) {
        for (seen, &term) in seen.iter_mut().zip(&weights.bearings[bearing]) {
            *seen = seen.saturating_add(term);
        }
    }
    let side = scene.board.side();
    let line = |direction| {
        let shapes = scene.board.shape_pair(point, direction).seen_by(side);
        (scene.lines.window(point, direction), shapes)
    };
    for link in links(point, line) {
        let line = |other: usize| scene.line(link.point, link.direction ^ other);
        let (a, b, c) = (line(1), line(2), line(3));
        let gate = &weights.gates[usize::from(link.shapes.0)][link.gap];
        for n in 0..LOOK {
            let feature = i16::from((a[n] + b[n]).saturating_add(c[n]).max(0));
            let share = feature.wrapping_mul(gate[n]) >> (LINE_BITS + GATE_BITS - SEEN_BITS);
            seen[n] = seen[n].saturating_add(share);
        }
    }
    seen
}
