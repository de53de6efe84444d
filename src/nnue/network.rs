//! The quantised weights, as play uses them.

use std::array::from_fn;
use std::sync::{Arc, LazyLock, OnceLock};

use bytemuck::Zeroable;

use super::links::{LAST_MOVE_INPUTS, REACH, gates};
use super::model::{
    BadWeights, CHANNELS, HIDDEN, HIDDEN_LIMIT, Model, POLICY, REFINEMENT, SCORE_SCALE,
};
use super::patterns::Variant;
use crate::game::{Direction, Point, ShapePair};

/// The head's values count in 256ths.
pub const VALUE_BITS: i32 = 8;
/// Its weights count in 4096ths.
pub const WEIGHT_BITS: i32 = 12;
pub const HIDDEN_MAX: i16 = HIDDEN_LIMIT as i16 * (1 << VALUE_BITS);
/// A move's refined features count in 1,024ths.
pub const REFINED_BITS: i32 = 10;
/// Gates count in 64ths, and are kept so small that their product with a feature fits 16 bits.
pub const GATE_BITS: i32 = 6;
const LARGEST_GATE: i16 = i16::MAX / i8::MAX as i16;
/// From features in 64ths times a query in 256ths, to a logit in sixteenths.
pub const LOGIT_SHIFT: i32 = 6 + VALUE_BITS - 4;

/// One line's numbers: exactly a cache line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [i8; CHANNELS]);

/// The mapping network's output, quantised. It has two rows for each pattern: on a straight line,
/// and on a diagonal.
#[derive(Zeroable)]
pub struct Codebook(pub [Line; 1 << 15]);

impl Codebook {
    #[inline]
    pub fn row(&self, row: u16) -> &[i8; CHANNELS] {
        &self.0[usize::from(row) % self.0.len()].0
    }
}

/// For each point and direction, the row of its line in the [`Codebook`].
pub type Rows = [[u16; 4]; Point::COUNT];

/// What is updated move by move: for each channel, in the order of [`sum_place`], its squares
/// summed over the empty points.
pub type Accumulator = [i32; CHANNELS];

/// An empty point whose line in one direction has just changed, in one word.
#[derive(Clone, Copy, Default)]
pub struct Change(u32);

impl Change {
    /// `old` is the row that the line had before.
    pub fn new(point: Point, direction: Direction, old: u16) -> Self {
        Self((point.index() as u32) << 18 | (direction as u32) << 16 | u32::from(old))
    }

    pub fn point(self) -> Point {
        Point::from_index(self.0 as usize >> 18)
    }

    pub fn direction(self) -> usize {
        (self.0 as usize >> 16) % 4
    }

    pub fn old(self) -> u16 {
        self.0 as u16
    }
}

/// Where a channel's sum is kept: the order in which vectors widen bytes most cheaply.
pub const fn sum_place(channel: usize) -> usize {
    channel / 32 * 32 + channel % 4 * 8 + channel % 32 / 4
}

/// A layer's weights: for each pair of inputs and each output, the two weights side by side.
pub type Pairs<const OUTPUTS: usize> = [[i16; 2]; OUTPUTS];

#[repr(C, align(64))]
pub struct Head {
    pub first: [Pairs<HIDDEN>; CHANNELS / 2],
    pub first_bias: [[i32; HIDDEN]; Variant::COUNT],
    pub second: [Pairs<HIDDEN>; HIDDEN / 2],
    pub second_bias: [i32; HIDDEN],
    pub query: Query,
    pub refinement_query: Query,
    pub refinement: RefinementWeights,
    pub value: Output,
    pub uncertainty: Output,
}

impl Head {
    fn new(model: &Model) -> Self {
        let mut first = [[0.0; HIDDEN]; CHANNELS];
        (0..CHANNELS).for_each(|channel| first[sum_place(channel)] = model.first[channel]);
        Self {
            first: pairs(&first),
            first_bias: from_fn(|variant| model.first[CHANNELS + variant].map(bias)),
            second: pairs(&model.second),
            second_bias: model.second[HIDDEN].map(bias),
            query: Query::new(&model.query),
            refinement_query: Query::new(&model.refinement_query),
            refinement: RefinementWeights::new(model),
            value: Output::new(&model.value),
            uncertainty: Output::new(&model.uncertainty),
        }
    }
}

