//! How the planes lie in memory.

use std::ops::{Index, IndexMut};

use crate::game::lines::Window;
use crate::game::point::{Direction, MARGIN, Point, STRIDE};

/// Points in half a vector. The other half holds the same points for the other colour.
pub const LANE: usize = 16;
/// The rows that one stone can change.
pub const PATCH_ROWS: usize = 2 * MARGIN + 1;
/// The bytes from the first point of a patch to its last.
const PATCH_BYTES: usize = (PATCH_ROWS - 1) * STRIDE + LANE;

/// A byte for each cell of the grid, and a spare row for vectors that overhang the last one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Plane(pub(super) [u8; Point::COUNT + STRIDE]);

impl Default for Plane {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Plane {
    /// The block whose rows hold all the lines through `centre`, within their first [`LANE`] bytes.
    #[inline]
    pub(super) fn patch(&mut self, centre: Point) -> &mut [u8] {
        &mut self.0[centre.index() - Point::CORNER..][..PATCH_BYTES]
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
        Direction::each(
            #[inline(always)]
            |direction| {
                let patch = self.shapes[direction as usize].patch(centre);
                Window::visit_places(
                    reach,
                    #[inline(always)]
                    |place| {
                        let offset = Window::STEPS[place] * direction.offset();
                        visit(
                            direction,
                            place,
                            &mut patch[Point::CORNER.wrapping_add_signed(offset)],
                        );
                    },
                );
            },
        );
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
