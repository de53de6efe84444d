//! The table from a window to both colours' shapes, built once for each rule.

use std::array::from_fn;
use std::sync::OnceLock;

use super::arms::Arms;
use super::lines::Window;
use super::rule::{Color, Rule};
use super::shape::Shape;

/// Black's shape in the low nibble, White's in the high one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapePair(pub u8);

impl ShapePair {
    pub const fn of(self, color: Color) -> Shape {
        Shape::from_bits(self.0 >> (4 * color as u8))
    }

    /// The same shapes with `color` in Black's place.
    pub const fn seen_by(self, color: Color) -> Self {
        Self(self.0.rotate_left(4 * color as u32))
    }
}

pub struct ShapeTable {
    arms: Arms,
    shapes: [[u8; 256]; 256],
}

impl ShapeTable {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Box<ShapeTable>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    #[inline]
    pub fn get(&self, window: Window) -> ShapePair {
        let (before, after) = self.arms.kinds(window);
        ShapePair(self.shapes[before][after])
    }

    fn build(rule: Rule) -> Box<Self> {
        let arms = Arms::new(rule.reach());
        let [black, white] = Color::BOTH.map(|color| {
            let mut known = vec![[None; 256]; 256];
            for window in arms.windows() {
                derive(rule, color, window, &arms, &mut known);
            }
            known
        });
        let bits = |shape: Option<Shape>| shape.map_or(0, |shape| shape as u8);
        let pair =
            |row: usize, column: usize| bits(black[row][column]) | bits(white[row][column]) << 4;
        Box::new(Self { arms, shapes: from_fn(|row| from_fn(|column| pair(row, column))) })
    }
}

fn derive(
    rule: Rule,
    color: Color,
    window: Window,
    arms: &Arms,
    known: &mut [[Option<Shape>; 256]],
) -> Shape {
    let (before, after) = arms.kinds(window);
    if let Some(shape) = known[before][after] {
        return shape;
    }
    let shape = Shape::derive(rule, color, window, |grown| derive(rule, color, grown, arms, known));
    // Every rule reads a line the same way from both ends.
    known[before][after] = Some(shape);
    known[after][before] = Some(shape);
    shape
}
