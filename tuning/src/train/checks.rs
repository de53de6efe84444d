//! Whether trained weights mean in play what they meant in training.

use kaya::Network;
use kaya::training::{Model, add_scaled};

use super::gradient::Pass;
use super::samples::{Dataset, win_chance};
use crate::data::Game;
use crate::selfplay;

/// The largest [`quantisation_error`] of weights that are fit to play.
pub const QUANTISATION_LIMIT: f32 = 0.02;

/// The mean difference in expected score, on held-out positions, between the model in floating
/// point with nothing rounded and the engine's integers.
pub fn quantisation_error(model: &Model, data: &Dataset) -> f32 {
    const POSITIONS_PER_RULE: usize = 1000;
    let network = Network::from(Box::new(*model));
    let mut errors = Vec::new();
    for samples in data.validation.batches(usize::MAX) {
        let spaced = samples.iter().copied().step_by(samples.len().div_ceil(POSITIONS_PER_RULE));
        let batch: Vec<_> = spaced.collect();
        for (&sample, head) in batch.iter().zip(Pass::exact().heads(model, data, &batch)) {
            let in_play = win_chance(network.evaluate(&data.replay(sample)).value);
            errors.push((in_play - 1.0 / (1.0 + (-head.value).exp())).abs());
        }
    }
    errors.iter().sum::<f32>() / errors.len() as f32
}

/// A table of the expected scores that the games' searches announced, beside the points then
/// scored.
pub fn calibration<'a>(games: impl Iterator<Item = &'a Game>) -> String {
    const BINS: usize = 10;
    let mut bins = [[0.0; 3]; BINS];
    for game in games {
        // A random move breaks the link between the scores before it and the result. Scores far
        // from the end are lost to that more often, so the remaining ones weigh more.
        let mut weight = 1.0;
        let turns = game.turns.iter().zip(game.threat_levels()).enumerate().rev();
        for (number, (turn, level)) in turns.take_while(|(_, (turn, _))| turn.played == turn.best) {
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
