//! Where the prover keeps its work from one run to the next.

use crate::game::{Board, Point};
use crate::proof::Strategy;

/// Why an archive cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ArchiveError(pub Box<dyn std::error::Error + Send + Sync>);

pub trait Archive: Sync {
    /// The strategy for `board`, in any mirror image.
    fn strategy(&self, board: &Board) -> Result<Option<Strategy>, ArchiveError>;

    /// Keeps the strategy that `make` gives for `board`.
    fn save(&self, board: &Board, make: &dyn Fn() -> Option<Strategy>) -> Result<(), ArchiveError>;

    /// The attack that an earlier run was trying, and the nodes of the search that chose it.
    fn attempt(&self, board: &Board) -> Result<Option<(Point, u64)>, ArchiveError>;

    fn save_attempt(&self, board: &Board, attack: Point, nodes: u64) -> Result<(), ArchiveError>;
}

/// Keeps nothing.
impl Archive for () {
    fn strategy(&self, _: &Board) -> Result<Option<Strategy>, ArchiveError> {
        Ok(None)
    }

    fn save(&self, _: &Board, _: &dyn Fn() -> Option<Strategy>) -> Result<(), ArchiveError> {
        Ok(())
    }

    fn attempt(&self, _: &Board) -> Result<Option<(Point, u64)>, ArchiveError> {
        Ok(None)
    }

    fn save_attempt(&self, _: &Board, _: Point, _: u64) -> Result<(), ArchiveError> {
        Ok(())
    }
}
