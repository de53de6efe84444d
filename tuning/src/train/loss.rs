//! What training minimises, and the figures that it reports.

/// The weight of each policy's cross-entropy beside the value's.
const POLICY_WEIGHT: f32 = 0.1;

/// Sums over positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    positions: f64,
    /// What training minimises.
    pub total: f64,
    squared_error: f64,
    moves: f64,
    surprise: f64,
    hits: f64,
}

impl Loss {
    /// The loss of a value's `logit`, and its gradient.
    #[inline(always)]
    pub fn of_value(logit: f32, target: f32) -> (Self, f32) {
        let error = 1.0 / (1.0 + (-logit).exp()) - target;
        let total = f64::from(logit).exp().ln_1p() - f64::from(logit) * f64::from(target);
        let squared_error = f64::from(error * error);
        (Self { positions: 1.0, total, squared_error, ..Self::default() }, error)
    }

    /// The loss of `logits`, beside `silent` more that are zero. Each becomes its gradient.
    #[inline(always)]
    pub fn of_policy(logits: &mut [f32], silent: f32, best: usize) -> Self {
        let (top, chosen) = (logits.iter().copied().fold(0.0, f32::max), logits[best]);
        logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
        let sum = logits.iter().sum::<f32>() + silent * (-top).max(-30.0).exp();
        logits.iter_mut().for_each(|chance| *chance *= POLICY_WEIGHT / sum);
        logits[best] -= POLICY_WEIGHT;
        let surprise = f64::from(sum.ln() + top - chosen);
        let (total, hits) = (f64::from(POLICY_WEIGHT) * surprise, f64::from(chosen == top));
        Self { total, moves: 1.0, surprise, hits, ..Self::default() }
    }

    /// The same loss, minimised but left out of the figures.
    pub fn unreported(self) -> Self {
        Self { total: self.total, ..Self::default() }
    }

    /// The mean squared error of the expected score.
    pub fn value(&self) -> f64 {
        self.squared_error / self.positions.max(1.0)
    }

    /// The mean cross-entropy of the policy, after its refinement.
    pub fn policy(&self) -> f64 {
        self.surprise / self.moves.max(1.0)
    }

    /// How often the policy's first choice is the search's.
    pub fn accuracy(&self) -> f64 {
        self.hits / self.moves.max(1.0)
    }
}

impl std::ops::Add for Loss {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            total: self.total + other.total,
            squared_error: self.squared_error + other.squared_error,
            moves: self.moves + other.moves,
            surprise: self.surprise + other.surprise,
            hits: self.hits + other.hits,
        }
    }
}
