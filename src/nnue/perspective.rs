//! The board as one side sees it: its lines' patterns and its accumulator, updated move by move.

use super::head::Head;
use super::kernels::add_point;
use super::network::{Accumulator, Change, Codebook, Network, Rows};
use super::patterns::{PatternIndex, Variant};
use super::quantised::Units;
use super::scored::ScoredMoves;
use crate::game::{Board, Cell, Color, Direction, Lines, Point, PointSet, Simd, Window};

/// The state after one more move.
#[derive(Clone)]
struct Frame {
    accumulator: Accumulator,
    point: Point,
    /// The rows that the move overwrote.
    replaced: [[u16; Window::STEPS.len()]; 4],
}

/// A position as the side to move sees it, after the forward pass.
pub struct Context<'a> {
    pub board: &'a Board,
    pub head: &'a Head,
    /// The head's last hidden layer.
    pub hidden: &'a Units,
    pub codebook: &'a Codebook,
    pub lines: &'a Lines,
    pub rows: &'a Rows,
}

impl Context<'_> {
    /// The fast value and its uncertainty, in points of score.
    #[inline]
    pub fn evaluate(&self) -> [i32; 2] {
        [self.head.value.points(self.hidden), self.head.uncertainty.points(self.hidden)]
    }

    /// Adds `points` to `out`, each with its logit by the fast policy.
    #[inline]
    pub fn score(&self, points: PointSet, out: &mut ScoredMoves) {
        let simd = self.board.simd();
        let query = simd.query(&self.head.query, self.hidden);
        simd.policy(self.codebook, self.rows, &query, points, out);
    }
}

/// The board as one side sees it when it is to move, with its own stones black.
pub struct Perspective<'a> {
    head: &'a Head,
    pattern_index: &'a PatternIndex,
    codebook: &'a Codebook,
    reach: usize,
    lines: Lines,
    rows: Box<Rows>,
    /// The first holds the starting position's accumulator.
    frames: Vec<Frame>,
    /// The moves of the board that came before the starting position.
    skipped: usize,
    applied: usize,
    /// The colour, in this perspective, of the first move after the starting position.
    first_mover: Color,
    /// The key of the last forward pass, and its result.
    hidden: (u64, Units),
}

impl<'a> Perspective<'a> {
    pub fn new(network: &'a Network, board: &Board, side: Color) -> Self {
        let (size, variant) = (board.size(), Variant::new(board.rule(), side));
        let pattern_index = variant.pattern_index();
        let (codebook, head) = network.variant(variant, board.simd());
        let seen = |color: Color| if side == Color::Black { color } else { !color };
        let mut lines = Lines::new(size);
        for point in size.points() {
            match board.cell(point) {
                Cell::Black => lines.toggle(point, seen(Color::Black).into()),
                Cell::White => lines.toggle(point, seen(Color::White).into()),
                other => lines.toggle(point, other),
            }
        }
        let (mut rows, mut accumulator) = (Box::new([[0; 4]; Point::COUNT]), [0; _]);
        for point in board.empty_points() {
            rows[point.index()] =
                Direction::ALL.map(|d| row(pattern_index, lines.window(point, d), d));
            add_point(&mut accumulator, codebook, rows[point.index()], 1);
        }
        let start = Frame { accumulator, point: size.centre(), replaced: Default::default() };
        Self {
            head,
            pattern_index,
            codebook,
            reach: board.rule().reach(),
            lines,
            rows,
            frames: vec![start; size.area() + 1],
            skipped: board.moves().len(),
            applied: 0,
            first_mover: seen(board.side()),
            hidden: (!board.key(), [0; _]),
        }
    }

    /// Catches up with `board`, and runs the head to its last hidden layer.
    #[inline]
    pub fn forward<'b>(&'b mut self, board: &'b Board) -> Context<'b> {
        if self.hidden.0 != board.key() {
            self.catch_up(board);
            let accumulator = &self.frames[self.applied].accumulator;
            self.hidden =
                (board.key(), board.simd().forward(self.head, accumulator, board.moves_left()));
        }
        let Self { head, codebook, lines, rows, hidden: (_, hidden), .. } = self;
        Context { board, head, hidden, codebook, lines, rows }
    }

    #[inline]
    fn catch_up(&mut self, board: &Board) {
        let moves = &board.moves()[self.skipped..];
        let known = self.frames[1..=self.applied].iter().zip(moves);
        let shared = known.take_while(|&(frame, &point)| frame.point == point).count();
        while self.applied > shared {
            self.retract();
        }
        for &point in &moves[shared..] {
            self.apply(point, board.simd());
        }
    }

    /// The stone of the move that follows the applied ones.
    fn next_stone(&self) -> Cell {
        Color::after(self.first_mover as usize + self.applied).into()
    }

    fn apply(&mut self, point: Point, simd: Simd) {
        self.lines.toggle(point, self.next_stone());
        self.applied += 1;
        let [before, frame] = &mut self.frames[self.applied - 1..=self.applied] else {
            unreachable!()
        };
        (frame.accumulator, frame.point) = (before.accumulator, point);

        let (mut changes, mut count) = ([Change::default(); 64], 0);
        let (pattern_index, rows) = (self.pattern_index, star(&mut self.rows, point));
        Direction::each(
            #[inline(always)]
            |direction| {
                let span = self.lines.span(point, direction);
                Window::visit_places(
                    self.reach,
                    #[inline(always)]
                    |place| {
                        let step = Window::STEPS[place];
                        let window = span.window(step);
                        let new = row(pattern_index, window, direction);
                        let old = std::mem::replace(in_star(rows, direction, step), new);
                        frame.replaced[direction as usize][place] = old;
                        // Writing every change and counting only the real ones avoids a wild
                        // branch.
                        changes[count % 64] =
                            Change::new(point.step(direction, step), direction, old);
                        count += usize::from((old != new) & (window.cell(0) == Cell::Empty));
                    },
                );
            },
        );
        simd.accumulate(
            &mut frame.accumulator,
            self.codebook,
            &self.rows,
            point,
            &changes[..count],
        );
    }

    fn retract(&mut self) {
        let frame = &self.frames[self.applied];
        self.applied -= 1;
        self.lines.toggle(frame.point, self.next_stone());
        let rows = star(&mut self.rows, frame.point);
        Direction::each(
            #[inline(always)]
            |direction| {
                Window::visit_places(
                    self.reach,
                    #[inline(always)]
                    |place| {
                        *in_star(rows, direction, Window::STEPS[place]) =
                            frame.replaced[direction as usize][place];
                    },
                );
            },
        );
    }
}

/// The rows from one corner of the lines through `centre` to the other. One bounds check here
/// spares all the others.
#[inline(always)]
fn star(rows: &mut Rows, centre: Point) -> &mut [[u16; 4]] {
    &mut rows[centre.index() - Point::CORNER..][..=2 * Point::CORNER]
}

#[inline(always)]
fn in_star(star: &mut [[u16; 4]], direction: Direction, step: isize) -> &mut u16 {
    &mut star[Point::CORNER.wrapping_add_signed(step * direction.offset())][direction as usize]
}

#[inline]
fn row(pattern_index: &PatternIndex, window: Window, direction: Direction) -> u16 {
    2 * pattern_index.pattern(window) + direction as u16 / 2
}
