//! The tower's first step: from its points' lines to their states, by way of the lines that cross
//! them.

use kaya::training::{
    AGES, FEATURE_LIMIT, Graph, REFINEMENT_LIMIT, Refinement, TOWER, TOWER_POINTS, add_scaled,
    clipped,
};

use super::gates::Gates;
use super::plane::{Plane, Units};
use crate::train::layers::{Row, gate};

/// The refinement's work on one position.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Work {
    /// Each point's features in the channels of the fast policy, and in the others.
    features: [Plane; 2],
    /// For each point and direction, the sum of its three other lines.
    crossings: [Units; 4 * TOWER_POINTS],
    /// What the refinement's query reads of each point.
    pub refined: Plane,
    pub gates: Gates,
    /// Each point's four places among the batch's lines.
    lines: [[u32; 4]; TOWER_POINTS],
    last_moves: [[usize; AGES]; TOWER_POINTS],
}

impl Work {
    /// Takes a point with these `places` in `lines` as the `row`th.
    #[inline(always)]
    pub fn read(&mut self, row: usize, places: [u32; 4], lines: &[Row], last_moves: [usize; AGES]) {
        (self.lines[row], self.last_moves[row]) = (places, last_moves);
        let (lines, mut sums) =
            (places.map(|place| lines[place as usize].halves()), [[0.0; TOWER]; 2]);
        for half in 0..2 {
            for line in lines {
                add_scaled(&mut sums[half], 1.0, &line[half]);
            }
            self.features[half][row] = clipped(sums[half], FEATURE_LIMIT);
        }
        for (direction, line) in lines.into_iter().enumerate() {
            let mut others = sums[1];
            add_scaled(&mut others, -1.0, &line[1]);
            self.crossings[4 * row + direction] = clipped(others, FEATURE_LIMIT);
        }
    }

    /// Fills `refined`, and returns the states.
    #[inline(always)]
    pub fn forward(&mut self, model: &Refinement, graph: &Graph, count: usize) -> Plane {
        let mut states = self.features[1];
        self.gates.hear::<1>(graph, &self.crossings, &mut states);
        for (row, state) in states[..count].iter_mut().enumerate() {
            let mut refined = *state;
            for last_move in self.last_moves[row] {
                add_scaled(&mut refined, 1.0, &model.last_moves[last_move]);
            }
            self.refined[row] = clipped(refined, REFINEMENT_LIMIT);
            add_scaled(state, 1.0, &self.features[0][row]);
        }
        states
    }

    /// Carries the errors of the `states` and of `refined` back onto the weights and the lines.
    #[inline(always)]
    pub fn backward(
        &mut self,
        graph: &Graph,
        count: usize,
        [states, refined]: [&mut Plane; 2],
        into: &mut Refinement,
        line_errors: &mut [Row],
    ) {
        gate(refined.as_flattened_mut(), self.refined.as_flattened(), REFINEMENT_LIMIT);
        for (row, error) in refined[..count].iter_mut().enumerate() {
            for last_move in self.last_moves[row] {
                add_scaled(&mut into.last_moves[last_move], 1.0, error);
            }
            add_scaled(error, 1.0, &states[row]);
        }
        let mut crossings = [[0.0; TOWER]; 4 * TOWER_POINTS];
        self.gates.back::<1>(graph, &self.crossings, refined, &mut crossings);
        gate(crossings.as_flattened_mut(), self.crossings.as_flattened(), FEATURE_LIMIT);
        gate(states.as_flattened_mut(), self.features[0].as_flattened(), FEATURE_LIMIT);
        gate(refined.as_flattened_mut(), self.features[1].as_flattened(), FEATURE_LIMIT);
        for (row, crossings) in crossings.as_chunks::<4>().0[..count].iter().enumerate() {
            let mut all = refined[row];
            for crossing in crossings {
                add_scaled(&mut all, 1.0, crossing);
            }
            for (line, crossing) in self.lines[row].into_iter().zip(crossings) {
                let [first, second] = line_errors[line as usize].halves_mut();
                add_scaled(first, 1.0, &states[row]);
                add_scaled(second, 1.0, &all);
                add_scaled(second, -1.0, crossing);
            }
        }
    }
}
