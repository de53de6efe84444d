//! Move ordering and staged move generation: the TT move, then the others by policy and history,
//! as far as late move pruning (LMP) and policy pruning allow, and last the deferred ones.

use arrayvec::ArrayVec;

use super::eval_cache::UNLIKELY;
use super::node::{Candidate, Node, NodeEval};
use super::params::Params;
use super::pruning::{USUAL_SURPRISAL, surprisal};
use super::worker::Worker;
use crate::game::{Point, PointSet, Threats};
use crate::nnue::{ScoredMove, ScoredMoves, normalise};
use crate::resources::Entry;
use crate::threat::three_defences;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    Generate,
    /// The real defences and the fours under a three; otherwise the tower's points, and at a wide
    /// node the others near the stones.
    Policy,
    /// Every other point. Only a search that has found nothing but losses asks for these, and it
    /// must: a loss is not proven until they have all been tried.
    Remote,
}

/// The logit of a remote point: below any that is searched by choice.
const REMOTE_LOGIT: i32 = -256;

pub struct MovePicker {
    stage: Stage,
    /// Whether the side to move faces a three.
    threatened: bool,
    /// Whether the node is deep enough to try points that the tower has not read. Without them a
    /// quiet win that the fast policy overlooks would stay hidden at any depth.
    is_wide: bool,
    tt_move: Option<Point>,
    moves: ScoredMoves,
    /// The last of `moves` to be yielded.
    last: ScoredMove,
    /// Under a three, the real defences.
    defences: PointSet,
    /// The position's [`surprisal`]. Until the moves are scored, it is the table's.
    pub surprisal: u8,
    excluded: Option<Point>,
    /// The moves taken so far, and the most that LMP allows.
    count: i32,
    most: i32,
    least_logit: i32,
    /// The move that pruning has stopped at.
    pruned: Option<Candidate>,
    /// Whether even the first move may be deferred. Elsewhere the others wait for its result.
    is_all_node: bool,
    /// The moves that another thread was searching when their turn came.
    deferred: ArrayVec<Candidate, 16>,
}

impl MovePicker {
    #[inline]
    pub fn new(
        params: &Params,
        node: &Node,
        node_eval: &NodeEval,
        entry: Option<Entry>,
        excluded: Option<Point>,
    ) -> Self {
        let threatened = node_eval.threatened;
        Self {
            stage: Stage::TtMove,
            threatened,
            is_wide: node.depth >= params.wide_depth,
            tt_move: entry.and_then(|entry| entry.best),
            moves: ScoredMoves::new(),
            last: ScoredMove::TOP,
            defences: PointSet::default(),
            surprisal: entry.map_or(USUAL_SURPRISAL, |entry| entry.surprisal),
            excluded,
            count: 0,
            most: if threatened { i32::MAX } else { params.lmp_count(node.depth, node_eval) },
            least_logit: params.least_logit(node),
            pruned: None,
            is_all_node: node.is_all_node(),
            deferred: ArrayVec::new(),
        }
    }

    /// The next legal move. `desperate` says that every move so far has lost, so that none may be
    /// pruned.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, desperate: bool) -> Option<Candidate> {
        // A deferred move may yet escape the loss.
        while let Some(candidate) =
            self.next_unpruned(worker, desperate && self.deferred.is_empty())
        {
            let may_wait = candidate.number > 1 || self.is_all_node;
            if !may_wait || !worker.is_busy(candidate.point) || self.deferred.is_full() {
                return Some(candidate);
            }
            self.deferred.push(candidate);
        }
        self.deferred.pop_at(0)
    }

    #[inline]
    fn next_unpruned(&mut self, worker: &mut Worker, desperate: bool) -> Option<Candidate> {
        loop {
            let candidate = self.pruned.take().or_else(|| self.next_in_order(worker, desperate))?;
            if Some(candidate.point) == self.excluded || !worker.board.is_legal(candidate.point) {
                continue;
            }
            if !desperate && (self.count >= self.most || candidate.logit < self.least_logit) {
                self.pruned = Some(candidate);
                return None;
            }
            self.count += 1;
            return Some(candidate);
        }
    }

    #[inline]
    fn next_in_order(&mut self, worker: &mut Worker, desperate: bool) -> Option<Candidate> {
        let number = self.count + 1;
        loop {
            let scored = match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::Generate;
                    match self.tt_move {
                        Some(point) => {
                            return Some(Candidate { point, number, logit: 0, delays: false });
                        }
                        None => continue,
                    }
                }
                Stage::Generate => {
                    self.stage = Stage::Policy;
                    self.generate(worker);
                    continue;
                }
                Stage::Policy => worker.board.simd().best_below(&self.moves, self.last),
                Stage::Remote => self.moves.pop()?,
            };
            if scored == ScoredMove::NONE {
                if self.threatened || !desperate {
                    return None;
                }
                self.stage = Stage::Remote;
                let remote =
                    worker.board.empty_points() - self.moves.iter().map(|m| m.point()).collect();
                self.moves = remote.into_iter().map(|p| ScoredMove::new(p, REMOTE_LOGIT)).collect();
                continue;
            }
            self.last = scored;
            if Some(scored.point()) != self.tt_move {
                let delays = self.threatened && !self.defences.contains(scored.point());
                return Some(Candidate {
                    point: scored.point(),
                    number,
                    logit: scored.logit(),
                    delays,
                });
            }
        }
    }

    fn generate(&mut self, worker: &mut Worker) {
        let cached = worker.shared.eval_cache.probe(worker.board.key());
        let judgement = cached.unwrap_or_else(|| worker.judge());
        let board = &worker.board;
        if self.threatened {
            self.defences = three_defences(board);
            let mut points = self.defences | board.points_making(board.side(), Threats::FOUR);
            self.moves.extend(judgement.moves().filter(|scored| points.contains(scored.point())));
            self.moves.iter().for_each(|scored| points.remove(scored.point()));
            self.moves.extend(points.into_iter().map(|point| ScoredMove::new(point, UNLIKELY)));
            normalise(board.simd(), &mut self.moves);
        } else {
            self.moves.extend(judgement.moves());
        }
        self.surprisal = surprisal(&self.moves);
        if self.is_wide && !self.threatened {
            let read: PointSet = self.moves.iter().map(|scored| scored.point()).collect();
            let mut near = ScoredMoves::new();
            worker.evaluator.policy(board, board.points_near_stones(), &mut near);
            self.moves.extend(near.into_iter().filter(|scored| !read.contains(scored.point())));
        }
        let history = worker.history.bonus(board, worker.shared.params);
        self.moves.iter_mut().for_each(|scored| *scored = scored.raised(history(scored.point())));
    }
}
