//! Whether trained weights mean in play what they meant in training.

use std::collections::BTreeMap;

use kaya::Network;
use kaya::training::{Model, add_scaled};

use super::gradient::Pass;
use super::samples::{Dataset, win_chance};
use crate::data::Game;
use crate::selfplay;

/// The largest [`quantisation_errors`] of weights that are fit to play.
pub const QUANTISATION_LIMITS: [f32; 2] = [0.02, 0.25];

/// The mean differences, on held-out positions, between the model in floating point with nothing
/// rounded and the engine's integers: in expected score, and in the logits of the likely moves.
pub fn quantisation_errors(model: &Model, data: &Dataset) -> [f32; 2] {
    const POSITIONS_PER_RULE: usize = 200;
    /// How far below the best logit a move counts as likely.
    const LIKELY: f32 = 3.0;
    let mut copy = Model::zero();
    copy.values_mut().copy_from_slice(model.values());
    let (network, mut pass) = (Network::from(copy), Pass::exact());
    let (mut values, mut logits) = (Vec::new(), Vec::new());
    for samples in data.validation.batches(usize::MAX) {
        let spaced = samples.iter().copied().step_by(samples.len().div_ceil(POSITIONS_PER_RULE));
        let batch: Vec<_> = spaced.collect();
        for (&sample, (value, policy)) in batch.iter().zip(pass.predict(model, data, &batch)) {
            let game = data.replay(sample);
            let in_play = win_chance(network.evaluate(&game).value);
            values.push(in_play - 1.0 / (1.0 + (-value).exp()));
            let in_play: BTreeMap<_, _> = network.policy(&game).into_iter().collect();
            let top = policy.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
            for (point, logit) in policy.into_iter().filter(|&(_, logit)| logit > top - LIKELY) {
                logits.push(in_play[&point] as f32 / 16.0 - (logit - top));
            }
        }
    }
    let mean = |errors: Vec<f32>| {
        errors.iter().map(|error| error.abs()).sum::<f32>() / errors.len().max(1) as f32
    };
    [values, logits].map(mean)
}

/// A table of the expected scores that the games' searches announced, beside the points then
/// scored.
pub fn calibration(games: &[Game]) -> String {
    const BINS: usize = 10;
    let mut bins = [[0.0; 3]; BINS];
    for game in games {
        // A random move breaks the link between the scores before it and the result. Scores far
        // from the end are lost to that more often, so the remaining ones weigh more.
        let mut weight = 1.0;
        let turns = game.turns.iter().zip(game.threat_levels()).enumerate().rev();
        for (number, (turn, level)) in
            turns.take_while(|(_, (turn, _))| turn.played_score().is_some())
        {
            weight /= 1.0 - selfplay::exploration_chance(level, turn.score) as f32;
            let chance = win_chance(turn.score);
            let points =
                game.winner().map_or(0.5, |winner| f32::from(winner == game.mover(number)));
            if !turn.score.is_proven() {
                let bin = &mut bins[((chance * BINS as f32) as usize).min(BINS - 1)];
                add_scaled(bin, weight, &[1.0, chance, points]);
            }
        }
    }
    let row = |[count, chance, points]: [f32; 3]| {
        format!("{:>9.3} {:>6.3} {count:>9.0}\n", chance / count, points / count)
    };
    let rows = bins.into_iter().filter(|bin| bin[0] > 0.0).map(row);
    ["announced scored positions\n".into()].into_iter().chain(rows).collect()
}
