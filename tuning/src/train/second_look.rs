//! The second look at the likely moves, in floating point, and its gradient.

use std::ops::Range;

use kaya::internals::*;

use super::layers::{Row, gated};

pub type Look = [f32; LOOK];

/// A position, with the side to move as Black.
pub struct Scene {
    pub variant: Variant,
    pub stones: Lines,
    pub moves: Vec<Point>,
    /// For each empty point, its four places among the batch's lines.
    pub rows: Box<[[u32; 4]; Point::COUNT]>,
}

impl Scene {
    pub fn new() -> Self {
        Self {
            variant: Variant::new(Rule::Freestyle, Color::Black),
            stones: Lines::new(Size::FIFTEEN),
            moves: Vec::new(),
            rows: Box::new([[0; 4]; _]),
        }
    }
}

/// The look's work on one position.
#[derive(Default)]
pub struct SecondLook {
    moves: Vec<Move>,
    crossings: Vec<Crossing>,
}

struct Move {
    /// Its place among the position's logits.
    place: usize,
    own: Features<4>,
    bearings: [usize; AGES],
    crossings: Range<usize>,
    seen: Look,
}

/// The three lines that cross a move's line at a linked point.
struct Crossing {
    features: Features<3>,
    gates: [usize; 2],
}

/// The clipped sum of some lines, in the channels that the look reads.
#[repr(C, align(64))]
struct Features<const N: usize> {
    values: Look,
    rows: [u32; N],
}

impl<const N: usize> Features<N> {
    #[inline(always)]
    fn new(rows: [u32; N], lines: &[Row]) -> Self {
        let mut sum = [0.0; LOOK];
        for row in rows {
            add_scaled(&mut sum, 1.0, &lines[row as usize].0.as_rchunks().1[CHANNELS / LOOK - 1]);
        }
        Self { rows, values: clipped(sum, FEATURE_LIMIT) }
    }

    #[inline(always)]
    fn backward(&self, errors: Look, line_gradients: &mut [Row]) {
        let errors = gated(errors, &self.values, FEATURE_LIMIT);
        for row in self.rows {
            let parts = line_gradients[row as usize].0.as_rchunks_mut().1;
            add_scaled(&mut parts[CHANNELS / LOOK - 1], 1.0, &errors);
        }
    }
}

impl SecondLook {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.crossings.clear();
    }

    /// What the look sees in a move on `point`, whose logit has this `place`.
    #[inline(always)]
    pub fn see(
        &mut self,
        model: &Model,
        scene: &Scene,
        lines: &[Row],
        point: Point,
        place: usize,
    ) -> &Look {
        let own = Features::new(scene.rows[point.index()], lines);
        let (mut seen, bearings) = (own.values, bearings(&scene.moves, point));
        for bearing in bearings {
            add_scaled(&mut seen, 1.0, &model.bearings[bearing]);
        }
        let line = |direction| {
            let window = scene.stones.window(point, direction);
            (window, scene.variant.shapes(window))
        };
        let first = self.crossings.len();
        for link in links(point, line) {
            let row = |other: usize| scene.rows[link.point.index()][link.direction ^ other];
            let features = Features::new([row(1), row(2), row(3)], lines);
            let gates = gates(link.shapes, link.gap);
            add_scaled(&mut seen, 1.0, &product(features.values, &gate(model, gates)));
            self.crossings.push(Crossing { features, gates });
        }
        let (crossings, seen) = (first..self.crossings.len(), clipped(seen, LOOK_LIMIT));
        self.moves.push(Move { place, own, bearings, crossings, seen });
        &self.moves[self.moves.len() - 1].seen
    }

    /// Carries the `errors` of the logits back onto the gates, the bearings and the lines. Returns
    /// the error of `query`.
    #[inline(always)]
    pub fn backward(
        &self,
        model: &Model,
        query: &Look,
        errors: &[f32],
        into: &mut Model,
        line_gradients: &mut [Row],
    ) -> Look {
        let mut query_error = [0.0; LOOK];
        for Move { place, own, bearings, crossings, seen } in &self.moves {
            add_scaled(&mut query_error, errors[*place], seen);
            let error = gated(product(*query, &[errors[*place]; LOOK]), seen, LOOK_LIMIT);
            // Seeing where it comes from, the compiler would shuffle it in the loop below.
            let error = std::hint::black_box(error);
            own.backward(error, line_gradients);
            for &bearing in bearings {
                add_scaled(&mut into.bearings[bearing], 1.0, &error);
            }
            for Crossing { features, gates } in &self.crossings[crossings.clone()] {
                features.backward(product(error, &gate(model, *gates)), line_gradients);
                for &gate in gates {
                    add_scaled(&mut into.gates[gate], 1.0, &product(error, &features.values));
                }
            }
        }
        query_error
    }
}

/// The sum of both sides' gates.
#[inline(always)]
fn gate(model: &Model, [own, other]: [usize; 2]) -> Look {
    let mut sum = model.gates[own];
    add_scaled(&mut sum, 1.0, &model.gates[other]);
    sum
}

#[inline(always)]
fn product(mut values: Look, factors: &Look) -> Look {
    for n in 0..LOOK {
        values[n] *= factors[n];
    }
    values
}
