//! Yields a node's moves, best first, and generates them only when they are needed.

use super::pruning::{USUAL_DOUBT, doubt};
use super::worker::Worker;
use crate::eval::{Rated, RatedMoves};
use crate::game::{Point, PointSet, Threats};
use crate::table::Entry;
use crate::threat::three_defences;

/// A move as the picker yields it. It may still be a foul.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// About 0 for the most appealing move, and less for the others.
    pub appeal: i32,
    /// Whether it is a four that leaves the opponent's three standing.
    pub delays: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Generate,
    /// The real defences and the fours under a three; otherwise the points near the stones.
    Rated,
    /// Every other point. Only a search that has found nothing but losses asks for these, and it
    /// must: a loss is not proven until they have all been tried.
    Remote,
}

/// The appeal of a remote point: below any that is searched by choice.
const REMOTE_APPEAL: i32 = -256;

pub struct Picker {
    stage: Stage,
    /// Whether the side to move faces a three.
    threatened: bool,
    /// The least appeal of a move that gets the network's second look, if any does.
    second_look: Option<i32>,
    table_move: Option<Point>,
    moves: RatedMoves,
    /// The last of `moves` to be yielded.
    last: Rated,
    /// Under a three, the real defences. In a free position, the rated moves.
    chosen: PointSet,
    /// The position's [`doubt`]. Until the moves are rated, it is the table's.
    pub doubt: u8,
}

impl Picker {
    #[inline]
    pub fn new(threatened: bool, second_look: Option<i32>, entry: Option<Entry>) -> Self {
        let (moves, chosen) = (RatedMoves::new(), PointSet::default());
        Self {
            stage: Stage::TableMove,
            threatened,
            second_look,
            table_move: entry.and_then(|entry| entry.best),
            moves,
            last: Rated::TOP,
            chosen,
            doubt: entry.map_or(USUAL_DOUBT, |entry| entry.doubt),
        }
    }

    /// The next move. `desperate` says that every move so far has lost.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker, desperate: bool) -> Option<Candidate> {
        loop {
            let rated = match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::Generate;
                    // Only a clash of keys can bring an occupied point.
                    match self.table_move.filter(|&point| worker.board.is_empty(point)) {
                        Some(point) => return Some(Candidate { point, appeal: 0, delays: false }),
                        None => continue,
                    }
                }
                Stage::Generate => {
                    self.stage = Stage::Rated;
                    self.generate(worker);
                    continue;
                }
                Stage::Rated => worker.board.simd().best_below(&self.moves, self.last),
                Stage::Remote => self.moves.pop()?,
            };
            self.last = rated;
            if rated == Rated::NONE {
                if self.threatened || !desperate {
                    return None;
                }
                self.stage = Stage::Remote;
                let remote = worker.board.empty_points() - self.chosen;
                self.moves = remote.into_iter().map(|p| Rated::new(p, REMOTE_APPEAL)).collect();
            } else if Some(rated.point()) != self.table_move {
                let delays = self.threatened && !self.chosen.contains(rated.point());
                return Some(Candidate { point: rated.point(), appeal: rated.appeal(), delays });
            }
        }
    }

    fn generate(&mut self, worker: &mut Worker) {
        let board = &worker.board;
        let mut points = PointSet::default();
        if self.threatened {
            self.chosen = three_defences(board);
            points = board.points_making(board.side(), Threats::FOUR);
        } else {
            self.chosen = board.points_near_stones();
        }
        let (evaluator, points) = (&mut worker.evaluator, points | self.chosen);
        match self.second_look {
            Some(least_appeal) => {
                evaluator.rate_closely(board, points, least_appeal, &mut self.moves)
            }
            None => evaluator.rate(board, points, &mut self.moves),
        }
        self.doubt = doubt(&self.moves);
        let experience = worker.history.appeal(board, worker.shared.params);
        self.moves.iter_mut().for_each(|rated| *rated = rated.raised(experience(rated.point())));
    }
}
