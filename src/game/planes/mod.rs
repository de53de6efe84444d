//! Shapes and threats as planes of one byte a point, and the loops that sweep them.
//!
//! Each loop exists twice, in `avx2` and in `portable`, with identical results.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{Index, IndexMut};

use super::lines::Window;
use super::point::{Direction, MARGIN, Point, STRIDE, Size};
use super::point_set::PointSet;
use super::threats::{Grader, Threats};

/// Points in half a vector. The other half holds the same points for the other colour.
const LANE: usize = 16;
/// The rows that one stone can change.
const PATCH_ROWS: usize = 2 * MARGIN + 1;
/// The bytes from the first point of a patch to its centre.
const PATCH_CENTRE: usize = MARGIN * (STRIDE + 1);
/// The bytes from the first point of a patch to its last.
const PATCH_BYTES: usize = (PATCH_ROWS - 1) * STRIDE + LANE;

/// The instruction set that sweeps the planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Simd {
    /// The fastest set that this CPU has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
        }
    }
}

/// Declares methods of [`Simd`] that call the loop of the same name in the chosen set.
macro_rules! dispatch {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?;)*) => {
        impl Simd {$(
            $(#[$doc])*
            #[inline]
            $vis fn $name(self, $($arg: $type),*) $(-> $out)? {
                match self {
                    Self::Portable => portable::$name($($arg),*),
                    #[cfg(target_arch = "x86_64")]
                    Self::Avx2(avx2) => avx2.$name($($arg),*),
                }
            }
        )*}
    };
}

dispatch! {
    /// Derives the threats anew on the four lines through `centre`, `reach` points each way.
    pub(super) fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize);
    /// All the threats that each colour has somewhere.
    pub(super) fn summarise(planes: &Planes, size: Size) -> [Threats; 2];
    /// The points whose byte shares a bit with `mask`.
    pub fn select(plane: &Plane, size: Size, mask: u8) -> PointSet;
    /// Each colour's weights, summed over the empty points.
    pub(super) fn weigh_board(planes: &Planes, size: Size, weights: &ShapeWeights) -> [i32; 2];
    /// Writes the sum of both colours' weights, at most 255, for each point of the board.
    pub(super) fn weigh_points(planes: &Planes, size: Size, weights: &ShapeWeights, out: &mut Plane);
    /// The place of the first of the largest of `keys`, or 0 if there are none.
    pub fn argmax(keys: &[i32]) -> usize;
}

/// A byte for each cell of the grid, and a spare row for vectors that overhang the last one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Plane([u8; Point::COUNT + STRIDE]);

impl Default for Plane {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Plane {
    /// The block whose rows hold all the lines through `centre`, within their first [`LANE`] bytes.
    #[inline]
    fn patch(&mut self, centre: Point) -> &mut [u8] {
        &mut self.0[centre.index() - PATCH_CENTRE..][..PATCH_BYTES]
    }
}

impl Index<Point> for Plane {
    type Output = u8;
    fn index(&self, point: Point) -> &u8 {
        &self.0[point.index()]
    }
}

impl IndexMut<Point> for Plane {
    fn index_mut(&mut self, point: Point) -> &mut u8 {
        &mut self.0[point.index()]
    }
}

/// For each colour, what a point's best, second and third shapes are worth. A point weighs their
/// sum, at most 255.
#[derive(Clone, Debug)]
pub struct ShapeWeights(pub [[[u8; 16]; 2]; 3]);

/// The threats around one point, as they were before a move there.
pub type Patch = [[[u8; LANE]; PATCH_ROWS]; 2];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Planes {
    /// For each direction, the pair of shapes that a stone would make. It is kept for occupied
    /// points too, and is meaningless off the board.
    pub shapes: [Plane; 4],
    /// All ones on the empty points, zero elsewhere.
    pub vacant: Plane,
    /// For each colour, the [`Threats`] of the empty points; zero elsewhere.
    pub threats: [Plane; 2],
}

impl Planes {
    /// Visits the shapes on the four lines through `centre`, `reach` points each way, with their
    /// direction and their place in [`Window::STEPS`].
    #[inline(always)]
    pub fn visit_star(
        &mut self,
        centre: Point,
        reach: usize,
        mut visit: impl FnMut(Direction, usize, &mut u8),
    ) {
        for direction in Direction::ALL {
            let patch = self.shapes[direction as usize].patch(centre);
            let mut visit = |place: usize| {
                let offset = Window::STEPS[place] * direction.offset();
                visit(direction, place, &mut patch[PATCH_CENTRE.wrapping_add_signed(offset)]);
            };
            // Constant bounds let the compiler unroll this into stores at fixed offsets.
            for place in 1..Window::STEPS.len() - 1 {
                visit(place);
            }
            if reach == MARGIN {
                visit(0);
                visit(Window::STEPS.len() - 1);
            }
        }
    }

    #[inline]
    pub fn save_threats(&mut self, centre: Point, patch: &mut Patch) {
        self.visit_patch(centre, |color, row, live| patch[color][row].copy_from_slice(live));
    }

    #[inline]
    pub fn restore_threats(&mut self, centre: Point, patch: &Patch) {
        self.visit_patch(centre, |color, row, live| live.copy_from_slice(&patch[color][row]));
    }

    #[inline]
    fn visit_patch(&mut self, centre: Point, mut visit: impl FnMut(usize, usize, &mut [u8])) {
        for (color, plane) in self.threats.iter_mut().enumerate() {
            let patch = plane.patch(centre);
            (0..PATCH_ROWS).for_each(|row| visit(color, row, &mut patch[row * STRIDE..][..LANE]));
        }
    }
}
