//! The game: points, rules, the board with its line shapes, and renju's fouls.

mod board;
mod foul;
mod lines;
mod planes;
mod point;
mod point_set;
mod rule;
mod shape;
mod shape_table;
mod threats;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use board::Board;
#[cfg(test)]
pub use foul::Foul;
pub use lines::Cell;
pub use planes::{Plane, ShapeWeights, Simd};
pub use point::{BadSize, Direction, Point, Size, parse_points};
pub use point_set::PointSet;
pub use rule::{Color, Rule};
pub use shape::Shape;
pub use threats::Threats;
