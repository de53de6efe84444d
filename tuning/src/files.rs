//! Reading weights, and writing files that a kill cannot tear.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use kaya::internals::Network;

/// The weights at `path`, or else the built-in ones.
pub fn network(path: Option<&Path>) -> Result<Arc<Network>> {
    Ok(path.map_or_else(|| Ok(Network::built_in()), Network::load)?)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("draft");
    let write = || fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    write().with_context(|| format!("cannot write {}", path.display()))
}
