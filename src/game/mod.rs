//! The game: points, rules, the board with its line shapes, renju's fouls, and the checked
//! [`Game`].

mod arms;
#[cfg(feature = "serde")]
pub mod as_text;
mod board;
mod checked;
mod foul;
mod lines;
mod opening;
mod opening_names;
mod opening_play;
mod opening_steps;
mod planes;
mod point;
mod point_set;
mod rule;
mod score;
mod shape;
mod shape_table;
pub mod simd;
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
pub use checked::{Game, GameOver, IllegalMove, Outcome};
pub use foul::Foul;
pub use lines::{Cell, Lines, Window};
pub use opening::{Action, Choice, OpeningRule, Phase, Player, Swap2};
pub use opening_names::NamedOpening;
pub use point::{BadPoint, BadSize, Direction, Point, Size, parse_points};
pub use point_set::PointSet;
pub use rule::{BadName, Color, Rule};
pub use score::Score;
pub use shape::Shape;
pub use shape_table::{ShapePair, ShapeTable};
pub use simd::Simd;
pub use symmetry::Symmetry;
pub use threats::Threats;
pub use tree::Tree;
