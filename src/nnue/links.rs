//! The tower's graph: which of its points could share a five, and how they lie to the last moves.

use arrayvec::ArrayVec;

use super::shape::TOWER_POINTS;
use crate::game::{Cell, Color, Direction, Lines, Point, Shape, ShapePair, Window};

/// The farthest that two points of a five lie apart.
const REACH: usize = 4;
/// The points that a move can be linked to: two arms in each of four lines.
const PLACES: usize = 8 * REACH;
/// The kinds of link: each pair of shapes with each gap.
pub const LINK_KINDS: usize = 256 * REACH;
/// A gate for each colour, each shape that it would make, and each gap.
pub const GATES: usize = 2 * Shape::COUNT * REACH;

/// Some links of one point. Groups of a fixed size leave their readers no branch to mispredict.
#[derive(Clone, Copy)]
pub struct Links {
    /// The row of the point that hears.
    pub hearer: u8,
    /// For each link, four times the row of the point that sends, plus the direction of their line.
    pub senders: [u8; 4],
    /// What the hearer's move makes along each link, and the gap. Without a shape it has no gates.
    pub kinds: [u16; 4],
}

/// The links between some empty points, whose places in their list are their rows.
#[derive(Default)]
pub struct Graph(ArrayVec<Links, { TOWER_POINTS * PLACES / 4 }>);

impl Graph {
    /// Links `points` anew. `shapes` tells what each side would make on a point, in one direction.
    #[inline(always)]
    pub(super) fn link(
        &mut self,
        points: &[Point],
        lines: &Lines,
        shapes: impl Fn(Point, Direction) -> ShapePair,
    ) {
        // A bit for each of the points in each of its lines.
        let (mut rows, mut marks) = ([0; Point::COUNT], [[0_u32; 64]; 4]);
        for (row, &point) in points.iter().enumerate() {
            rows[point.index()] = 4 * row as u8;
            for direction in Direction::ALL {
                let (line, place) = Lines::locate(point, direction);
                marks[direction as usize][line] |= 1 << place;
            }
        }
        self.0.clear();
        for (row, &point) in points.iter().enumerate() {
            // The fifth line stays empty, for the place that fills up a group.
            let (mut arms, mut marked) = ([[0_u32; 2]; 5], 0_u32);
            Direction::each(
                #[inline(always)]
                |direction| {
                    let window = lines.window(point, direction);
                    let made = u32::from_ne_bytes([shapes(point, direction).0; REACH]);
                    for arm in 0..2 {
                        let cells = usize::from((window.0 >> ARM_SHIFTS[arm]) as u8);
                        arms[direction as usize][arm] = made & REACHED[arm][cells];
                    }
                    let (line, place) = Lines::locate(point, direction);
                    let near = marks[direction as usize][line] >> (place - REACH as u32);
                    marked |= (near & 0x0f | near >> 1 & 0xf0) << (8 * direction as u32);
                },
            );
            let made: [u8; PLACES + 8] = bytemuck::cast(arms);
            let mut left = marked;
            while left != 0 {
                let mut links = Links { hearer: row as u8, senders: [0; 4], kinds: [0; 4] };
                for (sender, kind) in links.senders.iter_mut().zip(&mut links.kinds) {
                    let place = left.trailing_zeros() as usize;
                    left &= left.wrapping_sub(1);
                    let Place { offset, direction, gap } = PLACE_LIST[place];
                    let index = point.index().wrapping_add_signed(offset.into());
                    *sender = rows[index % Point::COUNT] + direction;
                    *kind = u16::from(made[place]) * REACH as u16 + u16::from(gap);
                }
                self.0.push(links);
            }
        }
    }

    /// Every link, each way round.
    #[inline(always)]
    pub fn links(&self) -> &[Links] {
        &self.0
    }
}

