//! The arithmetic that carries errors back through any layer.

use kaya::training::{CHANNELS, active, add_scaled};

pub type Channels = [f32; CHANNELS];

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub Channels);

/// Sums in eight lanes, which lets the compiler use vectors.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    // Seeing the final sum, the compiler would rearrange the loop above into a much slower one.
    let [s, t, u, v, w, x, y, z] = std::hint::black_box(lanes);
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    ((s + t) + (u + v)) + ((w + x) + (y + z)) + rest
}

/// The errors, but zero where `values` were clipped.
#[inline(always)]
pub fn gated<const N: usize>(mut errors: [f32; N], values: &[f32; N], limit: f32) -> [f32; N] {
    for (error, &value) in errors.iter_mut().zip(values) {
        *error = if (value > 0.0) & (value < limit) { *error } else { 0.0 };
    }
    errors
}

/// The reverse of [`affine`]: adds to the layer's gradient, and returns the errors of its inputs.
/// An input of zero was clipped, and gets none.
#[inline(always)]
pub fn back<const I: usize, const O: usize>(
    rows: &[[f32; O]],
    gradient: &mut [[f32; O]],
    input: &[f32; I],
    error: &[f32; O],
    bias: usize,
) -> [f32; I] {
    add_scaled(&mut gradient[I + bias], 1.0, error);
    let mut errors = [0.0; I];
    for place in active(input) {
        add_scaled(&mut gradient[place], input[place], error);
        errors[place] = dot(&rows[place], error);
    }
    errors
}
