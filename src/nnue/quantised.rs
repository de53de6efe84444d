//! Dense layers in integers.

use std::array::from_fn;

use super::shape::{HIDDEN, HIDDEN_LIMIT, SCORE_SCALE};
use super::units::dot;

/// A layer's values count in 256ths.
pub const VALUE_BITS: i32 = 8;
/// Its weights count in 4096ths.
pub const WEIGHT_BITS: i32 = 12;
/// The outputs that a kernel computes at once. A wider layer is made of several strips.
pub const STRIP: usize = 32;

/// The values of one strip.
pub type Units = [i16; STRIP];
/// For one pair of inputs and each output, the two weights side by side.
pub type Pairs = [[i16; 2]; STRIP];

/// The least and the greatest value that a layer gives.
pub type Clip = [i16; 2];
pub const CLIPPED: Clip = [0, HIDDEN_LIMIT as i16 * (1 << VALUE_BITS)];
pub const UNCLIPPED: Clip = [i16::MIN, i16::MAX];

/// An instruction set's code for one strip: from weights, bias and input to the outputs.
pub trait Kernel: Fn(&[Pairs], &[i32; STRIP], &[i16], Clip) -> Units + Copy {}
impl<F: Fn(&[Pairs], &[i32; STRIP], &[i16], Clip) -> Units + Copy> Kernel for F {}

/// One strip of a layer with twice `PAIRS` inputs.
#[repr(C, align(64))]
pub struct Dense<const PAIRS: usize> {
    pub weights: [Pairs; PAIRS],
    pub bias: [i32; STRIP],
}

impl<const PAIRS: usize> Dense<PAIRS> {
    /// The `strip`th strip of a layer's `rows`, which may lack a bias.
    pub fn new<const O: usize>(rows: &[[f32; O]], strip: usize) -> Self {
        let at = |row: usize, output| rows.get(row).map_or(0.0, |row| row[strip * STRIP + output]);
        Self {
            weights: from_fn(|pair| from_fn(|n| [0, 1].map(|half| weight(at(2 * pair + half, n))))),
            bias: from_fn(|output| bias(at(2 * PAIRS, output))),
        }
    }

    #[inline(always)]
    pub fn run(&self, kernel: impl Kernel, input: &[i16], clip: Clip) -> Units {
        kernel(&self.weights, &self.bias, input, clip)
    }
}

/// A [`ByteDense`] reads values in 32nds.
pub const BYTE_VALUE_BITS: i32 = 5;
/// Its weights count in 64ths.
const BYTE_WEIGHT_BITS: i32 = 6;
/// And so its sums in 2,048ths.
pub const BYTE_SUM_BITS: i32 = BYTE_VALUE_BITS + BYTE_WEIGHT_BITS;

/// The inputs of a [`ByteDense`], each below 128.
pub type Bytes = [u8; STRIP];

/// An instruction set's code for a [`ByteDense`]. Its sums wrap at 16 bits.
pub trait ByteKernel: Fn(&ByteDense, &Bytes) -> Units + Copy {}
impl<F: Fn(&ByteDense, &Bytes) -> Units + Copy> ByteKernel for F {}

/// A square layer in bytes, which takes half the time of a [`Dense`].
#[repr(C, align(64))]
pub struct ByteDense {
    /// For every four inputs and each output, the four weights side by side.
    pub weights: [[[i8; 4]; STRIP]; STRIP / 4],
    pub bias: Units,
}

impl ByteDense {
    /// `rows` may lack a bias.
    pub fn new(rows: &[[f32; STRIP]]) -> Self {
        let byte =
            |row: usize, n: usize| (rows[row][n] * (1 << BYTE_WEIGHT_BITS) as f32).round() as i8;
        Self {
            weights: from_fn(|four| from_fn(|n| from_fn(|place| byte(4 * four + place, n)))),
            bias: rows.get(STRIP).unwrap_or(&[0.0; STRIP]).map(|bias| fixed(bias, BYTE_SUM_BITS)),
        }
    }
}

/// A last layer that gives one number.
pub struct Output {
    weights: [i16; HIDDEN],
    bias: i32,
}

impl Output {
    pub fn new(rows: &[[f32; 1]]) -> Self {
        let bias = bias(rows[HIDDEN][0]);
        Self { weights: from_fn(|input| weight(rows[input][0])), bias }
    }

    /// The number, in 256ths.
    #[inline(always)]
    pub fn run(&self, hidden: &Units) -> i32 {
        dot(hidden, &self.weights).wrapping_add(self.bias) >> WEIGHT_BITS
    }

    /// The number as a logit, in points of score.
    #[inline]
    pub fn points(&self, hidden: &Units) -> i32 {
        (self.run(hidden) * SCORE_SCALE as i32) >> VALUE_BITS
    }
}

/// `value` with so many `bits` after the point.
pub fn fixed(value: f32, bits: i32) -> i16 {
    (value * (1 << bits) as f32).round() as i16
}

fn weight(value: f32) -> i16 {
    fixed(value, WEIGHT_BITS)
}

/// It includes the half that makes the layer's final shift round to the nearest.
pub fn bias(value: f32) -> i32 {
    let scaled = (value * (1 << (WEIGHT_BITS + VALUE_BITS)) as f32).round() as i32;
    scaled.saturating_add(1 << (WEIGHT_BITS - 1))
}
