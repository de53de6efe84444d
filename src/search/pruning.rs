//! The formulas that decide how much of the tree is searched. All are in integers, so that every
//! CPU searches the same nodes.

use super::node::{Candidate, Node, NodeEval};
use super::params::{PLY, Params};
use crate::game::{Score, Threats};
use crate::nnue::{Evaluation, ScoredMove};

/// The [`surprisal`] of a typical position, whose likeliest move is best about half of the time.
pub const USUAL_SURPRISAL: u8 = 12;
/// Every move uses up some depth, so every line ends.
const LEAST_COST: i32 = 2;

impl Params {
    /// Lazy evaluation: whether the `forecast` settles the node by so much that the tower would
    /// probably agree.
    pub(super) fn is_far_from_window(
        &self,
        node: &Node,
        forecast: Evaluation,
        threatened: bool,
    ) -> bool {
        let Evaluation { value: eval, uncertainty } = forecast;
        if node.depth <= 0 {
            let margin = self.lazy_base + uncertainty * self.lazy_uncertainty / 64;
            return eval + margin <= node.alpha || eval - margin >= node.beta;
        }
        let margin = self.lazy_inner_base + uncertainty * self.lazy_inner_uncertainty / 64;
        self.prunes(node, &NodeEval { eval, uncertainty, improving: false, threatened }, margin)
    }

    /// Whether razoring or reverse futility pruning cuts the node, with `spare` points to spare.
    pub(super) fn prunes(&self, node: &Node, node_eval: &NodeEval, spare: i32) -> bool {
        let is_low =
            || node_eval.eval + (spare + self.razor_margin(node.depth, node_eval)) <= node.alpha;
        let is_high =
            || node_eval.eval - (spare + self.rfp_margin(node.depth, node_eval)) >= node.beta;
        !node.is_pv() && !node.beta.is_proven() && (is_low() || is_high())
    }

    /// Razoring: how far below alpha a node must stand to be cut without a search.
    fn razor_margin(&self, depth: i32, node_eval: &NodeEval) -> i32 {
        self.razor_base
            + self.by_depth(self.razor_per_ply, depth)
            + by_uncertainty(
                self.razor_uncertainty,
                self.razor_uncertainty_per_ply,
                depth,
                node_eval,
            )
    }

    /// Reverse futility pruning: how far above beta a node must stand to be cut without a search.
    fn rfp_margin(&self, depth: i32, node_eval: &NodeEval) -> i32 {
        let margin = self.by_depth(self.rfp_per_ply, depth)
            + by_uncertainty(self.rfp_uncertainty, self.rfp_uncertainty_per_ply, depth, node_eval)
            - self.rfp_discount
            - i32::from(node_eval.improving) * self.rfp_improving
            + i32::from(node_eval.threatened) * self.rfp_threatened;
        margin.max(0)
    }

    /// The part of a margin that depth alone gives.
    fn by_depth(&self, per_ply: i32, depth: i32) -> i32 {
        (per_ply + self.margin_curve * depth / PLY) * depth / PLY
    }

    /// Late move pruning: the number of moves after which a free position's others are skipped.
    pub(super) fn lmp_count(&self, depth: i32, node_eval: &NodeEval) -> i32 {
        let sixteenths = self.lmp_base + self.lmp_per_ply * depth / PLY;
        if node_eval.improving { sixteenths / 16 } else { sixteenths * 3 / 64 }
    }

    /// Policy pruning: the logit below which a move is skipped.
    pub(super) fn least_logit(&self, node: &Node) -> i32 {
        i32::from(node.is_cut_node) * self.policy_margin_cut
            - self.policy_margin_base
            - self.policy_margin_per_ply * node.depth / PLY
    }

