use std::sync::LazyLock;

use kaya::tools::{Random, random_for};
use kaya::training::{CHANNELS, FIRST, HIDDEN, MAPPING, Model, TOWER, UNCERTAINTY_LIMIT};
use kaya::{Engine, Limits, Network, Point, Rule, Score, Size};
use rand::RngExt;

use super::gradient::Pass;
use super::samples::Dataset;
use super::{Train, checks, optimiser, revival};
use crate::data::{self, Game, SideLine, Turn};
use crate::selfplay;
use crate::weights::Weights;

fn built_in() -> Box<Model> {
    Weights::or_built_in(None).unwrap().model()
}

/// Games of the built-in weights, all held out.
static FRESH: LazyLock<Dataset> = LazyLock::new(|| fresh_games(16));

fn fresh_games(count: u64) -> Dataset {
    let games = (0..count).map(|index| selfplay::play(1, index, 200, 0, &Network::built_in()));
    Dataset::new(Vec::new(), Some(games.collect()))
}

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/files/1-of-1.games");

/// Stored games, so that no change to the search moves a position onto a kink of the loss.
fn stored() -> Dataset {
    Dataset::new(data::load(&[STORED.into()]).unwrap(), None)
}

/// A new model in which the layers that begin at zero are random too.
fn random_model(random: &mut Random) -> Box<Model> {
    let mut model = Model::zero();
    optimiser::initialise(&mut model, random);
    for layer in Model::layers().into_iter().filter(|layer| layer.spread == 0.0) {
        model.values_mut()[layer.range].fill_with(|| random.random_range(-0.05..0.05));
    }
    model
}

/// Along a random direction in each layer, the loss must change as the gradient says.
#[test]
fn the_gradient_matches_finite_differences() {
    let (data, mut random) = (stored(), random_for(1, 0));
    let mut model = random_model(&mut random);
    // Logits that lie well apart seldom change places, which would change the tower's points.
    let lines = model.mapping.straight.iter_mut().chain(&mut model.mapping.diagonal);
    lines.flatten().chain(model.head.query.as_flattened_mut()).for_each(|weight| *weight *= 4.0);
    let (layers, mut pass) = (Model::layers(), Pass::exact());
    let mut misses = vec![Vec::new(); layers.len()];
    for _ in 0..9 {
        let batch = data.training.draw(2, &mut random);
        let here = pass.run(&model, &data, &batch, true).total;
        let gradient = pass.gradient.clone();
        for (layer, misses) in layers.iter().zip(&mut misses) {
            let slopes = &gradient.values()[layer.range.clone()];
            let steepness: f32 = slopes.iter().map(|slope| slope.abs()).sum();
            if steepness == 0.0 {
                continue;
            }
            // Signs that follow the gradient keep the terms from cancelling into rounding noise.
            let size = (1e-4 / steepness).clamp(2e-6, 2e-3);
            let step = |slope: &f32| slope.signum() * random.random_range(-1.0..5.0) * size;
            let step: Vec<f32> = slopes.iter().map(step).collect();
            let [down, up] = [-1.0, 1.0].map(|sign| {
                let mut moved = model.clone();
                let weights = moved.values_mut()[layer.range.clone()].iter_mut();
                weights.zip(&step).for_each(|(weight, step)| *weight += sign * step);
                pass.run(&moved, &data, &batch, false).total
            });
            let predicted: f32 = slopes.iter().zip(&step).map(|(slope, step)| slope * step).sum();
            // A step across a kink, where a unit wakes or a point joins the tower, tells nothing.
            if (up + down - 2.0 * here).abs() < 0.02 * (up - down).abs() {
                misses.push(((up - down) / 2.0 / f64::from(predicted) - 1.0).abs());
            }
        }
    }
    for (layer, mut misses) in layers.into_iter().zip(misses) {
        misses.sort_by(f64::total_cmp);
        let median = misses.get(misses.len().saturating_sub(1) / 2);
        let is_right = median.map_or(layer.name.starts_with("variant"), |&miss| miss < 0.02);
        assert!(is_right, "{}: {misses:?}", layer.name);
    }
}

#[test]
fn new_units_change_no_output_and_then_learn() {
    let (data, mut random) = (stored(), random_for(1, 0));
    let mut model =
        Model::decode(include_bytes!("../../tests/commands/files/weights.net")).unwrap();
    let (batch, mut pass) = (data.training.draw(30, &mut random), Pass::new());
    let before = pass.run(&model, &data, &batch, false).total;
    optimiser::initialise(&mut model, &mut random);
    assert_eq!(pass.run(&model, &data, &batch, true).total, before);
    let Model { mapping, head, tower, .. } = &*pass.gradient;
    let of_new_units = [&mapping.hidden[64..MAPPING].concat(), &head.second[32..FIRST].concat()];
    for slopes in of_new_units.into_iter().chain([&tower.policy.concat()]) {
        assert!(slopes.iter().any(|&slope| slope != 0.0));
    }
}

