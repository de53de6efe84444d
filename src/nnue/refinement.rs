//! The policy refinement, in integers. The compiler vectorises it for each instruction set.
//!
//! A move's own lines do not show what it prepares. That shows in the lines that cross them.

use super::links::{last_move_inputs, links};
use super::model::{CHANNELS, LINE_SCALE, REFINEMENT, REFINEMENT_LIMIT, REFINEMENT_MARGIN};
use super::network::{Codebook, GATE_BITS, REFINED_BITS, RefinementWeights, Rows, VALUE_BITS};
use super::scored::ScoredMove;
use crate::game::{Board, Lines, Point, Size};

const LINE_BITS: i32 = (LINE_SCALE as i32).ilog2() as i32;
/// A logit counts in sixteenths.
const LOGIT_BITS: i32 = 4;

/// What the refinement reads of a position, as the side to move sees it.
pub struct Context<'a> {
    pub board: &'a Board,
    pub codebook: &'a Codebook,
    pub lines: &'a Lines,
    pub rows: &'a Rows,
    /// A move with a lower logit is not refined.
    pub least_logit: i32,
}

impl Context<'_> {
    #[inline(always)]
    fn line(&self, point: Point, direction: usize) -> &[i8] {
        &self.codebook.row(self.rows[point.index()][direction])[CHANNELS - REFINEMENT..]
    }
}

#[inline(always)]
pub fn refine(
    weights: &RefinementWeights,
    context: &Context,
    query: &[i16; REFINEMENT],
    moves: &mut [ScoredMove],
) {
    let least = context.least_logit.max(-(REFINEMENT_MARGIN as i32) << LOGIT_BITS);
    // Writing every place and counting only the wanted ones avoids a wild branch.
    let (mut places, mut count) = ([0; Size::MAX_AREA], 0);
    for (place, scored) in moves.iter().enumerate() {
        places[count] = place as u16;
        count += usize::from(scored.logit() >= least);
    }
    for &place in &places[..count] {
        let scored = &mut moves[usize::from(place)];
        let refined = refined_features(weights, context, scored.point());
        let mut logit = 0_i32;
        for n in 0..REFINEMENT {
            let refined = refined[n].clamp(0, (REFINEMENT_LIMIT as i16) << REFINED_BITS);
            logit = logit.wrapping_add(i32::from(refined) * i32::from(query[n]));
        }
        *scored = scored.raised(logit >> (REFINED_BITS + VALUE_BITS - LOGIT_BITS));
    }
}

#[inline(always)]
fn refined_features(
    weights: &RefinementWeights,
    context: &Context,
    point: Point,
) -> [i16; REFINEMENT] {
    let line = |direction| context.line(point, direction);
    let (a, b, c, d) = (line(0), line(1), line(2), line(3));
    let mut refined = [0; REFINEMENT];
    for n in 0..REFINEMENT {
        let feature = i16::from((a[n] + b[n]).saturating_add(c[n] + d[n]).max(0));
        refined[n] = feature << (REFINED_BITS - LINE_BITS);
    }
    for last_move in last_move_inputs(context.board.moves(), point) {
        for (refined, &term) in refined.iter_mut().zip(&weights.last_moves[last_move]) {
            *refined = refined.saturating_add(term);
        }
    }
    let side = context.board.side();
    let line = |direction| {
        let shapes = context.board.shape_pair(point, direction).seen_by(side);
        (context.lines.window(point, direction), shapes)
    };
    for link in links(point, line) {
        let line = |other: usize| context.line(link.point, link.direction ^ other);
        let (a, b, c) = (line(1), line(2), line(3));
        let gate = &weights.gates[usize::from(link.shapes.0)][link.gap];
        for n in 0..REFINEMENT {
            let feature = i16::from((a[n] + b[n]).saturating_add(c[n]).max(0));
            let share = feature.wrapping_mul(gate[n]) >> (LINE_BITS + GATE_BITS - REFINED_BITS);
            refined[n] = refined[n].saturating_add(share);
        }
    }
    refined
}
