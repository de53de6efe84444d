//! Weights files on disk.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::nnue::Network;
use crate::record::files;

/// Far above any weights file. A larger file is refused without being read to its end.
const LARGEST: u64 = 16 << 20;

/// Reads the weights at `path`. An error names the file and the cause.
pub fn load_network(path: &Path) -> io::Result<Arc<Network>> {
    let load = || Network::from_bytes(&files::read(path, LARGEST)?).map_err(io::Error::other);
    load().map_err(|cause| {
        io::Error::other(format!("cannot use the weights {}: {cause}", path.display()))
    })
}
