//! Ratings fitted jointly to all games: the Bradley-Terry model, by maximum likelihood.

use std::f64::consts::LN_10;

/// The fit ends when no rating moves by this much, in natural logarithms of odds.
const TOLERANCE: f64 = 1e-9;
const MAX_SWEEPS: usize = 50_000;

/// Each engine's Elo, from the `points` that each took from each other. The mean of engines that
/// games connect is 0, and an engine without a game has no rating.
pub fn fit(points: &[Vec<f64>]) -> Vec<Option<f64>> {
    let points = with_virtual_draws(points);
    let connected = reachability(&points);
    let engines = || 0..points.len();
    let mut strengths = vec![0.0f64; points.len()];
    // Newman's fixed-point iteration: at the maximum, an engine's points won and its points lost
    // are equal when each is weighted by how unlikely it was.
    for _ in 0..MAX_SWEEPS {
        let mut largest_step = 0.0f64;
        for one in engines().filter(|&one| connected[one][one]) {
            let (mut won, mut lost) = (0.0, 0.0);
            for other in engines() {
                let odds = (strengths[one] - strengths[other]).exp();
                won += points[one][other] / (1.0 + odds);
                lost += points[other][one] / (1.0 + odds.recip());
            }
            let step = f64::ln(won / lost);
            strengths[one] += step;
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < TOLERANCE {
            break;
        }
    }
    let rating = |one: usize| {
        let group = || engines().filter(|&other| connected[one][other]);
        let mean = group().map(|other| strengths[other]).sum::<f64>() / group().count() as f64;
        connected[one][one].then(|| (strengths[one] - mean) * 400.0 / LN_10)
    };
    engines().map(rating).collect()
}

/// A clean sweep makes the likeliest gap infinite, unless the loser took points from the winner
/// through other engines. Only such a meeting gets a prior, of BayesElo's kind: each engine has one
/// virtual draw, which its meetings share by their number of games.
fn with_virtual_draws(points: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let reaches = reachability(points);
    let engines = || 0..points.len();
    let games = |one: usize, other: usize| points[one][other] + points[other][one];
    let totals: Vec<f64> =
        engines().map(|one| engines().map(|other| games(one, other)).sum()).collect();
    let padded = |one: usize, other: usize| {
        let (games, is_bounded) = (games(one, other), reaches[one][other] && reaches[other][one]);
        if games == 0.0 || is_bounded {
            return points[one][other];
        }
        let draws = (games / totals[one] + games / totals[other]) / 2.0;
        points[one][other] + draws / 2.0
    };
    engines().map(|one| engines().map(|other| padded(one, other)).collect()).collect()
}

/// Whether a chain of points taken leads from each engine to each other (Warshall's algorithm).
fn reachability(points: &[Vec<f64>]) -> Vec<Vec<bool>> {
    let mut reaches: Vec<Vec<_>> =
        points.iter().map(|row| row.iter().map(|&taken| taken > 0.0).collect()).collect();
    for via in 0..points.len() {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, onward)| *reached |= onward);
        }
    }
    reaches
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratings after meetings of two engines, with the points of each.
    fn ratings(engines: usize, meetings: &[(usize, usize, f64, f64)]) -> Vec<Option<i64>> {
        let mut points = vec![vec![0.0; engines]; engines];
        for &(one, other, won, lost) in meetings {
            (points[one][other], points[other][one]) = (won, lost);
        }
        fit(&points).into_iter().map(|rating| rating.map(|elo| elo.round() as i64)).collect()
    }

    #[test]
    fn finds_the_ratings_that_explain_the_results_exactly() {
        // Odds of 3 to 1 are 190.8 Elo.
        let meetings = [(0, 1, 30.0, 10.0), (1, 2, 3.0, 1.0), (0, 2, 90.0, 10.0)];
        assert_eq!(ratings(3, &meetings), [191, 0, -191].map(Some));
    }

    #[test]
    fn a_sweep_is_finite_and_worth_more_than_any_other_result() {
        assert_eq!(ratings(2, &[(0, 1, 40.0, 0.0)]), [382, -382].map(Some));
        assert_eq!(ratings(2, &[(0, 1, 39.5, 0.5)]), [380, -380].map(Some));
    }

    #[test]
    fn sweeps_in_a_circle_need_no_prior() {
        let meetings = [(0, 1, 2.0, 0.0), (1, 2, 2.0, 0.0), (2, 0, 2.0, 0.0)];
        assert_eq!(ratings(3, &meetings), [Some(0); 3]);
    }

    #[test]
    fn groups_that_never_met_are_each_centred() {
        let found = ratings(5, &[(0, 1, 3.0, 1.0), (2, 3, 1.0, 9.0)]);
        assert_eq!(found, [Some(95), Some(-95), Some(-191), Some(191), None]);
    }
}
