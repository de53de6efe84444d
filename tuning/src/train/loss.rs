//! What training minimises, and the figures that it reports.

use std::fmt;

use kaya::Score;
use kaya::training::{SCORE_SCALE, UNCERTAINTY_LIMIT};

use super::gradient::FULL;
use super::samples::{Sample, win_chance};

/// The weight of each stage's value. The fast one stands only far from a search's window.
const VALUE_WEIGHTS: [f32; 2] = [0.4, 1.0];
/// The same for its policy. The fast one chooses the tower's points.
const POLICY_WEIGHTS: [f32; 2] = [0.04, 0.15];
/// The same for half the squared error of the uncertainty, and of the chance of a draw.
const UNCERTAINTY_WEIGHT: f32 = 0.1;
const DRAW_WEIGHT: f32 = 0.1;
/// Positions with a larger value are decided, and the search's margins hardly matter there.
const UNDECIDED: f32 = 700.0 / SCORE_SCALE;

/// Sums over positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    /// What training minimises.
    pub total: f64,
    /// Those whose value a search may need, and each stage's squared error there.
    valued: f64,
    values: [f64; 2],
    /// Those whose game has a result, and the squared error of the chance of a draw there.
    results: f64,
    draw: f64,
    /// The positions that have a move to learn.
    moves: f64,
    policies: [f64; 2],
    hits: f64,
}

impl Loss {
    /// Adds the loss of each stage's value and uncertainty, and returns their errors. `score` is the
    /// search's.
    #[inline(always)]
    pub fn judge_values(
        &mut self,
        stages: [[f32; 2]; 2],
        sample: Sample,
        score: Score,
    ) -> [[f32; 2]; 2] {
        // A search asks for the fours first, so a value must tell what is left if they fail.
        if sample.is_won_by_fours {
            return Default::default();
        }
        self.valued += 1.0;
        [0, 1].map(|stage| {
            let ([value, uncertainty], weight) = (stages[stage], VALUE_WEIGHTS[stage]);
            let error = self.cross_entropy(weight, value, sample.target);
            self.values[stage] += f64::from(error / weight).powi(2);

            // Rounded, the value is a constant to the gradient: it must not move to fit its
            // uncertainty.
            let guess = (16.0 * value).round() / 16.0;
            let miss =
                (score.value() as f32 - guess * SCORE_SCALE).abs().min(UNCERTAINTY_LIMIT as f32);
            let weight = if guess.abs() < UNDECIDED { UNCERTAINTY_WEIGHT } else { 0.0 };
            [error, self.square(weight, uncertainty - miss / SCORE_SCALE)]
        })
    }

    /// The same for the head's `draw` output.
    #[inline(always)]
    pub fn judge_draw(&mut self, draw: f32, sample: Sample, score: Score) -> f32 {
        let Some(is_drawn) = sample.is_drawn else { return 0.0 };
        self.results += 1.0;
        let most = 1.0 - (2.0 * win_chance(score) - 1.0).abs();
        // A share beyond its range is right if the result lies on that side.
        let share = if is_drawn { draw.min(1.0) } else { draw.max(0.0) };
        let miss = most * share - f32::from(is_drawn);
        self.draw += f64::from(miss * miss);
        self.square(DRAW_WEIGHT, miss) * most * f32::from(share == draw)
    }

    #[inline(always)]
    fn cross_entropy(&mut self, weight: f32, logit: f32, target: f32) -> f32 {
        let loss = f64::from(logit).exp().ln_1p() - f64::from(logit) * f64::from(target);
        self.total += f64::from(weight) * loss;
        weight * (1.0 / (1.0 + (-logit).exp()) - target)
    }

    #[inline(always)]
    fn square(&mut self, weight: f32, error: f32) -> f32 {
        self.total += f64::from(weight) * f64::from(error).powi(2) / 2.0;
        weight * error
    }

    /// Adds the loss of each policy's logits, beside `silent` more that are zero. Each logit becomes
    /// its error. `target` has the places of the good moves, best first, and their shares.
    #[inline(always)]
    pub fn judge_policies(
        &mut self,
        policies: &mut [Vec<f32>; 2],
        silent: usize,
        target: &[(usize, f32)],
    ) {
        let Some(&(best, _)) = target.first() else {
            return policies.iter_mut().for_each(|logits| logits.fill(0.0));
        };
        self.moves += 1.0;
        for (policy, logits) in policies.iter_mut().enumerate() {
            let weight = POLICY_WEIGHTS[policy];
            let top = logits.iter().copied().fold(0.0, f32::max);
            self.hits += f64::from(policy == FULL && logits[best] == top);
            let chosen: f32 = target.iter().map(|&(place, share)| share * logits[place]).sum();
            logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
            let sum = logits.iter().sum::<f32>() + silent as f32 * (-top).max(-30.0).exp();
            logits.iter_mut().for_each(|chance| *chance *= weight / sum);
            target.iter().for_each(|&(place, share)| logits[place] -= weight * share);
            let surprise = f64::from(sum.ln() + top - chosen);
            self.policies[policy] += surprise;
            self.total += f64::from(weight) * surprise;
        }
    }

    /// The mean squared error of the full value's expected score.
    pub fn value(&self) -> f64 {
        self.values[FULL] / self.valued.max(1.0)
    }

    /// The mean cross-entropy of the full policy.
    pub fn policy(&self) -> f64 {
        self.policies[FULL] / self.moves.max(1.0)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [fast_value, full_value] = self.values.map(|sum| sum / self.valued.max(1.0));
        let [fast, full] = self.policies.map(|sum| sum / self.moves.max(1.0));
        write!(
            f,
            "value {fast_value:.5} fast, {full_value:.5} full; draw {:.5}; \
             policy {fast:.3} fast, {full:.3} full; first choice {:.1}%",
            self.draw / self.results.max(1.0),
            100.0 * self.hits / self.moves.max(1.0),
        )
    }
}

impl std::ops::Add for Loss {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            valued: self.valued + other.valued,
            values: std::array::from_fn(|n| self.values[n] + other.values[n]),
            results: self.results + other.results,
            draw: self.draw + other.draw,
            moves: self.moves + other.moves,
            policies: std::array::from_fn(|n| self.policies[n] + other.policies[n]),
            hits: self.hits + other.hits,
        }
    }
}

impl std::iter::Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        losses.fold(Self::default(), |sum, loss| sum + loss)
    }
}
