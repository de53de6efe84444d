//! The network in floating point: its loss on a batch, and the gradient of that loss.

use kaya::internals::*;
use multiversion::multiversion;

use super::samples::{Dataset, Sample};

/// The weight of the policy's cross-entropy beside the value's.
const POLICY_WEIGHT: f32 = 0.2;

type Channels = [f32; CHANNELS];

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row(Channels);

/// Sums over positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    positions: f64,
    /// What training minimises.
    pub total: f64,
    squared_error: f64,
    moves: f64,
    surprise: f64,
    hits: f64,
}

impl Loss {
    /// The mean squared error of the win chance.
    pub fn value(&self) -> f64 {
        self.squared_error / self.positions.max(1.0)
    }

    /// The mean cross-entropy of the policy.
    pub fn policy(&self) -> f64 {
        self.surprise / self.moves.max(1.0)
    }

    /// How often the policy's first choice is the search's.
    pub fn accuracy(&self) -> f64 {
        self.hits / self.moves.max(1.0)
    }
}

impl std::ops::Add for Loss {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            total: self.total + other.total,
            squared_error: self.squared_error + other.squared_error,
            moves: self.moves + other.moves,
            surprise: self.surprise + other.surprise,
            hits: self.hits + other.hits,
        }
    }
}

/// One thread's scratch space, and the gradient that it finds.
pub struct Pass {
    /// Whether lines are rounded as in play, so that the weights learn to live with it. The
    /// gradient then passes straight through the rounding, and is no longer exact.
    rounds: bool,
    pub gradient: Box<Model>,
    /// For each variant and letter, 1 + its place in `generated`, or 0 if not met in this batch.
    slots: Vec<[u32; 1 << 14]>,
    generated: Vec<Generated>,
    /// Two for each of `generated`: straight and diagonal.
    lines: Vec<Row>,
    line_gradients: Vec<Row>,
    /// For each empty point of the current position, its four places in `lines`.
    points: Vec<[u32; 4]>,
    /// The number of other empty points: those in line with no stone, whose features are zero.
    silent: f32,
    features: Vec<Row>,
    /// For each point, its policy's logit, and later that logit's gradient.
    logits: Vec<f32>,
}

/// The head's work on one position.
struct Head {
    pooled: Channels,
    first: [f32; HIDDEN],
    second: [f32; HIDDEN],
    query: [f32; POLICY],
    value: f32,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            rounds: true,
            gradient: Model::zero(),
            slots: vec![[0; _]; Variant::COUNT],
            generated: Vec::new(),
            lines: Vec::new(),
            line_gradients: Vec::new(),
            points: Vec::new(),
            silent: 0.0,
            features: Vec::new(),
            logits: Vec::new(),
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

    /// The value's logit for each position.
    pub fn values(&mut self, model: &Model, data: &Dataset, batch: &[Sample]) -> Vec<f32> {
        self.reset();
        let value = |&sample| {
            let (variant, _) = self.read(model, data, sample);
            self.forward(model, variant).value
        };
        batch.iter().map(value).collect()
    }

    fn reset(&mut self) {
        self.gradient.values_mut().fill(0.0);
        self.slots.as_flattened_mut().fill(0);
        self.generated.clear();
        self.lines.clear();
        self.line_gradients.clear();
    }

    /// Fills `points`. Returns the variant, and the place of the move to learn.
    #[inline(always)]
    fn read(&mut self, model: &Model, data: &Dataset, sample: Sample) -> (Variant, Option<usize>) {
        let (game, moves, best) = data.position(sample);
        let variant = Variant::new(game.rule, Color::after(moves.len()));
        let alphabet = variant.alphabet();
        let mut stones = Lines::new(game.size);
        for (n, &point) in moves.iter().enumerate() {
            stones.toggle(point, Color::after(moves.len() - n).into());
        }
        self.points.clear();
        self.silent = 0.0;
        let mut place = None;
        for point in game.size.points() {
            if stones.cell(point) != Cell::Empty {
                continue;
            }
            let windows = Direction::ALL.map(|direction| stones.window(point, direction));
            if Some(point) == best {
                place = Some(self.points.len());
            } else if windows.iter().all(|window| !window.has_stones()) {
                self.silent += 1.0;
                continue;
            }
            let mut lines = [0; 4];
            for direction in Direction::ALL {
                let letter = alphabet.letter(windows[direction as usize]);
                let slot = self.slot(model, variant, letter.into());
                lines[direction as usize] = 2 * slot + direction as u32 / 2;
            }
            self.points.push(lines);
        }
        (variant, place)
    }

