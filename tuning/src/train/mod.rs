//! Fits the network to self-play games, on the CPU.

mod checkpoint;
mod checks;
mod gradient;
mod layers;
mod loss;
mod optimiser;
mod plot;
mod reading;
mod refinement;
mod revival;
mod samples;
#[cfg(test)]
mod tests;
mod uncertainty;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use kaya::tools::{Progress, random_for};
use kaya::training::Model;
use rayon::prelude::*;

use crate::{data, files};
use checkpoint::Checkpoint;
use gradient::Pass;
use loss::Loss;
use optimiser::Optimiser;
use reading::Reading;
use samples::Dataset;

/// The positions of one rule that one thread works through at a time.
const BATCH: usize = 1024;
/// The batches in a step. It is fixed, so that the result does not depend on the number of cores.
const BATCHES: usize = 2;
/// The validations, and checkpoints, in a run.
const READINGS: u64 = 12;
/// The share of a run over which the rate rises. It then falls in a straight line to zero.
const WARM_UP: f32 = 0.02;
/// The steps between revivals of dead units.
const REVIVAL_INTERVAL: u64 = 250;
/// The share of a run in which a revived unit still has time to learn.
const REVIVAL_SHARE: f32 = 0.7;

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
    /// Steps, of 2048 positions each
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: u64,
    /// The learning rate at its peak
    #[arg(long, value_name = "X", default_value_t = 0.004, value_parser = parse_rate)]
    pub rate: f32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

pub fn parse_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate < 1.0);
    rate.ok_or("expected a number above 0 and below 1")
}

impl Train {
    /// Returns the path of the weights.
    pub fn run(&self) -> Result<PathBuf> {
        let data = Dataset::new(data::load(&self.data)?);
        let counts = [&data.training, &data.validation].map(samples::Pool::count);
        ensure!(!counts.contains(&0), "too few games: training needs at least 40");
        let model = match &self.from {
            Some(path) => Box::new(*kaya::tools::load_network(path)?.model()),
            None => optimiser::random_model(&mut random_for(self.seed, 0)),
        };
        let Self { steps, rate, seed, .. } = *self;
        let start = model.checksum();
        let recipe = format!(
            "from {start:08x}, positions {counts:?}, steps {steps}, rate {rate}, seed {seed}"
        );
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
        uncertainty::fit(&mut state.model, &data, BATCH, &mut random_for(!seed, 0));

        let error = checks::quantisation_error(&state.model, &data);
        log::info!("in integers the expected score differs by {error:.4} on average");
        ensure!(error <= checks::QUANTISATION_LIMIT, "that is too much; try a lower --rate");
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
        let mut passes: [Pass; BATCHES] = std::array::from_fn(|_| Pass::new());
        while state.steps() < self.steps {
            let (started, first) = (Instant::now(), state.steps());
            let last = (first + self.steps.div_ceil(READINGS)).min(self.steps);
            let mut loss = Loss::default();
            for step in first + 1..=last {
                loss = loss + self.step(step, data, state, &mut passes);
                progress
                    .advance(|| format!("value {:.5}, policy {:.3}", loss.value(), loss.policy()));
            }
            let speed = ((last - first) as usize * BATCH * BATCHES) as f64
                / started.elapsed().as_secs_f64();
            let held_out = validate(&state.model, data);
            let (value, policy) =
                ([loss.value(), held_out.value()], [loss.policy(), held_out.policy()]);
            state.readings.push(Reading { step: last, value, policy });
            state.save(&self.out.join("checkpoint"))?;
            files::replace(&self.out.join("loss.svg"), plot::svg(&state.readings)?.as_bytes())?;
            progress.suspend(|| log::info!(
                "step {last}: validation value {:.5}, policy {:.3}, first choice {:.1}%; {speed:.0} positions/s",
                value[1],
                policy[1],
                100.0 * held_out.accuracy(),
            ));
        }
        Ok(())
    }

    fn step(
        &self,
        step: u64,
        data: &Dataset,
        state: &mut Checkpoint,
        passes: &mut [Pass; BATCHES],
    ) -> Loss {
        let run = |(n, pass): (usize, &mut Pass)| {
            let mut random = random_for(self.seed, step * BATCHES as u64 + n as u64);
            pass.run(&state.model, data, &data.training.draw(BATCH, &mut random), true)
        };
        let loss = passes.par_iter_mut().enumerate().map(run).reduce(Loss::default, |a, b| a + b);
        let [sum, others @ ..] = passes;
        for other in others {
            sum.gradient
                .values_mut()
                .iter_mut()
                .zip(other.gradient.values())
                .for_each(|(a, b)| *a += b);
        }
        let done = step as f32 / (self.steps + 1) as f32;
        let rate = self.rate * (done / WARM_UP).min(1.0 - done);
        state.optimiser.step(&mut state.model, &sum.gradient, step, rate);
        if step.is_multiple_of(REVIVAL_INTERVAL) && done < REVIVAL_SHARE {
            revival::revive(
                &mut state.model,
                &state.optimiser.variance,
                &mut random_for(!self.seed, step),
            );
        }
        loss
    }
}

fn validate(model: &Model, data: &Dataset) -> Loss {
    let batches = data.validation.batches(8 * BATCH);
    let losses: Vec<_> = batches
        .par_iter()
        .map_init(Pass::new, |pass, batch| pass.run(model, data, batch, false))
        .collect();
    losses.into_iter().fold(Loss::default(), |a, b| a + b)
}
