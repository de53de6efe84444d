//! The mapping network as the trainer runs it, one pattern at a time: the definition that a
//! codebook must match.

pub use super::floats::{add_scaled, clipped, line_steps};
use super::model::Mapping;
use super::patterns::{ACTIVE_INPUTS, Variant};
use super::shape::{CHANNELS, MAPPING};

/// The mapping network's work on one pattern, layer by layer.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Mapped {
    /// The first layer for each end, before its activation.
    pub ends: [[f32; MAPPING]; 2],
    /// The sum of both readings, which makes the result the same for a line's mirror image.
    pub symmetric: [f32; MAPPING],
    /// The second layer.
    pub hidden: [f32; MAPPING],
    /// The numbers for a straight line and for a diagonal, before they are clipped.
    pub lines: [[f32; CHANNELS]; 2],
    /// The rows of the embedding that the pattern switches on, read from each end.
    pub inputs: [[u8; ACTIVE_INPUTS]; 2],
    /// Where `lines` are cut off.
    pub ceiling: f32,
}

impl Mapping {
    /// Runs the mapping network on one pattern.
    #[inline(always)]
    pub fn run(&self, variant: Variant, pattern: usize) -> Mapped {
        let inputs = variant.inputs(pattern);
        let mut ends = [[0.0; MAPPING]; 2];
        let mut symmetric = [0.0; MAPPING];
        for (end, inputs) in ends.iter_mut().zip(&inputs) {
            add_rows(end, &self.embedding, inputs.iter().map(|&input| (input.into(), 1.0)));
            add_scaled(&mut symmetric, 1.0, &clipped(*end, f32::MAX));
        }
        let hidden = clipped(affine(&self.hidden, &symmetric), f32::MAX);
        let lines = [affine(&self.straight, &hidden), affine(&self.diagonal, &hidden)];
        let ceiling = variant.pattern_index().ceiling(pattern);
        Mapped { inputs, ends, symmetric, hidden, lines, ceiling }
    }
}

/// The places of the values that are not zero, at the start of `places`.
#[inline(always)]
pub fn active<'a, const N: usize>(values: &[f32; N], places: &'a mut [u16; N]) -> &'a [u16] {
    // Writing every place and counting only the wanted ones avoids a wild branch.
    let mut count = 0;
    for (place, &value) in values.iter().enumerate() {
        places[count % N] = place as u16;
        count += usize::from(value != 0.0);
    }
    &places[..count]
}

/// One dense layer. Most of its inputs have been clipped to zero, and are skipped.
#[inline(always)]
pub fn affine<const I: usize, const O: usize>(rows: &[[f32; O]], input: &[f32; I]) -> [f32; O] {
    let (mut sum, mut places) = (rows[I], [0; I]);
    let places = active(input, &mut places).iter().map(|&place| usize::from(place) % I);
    add_rows(&mut sum, rows, places.map(|place| (place, input[place])));
    sum
}

/// Adds some `rows` to `sum`, each times a factor.
#[inline(always)]
fn add_rows<const O: usize>(
    sum: &mut [f32; O],
    rows: &[[f32; O]],
    terms: impl Iterator<Item = (usize, f32)> + Clone,
) {
    /// The sums that fit AVX2's registers.
    const STRIP: usize = 64;
    if !O.is_multiple_of(STRIP) {
        for (row, factor) in terms {
            add_scaled(sum, factor, &rows[row]);
        }
        return;
    }
    for (strip, sum) in sum.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut total = *sum;
        for (row, factor) in terms.clone() {
            add_scaled(&mut total, factor, &rows[row].as_chunks().0[strip]);
        }
        *sum = total;
    }
}
