//! The evaluation: a small network that gives a position's value and each move's appeal.
//!
//! [`model`] holds its weights as trained, [`network`] turns them into integers, and an
//! [`Evaluator`] follows one board with them. `docs/network.md` describes the design.

pub mod alphabet;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod evaluator;
pub mod links;
pub mod model;
#[cfg(target_arch = "aarch64")]
mod neon;
mod network;
mod portable;
mod rated;
mod second_look;
#[cfg(test)]
mod tests;

pub use evaluator::{Assessment, Evaluator};
pub use network::Network;
pub use rated::{Rated, RatedMoves};

use alphabet::Variant;
use model::{HIDDEN, LOOK, Model, POLICY};
use network::{Head, LineTable, Query, Rows, Sums};
use second_look::{Scene, Weights};

use crate::game::{Direction, Point, PointSet};

/// An empty point whose line in one direction has just changed, in one word.
#[derive(Clone, Copy, Default)]
struct Change(u32);

impl Change {
    /// `old` is the row that the line had before.
    fn new(point: Point, direction: Direction, old: u16) -> Self {
        Self((point.index() as u32) << 18 | (direction as u32) << 16 | u32::from(old))
    }

    fn point(self) -> Point {
        Point::from_index(self.0 as usize >> 18)
    }

    fn direction(self) -> usize {
        (self.0 as usize >> 16) % 4
    }

    fn old(self) -> u16 {
        self.0 as u16
    }
}

crate::simd::dispatch! {
    /// Runs the generator on every letter of `variant`.
    fn bake(model: &Model, variant: Variant, table: &mut LineTable);
    /// Brings `sums` up to date after a stone on `taken`. `rows` already shows the `changes`.
    fn accumulate(sums: &mut Sums, table: &LineTable, rows: &Rows, taken: Point, changes: &[Change]);
    /// The head's second hidden layer.
    fn think(head: &Head, variant: Variant, sums: &Sums) -> [i16; HIDDEN];
    /// What a look at the moves seeks in a point.
    fn query(layer: &Query, hidden: &[i16; HIDDEN]) -> [i16; POLICY];
    /// Adds `points` to `out`, each with its logit as its appeal.
    fn rate(table: &LineTable, rows: &Rows, query: &[i16; POLICY], points: PointSet, out: &mut RatedMoves);
    /// Adds what the second look finds to the appeal of the likely `moves`.
    fn look_again(weights: &Weights, scene: &Scene, query: &[i16; LOOK], moves: &mut [Rated]);
    /// The greatest of `moves` below `ceiling`, which is a move or the top, or else [`Rated::NONE`].
    pub fn best_below(moves: &[Rated], ceiling: Rated) -> Rated;
}
