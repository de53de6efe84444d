//! The positions that searches ask the tower about, for a trainer to learn from.

use std::sync::{Mutex, PoisonError};

use super::engine::Engine;
use crate::game::Point;

/// The moves that lead to each, from the root of its search.
#[derive(Default)]
pub struct Leaves(Mutex<Vec<Vec<Point>>>);

impl Leaves {
    #[cold]
    pub fn add(&self, moves: &[Point]) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(moves.into());
    }
}

impl Engine {
    /// Runs `searches`. Also returns the moves from their root to each position that the tower then
    /// evaluated.
    pub fn with_leaves<T>(
        &mut self,
        searches: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<Vec<Point>>) {
        self.leaves = Some(Leaves::default());
        let result = searches(self);
        let Leaves(leaves) = self.leaves.take().unwrap_or_default();
        (result, leaves.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
