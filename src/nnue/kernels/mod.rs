//! The network's hot loops, once for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

pub use portable::add_point;

use super::head::{Head, Query};
use super::model::Mapping;
use super::network::{Accumulator, Change, Codebook, Rows};
use super::patterns::Variant;
use super::perspective::Context;
use super::quantised::Units;
use super::scored::{ScoredMove, ScoredMoves};
use super::tower::{Scratch, Tower};
use crate::game::{Point, PointSet};

crate::game::simd::dispatch! {
    /// Runs the mapping network on every pattern of `variant`.
    pub(super) fn build_codebook(mapping: &Mapping, variant: Variant, codebook: &mut Codebook);
    /// Brings `accumulator` up to date after a stone on `taken`. `rows` already shows the
    /// `changes`.
    pub(super) fn accumulate(accumulator: &mut Accumulator, codebook: &Codebook, rows: &Rows, taken: Point, changes: &[Change]);
    /// The forward pass from the accumulator to the head's last hidden layer.
    pub(super) fn forward(head: &Head, accumulator: &Accumulator, empty_points: usize) -> Units;
    /// The weights by which this position's policy reads a point's features.
    pub(super) fn query(layer: &Query, hidden: &Units) -> Units;
    /// Adds `points` to `out`, each with its logit by the fast policy.
    pub(super) fn policy(codebook: &Codebook, rows: &Rows, query: &Units, points: PointSet, out: &mut ScoredMoves);
    /// Keeps the likeliest of `moves` and corrects their logits. Returns the corrections of the
    /// value and of the uncertainty.
    pub(super) fn tower(tower: &Tower, context: &Context, scratch: &mut Scratch, moves: &mut ScoredMoves) -> [i32; 2];
    /// The greatest of `moves` below `ceiling`, which is a move or the top, or else
    /// [`ScoredMove::NONE`].
    pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove;
}
