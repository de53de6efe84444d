//! The first weights, and the steps that improve them.

use kaya::tools::Random;
use kaya::training::{CHANNELS, HEAD_WEIGHT_LIMIT, HIDDEN, MAPPING, Model, add_scaled};
use rand::RngExt;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.05;
/// A row of the refinement's tables acts alone, and so needs longer steps than a dense layer.
const TABLE_PACE: f32 = 4.0;

/// Random weights that keep each layer's values near one, and the lines small.
pub fn random_model(random: &mut Random) -> Box<Model> {
    let mut model = Model::zero();
    let mut fill =
        |values: &mut [f32], bound: f32| values.fill_with(|| random.random_range(-bound..bound));
    fill(model.embedding.as_flattened_mut(), 0.3);
    fill(model.mapping_hidden[..MAPPING].as_flattened_mut(), 0.2);
    fill(model.mapping_output[..MAPPING].as_flattened_mut(), 0.03);
    fill(model.first[..CHANNELS].as_flattened_mut(), 0.05);
    fill(model.second[..HIDDEN].as_flattened_mut(), 0.3);
    fill(model.query.as_flattened_mut(), 0.1);
    fill(model.value[..HIDDEN].as_flattened_mut(), 0.1);
    fill(model.gates.as_flattened_mut(), 0.1);
    fill(model.last_moves.as_flattened_mut(), 0.1);
    fill(model.refinement_query.as_flattened_mut(), 0.02);
    model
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

    /// Takes the `number`th step, counted from 1.
    pub fn step(&mut self, model: &mut Model, gradient: &Model, number: u64, rate: f32) {
        let unbias = |memory: f32| 1.0 / (1.0 - memory.powf(number as f32));
        let (mean_scale, variance_scale) = (unbias(MOMENTUM), unbias(VARIANCE_MEMORY));
        let mut step = Model::zero();
        let moments = self.mean.values_mut().iter_mut().zip(self.variance.values_mut());
        for ((step, &slope), (mean, variance)) in
            step.values_mut().iter_mut().zip(gradient.values()).zip(moments)
        {
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *variance += (1.0 - VARIANCE_MEMORY) * (slope * slope - *variance);
            *step = *mean * mean_scale / ((*variance * variance_scale).sqrt() + 1e-6);
        }
        orthogonalise(&mut step.embedding);
        orthogonalise(&mut step.mapping_hidden[..MAPPING]);
        orthogonalise(&mut step.mapping_output[..MAPPING]);
        orthogonalise(&mut step.first[..CHANNELS]);
        orthogonalise(&mut step.second[..HIDDEN]);
        orthogonalise(&mut step.query[..HIDDEN]);
        orthogonalise(&mut step.refinement_query[..HIDDEN]);
        let codebooks = step.gates.iter_mut().chain(&mut step.last_moves);
        codebooks.flatten().for_each(|step| *step *= TABLE_PACE);
        for (weight, step) in model.values_mut().iter_mut().zip(step.values()) {
            *weight -= rate * (step + WEIGHT_DECAY * *weight);
            *weight = weight.clamp(-HEAD_WEIGHT_LIMIT, HEAD_WEIGHT_LIMIT);
        }
    }
}

/// Brings a matrix's singular values close together by Newton-Schulz iteration, and its entries to
/// the size of a typical Adam step.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn orthogonalise<const O: usize>(rows: &mut [[f32; O]]) {
    const ITERATIONS: usize = 6;
    const TYPICAL_STEP: f32 = 0.3;
    rescale(rows.as_flattened_mut(), 1.0);
    for _ in 0..ITERATIONS {
        // X becomes 2 X - X X' X, which doubles the small singular values and keeps all below 1.1.
        let before = rows.to_vec();
        for (row, old) in rows.iter_mut().zip(&before) {
            let mut next = *old;
            add_scaled(&mut next, 1.0, old);
            for other in &before {
                add_scaled(&mut next, -super::layers::dot(old, other), other);
            }
            *row = next;
        }
    }
    let entries = (rows.len() * O) as f32;
    rescale(rows.as_flattened_mut(), TYPICAL_STEP * entries.sqrt());
}

fn rescale(values: &mut [f32], norm: f32) {
    let factor = norm / (values.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12);
    values.iter_mut().for_each(|value| *value *= factor);
}
