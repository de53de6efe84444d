//! The network's weights as they are trained and stored. `docs/network.md` describes the network.
//!
//! The floating-point code here adds in a fixed order and fuses nothing, so it gives the same bits
//! on every CPU.

use bytemuck::{Pod, Zeroable};

use super::links::{GATES, LAST_MOVE_INPUTS};
use super::patterns::{ACTIVE_INPUTS, INPUTS, Variant};

/// The width of the mapping network's two hidden layers.
pub const MAPPING: usize = 64;
/// The numbers that describe a line, and a point.
pub const CHANNELS: usize = 64;
/// The width of the head's two hidden layers.
pub const HIDDEN: usize = 32;
/// The first channels, which the fast policy reads.
pub const POLICY: usize = 32;
/// The last channels, which the policy refinement reads.
pub const REFINEMENT: usize = 32;
/// How far below the best logit a move may lie and still get the policy refinement.
pub const REFINEMENT_MARGIN: f32 = 5.0;
/// The largest value that the policy refinement sees in a channel.
pub const REFINEMENT_LIMIT: f32 = 16.0;

/// The steps in one unit of a line's or a point's numbers.
pub const LINE_SCALE: f32 = 64.0;
/// The largest size of a line's numbers: two lines fit a byte.
pub const LINE_LIMIT: f32 = 63.0 / LINE_SCALE;
/// The largest value of a point's features.
#[cfg(feature = "training")]
pub const FEATURE_LIMIT: f32 = 127.0 / LINE_SCALE;
/// The largest value of a hidden unit of the head.
pub const HIDDEN_LIMIT: f32 = 32.0;
/// The largest size of a weight of the head, so that it fits 16 bits in play.
#[cfg(feature = "training")]
pub const HEAD_WEIGHT_LIMIT: f32 = 7.99;
/// The score of one unit of the value's logit: clients take 1 / (1 + exp(-ev / 400)).
pub const SCORE_SCALE: f32 = 400.0;
/// The largest uncertainty, in points of score.
pub const UNCERTAINTY_LIMIT: i32 = 500;

/// The weights in floating point. Each layer has a row for each input, then its bias.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    /// The mapping network's first layer, with a row for each one-hot input and no bias.
    pub embedding: [[f32; MAPPING]; INPUTS],
    /// Its second layer.
    pub mapping_hidden: [[f32; MAPPING]; MAPPING + 1],
    /// A pattern's numbers on a straight line, then on a diagonal.
    pub mapping_output: [[f32; 2 * CHANNELS]; MAPPING + 1],
    /// The head's first layer. It has a bias for each variant.
    pub first: [[f32; HIDDEN]; CHANNELS + Variant::COUNT],
    /// The head's second layer.
    pub second: [[f32; HIDDEN]; HIDDEN + 1],
    /// From the head to the fast policy's query.
    pub query: [[f32; POLICY]; HIDDEN + 1],
    /// From the head to the value's logit.
    pub value: [[f32; 1]; HIDDEN + 1],
    /// The factors on a linked point's features in the refinement.
    pub gates: [[f32; REFINEMENT]; GATES],
    /// What the refinement adds for a move's offset from each of the last moves.
    pub last_moves: [[f32; REFINEMENT]; LAST_MOVE_INPUTS],
    /// From the head to the refinement's query.
    pub refinement_query: [[f32; REFINEMENT]; HIDDEN + 1],
    /// How far a short search will move the value. It is fitted once the rest has been trained.
    pub uncertainty: [[f32; 1]; HIDDEN + 1],
}

/// The mapping network's work on one pattern, layer by layer.
#[derive(Clone, Copy)]
pub struct Mapped {
    /// The rows of the embedding that the pattern switches on, read from each end.
    pub inputs: [[u8; ACTIVE_INPUTS]; 2],
    /// The first layer for each end, before its activation.
    pub ends: [[f32; MAPPING]; 2],
    /// The sum of both readings, which makes the result the same for a line's mirror image.
    pub symmetric: [f32; MAPPING],
    /// The second layer.
    pub hidden: [f32; MAPPING],
    /// The numbers for a straight line and then for a diagonal, before they are clipped.
    pub output: [f32; 2 * CHANNELS],
    /// Where `output` is cut off. A line without stones can only take away, so a point in line with
    /// no stone has no features, and the size of the board does not shift the evaluation.
    pub ceiling: f32,
}

/// Why bytes are not weights that this version can play with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadWeights {
    /// The bytes do not begin as a weights file does.
    #[error("it is not a file of Kaya's weights")]
    Foreign,
    /// The format has this version.
    #[error("its format is version {0}, and this Kaya reads version {VERSION}")]
    Version(u32),
    /// The checksum is wrong.
    #[error("it is damaged or incomplete: the checksum does not match")]
    Damaged,
    /// The layers have these sizes.
    #[error("it holds a network of shape {0:?}, and this Kaya plays {SHAPE:?}")]
    Shape(Vec<u32>),
    /// A weight is infinite or not a number.
    #[error("it holds a weight that is not a finite number")]
    NotFinite,
}

