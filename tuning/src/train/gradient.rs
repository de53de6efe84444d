//! The network in floating point: its loss on a batch, and the gradient of that loss.

use kaya::Point;
use kaya::training::{
    CHANNELS, FEATURE_LIMIT, HIDDEN, HIDDEN_LIMIT, Inputs, LINE_LIMIT, LINE_SCALE, Mapped, Model,
    POLICY, REFINEMENT_MARGIN, Variant, add_scaled, affine, clipped, line_steps,
};
use multiversion::multiversion;

use super::layers::{Channels, Row, back, dot, gated};
use super::loss::Loss;
use super::refinement::{Context, Refined, Refinement};
use super::samples::{Dataset, Sample};

/// One thread's scratch space, and the gradient that it finds.
pub struct Pass {
    /// Whether lines are rounded as in play, so that the weights learn to live with it. The
    /// gradient then passes straight through the rounding, and is no longer exact.
    rounds: bool,
    pub gradient: Box<Model>,
    /// For each variant and pattern, 1 + its place in `mapped`, or 0 if not met in this batch.
    slots: Vec<[u32; 1 << 14]>,
    mapped: Vec<Mapped>,
    /// A line of zeros, then two for each of `mapped`: straight and diagonal.
    lines: Vec<Row>,
    line_gradients: Vec<Row>,
    context: Context,
    /// The empty points of the current position, each with its four places in `lines`.
    points: Vec<(Point, [u32; 4])>,
    /// The number of other empty points: those in line with no stone, whose features are zero.
    silent: f32,
    features: Vec<Row>,
    /// For each point, its logit from the fast policy, and later that logit's gradient.
    logits: Vec<f32>,
    /// The same after the policy refinement.
    refined_logits: Vec<f32>,
    refinement: Refinement,
}

