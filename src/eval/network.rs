//! The weights in integers, as play uses them.

use std::array::from_fn;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::{fs, io};

use bytemuck::Zeroable;

use super::alphabet::Variant;
use super::model::{BadWeights, CHANNELS, HIDDEN, HIDDEN_LIMIT, Model, POLICY, SCORE_SCALE};
use super::second_look;
use crate::game::Point;
use crate::simd::Simd;

/// The head's values count in 256ths.
pub const VALUE_BITS: i32 = 8;
/// Its weights count in 4096ths.
pub const WEIGHT_BITS: i32 = 12;
pub const HIDDEN_MAX: i16 = HIDDEN_LIMIT as i16 * (1 << VALUE_BITS);
/// From features in 64ths times a query in 256ths, to an appeal in sixteenths.
pub const APPEAL_SHIFT: i32 = 6 + VALUE_BITS - 4;

/// One line's numbers: exactly a cache line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [i8; CHANNELS]);

/// Two rows for each letter: on a straight line, and on a diagonal.
#[derive(Zeroable)]
pub struct LineTable(pub [Line; 1 << 15]);

impl LineTable {
    #[inline]
    pub fn row(&self, row: u16) -> &[i8; CHANNELS] {
        &self.0[usize::from(row) % self.0.len()].0
    }
}

/// For each point and direction, the row of its line in the [`LineTable`].
pub type Rows = [[u16; 4]; Point::COUNT];

/// For each channel, in the order of [`sum_place`], its squares summed over the empty points.
pub type Sums = [i32; CHANNELS];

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
    pub second_query: Query,
    pub second_look: second_look::Weights,
    pub value: Output,
    pub spread: Output,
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
            second_query: Query::new(&model.second_query),
            second_look: second_look::Weights::new(model),
            value: Output::new(&model.value),
            spread: Output::new(&model.spread),
        }
    }
}

/// The layer that tells a look at the moves what to seek.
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

/// A weights file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the weights {}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: io::Error,
}

/// One set of weights, for every rule and size. Engines may share it.
pub struct Network {
    model: Box<Model>,
    pub(super) head: Head,
    tables: [OnceLock<Box<LineTable>>; Variant::COUNT],
}

impl Network {
    pub fn new(model: Box<Model>) -> Arc<Self> {
        Arc::new(Self { head: Head::new(&model), model, tables: Default::default() })
    }

    /// The weights inside the executable.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let model = Model::decode(include_bytes!("../../weights/kaya.net"));
            Network::new(model.expect("the tests load the built-in weights"))
        });
        Arc::clone(&BUILT_IN)
    }

    pub fn load(path: &Path) -> Result<Arc<Self>, LoadError> {
        /// Far above any weights file. A larger file is refused without being read.
        const LARGEST: u64 = 16 << 20;
        let read = || {
            let mut bytes = Vec::new();
            io::Read::read_to_end(&mut io::Read::take(fs::File::open(path)?, LARGEST), &mut bytes)?;
            Model::decode(&bytes).map_err(|bad: BadWeights| io::Error::other(bad))
        };
        read().map(Self::new).map_err(|cause| LoadError { path: path.into(), cause })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The variant's lines, baked on first use.
    pub(super) fn table(&self, variant: Variant, simd: Simd) -> &LineTable {
        self.tables[variant.index()].get_or_init(|| {
            let mut table = bytemuck::zeroed_box();
            simd.bake(&self.model, variant, &mut table);
            table
        })
    }
}
