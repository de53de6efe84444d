//! Sorts the two halves of a window into the few kinds that can matter.

use super::lines::{Cell, Window};

/// The bits of the five cells on one side of a window's centre.
const ARM_BITS: u32 = 10;
const ARMS: usize = 1 << ARM_BITS;

/// A window has a million states, but nothing matters behind a dead cell, or once both colours
/// have appeared. That leaves 172 kinds of arm, or 79 within four cells, so that tables indexed by
/// two kinds stay in the cache.
pub struct Arms {
    /// The kind of each arm before the centre, and after it.
    kinds: [[u8; ARMS]; 2],
    /// An arm of each kind, with its nearest cell in the lowest bits.
    examples: Vec<u32>,
}

impl Arms {
    /// The kinds of arm that differ within `reach` cells of the centre.
    pub fn new(reach: usize) -> Self {
        let mut arms = Self { kinds: [[0; ARMS]; 2], examples: Vec::new() };
        for arm in 0..ARMS as u32 {
            let essence = essence(arm, reach as u32);
            let kind =
                arms.examples.iter().position(|&known| known == essence).unwrap_or_else(|| {
                    arms.examples.push(essence);
                    arms.examples.len() - 1
                });
            arms.kinds[0][mirror(arm) as usize] = kind as u8;
            arms.kinds[1][arm as usize] = kind as u8;
        }
        arms
    }

    /// The kinds of the arms before and after the centre, each below 256.
    #[inline]
    pub fn kinds(&self, window: Window) -> (usize, usize) {
        let before = window.0 as usize % ARMS;
        let after = (window.0 >> (ARM_BITS + 2)) as usize % ARMS;
        (self.kinds[0][before].into(), self.kinds[1][after].into())
    }

    /// A window for each pair of kinds. Of two mirror images only one is given, in order of the
    /// greater kind and then of the lesser.
    pub fn windows(&self) -> impl Iterator<Item = Window> {
        self.examples.iter().enumerate().flat_map(|(kind, &before)| {
            let join = move |&after: &u32| Window(mirror(before) | after << (ARM_BITS + 2));
            self.examples[..=kind].iter().map(join)
        })
    }
}

/// The arm, with the cells that cannot matter made dead.
fn essence(arm: u32, reach: u32) -> u32 {
    let mut seen = 0;
    let last = (0..reach).find(|cell| {
        // Black's and White's bits together are those of a dead cell.
        seen |= arm >> (2 * cell) & 3;
        seen == Cell::Dead as u32
    });
    (arm | u32::MAX << (2 * last.map_or(reach, |last| last + 1))) % ARMS as u32
}

/// The arm's cells in reverse order.
fn mirror(arm: u32) -> u32 {
    (0..ARM_BITS).step_by(2).fold(0, |mirrored, shift| mirrored << 2 | arm >> shift & 3)
}
