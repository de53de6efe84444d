//! Layers that run on each of the tower's points, forward and back.

use kaya::training::{TOWER, TOWER_LIMIT, TOWER_POINTS, add_scaled};

use crate::train::layers::{add_product, gate};

pub type Units = [f32; TOWER];
/// Some numbers for each point. A position may use only the first `count` rows.
pub type Plane = [Units; TOWER_POINTS];
/// A layer's weights with a row for each output, as the backward pass reads them.
pub type Transposed = [Units; TOWER];

pub const ZERO: Plane = [[0.0; TOWER]; TOWER_POINTS];
const _: () = assert!(TOWER_POINTS.is_multiple_of(2), "a product takes two rows at once");

/// Adds a layer's outputs to `sums`, without its bias.
#[inline(always)]
pub fn add_layer(sums: &mut Plane, count: usize, input: &Plane, rows: &[Units]) {
    add_product(&mut sums[..count.next_multiple_of(2)], |row, n| input[row][n], &rows[..TOWER]);
}

/// The reverse: adds to the layer's `gradient`, and to the errors of its inputs.
#[inline(always)]
pub fn back_layer(
    (weights, gradient): (&Transposed, &mut [Units]),
    count: usize,
    input: &Plane,
    errors: &Plane,
    input_errors: &mut Plane,
) {
    add_product(&mut gradient[..TOWER], |n, row| input[row][n], &errors[..count]);
    add_layer(input_errors, count, errors, weights);
}

/// A layer with a bias that reads the points' states. Its input and its output are both clipped.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Reader {
    input: Plane,
    pub output: Plane,
    pub weights: Transposed,
}

impl Reader {
    #[inline(always)]
    pub fn forward(&mut self, rows: &[Units], count: usize, states: &Plane) {
        self.input = *states;
        clip(&mut self.input[..count]);
        self.output.fill(rows[TOWER]);
        add_layer(&mut self.output, count, &self.input, rows);
        clip(&mut self.output[..count]);
    }

    /// Adds to the layer's `gradient`, and to the errors of the states.
    #[inline(always)]
    pub fn backward(
        &self,
        gradient: &mut [Units],
        count: usize,
        errors: &mut Plane,
        state_errors: &mut Plane,
    ) {
        gate(errors[..count].as_flattened_mut(), self.output.as_flattened(), TOWER_LIMIT);
        add_scaled(&mut gradient[TOWER], 1.0, &total(&errors[..count], 1.0));
        let mut inputs = ZERO;
        back_layer((&self.weights, gradient), count, &self.input, errors, &mut inputs);
        gate(inputs.as_flattened_mut(), self.input.as_flattened(), TOWER_LIMIT);
        for (error, more) in state_errors.as_flattened_mut().iter_mut().zip(inputs.as_flattened()) {
            *error += more;
        }
    }
}

#[inline(always)]
fn clip(rows: &mut [Units]) {
    for value in rows.as_flattened_mut() {
        *value = value.clamp(0.0, TOWER_LIMIT);
    }
}

#[inline(always)]
pub fn total(rows: &[Units], factor: f32) -> Units {
    let mut sum = [0.0; TOWER];
    for row in rows {
        add_scaled(&mut sum, factor, row);
    }
    sum
}

#[inline(always)]
pub fn greatest(rows: &[Units]) -> Units {
    let mut top = [0.0; TOWER];
    for row in rows {
        for n in 0..TOWER {
            top[n] = if row[n] > top[n] { row[n] } else { top[n] };
        }
    }
    top
}

/// Gives the `error` of each channel's `top` to the first of `rows` that reaches it.
#[inline(always)]
pub fn back_greatest(rows: &[Units], top: &Units, mut error: Units, errors: &mut Plane) {
    for (row, errors) in rows.iter().zip(errors) {
        for n in 0..TOWER {
            errors[n] = if row[n] == top[n] { error[n] } else { 0.0 };
            error[n] -= errors[n];
        }
    }
}
