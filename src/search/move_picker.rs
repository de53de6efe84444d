//! Move ordering and staged move generation: the TT move, then the others by policy and history.

use super::eval_cache::UNLIKELY;
use super::node::Candidate;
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
    /// The real defences and the fours under a three; otherwise the tower's points.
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
    tt_move: Option<Point>,
    moves: ScoredMoves,
    /// The last of `moves` to be yielded.
    last: ScoredMove,
    /// Under a three, the real defences.
    defences: PointSet,
    /// The position's [`surprisal`]. Until the moves are scored, it is the table's.
    pub surprisal: u8,
}

impl MovePicker {
    #[inline]
    pub fn new(threatened: bool, entry: Option<Entry>) -> Self {
        let (moves, defences) = (ScoredMoves::new(), PointSet::default());
        Self {
            stage: Stage::TtMove,
            threatened,
            tt_move: entry.and_then(|entry| entry.best),
            moves,
            last: ScoredMove::TOP,
            defences,
            surprisal: entry.map_or(USUAL_SURPRISAL, |entry| entry.surprisal),
        }
    }

    /// The next move. `desperate` says that every move so far has lost.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, desperate: bool) -> Option<Candidate> {
        loop {
            let scored = match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::Generate;
                    // Only a clash of keys can bring an occupied point.
                    match self.tt_move.filter(|&point| worker.board.is_empty(point)) {
                        Some(point) => return Some(Candidate { point, logit: 0, delays: false }),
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
            self.last = scored;
            if scored == ScoredMove::NONE {
                if self.threatened || !desperate {
                    return None;
                }
                self.stage = Stage::Remote;
                let remote =
                    worker.board.empty_points() - self.moves.iter().map(|m| m.point()).collect();
                self.moves = remote.into_iter().map(|p| ScoredMove::new(p, REMOTE_LOGIT)).collect();
            } else if Some(scored.point()) != self.tt_move {
                let delays = self.threatened && !self.defences.contains(scored.point());
                return Some(Candidate { point: scored.point(), logit: scored.logit(), delays });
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
        let history = worker.history.bonus(board, worker.shared.params);
        self.moves.iter_mut().for_each(|scored| *scored = scored.raised(history(scored.point())));
    }
}
