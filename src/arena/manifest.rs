//! `match.json`: which match a folder holds.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::plan::{Plan, as_text};
use super::shard::Shard;
use crate::record::files;

/// The version of `match.json` and of each line of `games.jsonl`.
pub const FORMAT: u32 = 1;

pub const NAME: &str = "match.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    #[serde(with = "as_text")]
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(NAME);
        ensure!(file.exists(), "{} holds no match: it has no {NAME}", folder.display());
        let read = || parse(&fs::read(&file)?);
        read().with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self)? + "\n";
        Ok(files::replace(&folder.join(NAME), text.as_bytes())?)
    }

    /// The first thing that keeps this match from being the `saved` one, or a longer form of it.
    pub fn difference_from(&self, saved: &Self) -> Result<Option<String>> {
        let [there, here] = [saved, self].map(|manifest| {
            let mut plan = manifest.plan.shortened(saved.plan.games);
            // The seed stands for generated openings, which a resumed match takes from its folder.
            if plan.seed.is_some() {
                plan.openings.clear();
            }
            let engines = plan.engines.iter_mut().zip(&saved.plan.engines);
            for (engine, _) in engines.filter(|(_, saved)| saved.is_any_build()) {
                engine.checksum = None;
            }
            Self { plan, ..*manifest }
        });
        difference(&there, &here)
    }
}

/// Reads one of our JSON objects, and refuses a later format before it can be misread.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let value: Value =
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let format = &value["format"];
    ensure!(*format == FORMAT, "its format is {format}, and this Kaya reads format {FORMAT}");
    Ok(serde_json::from_value(value)?)
}

/// The first field in which two values differ, in words.
pub fn difference<T: Serialize>(there: &T, here: &T) -> Result<Option<String>> {
    Ok(difference_at("", &serde_json::to_value(there)?, &serde_json::to_value(here)?))
}

fn difference_at(place: &str, there: &Value, here: &Value) -> Option<String> {
    match (there, here) {
        (Value::Object(there), Value::Object(here)) => there.iter().find_map(|(key, there)| {
            difference_at(&format!("{place}.{key}"), there, here.get(key)?)
        }),
        (Value::Array(there), Value::Array(here)) if there.len() == here.len() => {
            (there.iter().zip(here))
                .enumerate()
                .find_map(|(n, (there, here))| difference_at(&format!("{place}[{n}]"), there, here))
        }
        (Value::Array(there), Value::Array(here)) => {
            difference_at(&format!("{place}.length"), &there.len().into(), &here.len().into())
        }
        _ => (there != here).then(|| format!("{} is {there} there and {here} here", &place[1..])),
    }
}
