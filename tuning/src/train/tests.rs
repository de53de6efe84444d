use kaya::tools::random_for;
use kaya::training::{CHANNELS, HIDDEN, MAPPING, Model, UNCERTAINTY_LIMIT};
use kaya::{Network, Point, Rule, Score, Size};
use rand::RngExt;

use super::gradient::Pass;
use super::samples::Dataset;
use super::{checks, optimiser, revival, uncertainty};
use crate::data::{Game, Turn};
use crate::selfplay;

fn dataset() -> Dataset {
    let network = Network::built_in();
    // Games 39, 79 and so on are held out.
    let indices = (0..12).flat_map(|n| [n, 40 * n + 39]);
    Dataset::new(indices.map(|index| selfplay::play(1, index, 100, &network)).collect())
}

/// Along a random direction in each layer, the loss must change as the gradient says.
#[test]
fn the_gradient_matches_finite_differences() {
    // Stored games, so that no change to the search moves a position onto a kink of the loss.
    let games = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/files/1-of-1.games");
    let data = Dataset::new(crate::data::load(&[games.into()]).unwrap());
    let mut random = random_for(1, 0);
    let model = optimiser::random_model(&mut random);
    let batch: Vec<_> = (0..6).flat_map(|_| data.training.draw(5, &mut random)).collect();
    let mut pass = Pass::exact();
    pass.run(&model, &data, &batch, true);
    let gradient = pass.gradient.clone();

    type Layer = fn(&mut Model) -> &mut [f32];
    let layers: [Layer; 10] = [
        |model| model.embedding.as_flattened_mut(),
        |model| model.mapping_hidden.as_flattened_mut(),
        |model| model.mapping_output.as_flattened_mut(),
        |model| model.first.as_flattened_mut(),
        |model| model.second.as_flattened_mut(),
        |model| model.query.as_flattened_mut(),
        |model| model.value.as_flattened_mut(),
        |model| model.gates.as_flattened_mut(),
        |model| model.last_moves.as_flattened_mut(),
        |model| model.refinement_query.as_flattened_mut(),
    ];
    for (number, layer) in layers.into_iter().enumerate() {
        // Signs that follow the gradient keep the terms from cancelling into rounding noise.
        let slopes = layer(&mut gradient.clone()).to_vec();
        let step: Vec<f32> =
            slopes.iter().map(|slope| slope.signum() * random.random_range(-1e-5..5e-5)).collect();
        let [down, up] = [-1.0, 1.0].map(|sign| {
            let mut moved = model.clone();
            layer(&mut moved)
                .iter_mut()
                .zip(&step)
                .for_each(|(weight, step)| *weight += sign * step);
            pass.run(&moved, &data, &batch, false).total
        });
        let predicted: f32 = slopes.iter().zip(&step).map(|(slope, step)| slope * step).sum();
        let ratio = (up - down) / 2.0 / f64::from(predicted);
        assert!((ratio - 1.0).abs() < 0.02, "layer {number}: {ratio}");
    }
}

#[test]
fn the_built_in_weights_survive_quantisation_and_coarse_ones_do_not() {
    let (data, mut model) = (dataset(), Box::new(*Network::built_in().model()));
    assert!(checks::quantisation_error(&model, &data) < checks::QUANTISATION_LIMIT);
    // Lines this faint are mostly rounded away, while the head still depends on them.
    model.mapping_output.as_flattened_mut().iter_mut().for_each(|weight| *weight /= 20.0);
    model.first[..CHANNELS].as_flattened_mut().iter_mut().for_each(|weight| *weight *= 20.0);
    assert!(checks::quantisation_error(&model, &data) > checks::QUANTISATION_LIMIT);
}

#[test]
fn the_engine_rates_moves_as_the_trainer_does() {
    let (data, network, mut pass) = (dataset(), Network::built_in(), Pass::new());
    let mut errors = Vec::new();
    for sample in data.validation.batches(7).into_iter().map(|batch| batch[0]) {
        let in_play = network.policy(&data.replay(sample));
        let logits = pass.policy(network.model(), &data, sample);
        let top = logits.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
        for (point, logit) in logits.into_iter().filter(|&(_, logit)| logit > top - 3.0) {
            let &(_, sixteenths) = in_play.iter().find(|other| other.0 == point).unwrap();
            errors.push((sixteenths as f32 - 16.0 * (logit - top)).abs());
        }
    }
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    assert!(errors.len() > 200 && mean < 1.5, "{mean} over {} moves", errors.len());
}

