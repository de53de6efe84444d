//! The game: points, rules, the board with its line shapes, and renju's fouls.

mod arms;
mod board;
mod checked;
mod foul;
mod lines;
mod opening;
mod planes;
mod point;
mod point_set;
mod rule;
mod shape;
mod shape_table;
mod survey;
mod symmetry;
mod threats;
mod tree;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use arms::Arms;
pub use board::{Board, mix};
pub use checked::{Game, IllegalMove, Outcome};
pub use foul::Foul;
pub use lines::{Cell, Lines, Window};
pub use opening::{Choice, OpeningRule, Phase, Player, Swap2};
pub use point::{BadSize, Direction, Point, Size, parse_points};
pub use point_set::PointSet;
pub use rule::{Color, Rule};
pub use shape::Shape;
pub use shape_table::{ShapePair, ShapeTable};
pub use symmetry::Symmetry;
pub use threats::Threats;
pub use tree::Tree;
