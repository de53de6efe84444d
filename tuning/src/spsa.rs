//! Tunes the search's parameters by games, with simultaneous perturbation.
//!
//! Each pair of games sets every parameter a step up for one side and a step down for the other,
//! at random, and moves them all a little toward the winner's.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use kaya::Network;
use kaya::tools::{Progress, random_for};
use kaya::training::Params;
use rand::RngExt;
use rayon::prelude::*;

use crate::duel::{self, Side};
use crate::files;
use crate::weights::Weights;

const MAGIC: &str = "kaya-spsa 2";
/// The same but for the names of the parameters.
const MAGIC_1: &str = "kaya-spsa 1";
/// The pairs played from the same values. It is fixed, so that the cores do not change the result.
const BATCH: u32 = 32;

/// Tunes the search's parameters by games, and tests the result against the present ones
#[derive(clap::Args)]
pub struct Spsa {
    /// The file for the values. The same command goes on from there
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Pairs of games
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pairs: u32,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 8000)]
    nodes: u64,
    /// How far a pair won 2-0 moves each value, in that parameter's steps. It falls to zero over
    /// the run
    #[arg(long, value_name = "X", default_value_t = 0.03)]
    rate: f64,
    /// Pairs in the closing test, on other openings
    #[arg(long, value_name = "N", default_value_t = 400)]
    test_pairs: u32,
    /// The weights that play, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Spsa {
    pub fn run(&self) -> Result<()> {
        ensure!(self.rate > 0.0 && self.rate <= 1.0, "--rate must be above 0 and at most 1");
        let weights = Weights::or_built_in(self.weights.as_deref())?;
        let Self { pairs, nodes, rate, seed, .. } = *self;
        let (weights, network) = (weights.checksum(), weights.network);
        let mut state = State::new(format!(
            "weights {weights:08x}, pairs {pairs}, nodes {nodes}, rate {rate}, seed {seed}"
        ));
        let _lock = files::lock(&self.out)?;
        if let Some(bytes) = files::read(&self.out)? {
            state
                .resume(&String::from_utf8_lossy(&bytes))
                .with_context(|| format!("cannot resume from {}", self.out.display()))?;
        }
        log::info!("tuning from pair {} of {pairs}", state.pairs);

        let progress = Progress::new("pairs", state.pairs.into(), pairs.into());
        while state.pairs < pairs {
            let batch = state.pairs..pairs.min(state.pairs.saturating_add(BATCH));
            let trials =
                batch.clone().into_par_iter().map(|index| self.try_pair(index, &state, &network));
            for moves in trials.inspect(|_| progress.advance(String::new)).collect::<Vec<_>>() {
                state.shift(&moves);
            }
            state.pairs = batch.end;
            files::replace(&self.out, state.to_text().as_bytes())?;
        }
        drop(progress);

        let mut tuned = state.params(std::iter::repeat(0.0));
        for (tunable, present) in tuned.tunables().iter().zip(Params::default().tunables()) {
            println!("{} = {} (now {})", tunable.name, tunable.value, present.value);
        }
        let sides = [Side { network: Arc::clone(&network), params: tuned }, Side::new(network)];
        println!(
            "Against the present values: {}",
            duel::summary(&duel::play(&sides, self.test_pairs, nodes, seed))
        );
        Ok(())
    }

    /// Plays one pair, and returns the steps by which it moves each value.
    fn try_pair(&self, index: u32, state: &State, network: &Arc<Network>) -> Vec<f64> {
        let mut random = random_for(self.seed, index.into());
        let signs: Vec<_> =
            state.values.iter().map(|_| if random.random() { 1.0 } else { -1.0 }).collect();
        let sides = [1.0, -1.0].map(|way| Side {
            network: Arc::clone(network),
            params: state.params(signs.iter().map(|sign| way * sign)),
        });
        let lead = duel::play_pair(&sides, self.nodes, &mut random) as f64 / 2.0 - 1.0;
        let rate = self.rate * (1.0 - f64::from(index) / f64::from(self.pairs));
        signs.iter().map(|sign| sign * lead * rate).collect()
    }
}

struct State {
    /// What decides the run. Another run's file is refused.
    recipe: String,
    /// The pairs played.
    pairs: u32,
    /// In the order of [`Params::tunables`].
    values: Vec<f64>,
    /// The file's values for parameters that this search does not have. They stay in the file.
    unknown: BTreeMap<String, f64>,
}

impl State {
    fn new(recipe: String) -> Self {
        let values =
            Params::default().tunables().iter().map(|tunable| f64::from(*tunable.value)).collect();
        Self { recipe, pairs: 0, values, unknown: BTreeMap::new() }
    }

