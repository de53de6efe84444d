//! Builds a codebook: the mapping network's outputs for every pattern of a variant.
//!
//! The weights are five times the size of an L1 cache. So they are cut into strips of outputs, and
//! each strip serves a whole batch of patterns in turn. Every sum keeps the order of its terms, so
//! the bytes are those that the trainer gets one pattern at a time.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::floats::{add_scaled, clipped, line_steps};
use super::model::Mapping;
use super::network::{Codebook, Line};
use super::patterns::{ACTIVE_INPUTS, INPUTS, Variant};
use super::shape::{CHANNELS, MAPPING};

/// The patterns whose activations fit an L2 cache beside the weights.
const BATCH: usize = 128;

/// An instruction set's code that gives a bit for each of eight values: whether it is above zero.
pub trait Positive: Fn(&[f32; 8]) -> u8 + Copy {}
impl<F: Fn(&[f32; 8]) -> u8 + Copy> Positive for F {}

impl Codebook {
    /// `WIDTH` is the number of sums that the instruction set can keep in registers.
    #[inline(always)]
    pub(super) fn build<const WIDTH: usize>(
        &mut self,
        mapping: &Mapping,
        variant: Variant,
        positive: impl Positive,
    ) {
        let mut builder = Builder::<WIDTH> {
            variant,
            embedding: Strip::cut(&mapping.embedding),
            hidden: Strip::cut(&mapping.hidden),
            outputs: [&mapping.straight, &mapping.diagonal].map(Strip::cut),
            layers: bytemuck::zeroed_box(),
        };
        let patterns = &mut self.0.as_chunks_mut().0[..variant.pattern_index().count()];
        for (first, batch) in (0..).step_by(BATCH).zip(patterns.chunks_mut(BATCH)) {
            builder.fill(first, batch, positive);
        }
    }
}

/// The mapping network in strips, and room for one batch.
struct Builder<const WIDTH: usize> {
    variant: Variant,
    embedding: Vec<Strip<WIDTH, INPUTS>>,
    hidden: Vec<Strip<WIDTH, { MAPPING + 1 }>>,
    outputs: [Vec<Strip<WIDTH, { MAPPING + 1 }>>; 2],
    layers: Box<[[Activations; BATCH]; 2]>,
}

impl<const WIDTH: usize> Builder<WIDTH> {
    /// Fills in both lines of the patterns from `first` on.
    // A browser moves to its optimised code only when a function is called anew.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn fill(&mut self, first: usize, batch: &mut [[Line; 2]], positive: impl Positive) {
        let [symmetric, hidden] = self.layers.each_mut().map(|layer| &mut layer[..batch.len()]);
        let inputs: Vec<_> = (first..first + batch.len()).map(|n| self.variant.inputs(n)).collect();
        for (place, strip) in self.embedding.iter().enumerate() {
            for (out, [one_end, other_end]) in symmetric.iter_mut().zip(&inputs) {
                let sum = &mut out.values.as_chunks_mut().0[place];
                *sum = strip.embed(one_end);
                add_scaled(sum, 1.0, &strip.embed(other_end));
            }
        }
        for layer in &mut *symmetric {
            layer.find_active(positive);
        }
        for (place, strip) in self.hidden.iter().enumerate() {
            for (out, input) in hidden.iter_mut().zip(&*symmetric) {
                out.values.as_chunks_mut().0[place] = strip.affine(input);
            }
        }
        for layer in &mut *hidden {
            layer.find_active(positive);
        }
        let index = self.variant.pattern_index();
        for (half, strips) in self.outputs.iter().enumerate() {
            for (pattern, (lines, input)) in (first..).zip(batch.iter_mut().zip(&*hidden)) {
                let mut values = [0.0; CHANNELS];
                for (sums, strip) in values.as_chunks_mut().0.iter_mut().zip(strips) {
                    *sums = strip.affine(input);
                }
                let ceiling = index.ceiling(pattern);
                for (steps, value) in lines[half].0.iter_mut().zip(values) {
                    *steps = line_steps(value, ceiling);
                }
            }
        }
    }
}

/// One pattern's values in a hidden layer.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Activations {
    values: [f32; MAPPING],
    /// The places of the `count` values above zero. Skipping the others is the activation.
    active: [u16; MAPPING],
    count: usize,
}

impl Activations {
    /// It takes eight values at a time, and has no branch to mispredict.
    #[inline(always)]
    fn find_active(&mut self, positive: impl Positive) {
        let mut count = 0;
        for (group, values) in self.values.as_chunks().0.iter().enumerate() {
            let (bits, ones) = SET_BITS[usize::from(positive(values))];
            let places = &mut self.active[count..][..8];
            for n in 0..8 {
                places[n] = 8 * group as u16 + bits[n];
            }
            count += usize::from(ones);
        }
        self.count = count;
    }
}

/// For each byte, the places of its set bits, and their number.
static SET_BITS: [([u16; 8], u8); 256] = {
    let (mut table, mut n) = ([([0; 8], 0); 256], 0);
    while n < 8 * table.len() {
        let (byte, bit) = (n / 8, n % 8);
        let (bits, ones) = &mut table[byte];
        bits[*ones as usize] = bit as u16;
        *ones += (byte >> bit) as u8 & 1;
        n += 1;
    }
    table
};

/// A layer's weights for `WIDTH` of its outputs.
#[repr(C, align(64))]
struct Strip<const WIDTH: usize, const ROWS: usize>([[f32; WIDTH]; ROWS]);

impl<const WIDTH: usize, const ROWS: usize> Strip<WIDTH, ROWS> {
    fn cut<const OUTPUTS: usize>(rows: &[[f32; OUTPUTS]; ROWS]) -> Vec<Self> {
        const { assert!(OUTPUTS.is_multiple_of(WIDTH)) };
        let strip = |place| Self(from_fn(|row| rows[row].as_chunks().0[place]));
        (0..OUTPUTS / WIDTH).map(strip).collect()
    }
}

impl<const WIDTH: usize> Strip<WIDTH, INPUTS> {
    /// The first layer, for one end of a pattern.
    #[inline(always)]
    fn embed(&self, inputs: &[u8; ACTIVE_INPUTS]) -> [f32; WIDTH] {
        let mut sum = self.0[usize::from(inputs[0])];
        for &input in &inputs[1..] {
            add_scaled(&mut sum, 1.0, &self.0[usize::from(input)]);
        }
        clipped(sum, f32::MAX)
    }
}

impl<const WIDTH: usize> Strip<WIDTH, { MAPPING + 1 }> {
    /// A dense layer, before its activation.
    #[inline(always)]
    fn affine(&self, input: &Activations) -> [f32; WIDTH] {
        let mut sum = self.0[MAPPING];
        for &place in &input.active[..input.count] {
            let place = usize::from(place) % MAPPING;
            add_scaled(&mut sum, input.values[place], &self.0[place]);
        }
        sum
    }
}
