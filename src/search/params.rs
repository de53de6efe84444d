//! The search's tunable numbers, each declared once.

/// Depths, reductions and extensions count in sixteenths of a ply.
pub const PLY: i32 = 16;

/// Takes `name = default, range, step`. The step is a change that games can just feel.
macro_rules! params {
    ($($(#[$doc:meta])+ $name:ident = $default:literal, $range:expr, $step:literal;)*) => {
        /// The search's parameters. Margins count in points of score, depths in sixteenths of a
        /// ply, and policy logits in sixteenths of a natural logarithm.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Params {$($(#[$doc])+ pub(super) $name: i32,)*}

        impl Default for Params {
            fn default() -> Self {
                Self {$($name: $default,)*}
            }
        }

        #[cfg(feature = "training")]
        impl Params {
            /// Every parameter, for a tuner.
            pub fn tunables(&mut self) -> Vec<Tunable<'_>> {
                vec![$(
                    Tunable { name: stringify!($name), value: &mut self.$name, range: $range, step: $step },
                )*]
            }
        }
    };
}

/// One of the [`Params`], as a tuner sees it.
#[cfg(feature = "training")]
pub struct Tunable<'a> {
    /// Its name in the source.
    pub name: &'static str,
    /// Its value, which must stay within the range.
    pub value: &'a mut i32,
    /// The values that it may take.
    pub range: std::ops::RangeInclusive<i32>,
    /// A change that games can just feel.
    pub step: i32,
}

#[cfg(feature = "training")]
impl Tunable<'_> {
    /// The nearest value to `value` that it may take.
    pub fn within_range(&self, value: f64) -> f64 {
        value.clamp((*self.range.start()).into(), (*self.range.end()).into())
    }
}

