//! Everything that a killed training run needs to go on exactly where it was.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use kaya::training::Model;

use super::optimiser::Optimiser;
use super::reading::Reading;
use crate::files;

const MAGIC: &str = "kaya-checkpoint 1";

pub struct Checkpoint {
    /// What decides the run. Another run's checkpoint is refused.
    pub recipe: String,
    /// One for each validation so far. The last tells the steps taken.
    pub readings: Vec<Reading>,
    pub model: Box<Model>,
    pub optimiser: Optimiser,
}

impl Checkpoint {
    pub fn steps(&self) -> u64 {
        self.readings.last().map_or(0, |reading| reading.step)
    }

    /// Three weights files, for the model and the optimiser's two moments; then lines of text.
    pub fn save(&self, path: &Path) -> Result<()> {
        let models = [&self.model, &self.optimiser.mean, &self.optimiser.variance];
        let mut bytes = models.map(|model| model.encode()).concat();
        bytes.extend(format!("{MAGIC}\n{}\n", self.recipe).bytes());
        bytes.extend(self.readings.iter().flat_map(|reading| format!("{reading}\n").into_bytes()));
        files::replace(path, &bytes)
    }

    /// Takes over the state saved at `path`, if there is one.
    pub fn resume(&mut self, path: &Path) -> Result<()> {
        let Some(bytes) = files::read(path)? else { return Ok(()) };
        self.decode(&bytes).with_context(|| format!("cannot resume from {}", path.display()))
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<()> {
        // The length of the weights files depends on their version, so the text is searched for.
        let start = bytes.windows(MAGIC.len()).rposition(|window| window == MAGIC.as_bytes());
        let start = start.with_context(|| format!("it is not a {MAGIC}"))?;
        let mut lines = str::from_utf8(&bytes[start..])?.lines();
        ensure!(lines.next() == Some(MAGIC), "it is not a {MAGIC}");
        let recipe = lines.next().unwrap_or_default();
        self.readings = lines.map(str::parse).collect::<Result<_>>()?;
        let targets = [&mut self.model, &mut self.optimiser.mean, &mut self.optimiser.variance];
        for (place, target) in targets.into_iter().enumerate() {
            *target = Model::decode(&bytes[place * start / 3..][..start / 3])?;
        }
        // Random weights go by the name 0. A run that began without a tower, with weights of version
        // 3, names their checksum, which no later shape can give.
        let has_tower = self.model.tower.last.as_flattened().iter().any(|&weight| weight != 0.0);
        let from_random = self.recipe.strip_prefix("from 00000000").filter(|_| !has_tower);
        let is_same =
            recipe == self.recipe || from_random.is_some_and(|rest| recipe.ends_with(rest));
        ensure!(is_same, "it is of another run ({recipe}); choose another --out");
        self.recipe = recipe.into();
        Ok(())
    }

    /// Whether `bytes` are this model's weights. In version 3 the uncertainty was fitted after the
    /// last checkpoint.
    pub fn led_to(&self, bytes: &[u8]) -> bool {
        Model::decode(bytes).is_ok_and(|mut model| {
            model.head.uncertainty = self.model.head.uncertainty;
            model.values() == self.model.values()
        })
    }
}
