//! The first weights, and the steps that improve them.

use std::ops::Range;

use kaya::tools::Random;
use kaya::training::{BYTE_WEIGHT_LIMIT, Kind, Layer, Model, WEIGHT_LIMIT};
use rand::RngExt;

use super::layers::add_product;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.05;
/// A row of a table acts alone, and so needs longer steps than a dense layer.
const TABLE_PACE: f32 = 4.0;
/// What one variant adds to the head rests on far fewer positions than the rest.
const VARIANT_PACE: f32 = 0.3;
/// The size of an orthogonal step's entries, which is that of Adam's.
const TYPICAL_STEP: f32 = 0.3;

fn is_of_a_variant(layer: &Layer) -> bool {
    layer.name.starts_with("variant")
}

/// Whether play keeps the layer's weights in bytes.
fn is_in_bytes(layer: &Layer) -> bool {
    layer.name.starts_with("block") && layer.kind != Kind::Table || layer.name == "tower.last"
}

fn weight_limit(layer: &Layer) -> f32 {
    if is_in_bytes(layer) { BYTE_WEIGHT_LIMIT } else { WEIGHT_LIMIT }
}

/// The places of a layer's weights in the model, without its bias.
fn weights_of(layer: &Layer) -> Range<usize> {
    layer.range.start..layer.range.end - layer.kind.biases() * layer.columns
}

/// Rounds the weights that play keeps in bytes, as play does.
pub fn round_bytes(model: &mut Model) {
    let unit = BYTE_WEIGHT_LIMIT / f32::from(i8::MAX);
    for layer in Model::layers().into_iter().filter(is_in_bytes) {
        for weight in &mut model.values_mut()[weights_of(&layer)] {
            *weight = (*weight / unit).round() * unit;
        }
    }
}

/// Gives random weights to each unit that has none: all of a new model's, or those that its shape
/// has gained. Nothing reads the latter yet, so the network's function stays as it was.
pub fn initialise(model: &mut Model, random: &mut Random) {
    for layer in Model::layers().into_iter().filter(|layer| !is_of_a_variant(layer)) {
        let weights = &mut model.values_mut()[weights_of(&layer)];
        for unit in 0..layer.columns {
            if weights[unit..].iter().step_by(layer.columns).all(|&weight| weight == 0.0) {
                for weight in weights[unit..].iter_mut().step_by(layer.columns) {
                    *weight = random.random_range(-layer.spread..=layer.spread);
                }
            }
        }
    }
}

/// AdamW, whose step for each dense layer is made orthogonal (the idea of Muon), so that every
/// direction of the layer learns at the same pace.
pub struct Optimiser {
    pub mean: Box<Model>,
    pub variance: Box<Model>,
}

impl Optimiser {
    pub fn new() -> Self {
        Self { mean: Model::zero(), variance: Model::zero() }
    }

    /// Takes the `number`th step, counted from 1. `rate` gives each layer's.
    pub fn step(
        &mut self,
        model: &mut Model,
        gradient: &Model,
        number: u64,
        rate: impl Fn(&Layer) -> f32,
    ) {
        let unbias = |memory: f32| 1.0 / (1.0 - memory.powf(number as f32));
        let (mean_scale, variance_scale) = (unbias(MOMENTUM), unbias(VARIANCE_MEMORY));
        let moments = self.mean.values_mut().iter_mut().zip(self.variance.values_mut());
        let adam = |((mean, variance), &slope): ((&mut f32, &mut f32), &f32)| {
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *variance += (1.0 - VARIANCE_MEMORY) * (slope * slope - *variance);
            *mean * mean_scale / ((*variance * variance_scale).sqrt() + 1e-6)
        };
        let mut step: Vec<f32> = moments.zip(gradient.values()).map(adam).collect();
        for layer in Model::layers() {
            let step = &mut step[layer.range.clone()];
            let weights = weights_of(&layer).len();
            match layer.kind {
                Kind::Table => scale(step, TABLE_PACE),
                Kind::Dense | Kind::Linear if layer.columns == 1 => {}
                Kind::Dense | Kind::Linear => orthogonalise(&mut step[..weights], layer.columns),
            }
            if is_of_a_variant(&layer) {
                scale(step, VARIANT_PACE);
            }
            let (rate, limit) = (rate(&layer), weight_limit(&layer));
            for (weight, step) in model.values_mut()[layer.range].iter_mut().zip(step) {
                *weight -= rate * (*step + WEIGHT_DECAY * *weight);
                *weight = weight.clamp(-limit, limit);
            }
        }
    }
}

/// Brings a matrix's singular values close together by Newton-Schulz iteration, and its entries to
/// the size of a typical Adam step.
fn orthogonalise(matrix: &mut [f32], columns: usize) {
    const ITERATIONS: usize = 6;
    rescale(matrix, 1.0);
    for _ in 0..ITERATIONS {
        newton_schulz(matrix, columns);
    }
    rescale(matrix, TYPICAL_STEP * (matrix.len() as f32).sqrt());
}

vectorised! {
    /// X becomes 2 X - X X' X, which doubles the small singular values and keeps all below 1.1.
    fn newton_schulz(matrix: &mut [f32], columns: usize) {
        const STRIP: usize = 32;
        let before = matrix.to_vec();
        for strip in (0..columns).step_by(STRIP) {
            let part = |row: &[f32]| row[strip..].as_chunks::<STRIP>().0[0];
            let mut rows: Vec<_> = before.chunks(columns).map(part).collect();
            let mut gram = vec![[0.0; STRIP]; columns];
            add_product(&mut gram, |column, row| before[row * columns + column], &rows);
            scale(rows.as_flattened_mut(), 2.0);
            add_product(&mut rows, |row, column| -before[row * columns + column], &gram);
            for (row, new) in matrix.chunks_mut(columns).zip(rows) {
                row[strip..strip + STRIP].copy_from_slice(&new);
            }
        }
    }
}

fn rescale(values: &mut [f32], norm: f32) {
    scale(values, norm / (values.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12));
}

fn scale(values: &mut [f32], factor: f32) {
    values.iter_mut().for_each(|value| *value *= factor);
}