#[test]
fn the_fitted_uncertainty_tells_the_engine_where_its_value_will_miss() {
    let (data, mut model) = (dataset(), Box::new(*Network::built_in().model()));
    model.uncertainty.fill([0.0]);
    uncertainty::fit(&mut model, &data, 1024, &mut random_for(3, 0));
    for network in [Network::from(model).into(), Network::built_in()] {
        let uncertainty_and_miss = |&sample| {
            let guess = network.evaluate(&data.replay(sample));
            let miss = (data.score(sample).value() - guess.value.value()).abs();
            (guess.value.value().abs() < 700)
                .then_some((guess.uncertainty, miss.min(UNCERTAINTY_LIMIT)))
        };
        let held_out = data.validation.batches(usize::MAX).concat();
        let mut pairs: Vec<_> = held_out.iter().filter_map(uncertainty_and_miss).collect();
        pairs.sort_by_key(|&(uncertainty, _)| uncertainty);
        let (quiet, sharp) = pairs.split_at(pairs.len() / 2);
        let [quiet, sharp] = [quiet, sharp].map(|half| half.iter().map(|pair| pair.1).sum::<i32>());
        assert!(3 * sharp > 4 * quiet, "{sharp} against {quiet}");
    }
}

#[test]
fn revival_wakes_dead_units_and_changes_no_output() {
    let (data, mut random) = (dataset(), random_for(2, 0));
    let mut model = optimiser::random_model(&mut random);
    model.embedding.iter_mut().for_each(|row| row[1] = -1.0);
    model.mapping_hidden[MAPPING][2] = -99.0;
    [3, CHANNELS + 3].into_iter().for_each(|column| model.mapping_output[MAPPING][column] = -99.0);
    model.first[CHANNELS..].iter_mut().for_each(|bias| bias[4] = -99.0);
    model.second[HIDDEN][5] = -99.0;
    let batch: Vec<_> = (0..20).flat_map(|_| data.training.draw(20, &mut random)).collect();
    let mut pass = Pass::exact();
    let mut measure = |model: &Model| {
        let loss = pass.run(model, &data, &batch, true).total;
        let mut squares = pass.gradient.clone();
        squares.values_mut().iter_mut().for_each(|slope| *slope *= *slope);
        let rows = [
            &squares.mapping_hidden[1][..],
            &squares.mapping_output[2],
            &squares.first[3],
            &squares.second[4],
            &squares.query[5],
        ];
        (loss, rows.map(|row| row.iter().any(|&square| square > 0.0)), squares)
    };
    let (before, awake, squares) = measure(&model);
    assert_eq!(awake, [false; 5]);
    revival::revive(&mut model, &squares, &mut random);
    let (after, awake, _) = measure(&model);
    assert_eq!(awake, [true; 5]);
    assert!((after / before - 1.0).abs() < 1e-3, "{before} became {after}");
}

#[test]
fn targets_look_ahead_but_not_past_a_random_move() {
    let turn = |x, best_x, score| Turn {
        played: Point::new(x, x % 3),
        best: Point::new(best_x, best_x % 3),
        score,
    };
    let turns =
        vec![turn(0, 9, Score::DRAW), turn(4, 4, Score::DRAW), turn(8, 8, Score::loss_in(8))];
    let game =
        Game { index: 0, rule: Rule::Freestyle, size: Size::FIFTEEN, opening: Vec::new(), turns };
    let data = Dataset::new(vec![game]);
    let targets = data.training.batches(9)[0].iter().map(|sample| (1000.0 * sample.target).round());
    assert_eq!(targets.collect::<Vec<_>>(), [0.0, 960.0, 500.0]);
}

#[test]
fn calibration_sets_each_score_beside_its_result() {
    let turn = |x, score| Turn { played: Point::new(x, x % 3), best: Point::new(x, x % 3), score };
    let turns =
        vec![turn(0, Score::estimate(400)), turn(4, Score::DRAW), turn(8, Score::win_in(9))];
    let game =
        Game { index: 0, rule: Rule::Freestyle, size: Size::FIFTEEN, opening: Vec::new(), turns };
    let rows =
        ["announced scored positions", "    0.500  0.000         1", "    0.731  1.000         1"];
    assert!(checks::calibration([&game].into_iter()).lines().eq(rows));
}
