//! One residual block of the tower, and its gradient.

use kaya::training::{Block, GATE_LIMIT, Graph, TOWER, add_scaled, affine};

use super::gates::Gates;
use super::plane::*;
use crate::train::layers::{back, transposed};

/// A block's work on one position.
#[derive(bytemuck::Zeroable)]
#[repr(C)]
pub struct Work {
    send: Reader,
    pooled: Units,
    update_weights: Transposed,
    pub gates: Gates,
}

impl Work {
    /// Begins a batch.
    pub fn prepare(&mut self, block: &Block) {
        self.gates.prepare(&block.gates, GATE_LIMIT);
        self.send.weights = *transposed(&block.send);
        self.update_weights = *transposed(&block.update);
    }

    /// Adds the block's changes to the first `count` of `states`.
    #[inline(always)]
    pub fn forward(&mut self, block: &Block, graph: &Graph, count: usize, states: &mut Plane) {
        self.send.forward(&block.send, count, states);
        let messages = &self.send.output;
        self.pooled = greatest(&messages[..count]);
        let shared = affine(&block.pool, &self.pooled);
        for state in &mut states[..count] {
            add_scaled(state, 1.0, &shared);
        }
        add_layer(states, count, messages, &block.update);
        self.gates.hear::<4>(graph, messages, states);
    }

    /// Turns the `errors` of the states after the block into those before it.
    #[inline(always)]
    pub fn backward(
        &mut self,
        block: &Block,
        graph: &Graph,
        count: usize,
        errors: &mut Plane,
        into: &mut Block,
    ) {
        let (messages, mut pooled, mut sent) = (&self.send.output, [0.0; TOWER], ZERO);
        back(&block.pool, &mut into.pool, &self.pooled, &total(&errors[..count], 1.0), &mut pooled);
        back_greatest(&messages[..count], &self.pooled, pooled, &mut sent);
        back_layer((&self.update_weights, &mut into.update), count, messages, errors, &mut sent);
        self.gates.back::<4>(graph, messages, errors, &mut sent);
        self.send.backward(&mut into.send, count, &mut sent, errors);
    }
}
