//! The arithmetic of layers in floating point, forward and back.

use std::array::from_fn;

use kaya::training::{CHANNELS, POLICY, active, add_scaled};

pub type Channels = [f32; CHANNELS];

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub Channels);

impl Row {
    /// The channels that the fast policy reads, and those that the refinement reads.
    #[inline(always)]
    pub fn halves(&self) -> &[[f32; POLICY]; 2] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn halves_mut(&mut self) -> &mut [[f32; POLICY]; 2] {
        bytemuck::cast_mut(&mut self.0)
    }
}

/// Sums in eight lanes, which lets the compiler use vectors.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    if a.is_empty() {
        return rest;
    }
    let mut lanes = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    // Seeing the final sum, the compiler would rearrange the loop above into a much slower one.
    let [s, t, u, v, w, x, y, z] = std::hint::black_box(lanes);
    ((s + t) + (u + v)) + ((w + x) + (y + z)) + rest
}

/// Each value times its factor.
#[inline(always)]
pub fn product<const N: usize>(mut values: [f32; N], factors: &[f32; N]) -> [f32; N] {
    for n in 0..N {
        values[n] *= factors[n];
    }
    values
}

/// Zeroes the `errors` where `values` were clipped.
#[inline(always)]
pub fn gate(errors: &mut [f32], values: &[f32], limit: f32) {
    for (error, &value) in errors.iter_mut().zip(values) {
        // A choice would compile to masked stores, which some CPUs are slow at.
        *error *= f32::from((value > 0.0) & (value < limit));
    }
}

/// The same, as a copy.
#[inline(always)]
pub fn gated<const N: usize>(mut errors: [f32; N], values: &[f32; N], limit: f32) -> [f32; N] {
    gate(&mut errors, values, limit);
    errors
}

/// The reverse of `affine`: adds to the layer's `gradient`, and to the `errors` of its inputs. An
/// input of zero was clipped, and gets none.
#[inline(always)]
pub fn back<const I: usize, const O: usize>(
    rows: &[[f32; O]],
    gradient: &mut [[f32; O]],
    input: &[f32; I],
    error: &[f32; O],
    errors: &mut [f32; I],
) {
    add_scaled(&mut gradient[I], 1.0, error);
    for &place in active(input, &mut [0; I]) {
        let place = usize::from(place) % I;
        add_scaled(&mut gradient[place], input[place], error);
        errors[place] += dot(&rows[place], error);
    }
}

/// A layer's weights with a row for each output, as the backward pass reads them.
pub fn transposed<const I: usize, const O: usize>(rows: &[[f32; O]]) -> Box<[[f32; I]; O]> {
    Box::new(from_fn(|output| from_fn(|input| rows[input][output])))
}

/// A matrix product: adds each `rows[k]` to each `sums[n]`, times `factor(n, k)`. There must be an
/// even number of sums.
#[inline(always)]
pub fn add_product<const O: usize>(
    sums: &mut [[f32; O]],
    factor: impl Fn(usize, usize) -> f32,
    rows: &[[f32; O]],
) {
    /// Two sums of this length fill half of AVX2's registers.
    const STRIP: usize = 32;
    const { assert!(O.is_multiple_of(STRIP)) };
    debug_assert!(sums.len().is_multiple_of(2));
    for strip in 0..O / STRIP {
        for (pair, [even, odd]) in sums.as_chunks_mut().0.iter_mut().enumerate() {
            let even = &mut even.as_chunks_mut::<STRIP>().0[strip];
            let odd = &mut odd.as_chunks_mut::<STRIP>().0[strip];
            let (mut first, mut second) = (*even, *odd);
            for (k, row) in rows.iter().enumerate() {
                let row = &row.as_chunks().0[strip];
                add_scaled(&mut first, factor(2 * pair, k), row);
                add_scaled(&mut second, factor(2 * pair + 1, k), row);
            }
            (*even, *odd) = (first, second);
        }
    }
}
