//! The files that the study commands write.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub fn save(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// A mistyped folder should show before the work, not after it.
pub fn check_folder(file: &Path) -> Result<()> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let found = folder.map_or(Ok(()), |folder| fs::metadata(folder).map(drop));
    found.with_context(|| format!("cannot write {}", file.display()))
}
