//! What the network reads of a position, for a trainer.

use arrayvec::ArrayVec;

use super::links::{AGES, Graph, last_move_inputs};
use super::network::LOGIT_BITS;
use super::patterns::Variant;
use super::scored::{ScoredMove, ScoredMoves, keep_likeliest};
use super::shape::TOWER_POINTS;
use crate::game::{Cell, Color, Direction, Lines, Point, PointSet, Rule, Size};

/// The network's inputs for one position, as the side to move sees it.
pub struct Inputs {
    variant: Variant,
    size: Size,
    /// With the side to move as Black.
    lines: Lines,
    near_stones: PointSet,
    moves: Vec<Point>,
}

impl Inputs {
    /// The position after `moves`: distinct points of the board, which alternate from Black.
    pub fn new(rule: Rule, size: Size, moves: Vec<Point>) -> Self {
        let mut lines = Lines::new(size);
        for (n, &point) in moves.iter().enumerate() {
            lines.toggle(point, Color::after(moves.len() - n).into());
        }
        let near_stones = moves.iter().copied().collect::<PointSet>().surroundings();
        let variant = Variant::new(rule, Color::after(moves.len()));
        Self { variant, size, lines, near_stones, moves }
    }

    /// The rule, as the side to move meets it.
    #[inline(always)]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The empty points of the board.
    #[inline(always)]
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.lines.cell(point) == Cell::Empty)
    }

    /// Whether a stone is near `point` on one of its lines. If not, its features are all zero.
    #[inline(always)]
    pub fn has_stones(&self, point: Point) -> bool {
        Direction::ALL.into_iter().any(|direction| self.lines.window(point, direction).has_stones())
    }

    /// The patterns of the two straight lines through `point`, and then of the two diagonals.
    #[inline(always)]
    pub fn patterns(&self, point: Point) -> [u16; 4] {
        let index = self.variant.pattern_index();
        Direction::ALL.map(|direction| index.pattern(self.lines.window(point, direction)))
    }

    /// Whether the tower may read the empty `point`.
    #[inline(always)]
    pub fn is_near_stones(&self, point: Point) -> bool {
        self.near_stones.contains(point)
    }

    /// Chooses the tower's points from the empty `points` by their fast `logits`, as play does, and
    /// makes `graph` theirs. Yields their places in `points`, row by row.
    #[inline(always)]
    pub fn choose_and_link(
        &self,
        points: &[Point],
        logits: &[f32],
        graph: &mut Graph,
    ) -> impl Iterator<Item = usize> {
        let (mut moves, mut places) = (ScoredMoves::new(), [0_u16; Point::COUNT]);
        for (place, (&point, logit)) in points.iter().zip(logits).enumerate() {
            if self.is_near_stones(point) {
                moves.push(ScoredMove::new(
                    point,
                    (logit * (1 << LOGIT_BITS) as f32).floor() as i32,
                ));
                places[point.index()] = place as u16;
            }
        }
        keep_likeliest(&mut moves, TOWER_POINTS);
        let chosen: ArrayVec<_, TOWER_POINTS> = moves.iter().map(|scored| scored.point()).collect();
        let shapes = |point, direction| self.variant.shapes(self.lines.window(point, direction));
        graph.link(&chosen, &self.lines, shapes);
        chosen.into_iter().map(move |point| places[point.index()].into())
    }

    /// The rows of the refinement's `last_moves` for a move on `point`.
    #[inline(always)]
    pub fn last_moves(&self, point: Point) -> [usize; AGES] {
        last_move_inputs(&self.moves, point)
    }
}
