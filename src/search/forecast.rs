//! A forecast of the tower's value, which decides whether the tower is worth its cost.
//!
//! What the fast value overlooks tends to last. So the forecast adds the *gaps* between the two
//! values that the search has seen nearby: along the line, at the siblings, and after the same
//! moves elsewhere. It also leans toward the parent's value, and counts on an unlikely move being
//! a bad one.

use super::correction::Contexts;
use super::params::Params;
use super::worker::MAX_PLY;
use crate::game::Score;
use crate::nnue::Evaluation;

/// No difference between two values counts for more.
const LARGEST_GAP: i32 = 800;
/// No move counts as less likely.
const LEAST_LOGIT: i32 = -60;
/// The share of a new error in a running mean, in 64ths: for each of [`Contexts::last_moves`], and
/// for the siblings.
const MOVE_RATES: [i32; 2] = [28, 10];
const SIBLING_RATE: i32 = 26;

/// What a node expects of its children. Values are from their side.
#[derive(Clone, Copy, Default)]
struct Expectation {
    /// The node's own value and uncertainty, by the tower.
    value: i32,
    uncertainty: i32,
    /// The node's own gap.
    gap: i32,
    /// The gap that the line leaves to every child.
    inherited: i32,
    /// What the move to the present child has given away.
    concession: i32,
    /// The running mean of what all that left unexplained in the children so far.
    siblings: i32,
}

pub struct Forecaster {
    /// By the children's ply.
    expectations: [Expectation; MAX_PLY + 1],
    /// The running means of what the line left unexplained, by context.
    errors: [i16; Contexts::PLACES],
}

impl Forecaster {
    pub fn new() -> Self {
        Self { expectations: [Expectation::default(); _], errors: [0; _] }
    }

    /// Prepares for the children of the node at `ply`, which has these evaluations.
    #[inline]
    pub fn expand(&mut self, ply: usize, fast: Evaluation, full: Evaluation, params: &Params) {
        let gap = difference(fast.value.value(), full.value.value());
        let inherited = gap * params.forecast_parent
            - self.expectations[ply].gap * params.forecast_grandparent
            + full.uncertainty * params.forecast_uncertainty;
        self.expectations[ply + 1] = Expectation {
            value: -full.value.value(),
            uncertainty: full.uncertainty,
            gap,
            inherited: inherited / 64 - params.forecast_discount,
            concession: 0,
            siblings: 0,
        };
    }

    /// Prepares for that node's move with `logit`.
    #[inline]
    pub fn choose(&mut self, ply: usize, logit: i32, params: &Params) {
        let next = &mut self.expectations[ply + 1];
        next.concession =
            -logit.max(LEAST_LOGIT) * next.uncertainty * params.forecast_policy / 4096;
    }

    /// The node at `ply` must block a four, and so hands on what was expected of it.
    #[inline]
    pub fn pass_on(&mut self, ply: usize, params: &Params) {
        let Expectation { value, uncertainty, gap, concession, .. } = self.expectations[ply];
        self.expectations[ply + 1] = Expectation {
            value: -value,
            uncertainty,
            gap: -gap,
            inherited: -gap * params.forecast_block / 64 - params.forecast_block_discount,
            concession: -concession / 2,
            siblings: 0,
        };
    }

    /// What the tower will probably make of the node at `ply`.
    #[inline]
    pub fn forecast(
        &self,
        ply: usize,
        fast: Evaluation,
        contexts: Contexts,
        params: &Params,
    ) -> Evaluation {
        let [last, own] = contexts.last_moves().map(|place| i32::from(self.errors[place]));
        let learnt = last * params.forecast_last
            + own * params.forecast_own
            + self.expectations[ply].siblings * params.forecast_siblings;
        Evaluation { value: Score::estimate(self.by_line(ply, fast, params) + learnt / 64), ..fast }
    }

    /// Notes what the tower did make of it.
    #[inline]
    pub fn learn(
        &mut self,
        ply: usize,
        fast: Evaluation,
        full: Evaluation,
        contexts: Contexts,
        params: &Params,
    ) {
        let error = difference(full.value.value(), self.by_line(ply, fast, params));
        let toward = |mean: i32, rate: i32| mean + (error - mean) * rate / 64;
        for (place, rate) in contexts.last_moves().into_iter().zip(MOVE_RATES) {
            self.errors[place] = toward(self.errors[place].into(), rate) as i16;
        }
        self.expectations[ply].siblings = toward(self.expectations[ply].siblings, SIBLING_RATE);
    }

    /// The forecast that the line alone gives.
    #[inline]
    fn by_line(&self, ply: usize, fast: Evaluation, params: &Params) -> i32 {
        let Expectation { value, inherited, concession, .. } = self.expectations[ply];
        let fast = fast.value.value();
        fast + difference(value, fast) * params.forecast_value / 64 + inherited + concession
    }
}

fn difference(value: i32, other: i32) -> i32 {
    (value - other).clamp(-LARGEST_GAP, LARGEST_GAP)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;

    fn evaluation(value: i32) -> Evaluation {
        Evaluation { value: Score::estimate(value), uncertainty: 200 }
    }

    fn contexts() -> Contexts {
        Contexts::of(&position(Rule::Freestyle, "h8"))
    }

    /// A forecaster whose root has a fast value of 0, and this one from the tower.
    fn after_root(full: i32) -> Forecaster {
        let mut forecaster = Forecaster::new();
        forecaster.expand(0, evaluation(0), evaluation(full), &Params::default());
        forecaster
    }

    /// The forecast for a fast value of 0.
    fn forecast(forecaster: &Forecaster, ply: usize) -> i32 {
        forecaster.forecast(ply, evaluation(0), contexts(), &Params::default()).value.value()
    }

    #[test]
    fn an_overlooked_advantage_stays_with_its_side_even_through_a_four() {
        let mut forecaster = after_root(400);
        forecaster.pass_on(1, &Params::default());
        assert!((-400..-100).contains(&forecast(&forecaster, 1)));
        assert!((100..400).contains(&forecast(&forecaster, 2)));
    }

    #[test]
    fn an_unlikely_move_favours_the_opponent() {
        let mut forecaster = after_root(0);
        let [likely, unlikely, absurd] = [0, LEAST_LOGIT, -256].map(|logit| {
            forecaster.choose(0, logit, &Params::default());
            forecast(&forecaster, 1)
        });
        assert!(unlikely > likely + 30 && absurd == unlikely, "{likely} {unlikely} {absurd}");
    }

    #[test]
    fn a_steady_gap_is_learnt() {
        let mut forecaster = after_root(0);
        (0..2).for_each(|_| {
            forecaster.learn(1, evaluation(0), evaluation(300), contexts(), &Params::default())
        });
        assert!((150..350).contains(&forecast(&forecaster, 1)));
    }
}
