//! Follows one board through a search, and judges its positions.

use super::alphabet::{Alphabet, Variant};
use super::model::{HIDDEN, SPREAD_LIMIT};
use super::network::{Head, LineTable, Network, Rows, Sums};
use super::second_look::Scene;
use super::{Change, Rated, RatedMoves, portable};
use crate::game::{Board, Cell, Color, Direction, Lines, Point, PointSet, Window};
use crate::score::Score;
use crate::simd::Simd;

/// The network's view of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub score: Score,
    /// The points by which a short search is expected to differ: few in a quiet position.
    pub spread: i32,
}

impl Assessment {
    const BITS: u32 = u16::BITS + SPREAD_LIMIT.ilog2() + 1;

    fn to_bits(self) -> u64 {
        (self.spread as u64) << u16::BITS | u64::from(self.score.to_bits())
    }

    fn from_bits(bits: u64) -> Self {
        let spread = (bits % (1 << Self::BITS)) >> u16::BITS;
        Self { score: Score::from_bits(bits as u16), spread: spread as i32 }
    }
}

/// It is told nothing of moves: asked about a position, it catches up with the board. Nodes that
/// are never evaluated so cost nothing.
pub struct Evaluator<'a> {
    head: &'a Head,
    /// One for each side to move.
    views: [View<'a>; 2],
    /// Recent assessments, each below the high bits of its position's key. A search meets most
    /// positions more than once.
    memo: Box<[u64; MEMO]>,
}

/// The memo fits a core's second-level cache, beside the lines in use.
const MEMO: usize = 1 << 15;

impl<'a> Evaluator<'a> {
    /// An evaluator for `board`'s position and for those that follow from it.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let views = Color::BOTH.map(|side| View::new(network, board, side));
        Self { head: &network.head, views, memo: bytemuck::zeroed_box() }
    }

    /// What the position is worth to the side to move.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Score {
        self.assess(board).score
    }

    /// The same, and how far that can be trusted.
    #[inline]
    pub fn assess(&mut self, board: &Board) -> Assessment {
        let (place, tag) = (board.key() as usize % MEMO, board.key() >> Assessment::BITS | 1);
        if self.memo[place] >> Assessment::BITS != tag {
            self.memo[place] = tag << Assessment::BITS | self.compute(board).to_bits();
        }
        Assessment::from_bits(self.memo[place])
    }

    fn compute(&mut self, board: &Board) -> Assessment {
        let hidden = self.think(board);
        Assessment {
            score: Score::estimate(self.head.value.points(&hidden)),
            spread: self.head.spread.points(&hidden).clamp(0, SPREAD_LIMIT),
        }
    }

    /// Adds the empty `points` to `out`. The best of them gets an appeal of 0, and the others less.
    pub fn rate(&mut self, board: &Board, points: PointSet, out: &mut RatedMoves) {
        let hidden = self.think(board);
        self.first_look(board, &hidden, points, out);
    }

    /// The same, but slower and better: the likely moves, down to `least_appeal`, get a second look.
    pub fn rate_closely(
        &mut self,
        board: &Board,
        points: PointSet,
        least_appeal: i32,
        out: &mut RatedMoves,
    ) {
        let (simd, hidden) = (board.simd(), self.think(board));
        let moves = self.first_look(board, &hidden, points, out);
        let View { table, lines, rows, .. } = &self.views[board.side() as usize];
        let scene = Scene { board, table, lines, rows, least_appeal };
        let query = simd.query(&self.head.second_query, &hidden);
        simd.look_again(&self.head.second_look, &scene, &query, moves);
        level_with_best(simd, moves);
    }

    /// Returns the moves that it has added to `out`.
    #[inline]
    fn first_look<'m>(
        &self,
        board: &Board,
        hidden: &[i16; HIDDEN],
        points: PointSet,
        out: &'m mut RatedMoves,
    ) -> &'m mut [Rated] {
        let (simd, view, first) = (board.simd(), &self.views[board.side() as usize], out.len());
        simd.rate(view.table, &view.rows, &simd.query(&self.head.query, hidden), points, out);
        level_with_best(simd, &mut out[first..]);
        &mut out[first..]
    }

    #[inline]
    fn think(&mut self, board: &Board) -> [i16; HIDDEN] {
        let view = &mut self.views[board.side() as usize];
        view.catch_up(board);
        board.simd().think(self.head, view.variant, &view.frames[view.applied].sums)
    }
}

/// Shifts all appeals so that the greatest is 0.
#[inline]
fn level_with_best(simd: Simd, moves: &mut [Rated]) {
    let top = simd.best_below(moves, Rated::TOP).appeal();
    moves.iter_mut().for_each(|rated| *rated = rated.raised(-top));
}

/// The state after one more move.
#[derive(Clone)]
struct Frame {
    sums: Sums,
    point: Point,
    /// The rows that the move overwrote.
    replaced: [[u16; Window::STEPS.len()]; 4],
}

/// The board as one side sees it when it is to move, with its own stones black.
struct View<'a> {
    variant: Variant,
    alphabet: &'a Alphabet,
    table: &'a LineTable,
    reach: usize,
    lines: Lines,
    rows: Box<Rows>,
    /// The first holds the starting position's sums.
    frames: Vec<Frame>,
    /// The moves of the board that came before the starting position.
    skipped: usize,
    applied: usize,
    /// The colour, in this view, of the first move after the starting position.
    first_mover: Color,
}

impl<'a> View<'a> {
    fn new(network: &'a Network, board: &Board, side: Color) -> Self {
        let (size, variant) = (board.size(), Variant::new(board.rule(), side));
        let (alphabet, table) = (variant.alphabet(), network.table(variant, board.simd()));
        let seen = |color: Color| if side == Color::Black { color } else { !color };
        let mut lines = Lines::new(size);
        for point in size.points() {
            match board.cell(point) {
                Cell::Black => lines.toggle(point, seen(Color::Black).into()),
                Cell::White => lines.toggle(point, seen(Color::White).into()),
                other => lines.toggle(point, other),
            }
        }
        let (mut rows, mut sums) = (Box::new([[0; 4]; Point::COUNT]), [0; _]);
        for point in board.empty_points() {
            rows[point.index()] = Direction::ALL.map(|d| row(alphabet, lines.window(point, d), d));
            portable::add_point(&mut sums, table, rows[point.index()], 1);
        }
        let start = Frame { sums, point: size.centre(), replaced: Default::default() };
        Self {
            variant,
            alphabet,
            table,
            reach: board.rule().reach(),
            lines,
            rows,
            frames: vec![start; size.area() + 1],
            skipped: board.moves().len(),
            applied: 0,
            first_mover: seen(board.side()),
        }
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
        (frame.sums, frame.point) = (before.sums, point);

        let (mut changes, mut count) = ([Change::default(); 64], 0);
        let (alphabet, rows) = (self.alphabet, star(&mut self.rows, point));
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
                        let new = row(alphabet, window, direction);
                        let old = std::mem::replace(in_star(rows, direction, step), new);
                        frame.replaced[direction as usize][place] = old;
                        // Writing every change and counting only the real ones avoids a wild branch.
                        changes[count % 64] =
                            Change::new(point.step(direction, step), direction, old);
                        count += usize::from((old != new) & (window.cell(0) == Cell::Empty));
                    },
                );
            },
        );
        simd.accumulate(&mut frame.sums, self.table, &self.rows, point, &changes[..count]);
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
fn row(alphabet: &Alphabet, window: Window, direction: Direction) -> u16 {
    2 * alphabet.letter(window) + direction as u16 / 2
}
