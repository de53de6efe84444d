//! Follows one board through a search, and judges its positions.

use super::network::Network;
use super::perspective::{Context, Perspective};
use super::quantised::VALUE_BITS;
use super::scored::{ScoredMoves, normalise};
use super::shape::UNCERTAINTY_LIMIT;
use super::tower::Scratch;
use crate::game::{Board, Color, PointSet, Score};

/// What the network makes of a position, without a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// For the side to move.
    pub value: Score,
    /// The points by which a short search is expected to differ: few in a quiet position.
    pub uncertainty: i32,
}

impl Evaluation {
    fn new([value, uncertainty]: [i32; 2]) -> Self {
        Self { value: Score::estimate(value), uncertainty: uncertainty.clamp(0, UNCERTAINTY_LIMIT) }
    }

    /// The width of [`Evaluation::to_bits`].
    pub const BITS: u32 = u16::BITS + UNCERTAINTY_LIMIT.ilog2() + 1;

    /// It as one number, for a cache.
    pub fn to_bits(self) -> u64 {
        (self.uncertainty as u64) << u16::BITS | u64::from(self.value.to_bits())
    }

    /// The reverse, from the lowest of `bits`.
    pub fn from_bits(bits: u64) -> Self {
        let uncertainty = (bits % (1 << Self::BITS)) >> u16::BITS;
        Self { value: Score::from_bits(bits as u16), uncertainty: uncertainty as i32 }
    }
}

/// All that the searches know of the network: a value, its uncertainty, the chance of a draw and a
/// policy. The head gives fast ones, and the tower corrects them at the cost of some five nodes.
///
/// The accumulators are updated lazily, when a position is asked about, so a node that is never
/// evaluated costs nothing here.
pub struct Evaluator<'a> {
    network: &'a Network,
    /// One for each side to move.
    perspectives: [Perspective<'a>; 2],
    /// Recent fast evaluations, each below the high bits of its position's key. A search meets most
    /// positions more than once.
    cache: Box<[u64; CACHE]>,
    scratch: Box<Scratch>,
}

/// It fits a core's L2 cache, beside the part of the codebook that is in use.
const CACHE: usize = 1 << 15;

impl<'a> Evaluator<'a> {
    /// An evaluator for `board`'s position and for those that follow from it.
    pub fn new(network: &'a Network, board: &Board) -> Self {
        let perspectives = Color::BOTH.map(|side| Perspective::new(network, board, side));
        Self {
            network,
            perspectives,
            cache: bytemuck::zeroed_box(),
            scratch: Box::new(Scratch::new()),
        }
    }

    /// The position's fast value to the side to move, and its uncertainty.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Evaluation {
        let (place, tag) = (board.key() as usize % CACHE, board.key() >> Evaluation::BITS | 1);
        if self.cache[place] >> Evaluation::BITS != tag {
            let evaluation = Evaluation::new(self.forward(board).evaluate());
            self.cache[place] = tag << Evaluation::BITS | evaluation.to_bits();
        }
        Evaluation::from_bits(self.cache[place])
    }

    /// The chance of a draw, in 256ths of the most that the position's score allows.
    pub fn draw_share(&mut self, board: &Board) -> u16 {
        let Context { head, hidden, .. } = self.forward(board);
        head.draw.run(hidden).clamp(0, 1 << VALUE_BITS) as u16
    }

    /// Fills the empty list `out` with the empty `points`, by the fast policy. The best of them gets
    /// a logit of 0, and the others less.
    #[inline]
    pub fn fast_policy(&mut self, board: &Board, points: PointSet, out: &mut ScoredMoves) {
        self.forward(board).score(points, out);
        normalise(board.simd(), out);
    }

    /// The full evaluation, by the tower. The empty list `likeliest` gets the moves that it has
    /// read, with logits of any offset.
    #[inline]
    pub fn judge(&mut self, board: &Board, likeliest: &mut ScoredMoves) -> Evaluation {
        let context = self.perspectives[board.side() as usize].forward(board);
        context.score(board.points_near_stones(), likeliest);
        let ([value, uncertainty], tower) = (context.evaluate(), &self.network.tower);
        let corrections = board.simd().tower(tower, &context, &mut self.scratch, likeliest);
        Evaluation::new([value + corrections[0], uncertainty + corrections[1]])
    }

    /// The same as [`Evaluator::fast_policy`], with the tower's logits for the likeliest.
    pub fn policy(&mut self, board: &Board, points: PointSet, out: &mut ScoredMoves) {
        self.judge(board, out);
        out.retain(|scored| points.contains(scored.point()));
        let others = points - out.iter().map(|scored| scored.point()).collect();
        self.forward(board).score(others, out);
        normalise(board.simd(), out);
    }

    #[inline]
    fn forward<'b>(&'b mut self, board: &'b Board) -> Context<'b> {
        self.perspectives[board.side() as usize].forward(board)
    }
}

#[cfg(feature = "training")]
impl Network {
    /// The full value of `game`'s position, and its uncertainty.
    pub fn evaluate(&self, game: &crate::game::Game) -> Evaluation {
        Evaluator::new(self, game.board()).judge(game.board(), &mut ScoredMoves::new())
    }

    /// Each empty point with its policy logit, in sixteenths, of which the greatest is 0.
    pub fn policy(&self, game: &crate::game::Game) -> Vec<(crate::game::Point, i32)> {
        let (board, mut moves) = (game.board(), ScoredMoves::new());
        Evaluator::new(self, board).policy(board, board.empty_points(), &mut moves);
        moves.into_iter().map(|scored| (scored.point(), scored.logit())).collect()
    }
}