    /// The values, each moved by so many of its steps.
    fn params(&self, steps: impl Iterator<Item = f64>) -> Params {
        let mut params = Params::default();
        for ((tunable, value), steps) in params.tunables().into_iter().zip(&self.values).zip(steps)
        {
            *tunable.value =
                tunable.within_range(value + steps * f64::from(tunable.step)).round() as i32;
        }
        params
    }

    fn shift(&mut self, steps: &[f64]) {
        for ((tunable, value), steps) in
            Params::default().tunables().iter().zip(&mut self.values).zip(steps)
        {
            *value = tunable.within_range(*value + steps * f64::from(tunable.step));
        }
    }

    fn to_text(&self) -> String {
        let mut text = format!("{MAGIC}\n{}\nplayed {}\n", self.recipe, self.pairs);
        for (tunable, value) in Params::default().tunables().iter().zip(&self.values) {
            text += &format!("{} {value}\n", tunable.name);
        }
        for (name, value) in &self.unknown {
            text += &format!("{name} {value}\n");
        }
        text
    }

    /// Values go by name, so a run outlives a change of the search's parameters.
    fn resume(&mut self, text: &str) -> Result<()> {
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        let magic = lines.next().unwrap_or_default();
        ensure!([MAGIC, MAGIC_1].contains(&magic), "it is not a {MAGIC} file");
        let recipe = lines.next().unwrap_or_default();
        ensure!(recipe == self.recipe, "it is of another run ({recipe}); choose another --out");
        let fields = lines.filter(|line| !line.is_empty()).map(parse_field);
        let mut fields = fields.collect::<Result<BTreeMap<_, _>>>()?;
        if magic == MAGIC_1 {
            fields = fields.into_iter().map(|(name, value)| (name_since_2(&name), value)).collect();
        }
        self.pairs = fields.remove("played").context("expected a line `played NUMBER`")? as u32;
        for (tunable, value) in Params::default().tunables().iter().zip(&mut self.values) {
            match fields.remove(tunable.name) {
                Some(stored) => *value = stored,
                None => log::warn!("the file has no {}, which starts at {value}", tunable.name),
            }
        }
        fields.keys().for_each(|name| log::warn!("the search has no parameter {name}"));
        self.unknown = fields;
        Ok(())
    }
}

/// The present name of a parameter of version 1.
fn name_since_2(name: &str) -> String {
    const STARTS: [(&str, &str); 8] = [
        ("futility_", "rfp_"),
        ("unguided_", "iir_"),
        ("move_count_", "lmp_"),
        ("appeal_", "policy_margin_"),
        ("reduction_appeal", "lmr_policy"),
        ("reduction_", "lmr_"),
        ("least_reduced_", "lmr_least_"),
        ("narrow_", "lmr_narrow_"),
    ];
    let renamed =
        STARTS.iter().find_map(|(old, new)| Some([new, name.strip_prefix(old)?].concat()));
    renamed.unwrap_or(name.into()).replace("spread", "uncertainty").replace("doubt", "surprisal")
}

fn parse_field(line: &str) -> Result<(String, f64)> {
    let (name, number) = line.split_once(char::is_whitespace).unwrap_or_default();
    let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite());
    Ok((name.into(), number.with_context(|| format!("expected `NAME NUMBER`, found `{line}`"))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_of_version_1_finds_its_parameter_or_is_kept() {
        let text = include_str!("../tests/commands/files/spsa.txt");
        let mut state = State::new(text.lines().nth(1).unwrap().into());
        state.resume(text).unwrap();
        // The search has no such parameters.
        assert_eq!(
            Vec::from_iter(state.unknown.keys()),
            ["correction_earlier", "correction_last", "second_look_depth", "second_look_slack"]
        );
        let saved = state.to_text();
        for (name, value) in text.lines().skip(3).map(|line| parse_field(line).unwrap()) {
            assert!(saved.contains(&format!("\n{} {value}\n", name_since_2(&name))), "{name}");
        }
    }

    #[test]
    fn values_are_resumed_by_name_and_none_is_lost() {
        let name = Params::default().tunables()[1].name;
        let mut state = State::new("recipe".into());
        let mut expected = state.values.clone();
        expected[1] = 12.5;
        state
            .resume(&format!("{MAGIC}\r\nrecipe\r\nplayed 64\r\ngone 1.5\n\n{name} 12.5\n"))
            .unwrap();
        assert_eq!((state.pairs, &state.values), (64, &expected));
        assert!(state.to_text().ends_with("\ngone 1.5\n"));
    }
}
