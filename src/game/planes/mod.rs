//! Shapes and threats as planes of one byte a point, and the loops that sweep them.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

// A row of the grid fills no more than half of a wider vector.
#[cfg(target_arch = "x86_64")]
use avx2 as avx512;

pub use layout::{Patch, Plane, Planes};

use super::point::{Point, Size};
use super::point_set::PointSet;
use super::threats::{Grader, Threats};

crate::game::simd::dispatch! {
    /// Derives the threats anew on the four lines through `centre`, `reach` points each way.
    pub(super) fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize);
    /// All the threats that each colour has somewhere.
    pub(super) fn summarise(planes: &Planes, size: Size) -> [Threats; 2];
    /// The points whose byte shares a bit with `mask`.
    pub(super) fn select(plane: &Plane, size: Size, mask: u8) -> PointSet;
}
