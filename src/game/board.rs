//! A position, with its shapes and threats kept up to date move by move.

use arrayvec::ArrayVec;

use super::foul::{self, Foul};
use super::lines::{Cell, Lines, Window};
use super::planes::{Patch, Planes};
use super::point::{Direction, Point, Size};
use super::point_set::PointSet;
use super::rule::{Color, Rule};
use super::shape::Shape;
use super::shape_table::{ShapePair, ShapeTable};
use super::threats::{Grader, Threats};
use crate::game::Simd;

/// What a move overwrote.
#[derive(Clone)]
struct Undo {
    shapes: [[u8; Window::STEPS.len()]; 4],
    threats: Patch,
    summary: [Threats; 2],
}

/// A position under one rule. It knows what every empty point would make for either colour.
///
/// Moves are not checked and nothing is judged: that is left to [`Game`](super::Game).
#[derive(Clone)]
pub struct Board {
    rule: Rule,
    size: Size,
    side: Color,
    key: u64,
    /// The moves played since the set-up. Each has used one of `undos`.
    moves: ArrayVec<Point, { Size::MAX_AREA }>,
    undos: Box<[Undo]>,
    lines: Lines,
    /// Every point of the board.
    points: PointSet,
    planes: Planes,
    summary: [Threats; 2],
    table: &'static ShapeTable,
    grader: Grader,
    simd: Simd,
}

