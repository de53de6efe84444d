//! Fits the network to self-play games, on the CPU.

/// Compiles each function for several instruction sets, and picks one at run time.
macro_rules! vectorised {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2",
            "x86_64+avx2+bmi1+bmi2"
        ))]
        $function
    )*};
}

mod checkpoint;
mod checks;
mod codebook;
mod gradient;
mod head;
mod layers;
mod loss;
mod optimiser;
mod plot;
mod reading;
mod revival;
mod samples;
#[cfg(test)]
mod tests;
mod tower;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use kaya::tools::{Progress, random_for};
use kaya::training::{Layer, Model};
use rayon::prelude::*;

use crate::weights::Weights;
use crate::{data, files};
use checkpoint::Checkpoint;
use gradient::Pass;
use loss::Loss;
use optimiser::Optimiser;
use reading::Reading;
use samples::Dataset;

/// The positions of one rule that one thread works through at a time.
const BATCH: usize = 1024;
/// The usual batches in a step. It does not follow the number of cores, so that results do not.
pub const BATCHES: u16 = 2;
/// The validations, and checkpoints, in a run.
const READINGS: u64 = 12;
/// The share of a run over which the rate rises. It then falls in a straight line to zero.
const WARM_UP: f32 = 0.02;
/// The steps between revivals of dead units.
const REVIVAL_INTERVAL: u64 = 250;
/// The share of a run in which a revived unit still has time to learn.
const REVIVAL_SHARE: f32 = 0.7;
/// The share of a run after which the weights that play keeps in bytes stay rounded. The others then
/// learn to make up for that.
const UNROUNDED_SHARE: f32 = 0.8;

/// Trains the network on self-play games
#[derive(clap::Args)]
pub struct Train {
    /// Files of games, or folders of them
    #[arg(required = true, value_name = "GAMES")]
    pub data: Vec<PathBuf>,
    /// The folder for weights.net, loss.svg and the checkpoint. The same command goes on from there
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Weights to start from, in place of random ones
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Games to validate on, in place of one in 40 of the others
    #[arg(long, value_name = "GAMES")]
    pub validation: Option<PathBuf>,
    /// Steps
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: u64,
    /// Batches of 1024 positions in a step. Training uses as many cores
    #[arg(long, value_name = "N", default_value_t = BATCHES, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub batches: u16,
    /// The learning rate at its peak
    #[arg(long, value_name = "X", default_value_t = 0.004, value_parser = parse_rate)]
    pub rate: f32,
    /// Another rate for the layers whose names begin so, such as those that a shape has gained
    #[arg(long, value_name = "NAME=X", value_parser = parse_layer_rate)]
    pub layer_rate: Vec<(String, f32)>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

pub fn parse_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0);
    rate.ok_or("expected a number above 0 and below 1")
}

/// A recipe names the batches only if they are not the usual ones.
pub fn batches_in_recipe(batches: u16) -> String {
    if batches == BATCHES { String::new() } else { format!(", batches {batches}") }
}

fn parse_layer_rate(text: &str) -> Result<(String, f32), &'static str> {
    let (name, rate) = text.split_once('=').ok_or("expected NAME=X")?;
    let is_known = Model::layers().iter().any(|layer| layer.name.starts_with(name));
    is_known.then_some((name.into(), parse_rate(rate)?)).ok_or("no layer's name begins so")
}

impl Train {
    /// Returns the path of the weights.
    pub fn run(&self) -> Result<PathBuf> {
        let validation = self.validation.clone().map(|path| data::load(&[path])).transpose()?;
        let data = Dataset::new(data::load(&self.data)?, validation);
        let counts = [&data.training, &data.validation].map(samples::Pool::count);
        ensure!(!counts.contains(&0), "too few games: training needs at least 40");
        let Self { steps, rate, seed, .. } = *self;
        let from = self.from.as_deref().map(Weights::read).transpose()?;
        let start = from.as_ref().map_or(0, Weights::checksum);
        let mut model = from.map_or_else(Model::zero, |from| from.model());
        optimiser::initialise(&mut model, &mut random_for(seed, 0));
        let mut recipe = format!(
            "from {start:08x}, positions {counts:?}, steps {steps}, rate {rate}, seed {seed}"
        );
        recipe += &batches_in_recipe(self.batches);
        recipe.extend(self.layer_rate.iter().map(|(name, rate)| format!(", {name} at {rate}")));
        let mut state =
            Checkpoint { recipe, readings: Vec::new(), model, optimiser: Optimiser::new() };
        let _lock = files::lock_folder(&self.out)?;
        state.resume(&self.out.join("checkpoint"))?;
        let path = self.out.join("weights.net");
        files::check_own(&path, |bytes| state.steps() == steps && state.led_to(bytes))?;
        files::check_own(&self.out.join("loss.svg"), |_| state.steps() > 0)?;
        if path.exists() {
            log::info!("{} is already trained", path.display());
            return Ok(path);
        }
        log::info!("training {}; {} steps are done", state.recipe, state.steps());
        self.fit(&data, &mut state)?;

        let [value, logit] = checks::quantisation_errors(&state.model, &data);
        log::info!(
            "in integers the expected score differs by {value:.4}, and a logit by {logit:.3}"
        );
        let [most_value, most_logit] = checks::QUANTISATION_LIMITS;
        ensure!(value <= most_value && logit <= most_logit, "that is too much; try a lower --rate");
        log::info!(
            "calibration on the held-out games:\n{}",
            checks::calibration(data.held_out_games()).trim_end()
        );

        files::check_own(&path, |_| false)?;
        files::replace(&path, &state.model.encode())?;
        log::info!("wrote {}", path.display());
        Ok(path)
    }

