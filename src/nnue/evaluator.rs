//! Follows one board through a search, and judges its positions.

use super::kernels::add_point;
use super::model::{HIDDEN, UNCERTAINTY_LIMIT};
use super::network::{Accumulator, Change, Codebook, Head, Network, Rows};
use super::patterns::{PatternIndex, Variant};
use super::refinement::Context;
use super::scored::{ScoredMove, ScoredMoves};
use crate::game::{Board, Cell, Color, Direction, Lines, Point, PointSet, Score, Simd, Window};

/// What the network makes of a position, without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// For the side to move.
    pub value: Score,
    /// The points by which a short search is expected to differ: few in a quiet position.
    pub uncertainty: i32,
}

impl Evaluation {
    const BITS: u32 = u16::BITS + UNCERTAINTY_LIMIT.ilog2() + 1;

    fn to_bits(self) -> u64 {
        (self.uncertainty as u64) << u16::BITS | u64::from(self.value.to_bits())
    }

    fn from_bits(bits: u64) -> Self {
        let uncertainty = (bits % (1 << Self::BITS)) >> u16::BITS;
        Self { value: Score::from_bits(bits as u16), uncertainty: uncertainty as i32 }
    }
}

/// How much time the policy is worth.
#[derive(Clone, Copy, Debug)]
pub enum Precision {
    /// As quick as an evaluation.
    Fast,
    /// Better, at about the cost of a node. Moves below `least_logit` keep their fast logits.
    High { least_logit: i32 },
}

impl Precision {
    pub const FULL: Self = Self::High { least_logit: i32::MIN };
}

/// All that the searches know of the network: a value, its uncertainty and a policy.
///
/// The accumulators are updated lazily, when a position is asked about, so a node that is never
/// evaluated costs nothing here.
pub struct Evaluator<'a> {
    head: &'a Head,
    /// One for each side to move.
    perspectives: [Perspective<'a>; 2],
    /// Recent evaluations, each below the high bits of its position's key. A search meets most
    /// positions more than once.
    cache: Box<[u64; CACHE]>,
}

/// It fits a core's L2 cache, beside the part of the codebook that is in use.
const CACHE: usize = 1 << 15;

impl<'a> Evaluator<'a> {
    /// An evaluator for `board`'s position and for those that follow from it.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let perspectives = Color::BOTH.map(|side| Perspective::new(network, board, side));
        Self { head: &network.head, perspectives, cache: bytemuck::zeroed_box() }
    }

    /// The position's value to the side to move, and its uncertainty.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        let (place, tag) = (board.key() as usize % CACHE, board.key() >> Evaluation::BITS | 1);
        if self.cache[place] >> Evaluation::BITS != tag {
            self.cache[place] = tag << Evaluation::BITS | self.compute(board).to_bits();
        }
        Evaluation::from_bits(self.cache[place])
    }

    fn compute(&mut self, board: &Board) -> Evaluation {
        let hidden = self.forward(board);
        Evaluation {
            value: Score::estimate(self.head.value.points(&hidden)),
            uncertainty: self.head.uncertainty.points(&hidden).clamp(0, UNCERTAINTY_LIMIT),
        }
    }

    /// Fills the empty list `out` with the empty `points`. The best of them gets a logit of 0, and
    /// the others less.
    #[inline]
    pub fn policy(
        &mut self,
        board: &Board,
        points: PointSet,
        precision: Precision,
        out: &mut ScoredMoves,
    ) {
        let (simd, hidden) = (board.simd(), self.forward(board));
        let Perspective { codebook, lines, rows, .. } = &self.perspectives[board.side() as usize];
        simd.policy(codebook, rows, &simd.query(&self.head.query, &hidden), points, out);
        normalise(simd, out);
        if let Precision::High { least_logit } = precision {
            let context = Context { board, codebook, lines, rows, least_logit };
            let query = simd.query(&self.head.refinement_query, &hidden);
            simd.refine(&self.head.refinement, &context, &query, out);
            normalise(simd, out);
        }
    }

    #[inline]
    fn forward(&mut self, board: &Board) -> [i16; HIDDEN] {
        let perspective = &mut self.perspectives[board.side() as usize];
        perspective.catch_up(board);
        board.simd().forward(
            self.head,
            perspective.variant,
            &perspective.frames[perspective.applied].accumulator,
        )
    }
}

#[cfg(feature = "training")]
impl Network {
    /// The value of `game`'s position, and its uncertainty.
    pub fn evaluate(&self, game: &crate::game::Game) -> Evaluation {
        Evaluator::new(self, game.board()).evaluate(game.board())
    }

    /// Each empty point with its policy logit, in sixteenths, of which the greatest is 0.
    pub fn policy(&self, game: &crate::game::Game) -> Vec<(Point, i32)> {
        let (board, mut moves) = (game.board(), ScoredMoves::new());
        Evaluator::new(self, board).policy(
            board,
            board.empty_points(),
            Precision::FULL,
            &mut moves,
        );
        moves.into_iter().map(|scored| (scored.point(), scored.logit())).collect()
    }
}

/// Shifts all logits so that the greatest is 0.
#[inline]
fn normalise(simd: Simd, moves: &mut [ScoredMove]) {
    let top = simd.best_below(moves, ScoredMove::TOP).logit();
    moves.iter_mut().for_each(|scored| *scored = scored.raised(-top));
}

/// The state after one more move.
#[derive(Clone)]
struct Frame {
    accumulator: Accumulator,
    point: Point,
    /// The rows that the move overwrote.
    replaced: [[u16; Window::STEPS.len()]; 4],
}

/// The board as one side sees it when it is to move, with its own stones black.
struct Perspective<'a> {
    variant: Variant,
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
}

impl<'a> Perspective<'a> {
    fn new(network: &'a Network, board: &Board, side: Color) -> Self {
        let (size, variant) = (board.size(), Variant::new(board.rule(), side));
        let build =
            |model: &_, codebook: &mut _| board.simd().build_codebook(model, variant, codebook);
        let (pattern_index, codebook) = (variant.pattern_index(), network.codebook(variant, build));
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
            variant,
            pattern_index,
            codebook,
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