impl Board {
    /// The position after `moves`, distinct points of the board that alternate from Black.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Self {
        let cells = moves.iter().enumerate().map(|(n, &point)| (point, Color::after(n).into()));
        Self::set_up(rule, size, cells, Color::after(moves.len()))
    }

    /// A position with `cells` on distinct points of the board, and `side` to move.
    pub fn set_up(
        rule: Rule,
        size: Size,
        cells: impl IntoIterator<Item = (Point, Cell)>,
        side: Color,
    ) -> Self {
        let mut lines = Lines::new(size);
        let (mut key, mut stones) = (0, 0);
        for (point, cell) in cells {
            debug_assert!(lines.cell(point) == Cell::Empty && cell != Cell::Empty);
            lines.toggle(point, cell);
            key ^= cell_key(point, cell);
            stones += 1;
        }
        let game = [rule as usize, size.width(), size.height()];
        key ^= game.into_iter().fold(SIDE_KEY, |key, term| mix(key ^ term as u64));
        key ^= if side == Color::White { SIDE_KEY } else { 0 };

        let blank = Undo {
            shapes: Default::default(),
            threats: Default::default(),
            summary: Default::default(),
        };
        let mut board = Self {
            rule,
            size,
            side,
            key,
            moves: ArrayVec::new(),
            undos: vec![blank; size.area() - stones].into(),
            lines,
            points: size.points().collect(),
            planes: Planes::default(),
            summary: Default::default(),
            table: ShapeTable::of(rule),
            grader: Grader::new(rule),
            simd: Simd::detect(),
        };
        board.build_planes();
        board
    }

    fn build_planes(&mut self) {
        for point in self.size.points() {
            self.planes.vacant[point] = if self.cell(point) == Cell::Empty { u8::MAX } else { 0 };
            for direction in Direction::ALL {
                let shapes = self.table.get(self.lines.window(point, direction));
                self.planes.shapes[direction as usize][point] = shapes.0;
            }
        }
        for point in self.size.points() {
            self.simd.grade(&mut self.planes, &self.grader, point, 0);
        }
        self.summary = self.simd.summarise(&self.planes, self.size);
    }

    /// The same position, swept by another instruction set.
    #[cfg(any(test, feature = "web"))]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Puts a stone of the side to move on the empty `point`.
    pub fn play(&mut self, point: Point) {
        debug_assert!(self.is_empty(point));
        let undo = &mut self.undos[self.moves.len()];
        undo.summary = self.summary;
        self.planes.save_threats(point, &mut undo.threats);
        self.lines.toggle(point, self.side.into());
        self.planes.vacant[point] = 0;

        let reach = self.rule.reach();
        let (lines, table) = (&self.lines, self.table);
        self.planes.visit_star(
            point,
            reach,
            #[inline(always)]
            |direction, place, shapes| {
                undo.shapes[direction as usize][place] = *shapes;
                *shapes = table.get(lines.span(point, direction).window(Window::STEPS[place])).0;
            },
        );
        self.simd.grade(&mut self.planes, &self.grader, point, reach);
        self.summary = self.simd.summarise(&self.planes, self.size);

        self.key = self.key_after(point);
        self.side = !self.side;
        self.moves.push(point);
    }

    /// Takes back the last move played since the set-up.
    pub fn undo(&mut self) {
        let Some(point) = self.moves.pop() else { return };
        self.side = !self.side;
        let undo = &self.undos[self.moves.len()];
        self.key = self.key_after(point);
        self.summary = undo.summary;
        self.planes.restore_threats(point, &undo.threats);
        self.lines.toggle(point, self.side.into());
        self.planes.vacant[point] = u8::MAX;
        let reach = self.rule.reach();
        self.planes.visit_star(
            point,
            reach,
            #[inline(always)]
            |direction, place, shapes| {
                *shapes = undo.shapes[direction as usize][place];
            },
        );
    }

    /// Gives the move to the other side. A second call must give it back before an earlier move is
    /// undone, or an evaluator made before the pass is used.
    pub fn pass(&mut self) {
        (self.side, self.key) = (!self.side, self.key ^ SIDE_KEY);
    }

    /// Plays a move, or passes for `None`.
    #[cfg(feature = "web")]
    pub fn step(&mut self, step: Option<Point>) {
        match step {
            Some(point) => self.play(point),
            None => self.pass(),
        }
    }

    /// Takes back the last [`Board::step`].
    pub fn unstep(&mut self, step: Option<Point>) {
        if step.is_some() { self.undo() } else { self.pass() }
    }

    /// Takes back moves until only `moves` are left.
    pub fn rewind_to(&mut self, moves: usize) {
        (moves..self.moves.len()).for_each(|_| self.undo());
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The side to move.
    pub fn side(&self) -> Color {
        self.side
    }

    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// The Zobrist hash of the stones, the side to move, the rule and the size.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The key that the position would have after a move on `point`.
    pub fn key_after(&self, point: Point) -> u64 {
        self.key ^ cell_key(point, self.side.into()) ^ SIDE_KEY
    }

    /// The key that the position had before the move on `point`, if that was the last one.
    pub fn key_before(&self, point: Point) -> u64 {
        self.key ^ cell_key(point, (!self.side).into()) ^ SIDE_KEY
    }

    /// The moves until the board is full. Only some managers draw renju sooner, so the searches
    /// must not count on that.
    pub fn moves_left(&self) -> usize {
        self.undos.len() - self.moves.len()
    }

    /// The moves played since the set-up.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    pub fn cell(&self, point: Point) -> Cell {
        self.lines.cell(point)
    }

    /// The cells around `point` in one line.
    #[cfg(feature = "web")]
    pub fn window(&self, point: Point, direction: Direction) -> Window {
        self.lines.window(point, direction)
    }

    pub fn is_empty(&self, point: Point) -> bool {
        self.planes.vacant[point] != 0
    }

    pub fn empty_points(&self) -> PointSet {
        self.simd.select(&self.planes.vacant, self.size, u8::MAX)
    }

    /// The empty points at most two steps from a stone or a dead cell.
    pub fn points_near_stones(&self) -> PointSet {
        let empty = self.empty_points();
        (self.points - empty).surroundings() & empty
    }

    /// What a `color` stone on `point` makes in each of [`Direction::ALL`].
    #[inline]
    pub fn shapes(&self, color: Color, point: Point) -> [Shape; 4] {
        let shape = |line: usize| ShapePair(self.planes.shapes[line][point]).of(color);
        [shape(0), shape(1), shape(2), shape(3)]
    }

    /// What a stone of each colour on `point` makes in one line.
    #[inline]
    pub fn shape_pair(&self, point: Point, direction: Direction) -> ShapePair {
        ShapePair(self.planes.shapes[direction as usize][point])
    }

    /// Each empty point near `point` in one line, with the shape that a `color` stone on `point`
    /// would still make there if an opposing stone stood on it.
    pub fn shapes_if_blocked(
        &self,
        color: Color,
        point: Point,
        direction: Direction,
    ) -> impl Iterator<Item = (Point, Shape)> {
        let window = self.lines.window(point, direction);
        window.gaps().map(move |gap| {
            let blocked = window.with(gap, (!color).into());
            (point.step(direction, gap), self.table.get(blocked).of(color))
        })
    }

    /// What a `color` stone on `point` would threaten.
    pub fn threats(&self, color: Color, point: Point) -> Threats {
        Threats(self.planes.threats[color as usize][point])
    }

    /// Whether `color` can make any of `threats` somewhere.
    pub fn can_make(&self, color: Color, threats: Threats) -> bool {
        self.summary[color as usize].has(threats)
    }

    /// The points where `color` would make any of `threats`.
    pub fn points_making(&self, color: Color, threats: Threats) -> PointSet {
        self.simd.select(&self.planes.threats[color as usize], self.size, threats.0)
    }

    /// The foul that a `color` stone on the empty `point` would be.
    #[inline]
    pub fn foul(&self, color: Color, point: Point) -> Option<Foul> {
        if !self.rule.has_fouls(color) {
            return None;
        }
        foul::find(self.table, &self.lines, point, self.shapes(color, point))
    }

    /// Whether the side to move may play `point`.
    #[inline]
    pub fn is_legal(&self, point: Point) -> bool {
        self.is_empty(point) && self.foul(self.side, point).is_none()
    }

    /// Those of the empty `points` that the side to move may play.
    pub fn legal(&self, points: PointSet) -> PointSet {
        if !self.rule.has_fouls(self.side) {
            return points;
        }
        points.into_iter().filter(|&point| self.is_legal(point)).collect()
    }
}

const SIDE_KEY: u64 = mix(0);

/// The Zobrist key of one stone.
pub(super) fn cell_key(point: Point, cell: Cell) -> u64 {
    mix((point.index() * 4 + cell as usize) as u64)
}

/// The SplitMix64 hash. Keys must be the same on every run and CPU, as node counts depend on them.
pub const fn mix(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
