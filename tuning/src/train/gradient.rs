//! The whole network in floating point: its loss on a batch, and the gradient of that loss.

use kaya::Point;
use kaya::training::{CHANNELS, FEATURE_LIMIT, Head, Inputs, Model, Variant, add_scaled, room};

use super::codebook::{self, Codebook};
use super::head;
use super::layers::{Row, dot, gated, product};
use super::loss::Loss;
use super::samples::{Dataset, PolicyTarget, Sample};
use super::tower::{self, Tower};

/// The network's two stages, each with a value and a policy. The tower corrects the head.
pub const FAST: usize = 0;
pub const FULL: usize = 1;

/// One thread's scratch space, and the gradient that it finds.
pub struct Pass {
    pub gradient: Box<Model>,
    /// Each variant's head.
    heads: Vec<Head>,
    codebook: Codebook,
    /// The empty points of the current position that have features.
    points: Vec<Point>,
    /// For each of those, its four places among the batch's lines.
    rows: Vec<[u32; 4]>,
    /// The number of other empty points: those in line with no stone.
    silent: usize,
    features: Vec<Row>,
    /// For each policy and point, its logit, and later that logit's error.
    logits: [Vec<f32>; 2],
    tower: Tower,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            gradient: Model::zero(),
            heads: Vec::new(),
            codebook: Codebook::new(true),
            points: Vec::new(),
            rows: Vec::new(),
            silent: 0,
            features: Vec::new(),
            logits: Default::default(),
            tower: Tower::new(),
        }
    }

    /// The network as pure mathematics, with nothing rounded, for checks.
    pub fn exact() -> Self {
        Self { codebook: Codebook::new(false), ..Self::new() }
    }

    /// The loss on `batch`. If `learns`, the gradient of its total is left in `self.gradient`.
    pub fn run(&mut self, model: &Model, data: &Dataset, batch: &[Sample], learns: bool) -> Loss {
        self.reset(model);
        let loss = run(self, model, data, batch, learns);
        if learns {
            self.tower.finish(&mut self.gradient);
            let Model { mapping, head, variants, .. } = &mut *self.gradient;
            codebook::backward(&self.codebook, &model.mapping, mapping);
            variants.iter().for_each(|variant| head.add(variant));
        }
        loss
    }

    /// For each position, the value's logit, and the moves with their logits by the full policy.
    pub fn predict(
        &mut self,
        model: &Model,
        data: &Dataset,
        batch: &[Sample],
    ) -> Vec<(f32, Vec<(Point, f32)>)> {
        self.reset(model);
        let predict = |&sample| {
            let (_, [_, [value, _]]) =
                self.forward(model, &data.inputs(sample), &PolicyTarget::new());
            (value, self.points.iter().copied().zip(self.logits[FULL].clone()).collect())
        };
        batch.iter().map(predict).collect()
    }

    fn reset(&mut self, model: &Model) {
        self.gradient.values_mut().fill(0.0);
        self.heads = (0..Variant::COUNT).map(|variant| model.head_of(variant)).collect();
        self.codebook.clear();
        self.tower.prepare(model);
    }

    /// Fills `logits`. Returns the head's work, and each stage's value and uncertainty.
    #[inline(always)]
    fn forward(
        &mut self,
        model: &Model,
        inputs: &Inputs,
        target: &PolicyTarget,
    ) -> (head::Work, [[f32; 2]; 2]) {
        self.read(model, inputs, target);
        let work = self.run_head(inputs);
        let (head, [fast, full]) = (&work.outputs, &mut self.logits);
        fast.resize(self.points.len(), 0.0);
        for (logit, feature) in fast.iter_mut().zip(&self.features) {
            *logit = dot(&head.query, &feature.halves()[0]);
        }
        full.clone_from(fast);
        self.tower.read(inputs, &self.points, fast, &self.rows, &self.codebook.lines);
        let mut stages = [[head.value, head.uncertainty]; 2];
        add_scaled(&mut stages[FULL], 1.0, &tower::forward(&mut self.tower, model, head, full));
        (work, stages)
    }

    /// Fills `points` and `rows`. The moves of `target` are among them, even if they are silent.
    #[inline(always)]
    fn read(&mut self, model: &Model, inputs: &Inputs, target: &PolicyTarget) {
        self.points.clear();
        self.rows.clear();
        self.silent = 0;
        for point in inputs.empty_points() {
            let is_heard = inputs.is_near_stones(point) || inputs.has_stones(point);
            if is_heard || target.iter().any(|&(other, _)| other == point) {
                let patterns = inputs.patterns(point);
                self.points.push(point);
                self.rows.push(self.codebook.rows(&model.mapping, inputs.variant(), patterns));
            } else {
                self.silent += 1;
            }
        }
    }

    #[inline(always)]
    fn run_head(&mut self, inputs: &Inputs) -> head::Work {
        let mut accumulator = [0.0; CHANNELS];
        self.features.resize(self.points.len(), Row([0.0; CHANNELS]));
        for (rows, Row(feature)) in self.rows.iter().zip(&mut self.features) {
            let line = |direction: usize| &self.codebook.lines[rows[direction] as usize].0;
            let (a, b, c, d) = (line(0), line(1), line(2), line(3));
            for n in 0..CHANNELS {
                feature[n] = (a[n] + b[n] + c[n] + d[n]).clamp(0.0, FEATURE_LIMIT);
                accumulator[n] += feature[n] * feature[n];
            }
        }
        let head = &self.heads[inputs.variant().index()];
        head::Work::new(head, accumulator, room(self.points.len() + self.silent))
    }

    /// The policies' losses. Leaves each logit's error in its place.
    #[inline(always)]
    fn judge_policies(&mut self, target: &PolicyTarget, loss: &mut Loss) {
        let place = |point| self.points.iter().position(|&other| other == point);
        let target: PolicyTarget<usize> =
            target.iter().filter_map(|&(point, share)| Some((place(point)?, share))).collect();
        loss.judge_policies(&mut self.logits, self.silent, &target);
        let [fast, full] = &mut self.logits;
        fast.iter_mut().zip(&*full).for_each(|(error, more)| *error += more);
    }

    /// Carries a position's errors back onto the lines: those in `logits`, those of each stage's
    /// value and uncertainty, and that of the `draw` output.
    #[inline(always)]
    fn backward(
        &mut self,
        model: &Model,
        variant: usize,
        work: &head::Work,
        [fast, [value, uncertainty]]: [[f32; 2]; 2],
        draw: f32,
    ) {
        let (into, outputs, lines) =
            (&mut *self.gradient, &work.outputs, &mut self.codebook.errors);
        let of_tower = tower::Errors { logits: &self.logits[FULL], value, uncertainty };
        let mut errors = tower::backward(&mut self.tower, model, outputs, &of_tower, into, lines);
        (errors.value, errors.uncertainty, errors.draw) =
            (fast[0] + value, fast[1] + uncertainty, draw);
        for (&error, feature) in self.logits[FAST].iter().zip(&self.features) {
            add_scaled(&mut errors.query, error, &feature.halves()[0]);
        }
        let pooled = work.backward(&self.heads[variant], &errors, &mut into.variants[variant]);
        for (place, (rows, Row(feature))) in self.rows.iter().zip(&self.features).enumerate() {
            let mut error = Row(product(pooled, feature));
            add_scaled(&mut error.halves_mut()[0], self.logits[FAST][place], &outputs.query);
            let error = gated(error.0, feature, FEATURE_LIMIT);
            for &line in rows {
                add_scaled(&mut lines[line as usize].0, 1.0, &error);
            }
        }
    }
}

vectorised! {
    fn run(pass: &mut Pass, model: &Model, data: &Dataset, batch: &[Sample], learns: bool) -> Loss {
        let mut loss = Loss::default();
        for &sample in batch {
            let (inputs, target) = (data.inputs(sample), data.policy_target(sample));
            let (work, stages) = pass.forward(model, &inputs, &target);
            let errors = loss.judge_values(stages, sample, data.score(sample));
            let draw = loss.judge_draw(work.outputs.draw, sample, data.score(sample));
            pass.judge_policies(&target, &mut loss);
            if learns {
                pass.backward(model, inputs.variant().index(), &work, errors, draw);
            }
        }
        loss
    }
}
