//! The network's hot loops, once for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

pub use portable::add_point;

use super::model::{HIDDEN, Model, POLICY, REFINEMENT};
use super::network::{Accumulator, Change, Codebook, Head, Query, RefinementWeights, Rows};
use super::patterns::Variant;
use super::refinement::Context;
use super::scored::{ScoredMove, ScoredMoves};
use crate::game::{Point, PointSet};

crate::game::simd::dispatch! {
    /// Runs the mapping network on every pattern of `variant`.
    pub(super) fn build_codebook(model: &Model, variant: Variant, codebook: &mut Codebook);
    /// Brings `accumulator` up to date after a stone on `taken`. `rows` already shows the
    /// `changes`.
    pub(super) fn accumulate(accumulator: &mut Accumulator, codebook: &Codebook, rows: &Rows, taken: Point, changes: &[Change]);
    /// The forward pass from the accumulator to the head's last hidden layer.
    pub(super) fn forward(head: &Head, variant: Variant, accumulator: &Accumulator) -> [i16; HIDDEN];
    /// The weights by which this position's policy reads a point's features.
    pub(super) fn query(layer: &Query, hidden: &[i16; HIDDEN]) -> [i16; POLICY];
    /// Adds `points` to `out`, each with its logit by the fast policy.
    pub(super) fn policy(codebook: &Codebook, rows: &Rows, query: &[i16; POLICY], points: PointSet, out: &mut ScoredMoves);
    /// Adds the refinement's correction to the logits of the likely `moves`.
    pub(super) fn refine(weights: &RefinementWeights, context: &Context, query: &[i16; REFINEMENT], moves: &mut [ScoredMove]);
    /// The greatest of `moves` below `ceiling`, which is a move or the top, or else
    /// [`ScoredMove::NONE`].
    pub fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove;
}
