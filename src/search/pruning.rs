//! The formulas that decide how much of the tree is searched. All are in integers, so that every
//! CPU searches the same nodes.

use super::params::{PLY, Params};
use super::picker::Candidate;
use super::pvs::{Node, Outlook};
use crate::eval::Rated;
use crate::game::Threats;

/// The [`doubt`] of a typical position, whose likeliest move is best about half of the time.
pub const USUAL_DOUBT: u8 = 12;
/// Every move uses up some depth, so every line ends.
const LEAST_COST: i32 = 2;

impl Params {
    /// How far below alpha a node must stand for only a win by fours to save it.
    pub fn razor_margin(&self, depth: i32, outlook: &Outlook) -> i32 {
        self.razor_base
            + self.by_depth(self.razor_per_ply, depth)
            + by_spread(self.razor_spread, self.razor_spread_per_ply, depth, outlook)
    }

    /// How far above beta a node must stand to be cut without a search.
    pub fn futility_margin(&self, depth: i32, outlook: &Outlook) -> i32 {
        let margin = self.by_depth(self.futility_per_ply, depth)
            + by_spread(self.futility_spread, self.futility_spread_per_ply, depth, outlook)
            - self.futility_discount
            - i32::from(outlook.improving) * self.futility_improving
            + i32::from(outlook.threatened) * self.futility_threatened;
        margin.max(0)
    }

    /// The part of a margin that depth alone gives.
    fn by_depth(&self, per_ply: i32, depth: i32) -> i32 {
        (per_ply + self.margin_curve * depth / PLY) * depth / PLY
    }

    /// The number of moves after which a free position's others are skipped.
    pub fn move_count(&self, depth: i32, outlook: &Outlook) -> i32 {
        let sixteenths = self.move_count_base + self.move_count_per_ply * depth / PLY;
        if outlook.improving { sixteenths / 16 } else { sixteenths * 3 / 64 }
    }

    /// The appeal below which a move is skipped.
    pub fn least_appeal(&self, node: &Node) -> i32 {
        i32::from(node.expects_cut) * self.appeal_cut
            - self.appeal_base
            - self.appeal_per_ply * node.depth / PLY
    }

    /// The least appeal at which a move gets the network's second look, if the node is worth one.
    pub fn second_look(&self, node: &Node) -> Option<i32> {
        (node.depth >= self.second_look_depth)
            .then(|| self.least_appeal(node) - self.second_look_slack)
    }

    /// The depth used up by a move that `makes` these threats. Plain lines are followed further.
    pub fn move_cost(&self, outlook: &Outlook, makes: Threats, doubt: u8) -> i32 {
        let usual = match makes {
            _ if makes.has(Threats::FOUR) => self.four_cost,
            _ if outlook.threatened => self.defence_cost,
            _ if makes.has(Threats::THREE) => self.three_cost,
            _ => PLY,
        };
        let excess = i32::from(doubt) - i32::from(USUAL_DOUBT);
        (usual + excess * self.doubt_cost / PLY).max(LEAST_COST)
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
        lateness
            - self.reduction_grace
            - i32::from(node.is_pv()) * self.reduction_pv
            - i32::from(node.ply == 0) * self.reduction_root
            - i32::from(makes.has(Threats::THREE)) * self.reduction_three
            + i32::from(node.expects_cut) * self.reduction_cut
            + i32::from(!outlook.improving) * self.reduction_falling
            + i32::from(bare_four) * self.reduction_bare_four
            - i32::from(outlook.threatened && !candidate.delays) * self.reduction_defence
            - candidate.appeal * self.reduction_appeal / 64
    }
}

/// The part of a margin that the network's spread gives. `share` and `per_ply` are in 64ths of it.
fn by_spread(share: i32, per_ply: i32, depth: i32, outlook: &Outlook) -> i32 {
    outlook.spread * (share + per_ply * depth / PLY) / 64
}

/// How unsure the policy is of the best of `moves`, whose appeal is 0: about minus the natural
/// logarithm of its chance, in sixteenths.
pub fn doubt(moves: &[Rated]) -> u8 {
    // The odds against the best move, in 2^16ths, with (1 + x / 8)^8 for e^x.
    let odds = |rated: &Rated| {
        let base = (128 + rated.appeal()).max(0);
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
    fn doubt_is_the_surprise_of_the_likeliest_move() {
        let of = |appeals: &[i32]| {
            let rated = |&appeal| Rated::new(Point::new(0, 0), appeal);
            doubt(&appeals.iter().map(rated).collect::<Vec<_>>())
        };
        assert_eq!([of(&[]), of(&[0]), of(&[0, -5000])], [0; 3]);
        // Sixteen times the logarithms of 2, of 1 + 3 / e, and of 484.
        assert_eq!([of(&[0, 0]), of(&[0, -16, -16, -16]), of(&[0; Size::MAX_AREA])], [11, 11, 97]);
    }
}