    fn fit(&self, data: &Dataset, state: &mut Checkpoint) -> Result<()> {
        let progress = Progress::new("steps", state.steps(), self.steps);
        let mut passes: Vec<Pass> = (0..self.batches).map(|_| Pass::new()).collect();
        while state.steps() < self.steps {
            let (started, first) = (Instant::now(), state.steps());
            let last = (first + self.steps.div_ceil(READINGS)).min(self.steps);
            let mut loss = Loss::default();
            for step in first + 1..=last {
                loss = loss + self.step(step, data, state, &mut passes);
                progress
                    .advance(|| format!("value {:.5}, policy {:.3}", loss.value(), loss.policy()));
            }
            let speed = ((last - first) as usize * BATCH * passes.len()) as f64
                / started.elapsed().as_secs_f64();
            let held_out = validate(&state.model, data);
            let (value, policy) =
                ([loss.value(), held_out.value()], [loss.policy(), held_out.policy()]);
            state.readings.push(Reading { step: last, value, policy });
            state.save(&self.out.join("checkpoint"))?;
            files::replace(&self.out.join("loss.svg"), plot::svg(&state.readings)?.as_bytes())?;
            progress.suspend(|| {
                log::info!("step {last}: validation {held_out}; {speed:.0} positions/s")
            });
        }
        Ok(())
    }

    fn step(&self, step: u64, data: &Dataset, state: &mut Checkpoint, passes: &mut [Pass]) -> Loss {
        let run = |(n, pass): (usize, &mut Pass)| {
            let mut random = random_for(self.seed, step * u64::from(self.batches) + n as u64);
            pass.run(&state.model, data, &data.training.draw(BATCH, &mut random), true)
        };
        let losses: Vec<Loss> = passes.par_iter_mut().enumerate().map(run).collect();
        let (sum, others) = passes.split_first_mut().expect("a step has a batch");
        for other in others {
            sum.gradient
                .values_mut()
                .iter_mut()
                .zip(other.gradient.values())
                .for_each(|(a, b)| *a += b);
        }
        let done = step as f32 / (self.steps + 1) as f32;
        let rate = |layer: &Layer| {
            let own = self.layer_rate.iter().rfind(|(name, _)| layer.name.starts_with(name));
            own.map_or(self.rate, |own| own.1) * (done / WARM_UP).min(1.0 - done)
        };
        state.optimiser.step(&mut state.model, &sum.gradient, step, rate);
        if done > UNROUNDED_SHARE {
            optimiser::round_bytes(&mut state.model);
        }
        if step.is_multiple_of(REVIVAL_INTERVAL) && done < REVIVAL_SHARE {
            revival::revive(
                &mut state.model,
                &state.optimiser.variance,
                &mut random_for(!self.seed, step),
            );
        }
        losses.into_iter().sum()
    }
}

/// Prints the losses of some weights on games that they have not learnt from
#[derive(clap::Args)]
pub struct Validate {
    /// Files of games, or folders of them
    #[arg(required = true, value_name = "GAMES")]
    data: Vec<PathBuf>,
    /// The weights, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl Validate {
    pub fn run(&self) -> Result<()> {
        let model = Weights::or_built_in(self.weights.as_deref())?.model();
        let data = Dataset::new(Vec::new(), Some(data::load(&self.data)?));
        println!("{} positions: {}", data.validation.count(), validate(&model, &data));
        Ok(())
    }
}

fn validate(model: &Model, data: &Dataset) -> Loss {
    let batches = data.validation.batches(8 * BATCH);
    let losses: Vec<_> = batches
        .par_iter()
        .map_init(Pass::new, |pass, batch| pass.run(model, data, batch, false))
        .collect();
    losses.into_iter().sum()
}
