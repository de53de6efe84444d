//! Messages along the tower's links, forward and back.

use std::array::from_fn;

use kaya::training::{GATES, Graph, LINK_KINDS, add_scaled, link_gates};

use super::plane::{Plane, Units};
use crate::train::layers::product;

/// For each kind of link, the sum of both sides' gates and its error.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Gates {
    sums: [Units; LINK_KINDS],
    errors: [Units; LINK_KINDS],
    /// The largest size of a sum.
    limit: f32,
}

impl Gates {
    /// Begins a batch.
    pub fn prepare(&mut self, gates: &[Units; GATES], limit: f32) {
        self.limit = limit;
        for (kind, [own, other]) in link_gates() {
            self.sums[kind] = from_fn(|n| (gates[own][n] + gates[other][n]).clamp(-limit, limit));
        }
        self.errors.as_flattened_mut().fill(0.0);
    }

    /// Ends it, by adding its errors to the gradient.
    pub fn finish(&self, into: &mut [Units; GATES]) {
        for (kind, gates) in link_gates() {
            let is_free = self.sums[kind].map(|sum| f32::from(sum.abs() < self.limit));
            let errors = product(is_free, &self.errors[kind]);
            gates.into_iter().for_each(|gate| add_scaled(&mut into[gate], 1.0, &errors));
        }
    }

    /// Adds to `states` what each point hears. A message serves `DIRECTIONS` of its point's four.
    #[inline(always)]
    pub fn hear<const DIRECTIONS: u8>(
        &self,
        graph: &Graph,
        messages: &[Units],
        states: &mut Plane,
    ) {
        for links in graph.links() {
            let mut state = states[usize::from(links.hearer)];
            for (sender, kind) in links.senders.into_iter().zip(links.kinds) {
                let gate = self.sums[usize::from(kind) % LINK_KINDS];
                add_scaled(
                    &mut state,
                    1.0,
                    &product(gate, &messages[usize::from(sender / DIRECTIONS)]),
                );
            }
            states[usize::from(links.hearer)] = state;
        }
    }

    /// The reverse of `hear`.
    #[inline(always)]
    pub fn back<const DIRECTIONS: u8>(
        &mut self,
        graph: &Graph,
        messages: &[Units],
        errors: &Plane,
        message_errors: &mut [Units],
    ) {
        for links in graph.links() {
            let error = errors[usize::from(links.hearer)];
            for (sender, kind) in links.senders.into_iter().zip(links.kinds) {
                let (sender, kind) =
                    (usize::from(sender / DIRECTIONS), usize::from(kind) % LINK_KINDS);
                add_scaled(&mut message_errors[sender], 1.0, &product(error, &self.sums[kind]));
                add_scaled(&mut self.errors[kind], 1.0, &product(error, &messages[sender]));
            }
        }
    }
}
