//! Relevance zones: where extra stones of the defender could spoil a win that has been checked.
//!
//! A win that beats a pass also beats every defence outside its zone, so the checker need not play
//! those. Nested passes give the defender several free stones, so a zone has an order for each.
//!
//! The invariant: the position stays won with extra defending stones `s1, s2, ...`, if each `sn`
//! is outside the zone of order `n`. Two things make it hold. The points that the attacker needs
//! are in every order, so its moves and fives remain. And a line in which the defender lacks `m`
//! stones is in the orders from `m - 1` up, so it takes at most `m - 2` of the extra stones, and
//! the defender's own move does not complete it.
//!
//! This is not so in renju, where a distant stone can change which points are forbidden.

use crate::game::{Board, Color, PointSet, Shape};

/// A line lacks at most five stones, so the orders above this one are all the same.
const ORDERS: usize = 4;

/// The zones of order 1 and up, each of which contains the one before.
#[derive(Clone, Debug, Default)]
pub struct Zone([PointSet; ORDERS]);

impl Zone {
    /// Whether the invariant holds under this board's rule.
    pub fn applies_to(board: &Board) -> bool {
        !board.rule().has_fouls(Color::Black)
    }

    /// The points where a single extra stone could matter.
    pub fn first_order(&self) -> PointSet {
        self.0[0]
    }

    /// Adds points that the attacker needs.
    pub fn add(&mut self, points: PointSet) {
        self.0 = self.0.map(|order| order | points);
    }

    /// Adds the lines in which the defender, who is to move, could make five.
    pub fn add_counterplay(&mut self, board: &Board) {
        for point in board.empty_points() {
            let first_order = match board.shapes(board.side(), point).into_iter().max() {
                None | Some(Shape::Dead) => continue,
                Some(Shape::One) => 4,
                Some(Shape::ClosedTwo | Shape::OpenTwo | Shape::WideTwo) => 3,
                Some(Shape::ClosedThree | Shape::OpenThree | Shape::WideThree) => 2,
                Some(_) => 1,
            };
            self.0[first_order - 1..].iter_mut().for_each(|order| order.insert(point));
        }
    }

    /// Adds the zone of a later position.
    pub fn merge(&mut self, later: &Self) {
        self.0 = std::array::from_fn(|n| self.0[n] | later.0[n]);
    }

    /// Adds the zone of the position after a pass. The defences that the pass stands for are its
    /// first extra stone, so its orders move down by one.
    pub fn merge_pass(&mut self, later: &Self) {
        self.0 = std::array::from_fn(|n| self.0[n] | later.0[(n + 1).min(ORDERS - 1)]);
    }
}
