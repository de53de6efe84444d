//! Everything that a killed training run needs to go on exactly where it was.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use kaya::internals::Model;

use super::optimiser::Optimiser;
use super::plot::Reading;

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
        crate::files::replace(path, &bytes)
    }

    /// Takes over the state saved at `path`, if there is one.
    pub fn resume(&mut self, path: &Path) -> Result<()> {
        let mut read = || {
            let bytes = match fs::read(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
                bytes => bytes?,
            };
            let length = self.model.encode().len();
            let (models, text) = bytes.split_at_checked(3 * length).context("it is too short")?;
            let mut lines = str::from_utf8(text)?.lines();
            ensure!(lines.next() == Some(MAGIC), "it is not a {MAGIC}");
            let recipe = lines.next().unwrap_or_default();
            ensure!(recipe == self.recipe, "it is of another run ({recipe}); choose another --out");
            self.readings = lines.map(str::parse).collect::<Result<_>>()?;
            let targets = [&mut self.model, &mut self.optimiser.mean, &mut self.optimiser.variance];
            for (target, bytes) in targets.into_iter().zip(models.chunks(length)) {
                *target = Model::decode(bytes)?;
            }
            Ok(())
        };
        read().with_context(|| format!("cannot resume from {}", path.display()))
    }
}