/// The head's work on one position.
pub struct Head {
    pooled: Channels,
    first: [f32; HIDDEN],
    pub second: [f32; HIDDEN],
    query: [f32; POLICY],
    refinement_query: Refined,
    /// Its logit.
    pub value: f32,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            rounds: true,
            gradient: Model::zero(),
            slots: vec![[0; _]; Variant::COUNT],
            mapped: Vec::new(),
            lines: Vec::new(),
            line_gradients: Vec::new(),
            context: Context::new(),
            points: Vec::new(),
            silent: 0.0,
            features: Vec::new(),
            logits: Vec::new(),
            refined_logits: Vec::new(),
            refinement: Refinement::default(),
        }
    }

    /// The network as pure mathematics, for checks.
    pub fn exact() -> Self {
        Self { rounds: false, ..Self::new() }
    }

    /// The loss on `batch`. If `learns`, the gradient of its total is left in `self.gradient`.
    pub fn run(&mut self, model: &Model, data: &Dataset, batch: &[Sample], learns: bool) -> Loss {
        run(self, model, data, batch, learns)
    }

    /// The head's work on each position.
    pub fn heads(&mut self, model: &Model, data: &Dataset, batch: &[Sample]) -> Vec<Head> {
        self.reset();
        let head = |&sample| {
            self.read(model, data, sample);
            self.forward(model)
        };
        batch.iter().map(head).collect()
    }

    /// The moves of one position, each with its logit after the policy refinement.
    #[cfg(test)]
    pub fn policy(&mut self, model: &Model, data: &Dataset, sample: Sample) -> Vec<(Point, f32)> {
        self.reset();
        self.read(model, data, sample);
        let head = self.forward(model);
        self.rate(model, &head);
        self.points.iter().map(|&(point, _)| point).zip(self.refined_logits.clone()).collect()
    }

    fn reset(&mut self) {
        self.gradient.values_mut().fill(0.0);
        self.slots.as_flattened_mut().fill(0);
        self.mapped.clear();
        self.lines.clear();
        self.line_gradients.clear();
        self.lines.push(Row([0.0; CHANNELS]));
        self.line_gradients.push(Row([0.0; CHANNELS]));
    }

    /// Fills `context` and `points`. Returns the place of the move to learn.
    #[inline(always)]
    fn read(&mut self, model: &Model, data: &Dataset, sample: Sample) -> Option<usize> {
        let (game, moves, best) = data.position(sample);
        let inputs = Inputs::new(game.rule, game.size, moves);
        self.points.clear();
        self.silent = 0.0;
        let mut place = None;
        for point in game.size.points() {
            if !inputs.is_empty(point) {
                continue;
            }
            if Some(point) == best {
                place = Some(self.points.len());
            } else if !inputs.has_stones(point) {
                self.silent += 1.0;
                self.context.rows[point.index()] = [0; 4];
                continue;
            }
            let mut lines = [0; 4];
            for (direction, pattern) in inputs.patterns(point).into_iter().enumerate() {
                let slot = self.slot(model, inputs.variant(), pattern.into());
                lines[direction] = 1 + 2 * slot + direction as u32 / 2;
            }
            self.points.push((point, lines));
            self.context.rows[point.index()] = lines;
        }
        self.logits.clear();
        self.logits.resize(self.points.len(), 0.0);
        self.refinement.clear();
        self.context.inputs = inputs;
        place
    }

    /// The place of a pattern in `mapped`. The mapping network runs once a batch for each pattern
    /// met.
    #[inline(always)]
    fn slot(&mut self, model: &Model, variant: Variant, pattern: usize) -> u32 {
        if self.slots[variant.index()][pattern] == 0 {
            map_pattern(self, model, variant, pattern);
        }
        self.slots[variant.index()][pattern] - 1
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model) -> Head {
        let mut pooled = [0.0; CHANNELS];
        self.features.resize(self.points.len(), Row([0.0; CHANNELS]));
        for ((_, point), Row(feature)) in self.points.iter().zip(&mut self.features) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|line| &self.lines[point[line] as usize].0);
            for n in 0..CHANNELS {
                feature[n] = (a[n] + b[n] + c[n] + d[n]).clamp(0.0, FEATURE_LIMIT);
                pooled[n] += feature[n] * feature[n];
            }
        }
        for sum in &mut pooled {
            *sum = (*sum + 0.25).sqrt() - 0.5;
        }
        let first = clipped(
            affine(&model.first, &pooled, self.context.inputs.variant().index()),
            HIDDEN_LIMIT,
        );
        let second = clipped(affine(&model.second, &first, 0), HIDDEN_LIMIT);
        let (query, [value]) = (affine(&model.query, &second, 0), affine(&model.value, &second, 0));
        let refinement_query = affine(&model.refinement_query, &second, 0);
        Head { pooled, first, second, query, refinement_query, value }
    }

    /// Fills `logits` and `refined_logits`.
    #[inline(always)]
    fn rate(&mut self, model: &Model, head: &Head) {
        for (logit, Row(feature)) in self.logits.iter_mut().zip(&self.features) {
            *logit = dot(&head.query, policy_part(feature));
        }
        let least = self.logits.iter().copied().fold(0.0, f32::max) - REFINEMENT_MARGIN;
        self.refined_logits.clone_from(&self.logits);
        for (place, logit) in self.refined_logits.iter_mut().enumerate() {
            if *logit >= least {
                let point = self.points[place].0;
                let refined = self.refinement.refined_features(
                    model,
                    &self.context,
                    &self.lines,
                    point,
                    place,
                );
                *logit += dot(&head.refinement_query, refined);
            }
        }
    }

    /// The policy's loss. Leaves each logit's gradient in its place.
    #[inline(always)]
    fn judge_policy(&mut self, model: &Model, head: &Head, best: Option<usize>) -> Loss {
        let Some(best) = best else { return Loss::default() };
        self.rate(model, head);
        // Shallow nodes play by the fast policy alone, so it must be good by itself too.
        let first = Loss::of_policy(&mut self.logits, self.silent, best);
        let second = Loss::of_policy(&mut self.refined_logits, self.silent, best);
        self.logits.iter_mut().zip(&self.refined_logits).for_each(|(error, more)| *error += more);
        first.unreported() + second
    }

    /// Carries a position's errors back through the head, and onto the lines.
    #[inline(always)]
    fn backward(&mut self, model: &Model, head: &Head, value_error: f32) {
        let mut query = [0.0; POLICY];
        for (&error, Row(feature)) in self.logits.iter().zip(&self.features) {
            add_scaled(&mut query, error, policy_part(feature));
        }
        let into = &mut *self.gradient;
        let mut second = back(&model.query, &mut into.query, &head.second, &query, 0);
        add_scaled(
            &mut second,
            1.0,
            &back(&model.value, &mut into.value, &head.second, &[value_error], 0),
        );
        let (errors, lines) = (&self.refined_logits, &mut self.line_gradients);
        let query = self.refinement.backward(model, &head.refinement_query, errors, into, lines);
        let more =
            back(&model.refinement_query, &mut into.refinement_query, &head.second, &query, 0);
        add_scaled(&mut second, 1.0, &more);
        let second = gated(second, &head.second, HIDDEN_LIMIT);
        let first = back(&model.second, &mut into.second, &head.first, &second, 0);
        let first = gated(first, &head.first, HIDDEN_LIMIT);
        let variant = self.context.inputs.variant().index();
        let mut pooled = back(&model.first, &mut into.first, &head.pooled, &first, variant);
        for (error, root) in pooled.iter_mut().zip(&head.pooled) {
            *error /= root + 0.5;
        }

        for (((_, point), Row(feature)), &logit) in
            self.points.iter().zip(&self.features).zip(&self.logits)
        {
            let mut error = pooled;
            for n in 0..CHANNELS {
                error[n] *= feature[n];
            }
            add_scaled(&mut error.as_chunks_mut().0[0], logit, &head.query);
            let error = gated(error, feature, FEATURE_LIMIT);
            for &line in point {
                add_scaled(&mut self.line_gradients[line as usize].0, 1.0, &error);
            }
        }
    }

    /// Carries the errors of all the batch's lines back through the mapping network.
    #[inline(always)]
    fn backward_mapping(&mut self, model: &Model) {
        let into = &mut *self.gradient;
        for (pattern, &[straight, diagonal]) in
            self.mapped.iter().zip(self.line_gradients[1..].as_chunks().0)
        {
            let mut output: [f32; 2 * CHANNELS] = bytemuck::cast([straight.0, diagonal.0]);
            for (error, value) in output.iter_mut().zip(&pattern.output) {
                // In training a clipped number may still be pulled back into its range.
                let stuck = (*value > pattern.ceiling) & ((*error < 0.0) | !self.rounds)
                    | (*value < -LINE_LIMIT) & ((*error > 0.0) | !self.rounds);
                *error = if stuck { 0.0 } else { *error };
            }
            let hidden =
                back(&model.mapping_output, &mut into.mapping_output, &pattern.hidden, &output, 0);
            let symmetric = back(
                &model.mapping_hidden,
                &mut into.mapping_hidden,
                &pattern.symmetric,
                &hidden,
                0,
            );
            for (inputs, end) in pattern.inputs.iter().zip(&pattern.ends) {
                let error = gated(symmetric, end, f32::MAX);
                for &input in inputs {
                    add_scaled(&mut into.embedding[usize::from(input)], 1.0, &error);
                }
            }
        }
    }
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
fn run(pass: &mut Pass, model: &Model, data: &Dataset, batch: &[Sample], learns: bool) -> Loss {
    pass.reset();
    let mut loss = Loss::default();
    for &sample in batch {
        let best = pass.read(model, data, sample);
        let head = pass.forward(model);
        let (value, error) = Loss::of_value(head.value, sample.target);
        loss = loss + value + pass.judge_policy(model, &head, best);
        if learns {
            pass.backward(model, &head, error);
        }
    }
    if learns {
        pass.backward_mapping(model);
    }
    loss
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
fn map_pattern(pass: &mut Pass, model: &Model, variant: Variant, pattern: usize) {
    let mapped = model.map_pattern(variant, pattern);
    for mut line in mapped.output.as_chunks::<CHANNELS>().0.iter().copied() {
        for value in &mut line {
            let exact = value.clamp(-LINE_LIMIT, mapped.ceiling);
            *value = if pass.rounds {
                f32::from(line_steps(exact, mapped.ceiling)) / LINE_SCALE
            } else {
                exact
            };
        }
        pass.lines.push(Row(line));
        pass.line_gradients.push(Row([0.0; CHANNELS]));
    }
    pass.mapped.push(mapped);
    pass.slots[variant.index()][pattern] = pass.mapped.len() as u32;
}

#[inline(always)]
fn policy_part(feature: &Channels) -> &[f32; POLICY] {
    &feature.as_chunks().0[0]
}
