//! The network's shape, and the ranges of its numbers. `docs/network.md` describes the network.
//!
//! The weights file, the trainer and the engine all follow from these. After a width has grown,
//! the old weights still load, and play as before.

/// The width of the mapping network's two hidden layers. It costs time only at start-up.
pub const MAPPING: usize = 128;
/// The numbers that describe a line, and a point.
pub const CHANNELS: usize = 64;
/// The width of the head's first layer.
pub const FIRST: usize = 64;
/// The width of its second, which all outputs read.
pub const HIDDEN: usize = 32;
/// The first channels, which the fast policy reads.
pub const POLICY: usize = 32;
/// The channels after those, which the tower's refinement reads.
pub const REFINEMENT: usize = 32;
/// The numbers that describe a point in the tower.
pub const TOWER: usize = 32;
/// The tower's blocks. Each lets a point hear of the points one link further away.
pub const TOWER_BLOCKS: usize = 3;
/// The most points that the tower reads: the likeliest by the fast policy. Near its leaves a
/// search tries no other in a free position, unless all of these lose.
pub const TOWER_POINTS: usize = 26;

/// The steps in one unit of a line's or a point's numbers.
pub const LINE_SCALE: f32 = 64.0;
/// The largest size of a line's numbers: two lines fit a byte.
pub const LINE_LIMIT: f32 = 63.0 / LINE_SCALE;
/// The largest value of a point's features.
#[cfg(feature = "training")]
pub const FEATURE_LIMIT: f32 = 127.0 / LINE_SCALE;
/// The largest value that the refinement's query sees in a channel.
pub const REFINEMENT_LIMIT: f32 = 16.0;
/// The largest value of a hidden unit.
pub const HIDDEN_LIMIT: f32 = 32.0;
/// The largest value that a layer of the tower reads or gives for a point, so that it fits a byte.
pub const TOWER_LIMIT: f32 = 127.0 / 32.0;
/// The tower's value reads its points' sum over this.
pub const POOL_DIVISOR: f32 = 8.0;
/// The largest size of a weight, so that it fits 16 bits in play.
#[cfg(feature = "training")]
pub const WEIGHT_LIMIT: f32 = 7.99;
/// The same for the layers that the tower runs on each point, whose weights are bytes.
#[cfg(feature = "training")]
pub const BYTE_WEIGHT_LIMIT: f32 = 127.0 / 64.0;
/// The largest size of the sum of a link's two gates in a block. The refinement's may be twice that.
#[cfg(feature = "training")]
pub const GATE_LIMIT: f32 = 4.0;
/// The score of one unit of the value's logit: clients take 1 / (1 + exp(-ev / 400)).
pub const SCORE_SCALE: f32 = 400.0;
/// The largest uncertainty, in points of score.
pub const UNCERTAINTY_LIMIT: i32 = 500;
