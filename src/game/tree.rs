//! Moves with variations.

use super::point::Point;

/// One move of a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The moves that lead to it from the tree's position.
    pub ply: usize,
    /// `None` is a pass.
    pub point: Option<Point>,
}

/// Moves in reading order: each is followed by all that comes after it, and then by its next
/// alternative. Being flat, it needs no recursion, however deep it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree(Vec<Step>);

impl Tree {
    /// Adds a move, at most one ply deeper than the last.
    pub fn push(&mut self, ply: usize, point: Option<Point>) {
        debug_assert!(ply <= self.0.last().map_or(0, |last| last.ply + 1));
        self.0.push(Step { ply, point });
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The first move at every fork, up to any pass.
    #[cfg(feature = "tools")]
    pub fn main_line(&self) -> Vec<Point> {
        let steps = self.0.iter().enumerate();
        steps.map_while(|(place, step)| step.point.filter(|_| step.ply == place)).collect()
    }
}

impl FromIterator<Point> for Tree {
    /// A single line.
    fn from_iter<I: IntoIterator<Item = Point>>(line: I) -> Self {
        Self(
            line.into_iter()
                .map(Some)
                .enumerate()
                .map(|(ply, point)| Step { ply, point })
                .collect(),
        )
    }
}