#[test]
fn the_built_in_weights_survive_quantisation_and_coarse_ones_do_not() {
    let is_too_much = |model: &Model| {
        let errors = checks::quantisation_errors(model, &FRESH);
        [0, 1].map(|n| errors[n] > checks::QUANTISATION_LIMITS[n])
    };
    let mut model = built_in();
    assert_eq!(is_too_much(&model), [false; 2]);
    // The engine's bytes stop at 2.
    let block = &mut model.blocks[0];
    block.update.as_flattened_mut().iter_mut().for_each(|weight| *weight *= 50.0);
    block.send.as_flattened_mut().iter_mut().for_each(|weight| *weight /= 50.0);
    assert!(is_too_much(&model)[1]);
    let mut model = built_in();
    // Lines this faint are mostly rounded away, while the head leans on them all the more.
    let lines = model.mapping.straight.iter_mut().chain(&mut model.mapping.diagonal);
    lines.flatten().for_each(|weight| *weight /= 20.0);
    model.head.first[..CHANNELS].as_flattened_mut().iter_mut().for_each(|weight| *weight *= 60.0);
    assert!(is_too_much(&model)[0]);
}

#[test]
fn training_ends_with_the_towers_weights_in_whole_bytes() {
    let out = tempfile::tempdir().unwrap();
    let train = Train {
        data: vec![STORED.into()],
        out: out.path().into(),
        from: None,
        validation: Some(STORED.into()),
        steps: 5,
        batches: 1,
        rate: 0.001,
        layer_rate: Vec::new(),
        seed: 1,
    };
    let model = Weights::read(&train.run().unwrap()).unwrap().model();
    let is_whole = |rows: &[[f32; TOWER]]| {
        rows[..TOWER].as_flattened().iter().all(|weight| (64.0 * weight).fract() == 0.0)
    };
    assert!(is_whole(&model.blocks[0].send) && is_whole(&model.tower.last));
    assert!(!is_whole(&model.tower.hidden));
}

#[test]
fn the_uncertainty_tells_the_engine_where_its_value_will_miss() {
    let uncertainty_and_miss = |&sample| {
        let guess = Network::built_in().evaluate(&FRESH.replay(sample));
        let miss = (FRESH.score(sample).value() - guess.value.value()).abs();
        (guess.value.value().abs() < 700)
            .then_some((guess.uncertainty, miss.min(UNCERTAINTY_LIMIT)))
    };
    let held_out = FRESH.validation.batches(usize::MAX).concat();
    let mut pairs: Vec<_> = held_out.iter().filter_map(uncertainty_and_miss).collect();
    pairs.sort_by_key(|&(uncertainty, _)| uncertainty);
    let (quiet, sharp) = pairs.split_at(pairs.len() / 2);
    let [quiet, sharp] = [quiet, sharp].map(|half| half.iter().map(|pair| pair.1).sum::<i32>());
    assert!(3 * sharp > 4 * quiet, "{sharp} against {quiet}");
}

#[test]
fn the_engine_sees_more_draws_in_the_games_that_were_drawn() {
    let (mut engine, mut draws) = (Engine::default(), [Vec::new(), Vec::new()]);
    // Few games are drawn.
    let games = fresh_games(96);
    for sample in games.validation.batches(10).into_iter().map(|batch| batch[0]) {
        let report = engine.search(&games.replay(sample), &Limits::none().depth(2), |_| {});
        let report = report.unwrap();
        draws[usize::from(sample.is_drawn == Some(true))].push(report.chances(report.score()).draw);
    }
    let [decided, drawn] = draws.map(|draws| draws.iter().sum::<f64>() / draws.len() as f64);
    assert!(drawn > 1.5 * decided, "{drawn} against {decided}");
}

#[test]
fn revival_wakes_dead_units_and_changes_no_output() {
    let (data, mut random) = (stored(), random_for(2, 0));
    let mut model = random_model(&mut random);
    // No channel is dead at first, since its revival changes the tower's states.
    (model.mapping.straight[MAPPING], model.mapping.diagonal[MAPPING]) = ([0.2; _], [0.2; _]);
    model.mapping.embedding.iter_mut().for_each(|row| row[1] = -1.0);
    model.mapping.hidden[MAPPING][2] = -99.0;
    model.head.first[CHANNELS][4] = -99.0;
    model.head.second[FIRST][5] = -99.0;
    model.blocks[1].send[TOWER][6] = -99.0;
    model.tower.hidden[2 * TOWER + HIDDEN][7] = -99.0;
    model.tower.last[TOWER][8] = -99.0;
    let batch: Vec<_> = (0..20).flat_map(|_| data.training.draw(20, &mut random)).collect();
    let mut pass = Pass::exact();
    let mut measure = |model: &Model| {
        let loss = pass.run(model, &data, &batch, true).total;
        let mut squares = pass.gradient.clone();
        squares.values_mut().iter_mut().for_each(|slope| *slope *= *slope);
        let rows = [
            &squares.mapping.hidden[1][..],
            &squares.mapping.straight[2],
            &squares.head.second[4],
            &squares.head.query[5],
            &squares.blocks[1].update[6],
            &squares.tower.value[7],
            &squares.tower.policy[8],
        ];
        (loss, rows.map(|row| row.iter().any(|&square| square > 0.0)), squares)
    };
    let (before, awake, squares) = measure(&model);
    assert_eq!(awake, [false; 7]);
    revival::revive(&mut model, &squares, &mut random);
    let (after, awake, _) = measure(&model);
    assert_eq!(awake, [true; 7]);
    assert!((after / before - 1.0).abs() < 1e-3, "{before} became {after}");

    (model.mapping.straight[MAPPING][3], model.mapping.diagonal[MAPPING][3]) = (-99.0, -99.0);
    let (_, _, squares) = measure(&model);
    assert_eq!(squares.head.first[3], [0.0; FIRST]);
    revival::revive(&mut model, &squares, &mut random);
    assert_ne!(measure(&model).2.head.first[3], [0.0; FIRST]);
}

