//! A book as the prover's archive.

use super::{Batch, Book, Error, Position, Proof};
use crate::game::{Board, Point, Score};
use crate::proof::Strategy;
use crate::proof::prover::{Archive, ArchiveError};

impl From<Error> for ArchiveError {
    fn from(error: Error) -> Self {
        Self(error.into())
    }
}

impl Book {
    /// The book as an archive. One that is read-only and has none of the prover's tables is empty.
    pub(crate) fn archive(&self) -> Result<&dyn Archive, Error> {
        Ok(if self.prepare_strategies()? { self } else { &() })
    }
}

impl Archive for Book {
    fn strategy(&self, board: &Board) -> Result<Option<Strategy>, ArchiveError> {
        let file = self.strategy_file(&Position::of(board).key())?;
        Ok(file.map(|file| Strategy::from_bytes(&file).map_err(|_| Error::Damaged)).transpose()?)
    }

    /// It also enters the result, for the other tools.
    fn save(&self, board: &Board, make: &dyn Fn() -> Option<Strategy>) -> Result<(), ArchiveError> {
        let Some(strategy) = (!self.is_read_only()).then(make).flatten() else { return Ok(()) };
        let (position, mut batch) = (Position::of(board), Batch::default());
        let best = strategy.plans.node(strategy.root).and_then(|node| node.attack);
        let score = if best.is_some() { Score::win_in } else { Score::loss_in }(strategy.plies);
        batch.add(&position, &Proof { score, best }.into())?;
        self.write(batch)?;
        Ok(self.store_strategy(&position.key(), strategy.ghosts.len(), &strategy.to_bytes())?)
    }

    fn attempt(&self, board: &Board) -> Result<Option<(Point, u64)>, ArchiveError> {
        let row = self.attempt_row(board.key())?;
        let attempt = row.and_then(|(nodes, attack)| Some((attack.parse().ok()?, nodes)));
        Ok(attempt.filter(|&(attack, _)| board.is_legal(attack)))
    }

    fn save_attempt(&self, board: &Board, attack: Point, nodes: u64) -> Result<(), ArchiveError> {
        if !self.is_read_only() {
            self.store_attempt(board.key(), nodes, &attack.to_string())?;
        }
        Ok(())
    }
}
