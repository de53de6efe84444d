//! Fits the uncertainty: how far from the network's value a short search ends up.
//!
//! Its target depends on the value, so it is fitted last, by least squares on the finished head.

use kaya::tools::Random;
use kaya::training::{HEAD_WEIGHT_LIMIT, HIDDEN, Model, SCORE_SCALE, UNCERTAINTY_LIMIT};

use super::gradient::Pass;
use super::samples::Dataset;

/// The last hidden layer, and a bias.
const TERMS: usize = HIDDEN + 1;
/// The most positions that the fit reads, in batches.
const MOST_BATCHES: usize = 256;
/// Positions with a larger value are decided, and the margins hardly matter there.
const UNDECIDED: f32 = 700.0 / SCORE_SCALE;
/// The cost of a squared weight, which keeps those of rarely active units small.
const RIDGE: f64 = 1.0;

/// A row of coefficients, then its right-hand side.
type Equation = [f64; TERMS + 1];

pub fn fit(model: &mut Model, data: &Dataset, batch_size: usize, random: &mut Random) {
    let mut equations = [[0.0; TERMS + 1]; TERMS];
    let mut pass = Pass::new();
    for _ in 0..data.training.count().div_ceil(batch_size).min(MOST_BATCHES) {
        let batch = data.training.draw(batch_size, random);
        for (&sample, head) in batch.iter().zip(pass.heads(model, data, &batch)) {
            if head.value.abs() < UNDECIDED {
                let miss = (data.score(sample).value() as f32 - head.value * SCORE_SCALE).abs();
                observe(
                    &mut equations,
                    &head.second,
                    miss.min(UNCERTAINTY_LIMIT as f32) / SCORE_SCALE,
                );
            }
        }
    }
    model.uncertainty = solve(equations).map(|weight| [weight]);
}

/// Adds one position to the normal equations.
fn observe(equations: &mut [Equation; TERMS], hidden: &[f32; HIDDEN], target: f32) {
    let mut row = [1.0; TERMS + 1];
    row[..HIDDEN].copy_from_slice(&hidden.map(f64::from));
    row[TERMS] = target.into();
    for (equation, factor) in equations.iter_mut().zip(row) {
        equation.iter_mut().zip(row).for_each(|(sum, term)| *sum += factor * term);
    }
}

/// Gauss-Jordan elimination. The ridge makes the matrix positive definite, so no pivot is zero.
fn solve(mut equations: [Equation; TERMS]) -> [f32; TERMS] {
    (0..TERMS).for_each(|term| equations[term][term] += RIDGE);
    for term in 0..TERMS {
        let pivot = equations[term].map(|value| value / equations[term][term]);
        for equation in &mut equations {
            let factor = equation[term];
            equation.iter_mut().zip(pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        equations[term] = pivot;
    }
    equations.map(|equation| (equation[TERMS] as f32).clamp(-HEAD_WEIGHT_LIMIT, HEAD_WEIGHT_LIMIT))
}
