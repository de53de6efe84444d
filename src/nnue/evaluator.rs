//! Follows one board through a search, and judges its positions.

use bytemuck::Zeroable;

use super::network::Network;
use super::perspective::Perspective;
use super::quantised::{Units, VALUE_BITS};
use super::scored::{ScoredMove, ScoredMoves};
use super::shape::{TOWER_POINTS, UNCERTAINTY_LIMIT};
use crate::game::{Board, Color, Point, PointSet, Score, Simd};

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
    /// The best, with the tower, at the cost of some twenty nodes.
    Full,
}

/// The tower's corrections for one position.
#[derive(Clone, Copy, Zeroable)]
struct Corrections {
    key: u64,
    count: usize,
    points: [ScoredMove; TOWER_POINTS],
}

/// All that the searches know of the network: a value, its uncertainty, the chance of a draw and a
/// policy.
///
/// The accumulators are updated lazily, when a position is asked about, so a node that is never
/// evaluated costs nothing here.
pub struct Evaluator<'a> {
    network: &'a Network,
    /// One for each side to move.
    perspectives: [Perspective<'a>; 2],
    /// Recent evaluations, each below the high bits of its position's key. A search meets most
    /// positions more than once.
    cache: Box<[u64; CACHE]>,
    /// The tower's recent results, once it has run. Each iteration meets the upper nodes again.
    tower_cache: Option<Box<[Corrections; TOWER_CACHE]>>,
}

/// It fits a core's L2 cache, beside the part of the codebook that is in use.
const CACHE: usize = 1 << 15;
const TOWER_CACHE: usize = 1 << 12;

impl<'a> Evaluator<'a> {
    /// An evaluator for `board`'s position and for those that follow from it.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let perspectives = Color::BOTH.map(|side| Perspective::new(network, board, side));
        Self { network, perspectives, cache: bytemuck::zeroed_box(), tower_cache: None }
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
        let perspective = &mut self.perspectives[board.side() as usize];
        let (head, hidden) = (perspective.head, perspective.forward(board));
        Evaluation {
            value: Score::estimate(head.value.points(&hidden)),
            uncertainty: head.uncertainty.points(&hidden).clamp(0, UNCERTAINTY_LIMIT),
        }
    }

    /// The chance of a draw, in 256ths of the most that the position's score allows.
    pub fn draw_share(&mut self, board: &Board) -> u16 {
        let perspective = &mut self.perspectives[board.side() as usize];
        perspective.head.draw.run(&perspective.forward(board)).clamp(0, 1 << VALUE_BITS) as u16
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
        let perspective = &mut self.perspectives[board.side() as usize];
        let (simd, head, hidden) = (board.simd(), perspective.head, perspective.forward(board));
        let context = perspective.context(board);
        simd.policy(context.codebook, context.rows, &simd.query(&head.query, &hidden), points, out);
        normalise(simd, out);
        let least_logit = match precision {
            Precision::Fast => return,
            Precision::High { least_logit } => least_logit,
            Precision::Full => i32::MIN,
        };
        let query = simd.query(&head.refinement_query, &hidden);
        simd.refine(&self.network.refinement, &context, &query, least_logit, out);
        if let Precision::Full = precision {
            self.correct_by_tower(board, &hidden, out);
        }
        normalise(simd, out);
    }

    #[inline(never)]
    fn correct_by_tower(&mut self, board: &Board, hidden: &Units, moves: &mut [ScoredMove]) {
        let cache = self.tower_cache.get_or_insert_with(bytemuck::zeroed_box);
        let known = &mut cache[board.key() as usize % TOWER_CACHE];
        if known.key != board.key() {
            let (simd, perspective) = (board.simd(), &self.perspectives[board.side() as usize]);
            let (head, context) = (perspective.head, perspective.context(board));
            let (query, mut all) = (simd.query(&head.query, hidden), ScoredMoves::new());
            simd.policy(context.codebook, context.rows, &query, board.empty_points(), &mut all);
            keep_likeliest(&mut all);
            simd.tower(&self.network.tower, &context, &simd.query(&head.summary, hidden), &mut all);
            (known.key, known.count) = (board.key(), all.len());
            known.points[..all.len()].copy_from_slice(&all);
        }
        let mut corrections = [0_i16; Point::COUNT];
        for scored in &known.points[..known.count] {
            corrections[scored.point().index()] = scored.logit() as i16;
        }
        for scored in moves {
            *scored = scored.raised(corrections[scored.point().index()].into());
        }
    }
}

/// Leaves the points that the tower reads. They are likelier than a far-off point, whose logit is 0.
/// Equal ones stay or go together, so that mirror images do.
fn keep_likeliest(points: &mut ScoredMoves) {
    points.retain(|scored| scored.logit() > 0);
    if let Some(surplus) = points.len().checked_sub(TOWER_POINTS + 1) {
        let bar = points.select_nth_unstable(surplus).1.logit();
        points.retain(|scored| scored.logit() > bar);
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
            Precision::Full,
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