    /// The place of a letter in `generated`. The generator runs once a batch for each letter met.
    #[inline(always)]
    fn slot(&mut self, model: &Model, variant: Variant, letter: usize) -> u32 {
        if self.slots[variant.index()][letter] == 0 {
            generate(self, model, variant, letter);
        }
        self.slots[variant.index()][letter] - 1
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model, variant: Variant) -> Head {
        let mut pooled = [0.0; CHANNELS];
        self.features.resize(self.points.len(), Row([0.0; CHANNELS]));
        for (point, Row(feature)) in self.points.iter().zip(&mut self.features) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|line| &self.lines[point[line] as usize].0);
            for n in 0..CHANNELS {
                feature[n] = (a[n] + b[n] + c[n] + d[n]).clamp(0.0, FEATURE_LIMIT);
                pooled[n] += feature[n] * feature[n];
            }
        }
        for sum in &mut pooled {
            *sum = (*sum + 0.25).sqrt() - 0.5;
        }
        let first = clipped(affine(&model.first, &pooled, variant.index()), HIDDEN_LIMIT);
        let second = clipped(affine(&model.second, &first, 0), HIDDEN_LIMIT);
        let (query, [value]) = (affine(&model.query, &second, 0), affine(&model.value, &second, 0));
        Head { pooled, first, second, query, value }
    }

    /// The policy's loss. Leaves each logit's gradient in `logits`.
    #[inline(always)]
    fn judge_policy(&mut self, head: &Head, best: Option<usize>) -> Loss {
        self.logits.clear();
        self.logits.resize(self.points.len(), 0.0);
        let Some(best) = best else { return Loss::default() };
        for (logit, Row(feature)) in self.logits.iter_mut().zip(&self.features) {
            *logit = dot(&head.query, policy_part(feature));
        }
        let (top, chosen) = (self.logits.iter().copied().fold(0.0, f32::max), self.logits[best]);
        self.logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-30.0).exp());
        let sum = self.logits.iter().sum::<f32>() + self.silent * (-top).max(-30.0).exp();
        self.logits.iter_mut().for_each(|chance| *chance *= POLICY_WEIGHT / sum);
        self.logits[best] -= POLICY_WEIGHT;
        let surprise = f64::from(sum.ln() + top - chosen);
        let (total, hits) = (f64::from(POLICY_WEIGHT) * surprise, f64::from(chosen == top));
        Loss { total, moves: 1.0, surprise, hits, ..Loss::default() }
    }

    /// Carries a position's errors back through the head, and onto the lines.
    #[inline(always)]
    fn backward(&mut self, model: &Model, variant: Variant, head: &Head, value_error: f32) {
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
        let second = gated(second, &head.second, HIDDEN_LIMIT);
        let first = back(&model.second, &mut into.second, &head.first, &second, 0);
        let first = gated(first, &head.first, HIDDEN_LIMIT);
        let mut pooled = back(&model.first, &mut into.first, &head.pooled, &first, variant.index());
        for (error, root) in pooled.iter_mut().zip(&head.pooled) {
            *error /= root + 0.5;
        }

        for ((point, Row(feature)), &logit) in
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

    /// Carries the errors of all the batch's lines back through the generator.
    #[inline(always)]
    fn backward_generator(&mut self, model: &Model) {
        let into = &mut *self.gradient;
        for (letter, &[straight, diagonal]) in
            self.generated.iter().zip(self.line_gradients.as_chunks().0)
        {
            let mut emitted: [f32; 2 * CHANNELS] = bytemuck::cast([straight.0, diagonal.0]);
            for (error, value) in emitted.iter_mut().zip(&letter.emitted) {
                // In training a clipped number may still be pulled back into its range.
                let stuck = (*value > letter.ceiling) & ((*error < 0.0) | !self.rounds)
                    | (*value < -LINE_LIMIT) & ((*error > 0.0) | !self.rounds);
                *error = if stuck { 0.0 } else { *error };
            }
            let blended = back(&model.emit, &mut into.emit, &letter.blended, &emitted, 0);
            let symmetric = back(&model.blend, &mut into.blend, &letter.symmetric, &blended, 0);
            for (inputs, end) in letter.inputs.iter().zip(&letter.ends) {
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
        let (variant, best) = pass.read(model, data, sample);
        let head = pass.forward(model, variant);
        let error = 1.0 / (1.0 + (-head.value).exp()) - sample.target;
        let logit = f64::from(head.value);
        let total = logit.exp().ln_1p() - logit * f64::from(sample.target);
        let value = Loss {
            positions: 1.0,
            total,
            squared_error: f64::from(error * error),
            ..Loss::default()
        };
        loss = loss + value + pass.judge_policy(&head, best);
        if learns {
            pass.backward(model, variant, &head, error);
        }
    }
    if learns {
        pass.backward_generator(model);
    }
    loss
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2",
    "x86_64+avx2+bmi1+bmi2"
))]
fn generate(pass: &mut Pass, model: &Model, variant: Variant, letter: usize) {
    let generated = model.generate(variant, letter);
    for mut line in generated.emitted.as_chunks::<CHANNELS>().0.iter().copied() {
        for value in &mut line {
            let exact = value.clamp(-LINE_LIMIT, generated.ceiling);
            *value = if pass.rounds {
                f32::from(line_steps(exact, generated.ceiling)) / LINE_SCALE
            } else {
                exact
            };
        }
        pass.lines.push(Row(line));
        pass.line_gradients.push(Row([0.0; CHANNELS]));
    }
    pass.generated.push(generated);
    pass.slots[variant.index()][letter] = pass.generated.len() as u32;
}

#[inline(always)]
fn policy_part(feature: &Channels) -> &[f32; POLICY] {
    &feature.as_chunks().0[0]
}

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
fn gated<const N: usize>(mut errors: [f32; N], values: &[f32; N], limit: f32) -> [f32; N] {
    for (error, &value) in errors.iter_mut().zip(values) {
        *error = if (value > 0.0) & (value < limit) { *error } else { 0.0 };
    }
    errors
}

/// The reverse of [`affine`]: adds to the layer's gradient, and returns the errors of its inputs.
/// An input of zero was clipped, and gets none.
#[inline(always)]
fn back<const I: usize, const O: usize>(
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
