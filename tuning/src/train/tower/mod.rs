//! The tower in floating point, and its gradient.

mod block;
mod gates;
mod plane;
mod refinement;

use kaya::Point;
use kaya::training::{
    GATE_LIMIT, Graph, HIDDEN, HIDDEN_LIMIT, Inputs, Model, POOL_DIVISOR, TOWER, TOWER_BLOCKS,
    add_scaled, affine, clipped,
};

use super::head::Outputs;
use super::layers::{Row, back, dot, gated, transposed};
use plane::{Reader, Units, ZERO, back_greatest, greatest, total};

/// The tower's work on one position.
pub struct Tower {
    /// Its points, by their places among the position's.
    places: Vec<usize>,
    graph: Graph,
    work: Box<Work>,
}

#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Work {
    last: Reader,
    /// The sum of the points' last units, their greatest, and the head's second layer.
    pooled: [Units; 3],
    hidden: [f32; HIDDEN],
    blocks: [block::Work; TOWER_BLOCKS],
    refinement: refinement::Work,
}

/// The errors of the tower's outputs.
pub struct Errors<'a> {
    /// For each of the position's points.
    pub logits: &'a [f32],
    pub value: f32,
    pub uncertainty: f32,
}

impl Tower {
    pub fn new() -> Self {
        Self { places: Vec::new(), graph: Graph::default(), work: bytemuck::zeroed_box() }
    }

    /// Begins a batch.
    pub fn prepare(&mut self, model: &Model) {
        self.work.refinement.gates.prepare(&model.refinement.gates, 2.0 * GATE_LIMIT);
        self.work
            .blocks
            .iter_mut()
            .zip(&model.blocks)
            .for_each(|(work, block)| work.prepare(block));
        self.work.last.weights = *transposed(&model.tower.last);
    }

    /// Ends a batch, by adding its gates' errors to the gradient.
    pub fn finish(&self, into: &mut Model) {
        self.work.refinement.gates.finish(&mut into.refinement.gates);
        for (work, block) in self.work.blocks.iter().zip(&mut into.blocks) {
            work.gates.finish(&mut block.gates);
        }
    }

    /// Takes the likeliest of a position's `points` by their fast `logits`, and links them. `rows`
    /// has each point's places in `lines`.
    #[inline(always)]
    pub fn read(
        &mut self,
        inputs: &Inputs,
        points: &[Point],
        logits: &[f32],
        rows: &[[u32; 4]],
        lines: &[Row],
    ) {
        self.places.clear();
        self.places.extend(inputs.choose_and_link(points, logits, &mut self.graph));
        for (row, &place) in self.places.iter().enumerate() {
            self.work.refinement.read(row, rows[place], lines, inputs.last_moves(points[place]));
        }
    }
}

vectorised! {
    /// Adds the tower's corrections to the position's `logits`, and returns those of its value and
    /// its uncertainty.
    pub fn forward(
        tower: &mut Tower,
        model: &Model,
        head: &Outputs,
        logits: &mut [f32],
    ) -> [f32; 2] {
        let (work, count, weights) = (&mut *tower.work, tower.places.len(), &model.tower);
        let mut states = work.refinement.forward(&model.refinement, &tower.graph, count);
        for state in &mut states[..count] {
            add_scaled(state, 1.0, &head.summary);
        }
        for (work, block) in work.blocks.iter_mut().zip(&model.blocks) {
            work.forward(block, &tower.graph, count, &mut states);
        }
        work.last.forward(&weights.last, count, &states);
        let last = &work.last.output[..count];
        for (row, &place) in tower.places.iter().enumerate() {
            logits[place] += dot(bytemuck::cast_ref(&weights.policy), &last[row]);
            logits[place] += dot(&head.refinement_query, &work.refinement.refined[row]);
        }
        work.pooled = [total(last, 1.0 / POOL_DIVISOR), greatest(last), head.hidden];
        let pooled: &[f32; 3 * TOWER] = bytemuck::cast_ref(&work.pooled);
        work.hidden = clipped(affine(&weights.hidden, pooled), HIDDEN_LIMIT);
        [&weights.value, &weights.uncertainty].map(|rows| affine(rows, &work.hidden)[0])
    }

    /// Carries `errors` back onto the weights and the lines. Returns those of the head's outputs.
    pub fn backward(
        tower: &mut Tower,
        model: &Model,
        head: &Outputs,
        errors: &Errors,
        into: &mut Model,
        line_errors: &mut [Row],
    ) -> Outputs {
        let (work, count, graph) = (&mut *tower.work, tower.places.len(), &tower.graph);
        let [of_total, of_greatest, hidden] = work.back_value(model, errors, into);
        let mut of_head = Outputs { hidden, ..Outputs::default() };
        let (mut last, mut refined, mut states) = (ZERO, ZERO, ZERO);
        back_greatest(&work.last.output[..count], &work.pooled[1], of_greatest, &mut last);
        for (row, &place) in tower.places.iter().enumerate() {
            let error = errors.logits[place];
            add_scaled(bytemuck::cast_mut(&mut into.tower.policy), error, &work.last.output[row]);
            add_scaled(&mut last[row], error, bytemuck::cast_ref(&model.tower.policy));
            add_scaled(&mut last[row], 1.0 / POOL_DIVISOR, &of_total);
            add_scaled(&mut of_head.refinement_query, error, &work.refinement.refined[row]);
            add_scaled(&mut refined[row], error, &head.refinement_query);
        }
        work.last.backward(&mut into.tower.last, count, &mut last, &mut states);
        for (n, work) in work.blocks.iter_mut().enumerate().rev() {
            work.backward(&model.blocks[n], graph, count, &mut states, &mut into.blocks[n]);
        }
        of_head.summary = total(&states[..count], 1.0);
        let errors = [&mut states, &mut refined];
        work.refinement.backward(graph, count, errors, &mut into.refinement, line_errors);
        of_head
    }
}

impl Work {
    /// Carries the errors of the value and of the uncertainty back. Returns those of `pooled`.
    #[inline(always)]
    fn back_value(&self, model: &Model, errors: &Errors, into: &mut Model) -> [Units; 3] {
        let (weights, sums, input) = (&model.tower, &mut into.tower, &self.hidden);
        let (mut hidden, mut pooled) = ([0.0; HIDDEN], [0.0; 3 * TOWER]);
        back(&weights.value, &mut sums.value, input, &[errors.value], &mut hidden);
        back(
            &weights.uncertainty,
            &mut sums.uncertainty,
            input,
            &[errors.uncertainty],
            &mut hidden,
        );
        let hidden = gated(hidden, input, HIDDEN_LIMIT);
        back(
            &weights.hidden,
            &mut sums.hidden,
            bytemuck::cast_ref(&self.pooled),
            &hidden,
            &mut pooled,
        );
        bytemuck::cast(pooled)
    }
}
