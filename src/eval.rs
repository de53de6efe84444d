//! The evaluation: what the empty points would make for each side, weighed by a small table.

use crate::game::{Board, Color, Plane, PointSet, Shape, ShapeWeights, Threats};
use crate::score::Score;

/// The worth of each shape from a closed two to an open four, in the order of [`Shape`].
type Row = [i32; 8];

/// A point is worth its best shape, plus its second, plus its third.
type Rows = [Row; 3];

/// The numbers behind an [`Evaluator`].
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Weights {
    /// A point's worth to the side to move, in the evaluation.
    mover: Rows,
    /// A point's worth to the other side.
    waiter: Rows,
    /// A point's appeal as a move, for what it makes.
    attack: Rows,
    /// A point's appeal as a move, for what it spoils.
    defence: Rows,
    tempo: i32,
    /// The worth to the side to move of having each of [`NOTABLE`] anywhere.
    mover_threats: [i32; 4],
    waiter_threats: [i32; 4],
}

const NOTABLE: [Threats; 4] =
    [Threats::WINNING_FOUR, Threats::FOUR_THREE, Threats::DOUBLE_THREE, Threats::FOUR_PLUS];

impl Default for Weights {
    fn default() -> Self {
        Self {
            mover: [
                [0, 2, 3, 5, 17, 25, 28, 30],
                [3, 6, 11, 17, 38, 42, 56, 56],
                [2, 7, 9, 14, 22, 22, 24, 24],
            ],
            waiter: [
                [0, 2, 3, 4, 7, 12, 20, 40],
                [2, 6, 6, 12, 30, 30, 20, 20],
                [4, 6, 8, 8, 11, 11, 11, 11],
            ],
            attack: [
                [4, 8, 14, 9, 34, 46, 36, 90],
                [2, 14, 19, 30, 70, 70, 60, 70],
                [3, 10, 11, 11, 16, 20, 20, 20],
            ],
            defence: [
                [3, 3, 4, 8, 17, 31, 25, 44],
                [1, 4, 4, 7, 28, 35, 34, 50],
                [2, 6, 7, 9, 11, 12, 12, 12],
            ],
            tempo: 22,
            mover_threats: [0, 40, 40, 26],
            waiter_threats: [50, 18, 36, 18],
        }
    }
}

/// Judges positions, and the appeal of moves.
#[derive(Clone, Debug)]
pub struct Evaluator {
    weights: Weights,
    /// For each side to move.
    value: [ShapeWeights; 2],
    appeal: [ShapeWeights; 2],
}

impl Evaluator {
    pub fn new(weights: Weights) -> Self {
        Self {
            value: Color::BOTH.map(|side| lay_out(side, &weights.mover, &weights.waiter)),
            appeal: Color::BOTH.map(|side| lay_out(side, &weights.attack, &weights.defence)),
            weights,
        }
    }

    /// What the position is worth to the side to move.
    #[inline]
    pub fn evaluate(&self, board: &Board) -> Score {
        let (side, weights) = (board.side(), &self.weights);
        let sums = board.weigh(&self.value[side as usize]);
        let worth = |color: Color, bonuses: [i32; 4]| {
            let held = NOTABLE.map(|threats| i32::from(board.can_make(color, threats)));
            sums[color as usize] + held.iter().zip(bonuses).map(|(h, b)| h * b).sum::<i32>()
        };
        let lead = worth(side, weights.mover_threats) - worth(!side, weights.waiter_threats);
        Score::estimate(lead + weights.tempo)
    }

    /// Writes each point's appeal as a move, and returns the points that are worth a look.
    #[inline]
    pub fn rate_moves(&self, board: &Board, appeal: &mut Plane) -> PointSet {
        /// Leaves out the points with an appeal below 8.
        const WORTH_A_LOOK: u8 = !7;
        board.weigh_points(&self.appeal[board.side() as usize], appeal);
        board.simd().select(appeal, board.size(), WORTH_A_LOOK)
    }
}

/// The tables that give `side` the weights `own`, and its opponent `other`.
fn lay_out(side: Color, own: &Rows, other: &Rows) -> ShapeWeights {
    let table = |row: &Row| {
        Shape::tabulate(|shape| {
            let place = (shape as usize).wrapping_sub(Shape::ClosedTwo as usize);
            row.get(place).map_or(0, |&weight| weight.clamp(0, 255) as u8)
        })
    };
    let rows = Color::BOTH.map(|color| if color == side { own } else { other });
    ShapeWeights([0, 1, 2].map(|rank| rows.map(|rows| table(&rows[rank]))))
}