fn point(x: usize) -> Point {
    Point::new(x, x % 3)
}

fn game(turns: Vec<Turn>) -> Game {
    let (opening, side_lines) = (Vec::new(), Vec::new());
    Game { index: 0, rule: Rule::Freestyle, size: Size::FIFTEEN, opening, turns, side_lines }
}

/// The value targets of a game, last first, in thousandths.
fn targets(turns: Vec<Turn>) -> Vec<f32> {
    let data = Dataset::new(vec![game(turns)], None);
    data.training.batches(9)[0].iter().map(|sample| (1000.0 * sample.target).round()).collect()
}

#[test]
fn targets_look_ahead_but_not_past_a_random_move() {
    let turn = |x, best_x, score| Turn::new(point(x), point(best_x), score);
    let turns =
        vec![turn(0, 9, Score::DRAW), turn(4, 4, Score::DRAW), turn(8, 8, Score::loss_in(8))];
    assert_eq!(targets(turns), [0.0, 900.0, 500.0]);
}

#[test]
fn a_side_line_is_learnt_or_held_out_with_its_game_and_has_no_result() {
    let turn = |x, score| Turn::new(point(x), point(x), score);
    let side_line = SideLine { fork: 1, moves: vec![point(7)], turns: vec![turn(8, Score::DRAW)] };
    let turns = vec![turn(0, Score::DRAW), turn(4, Score::loss_in(8))];
    let forked = Game { side_lines: vec![side_line], ..game(turns) };
    let data = Dataset::new(vec![Game { index: 39, ..forked.clone() }, forked], None);
    assert_eq!(data.held_out_games().len(), 1);
    for pool in [&data.training, &data.validation] {
        let &[first, _, side] = pool.batches(9)[0] else { panic!("three positions") };
        assert_eq!([first.is_drawn, side.is_drawn], [Some(false), None]);
        assert_eq!(data.replay(side).moves(), [Some(point(0)), Some(point(7))]);
        assert_eq!(side.target, 0.5);
    }
}

#[test]
fn a_win_by_fours_teaches_the_policy_alone() {
    let opening = kaya::parse_points("h8g8i8a1j8o1k9a15k10o15", Size::FIFTEEN).unwrap();
    let four_three = "k8".parse().unwrap();
    let turns = vec![Turn::new(four_three, four_three, Score::win_in(5))];
    let data = Dataset::new(vec![Game { rule: Rule::Renju, opening, ..game(turns) }], None);
    let mut pass = Pass::new();
    pass.run(&built_in(), &data, data.training.batches(1)[0], true);
    let Model { head, tower, .. } = &*pass.gradient;
    let learns = |slopes: &[[f32; 1]]| slopes.iter().any(|&[slope]| slope != 0.0);
    assert_eq!([&head.value[..], &tower.value, &tower.policy].map(learns), [false, false, true]);
}

#[test]
fn a_rival_that_turns_out_as_it_was_scored_leaves_the_target_alone() {
    let mut first = Turn::new(point(0), point(9), Score::DRAW);
    first.add_rival(point(0), Score::estimate(-30));
    let shares = first.shares().into_iter().map(|(point, share)| (point, (100.0 * share).round()));
    assert_eq!(shares.collect::<Vec<_>>(), [(point(9), 73.0), (point(0), 27.0)]);
    let second = Turn::new(point(4), point(4), Score::estimate(30));
    assert_eq!(targets(vec![first, second]), [519.0, 500.0]);
}

#[test]
fn calibration_sets_each_score_beside_its_result() {
    let turn = |x, score| Turn::new(point(x), point(x), score);
    let turns =
        vec![turn(0, Score::estimate(400)), turn(4, Score::DRAW), turn(8, Score::win_in(9))];
    let rows =
        ["announced scored positions", "    0.500  0.000         1", "    0.731  1.000         1"];
    assert!(checks::calibration(&[game(turns)]).lines().eq(rows));
}
