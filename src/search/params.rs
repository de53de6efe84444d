//! The search's tunable numbers, each declared once.

/// Depths, reductions and extensions count in sixteenths of a ply.
pub const PLY: i32 = 16;

/// Takes `name = default, range, step`. The step is a change that games can just feel.
macro_rules! params {
    ($($(#[$doc:meta])+ $name:ident = $default:literal, $range:expr, $step:literal;)*) => {
        /// Margins count in points of score, depths in sixteenths of a ply, and appeal in
        /// sixteenths of a natural logarithm.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Params {$($(#[$doc])+ pub $name: i32,)*}

        impl Default for Params {
            fn default() -> Self {
                Self {$($name: $default,)*}
            }
        }

        #[cfg(feature = "internals")]
        impl Params {
            /// Every parameter, for a tuner.
            pub fn knobs(&mut self) -> Vec<Knob<'_>> {
                vec![$(
                    Knob { name: stringify!($name), value: &mut self.$name, range: $range, step: $step },
                )*]
            }
        }
    };
}

#[cfg(feature = "internals")]
pub struct Knob<'a> {
    pub name: &'static str,
    pub value: &'a mut i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub step: i32,
}

#[cfg(feature = "internals")]
impl Knob<'_> {
    pub fn within_range(&self, value: f64) -> f64 {
        value.clamp((*self.range.start()).into(), (*self.range.end()).into())
    }
}

params! {
    /// Half the width of the first aspiration window.
    aspiration = 76, 8..=300, 15;

    /// How far below alpha a node drops into the search of fours.
    razor_base = 43, 0..=600, 30;
    /// The same margin's growth with each ply of depth.
    razor_per_ply = 98, 10..=600, 25;
    /// The share of the network's spread that is added to it, in 64ths.
    razor_spread = 17, 0..=256, 16;
    /// That share's growth with each ply of depth.
    razor_spread_per_ply = 19, 0..=128, 12;
    /// How far above beta a node is cut without a search, for each ply of depth.
    futility_per_ply = 47, 10..=600, 20;
    /// The share of the network's spread that is added to that margin, in 64ths.
    futility_spread = 19, 0..=256, 16;
    /// That share's growth with each ply of depth.
    futility_spread_per_ply = 24, 0..=128, 12;
    /// The cut in that margin at every node.
    futility_discount = 40, 0..=200, 25;
    /// The cut in that margin when the evaluation is rising.
    futility_improving = 71, 0..=400, 25;
    /// The rise in that margin when facing a three.
    futility_threatened = 69, 0..=600, 40;
    /// Both margins' growth with the square of the plies.
    margin_curve = 4, 0..=40, 5;
    /// The depth lost by a node that has no move from the table.
    unguided_reduction = 5, 0..=32, 4;

    /// The depth from which moves get the network's second look.
    second_look_depth = 16, 0..=160, 8;
    /// How far below the appeal at which it is skipped a move still gets that look.
    second_look_slack = 18, 0..=80, 6;

    /// The moves searched at a node of no depth, in sixteenths.
    move_count_base = 57, 16..=200, 14;
    /// Their growth with each ply of depth, in sixteenths.
    move_count_per_ply = 36, 2..=120, 7;
    /// How far below the best appeal a move is skipped at a node of no depth.
    appeal_base = 15, 0..=160, 8;
    /// The same margin's growth with each ply of depth.
    appeal_per_ply = 11, 1..=40, 2;
    /// The same margin's growth at the root.
    appeal_root = 32, 0..=160, 12;
    /// Its cut where a cut-off is expected.
    appeal_cut = 4, 0..=16, 6;

    /// The depth that a four and its block cost together.
    four_cost = 8, 2..=32, 4;
    /// The depth that making a three costs.
    three_cost = 12, 2..=32, 4;
    /// The depth that answering a three costs.
    defence_cost = 12, 2..=32, 4;
    /// The depth that any move costs for each 16 by which the doubt is above the usual.
    doubt_cost = 5, 0..=16, 4;
    /// The depth from which a table move is tested for being the only good one.
    singular_depth = 149, 48..=320, 24;
    /// How much worse the other moves must be, for each ply of depth.
    singular_margin = 16, 1..=80, 5;
    /// The depth that such a move gains.
    singular_extension = 12, 0..=32, 5;

    /// The reduction for each unit of log2(depth) x log2(move number), in quarters.
    reduction_scale = 17, 0..=64, 6;
    /// The reduction spared for every move.
    reduction_grace = 11, 0..=64, 8;
    /// The reduction spared on the principal variation.
    reduction_pv = 24, 0..=64, 7;
    /// The further reduction spared at the root.
    reduction_root = 9, 0..=64, 10;
    /// The reduction spared for a three.
    reduction_three = 8, 0..=64, 8;
    /// The reduction added where a cut-off is expected.
    reduction_cut = 12, 0..=64, 6;
    /// The reduction added when the evaluation is falling.
    reduction_falling = 8, 0..=48, 5;
    /// The reduction for each 64 by which a move's appeal is below the best.
    reduction_appeal = 30, 0..=128, 9;
    /// The reduction added to a four that prepares nothing.
    reduction_bare_four = 3, 0..=64, 8;
    /// The reduction spared for a real defence against a three.
    reduction_defence = 6, 0..=64, 7;
    /// The depth below which no move is reduced.
    least_reduced_depth = 11, 1..=32, 6;
    /// A reduced move that beats alpha by less than this is probably no better.
    narrow_lead = 20, 0..=100, 10;
    /// The depth that such a move loses when it is searched again.
    narrow_lead_reduction = 5, 0..=16, 4;

    /// The appeal that the best possible history adds to a move.
    history_weight = 23, 0..=128, 8;
    /// The same for its history as a reply to the opponent's last move.
    reply_weight = 26, 0..=128, 8;
    /// The history gained by a cut-off, for each ply of depth.
    history_gain = 352, 20..=2000, 120;
    /// The history lost by each move that was tried before it, for each ply of depth.
    history_loss = 619, 20..=2000, 160;

    /// The weight of the errors seen after the opponent's last move, in 64ths.
    correction_last = 60, 0..=128, 12;
    /// The same for the opponent's move before that.
    correction_earlier = 20, 0..=128, 12;
    /// How fast errors are learnt, in 1,024ths for each ply of depth.
    correction_rate = 9, 1..=64, 3;
}
