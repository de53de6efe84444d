//! What the network reads: each line through an empty point, as one of a few thousand patterns.
//!
//! It always reads a position as if Black were to move.

use std::sync::OnceLock;

use super::shape::LINE_LIMIT;
use crate::game::{Arms, Color, Rule, Shape, ShapePair, ShapeTable, Window};

/// A rule as the side to move meets it. Only in renju does the side matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    rule: Rule,
    side: Color,
}

impl Variant {
    /// The number of variants.
    pub const COUNT: usize = Rule::ALL.len() + 1;

    pub(super) fn new(rule: Rule, side: Color) -> Self {
        Self { rule, side: if rule == Rule::Renju { side } else { Color::Black } }
    }

    /// Its number, below [`Variant::COUNT`].
    #[inline]
    pub fn index(self) -> usize {
        if self.side == Color::White { Rule::ALL.len() } else { self.rule as usize }
    }

    #[inline]
    pub(super) fn pattern_index(self) -> &'static PatternIndex {
        PatternIndex::of(self.rule)
    }

    /// The shapes at the centre of `window`. In both, the side to move is Black.
    #[inline]
    pub(super) fn shapes(self, window: Window) -> ShapePair {
        let real = if self.side == Color::White { window.inverted() } else { window };
        ShapeTable::of(self.rule).get(real).seen_by(self.side)
    }

    /// The one-hot inputs that describe a pattern, read from each of its ends.
    pub(super) fn inputs(self, pattern: usize) -> [[u8; ACTIVE_INPUTS]; 2] {
        let window = self.pattern_index().windows[pattern];
        let [own, other] = Color::BOTH.map(|color| self.shapes(window).of(color));
        let facts = [
            CELL_INPUTS + own as usize,
            CELL_INPUTS + Shape::COUNT + other as usize,
            CELL_INPUTS + 2 * Shape::COUNT + self.index(),
        ];
        [1, -1].map(|sign| {
            std::array::from_fn(|place| match Window::STEPS.get(place) {
                Some(step) => (4 * place + window.cell(sign * step) as usize) as u8,
                None => facts[place - Window::STEPS.len()] as u8,
            })
        })
    }
}

const CELL_INPUTS: usize = 4 * Window::STEPS.len();
/// The ten cells, the shape that each side would make, and the variant.
pub const INPUTS: usize = CELL_INPUTS + 2 * Shape::COUNT + Variant::COUNT;
pub const ACTIVE_INPUTS: usize = Window::STEPS.len() + 3;

/// Numbers the windows that differ in what can matter. Mirror images share a pattern.
pub struct PatternIndex {
    arms: Arms,
    /// The first pattern whose greater arm is of each kind.
    firsts: [u16; 256],
    windows: Vec<Window>,
}

impl PatternIndex {
    #[inline]
    pub fn of(rule: Rule) -> &'static Self {
        static BY_REACH: [OnceLock<Box<PatternIndex>>; 2] = [const { OnceLock::new() }; 2];
        BY_REACH[rule.reach() % 2].get_or_init(|| {
            let arms = Arms::new(rule.reach());
            let windows = arms.windows().collect();
            let firsts = std::array::from_fn(|kind| (kind * (kind + 1) / 2) as u16);
            Box::new(Self { arms, firsts, windows })
        })
    }

    /// The number of patterns.
    pub fn count(&self) -> usize {
        self.windows.len()
    }

    /// Where a pattern's numbers are cut off. A line without stones can only take away, so a point
    /// in line with no stone has no features.
    #[inline]
    pub fn ceiling(&self, pattern: usize) -> f32 {
        if self.windows[pattern].has_stones() { LINE_LIMIT } else { 0.0 }
    }

    #[inline]
    pub fn pattern(&self, window: Window) -> u16 {
        let (before, after) = self.arms.kinds(window);
        self.firsts[before.max(after)] + before.min(after) as u16
    }
}
