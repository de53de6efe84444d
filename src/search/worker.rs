//! One thread's state during a search.

use arrayvec::ArrayVec;

use super::busy::Busy;
use super::correction::{Contexts, CorrectionHistory};
use super::deepest::Deepest;
use super::eval_cache::{EvalCache, Judgement};
use super::forecast::Forecaster;
use super::history::History;
use super::params::Params;
use crate::game::{Board, Point, Score};
use crate::nnue::{Evaluation, Evaluator, Network, ScoredMoves};
use crate::resources::{Budget, Meter, TranspositionTable};

/// The deepest ply of the main search. The search of fours may go beyond it.
pub const MAX_PLY: usize = 128;

/// No evaluation counts for more. Only a proof then betters such a score, so the search turns to
/// proving the win rather than to making a won position look better still.
const OVERWHELMING: i32 = 1500;

pub type Line = ArrayVec<Point, MAX_PLY>;

/// What all threads of a search share.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub table: &'a TranspositionTable,
    pub eval_cache: &'a EvalCache,
    pub busy: &'a Busy,
    pub deepest: &'a Deepest,
    pub budget: &'a Budget,
    pub network: &'a Network,
    pub params: &'a Params,
    /// As in [`Limits`](super::Limits).
    pub blocked: &'a [u64],
    #[cfg(feature = "training")]
    pub leaves: Option<&'a super::leaves::Leaves>,
}

/// Everything is allocated here, before the search begins.
pub struct Worker<'a> {
    pub shared: Shared<'a>,
    pub board: Board,
    pub meter: Meter<'a>,
    pub history: Box<History>,
    pub correction: Box<CorrectionHistory>,
    pub forecaster: Box<Forecaster>,
    pub evaluator: Evaluator<'a>,
    /// The static evaluation at each ply of the current line.
    pub evals: [Score; MAX_PLY],
    /// The cut-offs at each ply under the current line's node two plies above it.
    pub cutoffs: [u32; MAX_PLY + 2],
    /// The triangular PV table: the best line found from each ply.
    pub pv: Vec<Line>,
    /// The deepest ply reached on a principal variation.
    pub selective_depth: usize,
}

impl<'a> Worker<'a> {
    pub fn new(shared: Shared<'a>, board: &Board) -> Self {
        let mut evaluator = Evaluator::new(shared.network, board);
        let full = evaluator.judge(board, &mut ScoredMoves::new());
        let mut forecaster = Box::new(Forecaster::new());
        forecaster.expand(0, evaluator.evaluate(board), full, shared.params);
        Self {
            shared,
            board: board.clone(),
            meter: shared.budget.meter(),
            history: Box::new(History::new()),
            correction: Box::new(CorrectionHistory::new()),
            forecaster,
            evals: [full.value; MAX_PLY],
            evaluator,
            cutoffs: [0; _],
            pv: vec![Line::new(); MAX_PLY + 1],
            selective_depth: 0,
        }
    }

    /// Plays a move, counting it as a node.
    #[inline]
    pub fn play(&mut self, point: Point) {
        self.shared.table.prefetch(self.board.key_after(point));
        self.shared.eval_cache.prefetch(self.board.key_after(point));
        self.meter.tick();
        self.board.play(point);
    }

    /// Whether another thread is searching the move `point`.
    #[inline]
    pub fn is_busy(&self, point: Point) -> bool {
        self.shared.busy.has(self.board.key_after(point))
    }

    /// What the tower makes of the position.
    #[inline(never)]
    pub fn judge(&mut self) -> Judgement {
        let mut likeliest = ScoredMoves::new();
        let evaluation = self.evaluator.judge(&self.board, &mut likeliest);
        Judgement::new(evaluation, &likeliest)
    }

    /// An evaluation, corrected by what this search has learnt.
    #[inline]
    pub fn corrected(&self, evaluation: Evaluation, contexts: Contexts) -> Evaluation {
        let value = self.correction.apply(contexts, evaluation, self.shared.params).value();
        Evaluation {
            value: Score::estimate(value.clamp(-OVERWHELMING, OVERWHELMING)),
            ..evaluation
        }
    }

    /// Makes the line at `ply` the move `point`, followed by the line found below it.
    pub fn update_pv(&mut self, ply: usize, point: Point) {
        let (above, below) = self.pv.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(point);
        above[ply].extend(below[0].iter().copied());
    }
}
