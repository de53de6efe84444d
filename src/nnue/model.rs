//! The network's weights as they are trained and stored, with each layer declared once.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::links::{GATES, LAST_MOVE_INPUTS};
use super::patterns::{INPUTS, Variant};
use super::shape::*;

/// How a layer's rows are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A row for each input, and then the bias.
    Dense,
    /// A row for each input, of which many act together.
    Linear,
    /// Rows that are looked up.
    Table,
}

impl Kind {
    /// The rows that follow those of the inputs.
    pub fn biases(self) -> usize {
        matches!(self, Self::Dense) as usize
    }
}

/// One matrix of a [`Model`].
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its name in a weights file.
    pub name: String,
    /// How its rows are used.
    pub kind: Kind,
    /// The length of a row.
    pub columns: usize,
    /// Its place among [`Model::values`].
    pub range: Range<usize>,
    /// The bound on a new unit's random weights.
    #[cfg(feature = "training")]
    pub spread: f32,
}

/// Declares the parts of a model. A layer is `name: Kind(inputs, outputs, spread)`.
macro_rules! parts {
    ($($(#[$part_doc:meta])+ $part:ident {
        $($(#[$doc:meta])+ $name:ident: $kind:ident($inputs:expr, $outputs:expr, $spread:literal),)*
    })*) => {$(
        $(#[$part_doc])+
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        pub struct $part {
            // Calling `biases` in a type sends an optimising rustc into a cycle, by way of the
            // server's async closures.
            $($(#[$doc])+ pub $name: [[f32; $outputs]; $inputs + matches!(Kind::$kind, Kind::Dense) as usize],)*
        }

        impl $part {
            fn list(prefix: &str, layers: &mut Vec<Layer>) {$(
                let start = layers.last().map_or(0, |layer| layer.range.end);
                layers.push(Layer {
                    name: format!("{prefix}.{}", stringify!($name)),
                    kind: Kind::$kind,
                    columns: $outputs,
                    range: start..start + $outputs * ($inputs + Kind::$kind.biases()),
                    #[cfg(feature = "training")]
                    spread: $spread,
                });
            )*}
        }
    )*};
}

parts! {
    /// The mapping network, which turns a line's pattern into numbers.
    Mapping {
        /// Its first layer, with a row for each one-hot input.
        embedding: Linear(INPUTS, MAPPING, 0.3),
        /// Its second.
        hidden: Dense(MAPPING, MAPPING, 0.15),
        /// A pattern's numbers on a straight line.
        straight: Dense(MAPPING, CHANNELS, 0.02),
        /// Its numbers on a diagonal.
        diagonal: Dense(MAPPING, CHANNELS, 0.02),
    }

    /// The tables of the refinement, which is the tower's first step.
    Refinement {
        /// The factors on a linked point's features.
        gates: Table(GATES, REFINEMENT, 0.1),
        /// What is added for a move's offset from each of the last moves.
        last_moves: Table(LAST_MOVE_INPUTS, REFINEMENT, 0.1),
    }

    /// One residual block of the tower.
    Block {
        /// From a point's state to the message that it sends along its links.
        send: Dense(TOWER, TOWER, 0.25),
        /// The factors on a linked point's message.
        gates: Table(GATES, TOWER, 0.0),
        /// From a point's own message to the change of its state.
        update: Linear(TOWER, TOWER, 0.0),
        /// From the greatest of all messages to what every point hears.
        pool: Dense(TOWER, TOWER, 0.0),
    }

    /// The layers after the tower's blocks.
    Tower {
        /// From a point's last state to its last hidden units.
        last: Dense(TOWER, TOWER, 0.25),
        /// From those to the correction of its logit.
        policy: Linear(TOWER, 1, 0.0),
        /// From their sum over the points, their greatest and the head's second layer, to the units
        /// that the next two read.
        hidden: Dense(2 * TOWER + HIDDEN, HIDDEN, 0.1),
        /// The correction of the value's logit.
        value: Dense(HIDDEN, 1, 0.0),
        /// The correction of the uncertainty.
        uncertainty: Dense(HIDDEN, 1, 0.0),
    }

    /// From the accumulator to all that is said of the whole position.
    Head {
        /// The first layer.
        first: Dense(CHANNELS, FIRST, 0.05),
        /// What the [`room`] adds to it.
        room: Table(1, FIRST, 0.0),
        /// The second layer.
        second: Dense(FIRST, HIDDEN, 0.2),
        /// The weights by which the fast policy reads a point's features.
        query: Dense(HIDDEN, POLICY, 0.1),
        /// The same for its refined features.
        refinement_query: Dense(HIDDEN, REFINEMENT, 0.02),
        /// What is added to the first state of each point of the tower.
        summary: Dense(HIDDEN, TOWER, 0.05),
        /// The fast value's logit.
        value: Dense(HIDDEN, 1, 0.1),
        /// How far a short search will move the value.
        uncertainty: Dense(HIDDEN, 1, 0.0),
        /// The chance of a draw, as a share of the most that the score allows.
        draw: Dense(HIDDEN, 1, 0.0),
    }
}

/// The weights in floating point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Model {
    /// The mapping network.
    pub mapping: Mapping,
    /// The policy refinement.
    pub refinement: Refinement,
    /// The tower's blocks.
    pub blocks: [Block; TOWER_BLOCKS],
    /// Its other layers.
    pub tower: Tower,
    /// The head that all variants share.
    pub head: Head,
    /// What each variant adds to that head's weights.
    pub variants: [Head; Variant::COUNT],
}

impl Model {
    /// A model whose weights are all zero.
    pub fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Every weight, in the order of the fields.
    #[cfg(any(test, feature = "training"))]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// The same, to change them.
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// Every layer, in the order of the fields.
    pub fn layers() -> Vec<Layer> {
        let mut layers = Vec::new();
        Mapping::list("mapping", &mut layers);
        Refinement::list("refinement", &mut layers);
        (0..TOWER_BLOCKS).for_each(|n| Block::list(&format!("block{n}"), &mut layers));
        Tower::list("tower", &mut layers);
        Head::list("head", &mut layers);
        (0..Variant::COUNT).for_each(|n| Head::list(&format!("variant{n}"), &mut layers));
        layers
    }

    /// The head of the variant with this index.
    pub fn head_of(&self, variant: usize) -> Head {
        let mut head = self.head;
        head.add(&self.variants[variant]);
        head
    }
}

impl Head {
    /// Adds `other`'s weights to these.
    pub fn add(&mut self, other: &Self) {
        let sums: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(self));
        let terms: &[f32] = bytemuck::cast_slice(std::slice::from_ref(other));
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
}

/// The empty points that the head cannot tell apart.
pub const ROOM_STEP: usize = 8;

/// The head's input for the number of empty points: from 3 on a full board to about -0.5 on the
/// largest. Far-off points have no features, so nothing else tells how much room an attack has.
pub fn room(empty_points: usize) -> f32 {
    256.0 / (64 + empty_points / ROOM_STEP * ROOM_STEP) as f32 - 1.0
}
