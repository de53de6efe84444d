//! The head in floating point, and its gradient.

use kaya::training::{
    CHANNELS, FIRST, HIDDEN, HIDDEN_LIMIT, Head, POLICY, REFINEMENT, TOWER, add_scaled, affine,
    clipped,
};

use super::layers::{Channels, back, gated};

/// What the head says of a position, or the errors of that.
#[derive(Clone, Copy, Default)]
pub struct Outputs {
    /// The second layer, which the other outputs and the tower read.
    pub hidden: [f32; HIDDEN],
    pub query: [f32; POLICY],
    pub refinement_query: [f32; REFINEMENT],
    pub summary: [f32; TOWER],
    pub value: f32,
    pub uncertainty: f32,
    pub draw: f32,
}

/// The head's work on one position.
pub struct Work {
    room: f32,
    pooled: Channels,
    first: [f32; FIRST],
    pub outputs: Outputs,
}

impl Work {
    #[inline(always)]
    pub fn new(head: &Head, accumulator: Channels, room: f32) -> Self {
        let mut pooled = accumulator;
        pooled.iter_mut().for_each(|sum| *sum = (*sum + 0.25).sqrt() - 0.5);
        let mut first = affine(&head.first, &pooled);
        add_scaled(&mut first, room, &head.room[0]);
        let first = clipped(first, HIDDEN_LIMIT);
        let second = clipped(affine(&head.second, &first), HIDDEN_LIMIT);
        let outputs = Outputs {
            hidden: second,
            query: affine(&head.query, &second),
            refinement_query: affine(&head.refinement_query, &second),
            summary: affine(&head.summary, &second),
            value: affine(&head.value, &second)[0],
            uncertainty: affine(&head.uncertainty, &second)[0],
            draw: affine(&head.draw, &second)[0],
        };
        Self { room, pooled, first, outputs }
    }

    /// Carries the outputs' `errors` back. Returns the error of a point's features, as a factor on
    /// them.
    #[inline(always)]
    pub fn backward(&self, head: &Head, errors: &Outputs, into: &mut Head) -> Channels {
        let (input, mut second) = (&self.outputs.hidden, errors.hidden);
        back(&head.query, &mut into.query, input, &errors.query, &mut second);
        let error = &errors.refinement_query;
        back(&head.refinement_query, &mut into.refinement_query, input, error, &mut second);
        back(&head.summary, &mut into.summary, input, &errors.summary, &mut second);
        back(&head.value, &mut into.value, input, &[errors.value], &mut second);
        back(&head.uncertainty, &mut into.uncertainty, input, &[errors.uncertainty], &mut second);
        back(&head.draw, &mut into.draw, input, &[errors.draw], &mut second);

        let (second, mut first) = (gated(second, input, HIDDEN_LIMIT), [0.0; FIRST]);
        back(&head.second, &mut into.second, &self.first, &second, &mut first);
        let (first, mut pooled) = (gated(first, &self.first, HIDDEN_LIMIT), [0.0; CHANNELS]);
        add_scaled(&mut into.room[0], self.room, &first);
        back(&head.first, &mut into.first, &self.pooled, &first, &mut pooled);
        pooled.iter_mut().zip(&self.pooled).for_each(|(error, root)| *error /= root + 0.5);
        pooled
    }
}
