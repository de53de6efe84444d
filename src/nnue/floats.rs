//! The floating-point steps that a codebook and the trainer share. They fuse nothing, and so give
//! the same bits on every CPU.

use super::shape::{LINE_LIMIT, LINE_SCALE};

/// An output of the mapping network in whole steps, as play uses it.
#[inline(always)]
pub fn line_steps(value: f32, ceiling: f32) -> i8 {
    // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the lowest bits. Unlike a cast,
    // that compiles to vectors.
    const ROUNDER: f32 = 12_582_912.0;
    // WebAssembly has instructions for these, but calls a function for `f32::max` and `f32::min`.
    let raised = if value > -LINE_LIMIT { value } else { -LINE_LIMIT };
    let kept = if raised < ceiling { raised } else { ceiling };
    (kept * LINE_SCALE + ROUNDER).to_bits() as i8
}

/// Adds `factor` times `term` to `sum`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, term: &[f32; N]) {
    // Copies cannot overlap, so the compiler always dares to use vectors.
    let ((sums, rest), (terms, other)) = (sum.as_chunks_mut::<8>(), term.as_chunks::<8>());
    for (sum, &term) in sums.iter_mut().zip(terms) {
        let mut copy = *sum;
        for place in 0..8 {
            copy[place] += factor * term[place];
        }
        *sum = copy;
    }
    rest.iter_mut().zip(other).for_each(|(sum, term)| *sum += factor * term);
}

/// The values, kept between 0 and `limit`.
#[inline(always)]
pub fn clipped<const N: usize>(mut values: [f32; N], limit: f32) -> [f32; N] {
    for value in &mut values {
        *value = value.clamp(0.0, limit);
    }
    values
}