/// The layer from the head to a query: the weights by which a policy reads a point's features.
#[repr(C, align(64))]
pub struct Query {
    pub weights: [Pairs<POLICY>; HIDDEN / 2],
    pub bias: [i32; POLICY],
}

impl Query {
    fn new(rows: &[[f32; POLICY]; HIDDEN + 1]) -> Self {
        Self { weights: pairs(rows), bias: rows[HIDDEN].map(bias) }
    }
}

#[repr(C, align(64))]
pub struct RefinementWeights {
    /// For each pair of shapes and each gap, the sum of both sides' gates.
    pub gates: [[[i16; REFINEMENT]; REACH]; 256],
    pub last_moves: [[i16; REFINEMENT]; LAST_MOVE_INPUTS],
}

impl RefinementWeights {
    fn new(model: &Model) -> Self {
        let count = |value: f32, bits: i32| (value * (1 << bits) as f32).round() as i16;
        let gate = |shapes: usize, gap| {
            let [own, other] = gates(ShapePair(shapes as u8), gap).map(|gate| &model.gates[gate]);
            from_fn(|n| count(own[n] + other[n], GATE_BITS).clamp(-LARGEST_GATE, LARGEST_GATE))
        };
        Self {
            gates: from_fn(|shapes| from_fn(|gap| gate(shapes, gap))),
            last_moves: model.last_moves.map(|row| row.map(|value| count(value, REFINED_BITS))),
        }
    }
}

/// A last layer that gives one number.
pub struct Output {
    weights: [i16; HIDDEN],
    bias: i32,
}

impl Output {
    fn new(rows: &[[f32; 1]; HIDDEN + 1]) -> Self {
        Self { weights: from_fn(|input| weight(rows[input][0])), bias: bias(rows[HIDDEN][0]) }
    }

    /// The number, in points of score.
    #[inline]
    pub fn points(&self, hidden: &[i16; HIDDEN]) -> i32 {
        let logit = hidden.iter().zip(&self.weights).fold(self.bias, |sum, (&value, &weight)| {
            sum.wrapping_add(i32::from(value) * i32::from(weight))
        });
        ((logit >> WEIGHT_BITS) * SCORE_SCALE as i32) >> VALUE_BITS
    }
}

fn weight(value: f32) -> i16 {
    (value * (1 << WEIGHT_BITS) as f32).round() as i16
}

/// It includes the half that makes the layer's final shift round to the nearest.
fn bias(value: f32) -> i32 {
    let scaled = (value * (1 << (WEIGHT_BITS + VALUE_BITS)) as f32).round() as i32;
    scaled.saturating_add(1 << (WEIGHT_BITS - 1))
}

fn pairs<const N: usize, const O: usize>(rows: &[[f32; O]]) -> [Pairs<O>; N] {
    from_fn(|pair| from_fn(|output| [0, 1].map(|half| weight(rows[2 * pair + half][output]))))
}

/// One set of weights, for every rule and size. Engines may share it.
pub struct Network {
    model: Box<Model>,
    pub(super) head: Head,
    codebooks: [OnceLock<Box<Codebook>>; Variant::COUNT],
}

impl Network {
    /// The weights that come with Kaya.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!("../../weights/kaya.net"));
            network.expect("the tests load the built-in weights")
        });
        Arc::clone(&BUILT_IN)
    }

    /// Reads the bytes of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Arc<Self>, BadWeights> {
        Model::decode(bytes).map(|model| Arc::new(model.into()))
    }

    /// The weights as they were trained.
    #[cfg(any(test, feature = "training"))]
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The variant's codebook, which `build` fills on first use.
    pub(super) fn codebook(
        &self,
        variant: Variant,
        build: impl FnOnce(&Model, &mut Codebook),
    ) -> &Codebook {
        self.codebooks[variant.index()].get_or_init(|| {
            let mut codebook = bytemuck::zeroed_box();
            build(&self.model, &mut codebook);
            codebook
        })
    }
}

impl From<Box<Model>> for Network {
    fn from(model: Box<Model>) -> Self {
        Self { head: Head::new(&model), model, codebooks: Default::default() }
    }
}
