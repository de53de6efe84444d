//! The formulas that decide how much of the tree is searched. All are in integers, so that every
//! CPU searches the same nodes.

use super::params::{PLY, Params};
use super::picker::Candidate;
use super::pvs::{Node, Outlook};
use crate::game::Threats;

impl Params {
    /// How far below alpha a node must stand for only a win by fours to save it.
    pub fn razor_margin(&self, depth: i32) -> i32 {
        self.razor_base + self.razor_per_ply * depth / PLY
    }

    /// How far above beta a node must stand to be cut without a search.
    pub fn futility_margin(&self, depth: i32, outlook: &Outlook) -> i32 {
        let margin = self.futility_per_ply * depth / PLY
            - i32::from(outlook.improving) * self.futility_improving
            + i32::from(outlook.threatened) * self.futility_threatened;
        margin.max(0)
    }

    /// The number of moves after which a free position's others are skipped.
    pub fn move_count(&self, depth: i32, outlook: &Outlook) -> i32 {
        let sixteenths = self.move_count_base + self.move_count_per_ply * depth / PLY;
        if outlook.improving { sixteenths / 16 } else { sixteenths * 3 / 64 }
    }

    /// The appeal below which a move is skipped.
    pub fn least_appeal(&self, depth: i32) -> i32 {
        -self.appeal_base - self.appeal_per_ply * depth / PLY
    }

    /// The least appeal at which a move gets the network's second look, if the node is worth one.
    pub fn second_look(&self, depth: i32) -> Option<i32> {
        (depth >= self.second_look_depth).then(|| self.least_appeal(depth) - self.second_look_slack)
    }

    /// The depth used up by a move that `makes` these threats.
    pub fn move_cost(&self, outlook: &Outlook, makes: Threats) -> i32 {
        match makes {
            _ if makes.has(Threats::FOUR) => self.four_cost,
            _ if outlook.threatened => self.defence_cost,
            _ if makes.has(Threats::THREE) => self.three_cost,
            _ => PLY,
        }
    }

    /// How much shallower a node's `number`th move, which `makes` these threats, is tried first.
    pub fn reduction(
        &self,
        node: &Node,
        outlook: &Outlook,
        candidate: Candidate,
        makes: Threats,
        number: i32,
    ) -> i32 {
        let lateness = log2(node.depth / PLY) * log2(number) * self.reduction_scale / 1024;
        let bare_four = makes.has(Threats::FOUR) && !makes.has(Threats::FOUR_PLUS);
        lateness - i32::from(node.is_pv()) * self.reduction_pv
            + i32::from(node.expects_cut) * self.reduction_cut
            + i32::from(!outlook.improving) * self.reduction_falling
            + i32::from(bare_four) * self.reduction_bare_four
            - i32::from(outlook.threatened && !candidate.delays) * self.reduction_defence
            - candidate.appeal * self.reduction_appeal / 64
    }
}

/// The base-2 logarithm in sixteenths, linear between powers of two; 0 below 1.
fn log2(value: i32) -> i32 {
    let value = value.max(1);
    let whole = value.ilog2() as i32;
    16 * whole + ((16 * value) >> whole) - 16
}
