//! The quantised weights, as play uses them.

use std::sync::{Arc, LazyLock, OnceLock};

use bytemuck::Zeroable;

use super::head::Head;
use super::model::Model;
use super::patterns::Variant;
use super::quantised::VALUE_BITS;
use super::shape::{CHANNELS, LINE_SCALE};
use super::tower::Tower;
use super::weights_file::BadWeights;
use crate::game::{Direction, Point, Simd};

/// A line's and a point's numbers count in 64ths.
pub const LINE_BITS: i32 = (LINE_SCALE as i32).ilog2() as i32;
/// A logit counts in sixteenths.
pub const LOGIT_BITS: i32 = 4;
/// From features times a query, to a logit.
pub const LOGIT_SHIFT: i32 = LINE_BITS + VALUE_BITS - LOGIT_BITS;

/// The file of the weights that come with Kaya.
pub const BUILT_IN_WEIGHTS: &[u8] = include_bytes!("../../weights/kaya.net");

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

/// One set of weights, for every rule and size. Engines may share it.
pub struct Network {
    model: Box<Model>,
    pub(super) tower: Box<Tower>,
    variants: [OnceLock<(Box<Codebook>, Box<Head>)>; Variant::COUNT],
}

impl Network {
    /// The weights that come with Kaya.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Network::from_bytes(BUILT_IN_WEIGHTS).expect("the tests load the built-in weights")
        });
        Arc::clone(&BUILT_IN)
    }

    /// Reads the bytes of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Arc<Self>, BadWeights> {
        Model::decode(bytes).map(|model| Arc::new(model.into()))
    }

    /// The variant's codebook and head, which are built on first use.
    pub(super) fn variant(&self, variant: Variant, simd: Simd) -> (&Codebook, &Head) {
        let (codebook, head) = self.variants[variant.index()].get_or_init(|| {
            let mut codebook = bytemuck::zeroed_box();
            simd.build_codebook(&self.model.mapping, variant, &mut codebook);
            (codebook, Box::new(Head::new(&self.model.head_of(variant.index()))))
        });
        (codebook, head)
    }
}

impl From<Box<Model>> for Network {
    fn from(model: Box<Model>) -> Self {
        Self { tower: Box::new(Tower::new(&model)), model, variants: Default::default() }
    }
}