const MAGIC: &[u8] = b"KAYA-NET";
const VERSION: u32 = 3;
const SHAPE: [u32; 6] = [
    INPUTS as u32,
    MAPPING as u32,
    CHANNELS as u32,
    HIDDEN as u32,
    POLICY as u32,
    REFINEMENT as u32,
];

impl Model {
    /// A model whose weights are all zero.
    pub fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Every weight, in the order of the fields.
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// The same, to change them.
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// Runs the mapping network on one pattern.
    #[inline(always)]
    pub fn map_pattern(&self, variant: Variant, pattern: usize) -> Mapped {
        let inputs = variant.inputs(pattern);
        let mut ends = [[0.0; MAPPING]; 2];
        let mut symmetric = [0.0; MAPPING];
        for (end, inputs) in ends.iter_mut().zip(&inputs) {
            for &input in inputs {
                add_scaled(end, 1.0, &self.embedding[usize::from(input)]);
            }
            add_scaled(&mut symmetric, 1.0, &clipped(*end, f32::MAX));
        }
        let hidden = clipped(affine(&self.mapping_hidden, &symmetric, 0), f32::MAX);
        let output = affine(&self.mapping_output, &hidden, 0);
        let ceiling = if variant.pattern_index().has_stones(pattern) { LINE_LIMIT } else { 0.0 };
        Mapped { inputs, ends, symmetric, hidden, output, ceiling }
    }

    /// The file: magic, then little-endian words for the version, the shape, the values and the
    /// CRC-32 of all that came before.
    pub fn encode(&self) -> Vec<u8> {
        let words =
            [VERSION].into_iter().chain(SHAPE).chain(self.values().iter().map(|v| v.to_bits()));
        let mut bytes: Vec<u8> =
            MAGIC.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The checksum of the file, which serves as the weights' name.
    pub fn checksum(&self) -> u32 {
        let bytes = self.encode();
        crc32fast::hash(&bytes[..bytes.len() - 4])
    }

    /// The reverse of [`Model::encode`].
    pub fn decode(bytes: &[u8]) -> Result<Box<Self>, BadWeights> {
        let words = bytes.strip_prefix(MAGIC).ok_or(BadWeights::Foreign)?.as_chunks().0;
        let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
        let &[version, ref body @ .., checksum] = &words[..] else {
            return Err(BadWeights::Damaged);
        };
        if version != VERSION {
            return Err(BadWeights::Version(version));
        }
        if checksum != crc32fast::hash(&bytes[..bytes.len() - 4]) {
            return Err(BadWeights::Damaged);
        }
        let mut model = Self::zero();
        let (shape, values) = body.split_at(SHAPE.len().min(body.len()));
        if shape != SHAPE || values.len() != model.values().len() {
            return Err(BadWeights::Shape(shape.to_vec()));
        }
        model.values_mut().copy_from_slice(bytemuck::cast_slice(values));
        let finite = model.values().iter().all(|value| value.is_finite());
        finite.then_some(model).ok_or(BadWeights::NotFinite)
    }
}

/// An output of the mapping network in whole steps, as play uses it.
#[inline(always)]
pub fn line_steps(value: f32, ceiling: f32) -> i8 {
    // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the lowest bits. Unlike a cast,
    // that compiles to vectors.
    const ROUNDER: f32 = 12_582_912.0;
    (value.max(-LINE_LIMIT).min(ceiling) * LINE_SCALE + ROUNDER).to_bits() as i8
}

/// Adds `factor` times `term` to `sum`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, term: &[f32; N]) {
    for place in 0..N {
        sum[place] += factor * term[place];
    }
}

/// The values, kept between 0 and `limit`.
#[inline(always)]
pub fn clipped<const N: usize>(mut values: [f32; N], limit: f32) -> [f32; N] {
    for value in &mut values {
        *value = value.clamp(0.0, limit);
    }
    values
}

/// The places of the values that are not zero, of which there may be 64 at most.
#[inline(always)]
pub fn active<const N: usize>(values: &[f32; N]) -> impl Iterator<Item = usize> + use<N> {
    const { assert!(N <= 64) };
    let mut bits = (0..N).fold(0, |bits, place| bits | u64::from(values[place] != 0.0) << place);
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize % N);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// One layer, with its `bias`th bias.
#[inline(always)]
pub fn affine<const I: usize, const O: usize>(
    rows: &[[f32; O]],
    input: &[f32; I],
    bias: usize,
) -> [f32; O] {
    let mut sum = rows[I + bias];
    for place in active(input) {
        add_scaled(&mut sum, input[place], &rows[place]);
    }
    sum
}