    /// The depth used up by a move that `makes` these threats. Plain lines are followed further.
    pub(super) fn move_cost(&self, node_eval: &NodeEval, makes: Threats, surprisal: u8) -> i32 {
        let usual = match makes {
            _ if makes.has(Threats::FOUR) => self.four_cost,
            _ if node_eval.threatened => self.defence_cost,
            _ if makes.has(Threats::THREE) => self.three_cost,
            _ => PLY,
        };
        let excess = i32::from(surprisal) - i32::from(USUAL_SURPRISAL);
        (usual + excess * self.surprisal_cost / PLY).max(LEAST_COST)
    }

    /// Late move reduction: how much shallower a move that `makes` these threats is tried first.
    /// `refuted` counts the moves of the node and its siblings that met a cut-off.
    pub(super) fn lmr_reduction(
        &self,
        node: &Node,
        node_eval: &NodeEval,
        candidate: Candidate,
        makes: Threats,
        refuted: u32,
    ) -> i32 {
        let lateness = log2(node.depth / PLY) * log2(candidate.number) * self.lmr_scale / 1024;
        let bare_four = makes.has(Threats::FOUR) && !makes.has(Threats::FOUR_PLUS);
        lateness
            - self.lmr_grace
            - i32::from(node.is_pv()) * self.lmr_pv
            - i32::from(node.ply == 0) * self.lmr_root
            - i32::from(makes.has(Threats::THREE)) * self.lmr_three
            + i32::from(node.is_cut_node) * self.lmr_cut
            + i32::from(refuted > 2) * self.lmr_refuted
            + i32::from(!node_eval.improving) * self.lmr_falling
            + i32::from(bare_four) * self.lmr_bare_four
            - i32::from(node_eval.threatened && !candidate.delays) * self.lmr_defence
            - candidate.logit * self.lmr_policy / 64
    }

    /// The depth at which a move is searched again, after its reduced search gave `score`. Its
    /// full one is `depth`.
    pub(super) fn re_search_depth(&self, node: &Node, depth: i32, score: Score) -> i32 {
        match score.value() - node.alpha.value() {
            _ if score.is_proven() => depth,
            lead if lead < self.lmr_narrow_lead => depth - self.lmr_narrow_lead_reduction,
            lead if lead > self.lmr_wide_lead => {
                (depth + self.lmr_wide_lead_extension).min(node.depth - 1)
            }
            _ => depth,
        }
    }
}

/// The part of a margin that the network's uncertainty gives. `share` and `per_ply` are in 64ths of
/// it.
fn by_uncertainty(share: i32, per_ply: i32, depth: i32, node_eval: &NodeEval) -> i32 {
    node_eval.uncertainty * (share + per_ply * depth / PLY) / 64
}

/// The policy's surprisal at the best of `moves`, whose logit is 0: about minus the natural
/// logarithm of its chance, in sixteenths.
pub fn surprisal(moves: &[ScoredMove]) -> u8 {
    // The odds against the best move, in 2^16ths, with (1 + x / 8)^8 for e^x.
    let odds = |scored: &ScoredMove| {
        let base = (128 + scored.logit()).max(0);
        let square = (base * base) >> 6;
        ((square * square) >> 8).pow(2)
    };
    let doublings = log2(moves.iter().map(odds).sum()) - log2(1 << 16);
    (doublings.max(0) * 11 / 16) as u8
}

/// The base-2 logarithm in sixteenths, linear between powers of two; 0 below 1.
fn log2(value: i32) -> i32 {
    let value = value.max(1);
    let whole = value.ilog2() as i32;
    16 * whole + ((16 * value) >> whole) - 16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Point, Size};

    #[test]
    fn surprisal_grows_with_the_rivals_of_the_likeliest_move() {
        let of = |logits: &[i32]| {
            let scored = |&logit| ScoredMove::new(Point::new(0, 0), logit);
            surprisal(&logits.iter().map(scored).collect::<Vec<_>>())
        };
        assert_eq!([of(&[]), of(&[0]), of(&[0, -5000])], [0; 3]);
        // Sixteen times the logarithms of 2, of 1 + 3 / e, and of 484.
        assert_eq!([of(&[0, 0]), of(&[0, -16, -16, -16]), of(&[0; Size::MAX_AREA])], [11, 11, 97]);
    }
}
