//! The search's tunable numbers.

/// Depths, reductions and extensions count in sixteenths of a ply.
pub const PLY: i32 = 16;

macro_rules! params {
    ($($(#[$doc:meta])+ $name:ident = $value:expr;)*) => {
        /// Margins are in the evaluation's units, and depths in sixteenths of a ply.
        #[derive(Clone, Debug)]
        #[repr(C)]
        pub struct Params {$($(#[$doc])+ pub $name: i32,)*}

        impl Default for Params {
            fn default() -> Self {
                Self {$($name: $value,)*}
            }
        }
    };
}

params! {
    /// Half the width of the first aspiration window.
    aspiration = 28;

    /// How far below alpha a node drops into the search of fours.
    razor_base = 45;
    /// The same margin's growth with each ply of depth.
    razor_per_ply = 60;
    /// How far above beta a node is cut without a search, for each ply of depth.
    futility_per_ply = 66;
    /// The cut in that margin when the evaluation is rising.
    futility_improving = 40;
    /// The rise in that margin when facing a three.
    futility_threatened = 90;
    /// The depth lost by a node that has no move from the table.
    unguided_reduction = 6;

    /// The moves searched at a node of no depth, in sixteenths.
    move_count_base = 42;
    /// Their growth with each ply of depth, in sixteenths.
    move_count_per_ply = 25;
    /// Their growth with the square of the depth, in sixteenths.
    move_count_per_square = 3;
    /// The depth below which a four that only delays a defence is skipped.
    delay_depth = 64;

    /// The depth that a four and its block cost together.
    four_cost = 9;
    /// The depth that making a three costs.
    three_cost = 6;
    /// The depth that answering a three costs.
    defence_cost = 10;
    /// The depth from which a table move is tested for being the only good one.
    singular_depth = 128;
    /// How much worse the other moves must be, for each ply of depth.
    singular_margin = 8;
    /// The depth that such a move gains.
    singular_extension = 16;

    /// The reduction for each unit of log2(depth) x log2(move number).
    reduction_scale = 7;
    /// The reduction spared on the principal variation.
    reduction_pv = 16;
    /// The reduction added where a cut-off is expected.
    reduction_cut = 12;
    /// The reduction added when the evaluation is falling.
    reduction_falling = 6;
    /// The reduction spared for each 64 of a move's appeal and history.
    reduction_appeal = 16;
    /// The reduction added to a four that prepares nothing.
    reduction_bare_four = 26;
    /// The reduction spared for a real defence against a three.
    reduction_defence = 8;

    /// The appeal that the best possible history adds to a move.
    history_weight = 32;
    /// The history gained by a cut-off, for each ply of depth.
    history_per_ply = 360;
    /// The appeal of the move that last cut off at the same ply.
    killer_appeal = 12;
    /// The appeal of the move that last refuted the same move.
    counter_appeal = 10;
}