/// Each kind of link, with its two rows in a table of gates: one for each side.
pub fn link_gates() -> impl Iterator<Item = (usize, [usize; 2])> {
    (REACH..LINK_KINDS).map(|kind| {
        let (shapes, gap) = (ShapePair((kind / REACH) as u8), kind % REACH);
        let gate =
            |color| (color as usize * Shape::COUNT + shapes.of(color) as usize) * REACH + gap;
        (kind, Color::BOTH.map(gate))
    })
}

/// Where a linked point lies from a move.
#[derive(Clone, Copy)]
struct Place {
    /// The change of [`Point::index`] that leads there.
    offset: i16,
    direction: u8,
    /// The number of points between the two.
    gap: u8,
}

/// The steps from a move to each place of one line.
const STEPS: [isize; 2 * REACH] = [-4, -3, -2, -1, 1, 2, 3, 4];

/// Line by line, and then the move itself, which fills up a group of links.
static PLACE_LIST: [Place; PLACES + 1] = {
    let (mut list, mut place) = ([Place { offset: 0, direction: 0, gap: 0 }; _], 0);
    while place < PLACES {
        let (step, direction) = (STEPS[place % STEPS.len()], place / STEPS.len());
        let offset = (step * Direction::ALL[direction].offset()) as i16;
        list[place] =
            Place { offset, direction: direction as u8, gap: step.unsigned_abs() as u8 - 1 };
        place += 1;
    }
    list
};

/// Where the cells of each arm lie in a window.
const ARM_SHIFTS: [u32; 2] = [Window::shift(-(REACH as isize)), Window::shift(1)];

/// For each arm and its cells, a byte for each place: the nibbles of a [`ShapePair`] that reach it.
/// A stone in the gap cuts the other colour off.
static REACHED: [[u32; 256]; 2] = [reached(0), reached(1)];

const fn reached(arm: usize) -> [u32; 256] {
    let (mut masks, mut cells) = ([0; _], 0);
    while cells < masks.len() {
        let window = Window((cells as u32) << ARM_SHIFTS[arm]);
        let (mut bytes, mut open, mut gap) = ([0; REACH], 0xff, 0);
        while gap < REACH {
            let place = if arm == 0 { REACH - 1 - gap } else { gap };
            match window.cell(STEPS[arm * REACH + place]) {
                Cell::Empty => bytes[place] = open,
                Cell::Black => open &= 0x0f,
                Cell::White => open &= 0xf0,
                Cell::Dead => open = 0,
            }
            gap += 1;
        }
        masks[cells] = u32::from_ne_bytes(bytes);
        cells += 1;
    }
    masks
}

/// How many of the last moves the refined policy reads.
pub const AGES: usize = 2;
/// The ways for two points to lie that differ even when turned or mirrored. All beyond the reach
/// count as one.
const WAYS: usize = (REACH + 1) * (REACH + 2) / 2;
pub const LAST_MOVE_INPUTS: usize = AGES * WAYS;

/// For each of the last `moves`, the input that tells where `point` lies from it.
#[inline(always)]
pub fn last_move_inputs(moves: &[Point], point: Point) -> [usize; AGES] {
    let way = |other: &Point| WAY[point.index().abs_diff(other.index())].into();
    let mut last_moves = [0; AGES];
    for (age, last_move) in last_moves.iter_mut().enumerate() {
        *last_move = age * WAYS + moves.iter().nth_back(age).map_or(0, way);
    }
    last_moves
}

/// The way that two points lie, by the difference of their indices.
static WAY: [u8; Point::COUNT] = {
    let (mut ways, mut place) = ([0; _], 0);
    while place < (REACH + 1) * (2 * REACH + 1) {
        let (dy, x) = (place / (2 * REACH + 1), place % (2 * REACH + 1));
        let dx = x.abs_diff(REACH);
        let (long, short) = if dx > dy { (dx, dy) } else { (dy, dx) };
        let difference = Point::new(x, dy).index().abs_diff(Point::new(REACH, 0).index());
        ways[difference] = (long * (long + 1) / 2 + short) as u8;
        place += 1;
    }
    ways
};
