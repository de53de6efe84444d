//! The table from a window to both colours' shapes, built once for each rule.

use std::sync::OnceLock;

use super::lines::{Cell, Window};
use super::rule::{Color, Rule};
use super::shape::Shape;

/// The bits of the five cells on one side of a window's centre.
const ARM_BITS: u32 = 10;
const ARMS: usize = 1 << ARM_BITS;

/// Black's shape in the low nibble, White's in the high one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShapePair(pub u8);

impl ShapePair {
    pub const fn of(self, color: Color) -> Shape {
        Shape::from_bits(self.0 >> (4 * color as u8))
    }
}

/// A window has a million states, but nothing matters behind a dead cell, or once both colours
/// have appeared. That leaves 172 kinds of arm, and a table that stays in the cache.
pub struct ShapeTable {
    /// The kind of each arm before the centre, and after it.
    kinds: [[u8; ARMS]; 2],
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
        let (before, after) = self.kinds(window);
        ShapePair(self.shapes[before][after])
    }

    #[inline]
    fn kinds(&self, window: Window) -> (usize, usize) {
        let before = window.0 as usize % ARMS;
        let after = (window.0 >> (ARM_BITS + 2)) as usize % ARMS;
        (self.kinds[0][before].into(), self.kinds[1][after].into())
    }

    fn build(rule: Rule) -> Box<Self> {
        let mut table = Box::new(Self { kinds: [[0; ARMS]; 2], shapes: [[0; 256]; 256] });
        let mut arms = Vec::new();
        for arm in 0..ARMS as u32 {
            let essence = essence(arm);
            let kind = arms.iter().position(|&known| known == essence).unwrap_or_else(|| {
                arms.push(essence);
                arms.len() - 1
            });
            table.kinds[0][mirror(arm) as usize] = kind as u8;
            table.kinds[1][arm as usize] = kind as u8;
        }
        for color in Color::BOTH {
            let mut known = vec![[None; 256]; 256];
            for (row, &before) in arms.iter().enumerate() {
                for (column, &after) in arms.iter().enumerate() {
                    let window = Window(mirror(before) | after << (ARM_BITS + 2));
                    let shape = table.derive(rule, color, window, &mut known);
                    table.shapes[row][column] |= (shape as u8) << (4 * color as u8);
                }
            }
        }
        table
    }

    fn derive(
        &self,
        rule: Rule,
        color: Color,
        window: Window,
        known: &mut [[Option<Shape>; 256]],
    ) -> Shape {
        let (before, after) = self.kinds(window);
        if let Some(shape) = known[before][after] {
            return shape;
        }
        let shape = Shape::derive(rule, color, window, |w| self.derive(rule, color, w, known));
        // Every rule reads a line the same way from both ends.
        known[before][after] = Some(shape);
        known[after][before] = Some(shape);
        shape
    }
}

/// The arm, nearest cell in the lowest bits, with the cells that cannot matter made dead.
fn essence(arm: u32) -> u32 {
    let mut seen = 0;
    for shift in (0..ARM_BITS).step_by(2) {
        // Black's and White's bits together are those of a dead cell.
        seen |= arm >> shift & 3;
        if seen == Cell::Dead as u32 {
            return (arm | u32::MAX << (shift + 2)) % ARMS as u32;
        }
    }
    arm
}

/// The arm's cells in reverse order.
fn mirror(arm: u32) -> u32 {
    (0..ARM_BITS).step_by(2).fold(0, |mirrored, shift| mirrored << 2 | arm >> shift & 3)
}