params! {
    /// Half the width of the first aspiration window.
    aspiration = 89, 8..=300, 15;

    /// Razoring: how far below alpha a node is cut without a search.
    razor_base = 50, 0..=600, 30;
    /// The same margin's growth with each ply of depth.
    razor_per_ply = 104, 10..=600, 25;
    /// The share of the network's uncertainty that is added to it, in 64ths.
    razor_uncertainty = 12, 0..=256, 16;
    /// That share's growth with each ply of depth.
    razor_uncertainty_per_ply = 24, 0..=128, 12;
    /// Reverse futility pruning: how far above beta a node is cut without a search, for each ply of
    /// depth.
    rfp_per_ply = 51, 10..=600, 20;
    /// The share of the network's uncertainty that is added to that margin, in 64ths.
    rfp_uncertainty = 12, 0..=256, 16;
    /// That share's growth with each ply of depth.
    rfp_uncertainty_per_ply = 26, 0..=128, 12;
    /// The cut in that margin at every node.
    rfp_discount = 83, 0..=200, 25;
    /// The cut in that margin when the evaluation is rising.
    rfp_improving = 91, 0..=400, 25;
    /// The rise in that margin when facing a three.
    rfp_threatened = 40, 0..=600, 40;
    /// How far the score of such a node is drawn back toward beta, in 64ths.
    rfp_caution = 24, 0..=64, 14;
    /// Both margins' growth with the square of the plies.
    margin_curve = 6, 0..=40, 5;
    /// Internal iterative reduction: the depth lost by a node that has no TT move.
    iir_reduction = 9, 0..=32, 4;

    /// Lazy evaluation: how far outside the window the forecast for a leaf spares it the tower.
    lazy_base = 45, 0..=300, 25;
    /// The share of the network's uncertainty that is added to that margin, in 64ths.
    lazy_uncertainty = 24, 0..=200, 16;
    /// Above the leaves: how far beyond the margins of razoring and reverse futility it does so.
    lazy_inner_base = 30, 0..=300, 20;
    /// The share of the uncertainty that is added to that.
    lazy_inner_uncertainty = 27, 0..=200, 16;

    /// The forecast of the tower's value: how far it leans toward the parent's value, in 64ths.
    forecast_value = 12, 0..=48, 5;
    /// The share of the parent's gap that it adds, in 64ths as are the next six.
    forecast_parent = 19, 0..=64, 8;
    /// The share of the grandparent's gap.
    forecast_grandparent = 12, 0..=64, 8;
    /// The share of the gap before a four, where that has just been blocked.
    forecast_block = 40, 0..=64, 12;
    /// The share of the parent's uncertainty, since sharp positions favour the side to move.
    forecast_uncertainty = 18, 0..=64, 8;
    /// The share of its errors after the opponent's last move elsewhere.
    forecast_last = 38, 0..=80, 12;
    /// The share of those after the side's own last move.
    forecast_own = 26, 0..=80, 12;
    /// The share of those at the node's siblings.
    forecast_siblings = 27, 0..=80, 12;
    /// What it adds for each sixteenth that a move's logit is below the best, in 4,096ths of the
    /// parent's uncertainty.
    forecast_policy = 30, 0..=128, 12;
    /// What it takes off after an ordinary move.
    forecast_discount = 27, -100..=200, 20;
    /// What it takes off after a block.
    forecast_block_discount = 20, -100..=200, 30;

    /// The depth from which a free position also tries points that the tower has not read.
    wide_depth = 112, 32..=320, 24;
    /// Late move pruning: the moves searched at a node of no depth, in sixteenths.
    lmp_base = 66, 16..=200, 14;
    /// Their growth with each ply of depth, in sixteenths.
    lmp_per_ply = 34, 2..=120, 7;
    /// Policy pruning: how far below the best logit a move is skipped at a node of no depth.
    policy_margin_base = 14, 0..=160, 8;
    /// The same margin's growth with each ply of depth.
    policy_margin_per_ply = 10, 1..=40, 2;
    /// The same margin's growth at the root.
    policy_margin_root = 49, 0..=160, 12;
    /// Its cut where a cut-off is expected.
    policy_margin_cut = 3, 0..=16, 6;

    /// The depth that a four and its block cost together.
    four_cost = 5, 2..=32, 4;
    /// The depth that making a three costs.
    three_cost = 8, 2..=32, 4;
    /// The depth that answering a three costs.
    defence_cost = 10, 2..=32, 4;
    /// The depth that any move costs for each 16 by which the surprisal is above the usual.
    surprisal_cost = 6, 0..=16, 4;
    /// Singular extensions: the depth from which a TT move is tested for being the only good one.
    singular_depth = 152, 48..=320, 24;
    /// How much worse the other moves must be, for each ply of depth.
    singular_margin = 17, 1..=80, 5;
    /// The depth that such a move gains.
    singular_extension = 11, 0..=32, 5;

    /// Late move reductions: the reduction for each unit of log2(depth) x log2(move number), in
    /// quarters.
    lmr_scale = 21, 0..=64, 6;
    /// The reduction spared for every move.
    lmr_grace = 11, 0..=64, 8;
    /// The reduction spared on the principal variation.
    lmr_pv = 13, 0..=64, 7;
    /// The further reduction spared at the root.
    lmr_root = 12, 0..=64, 10;
    /// The reduction spared for a three.
    lmr_three = 9, 0..=64, 8;
    /// The reduction added where a cut-off is expected.
    lmr_cut = 13, 0..=64, 6;
    /// The reduction added once three moves of a node and its siblings have been refuted.
    lmr_refuted = 10, 0..=32, 6;
    /// The reduction added when the evaluation is falling.
    lmr_falling = 7, 0..=48, 5;
    /// The reduction for each 64 by which a move's logit is below the best.
    lmr_policy = 31, 0..=128, 9;
    /// The reduction added to a four that prepares nothing.
    lmr_bare_four = 11, 0..=64, 8;
    /// The reduction spared for a real defence against a three.
    lmr_defence = 7, 0..=64, 7;
    /// The depth below which no move is reduced.
    lmr_least_depth = 9, 1..=32, 6;
    /// A reduced move that beats alpha by less than this is probably no better.
    lmr_narrow_lead = 21, 0..=100, 10;
    /// The depth that such a move loses when it is searched again.
    lmr_narrow_lead_reduction = 4, 0..=16, 4;
    /// A reduced move that beats alpha by more than this is probably the best.
    lmr_wide_lead = 80, 0..=300, 25;
    /// The depth that such a move gains when it is searched again.
    lmr_wide_lead_extension = 8, 0..=16, 5;

    /// The logit that the best possible history adds to a move.
    history_weight = 31, 0..=128, 8;
    /// The same for its history as a reply to the opponent's last move.
    reply_weight = 29, 0..=128, 8;
    /// The history gained by a cut-off, for each ply of depth.
    history_gain = 338, 20..=2000, 120;
    /// The history lost by each move that was tried before it, for each ply of depth.
    history_loss = 633, 20..=2000, 160;

    /// Correction history: the weight of the errors seen in similar positions, in 64ths.
    correction_base = 30, 0..=96, 8;
    /// Its growth for each 256 points of the network's uncertainty.
    correction_uncertainty = 38, 0..=96, 12;
    /// How fast errors are learnt under the opponent's last move, in 1,024ths for each ply of depth.
    correction_rate = 18, 0..=64, 5;
    /// The same under that move and its shapes.
    correction_rate_shapes = 18, 0..=64, 7;
    /// The same under the side's own last move and its shapes.
    correction_rate_own = 14, 0..=64, 7;
    /// The same under the likeliest move and its shapes.
    correction_rate_likeliest = 20, 0..=64, 7;
    /// How much a win by fours teaches, in 64ths of a search of one ply.
    correction_fours = 40, 0..=64, 12;
    /// How much a bound teaches that agrees with the evaluation, in 64ths of one that does not.
    correction_agreeing = 5, 0..=32, 4;
}
