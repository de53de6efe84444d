//! The root: its moves, iterative deepening and aspiration windows.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::params::PLY;
use super::picker::Candidate;
use super::pruning::USUAL_DOUBT;
use super::pvs::{Node, Outlook};
use super::report::Event;
use super::worker::{Line, Worker};
use crate::eval::{Rated, RatedMoves};
use crate::game::{Board, Point, PointSet, Threats};
use crate::score::Score;
use crate::threat::{Situation, three_defences};

/// The last iteration, in plies.
pub const MAX_DEPTH: u32 = 99;
/// The largest bonus that variety gives a move: a few percent of win chance.
const VARIETY: i32 = 40;

#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    appeal: i32,
    /// Added to the move's estimates, to vary the choice among nearly equal moves.
    bonus: i32,
    /// Whether the move is proven to lose.
    lost: bool,
    /// The nodes searched below it, over all iterations.
    nodes: u64,
    /// Its score and line when it was last among the best, and the iteration that gave them.
    pub score: Score,
    pub line: Line,
    pub depth: u32,
}

/// Describes `points`, most appealing first.
pub fn root_moves(worker: &mut Worker, points: PointSet, variety: Option<u64>) -> Vec<RootMove> {
    let mut rated = RatedMoves::new();
    worker.evaluator.rate_closely(&worker.board, points, i32::MIN, &mut rated);
    rated.sort_unstable_by_key(|&rated| Reverse(rated));
    let mut random = variety.map(Xoshiro256PlusPlus::seed_from_u64);
    let describe = |rated: Rated| RootMove {
        point: rated.point(),
        appeal: rated.appeal(),
        bonus: random.as_mut().map_or(0, |random| random.random_range(0..=VARIETY)),
        lost: false,
        nodes: 0,
        score: worker.evals[0],
        line: Line::from_iter([rated.point()]),
        depth: 0,
    };
    rated.into_iter().map(describe).collect()
}

/// The first kind of move that exists, from a five down to a foul. Even in a lost or drawn game
/// this blocks what can be blocked. It is empty only if the board is full.
pub fn sensible_moves(board: &Board) -> PointSet {
    let (own, size) = (board.side(), board.size());
    if board.empty_points() == size.points().collect() {
        return PointSet::from_iter([size.centre()]);
    }
    let by_situation = match Situation::of(board) {
        Situation::FacingFour(blocks) => blocks.into_iter().collect(),
        Situation::FacingThree => three_defences(board) | board.points_making(own, Threats::FOUR),
        Situation::Decided(score) if score.is_win() => {
            board.points_making(own, Threats::WINNING_FOUR)
        }
        Situation::Decided(_) => board.points_making(!own, Threats::FIVE),
        Situation::Free => board.empty_points(),
    };
    let kinds = [
        board.points_making(own, Threats::FIVE),
        by_situation,
        board.points_making(!own, Threats::WINNING_FOUR),
        board.empty_points(),
    ];
    let found = kinds.into_iter().map(|kind| board.legal(kind)).find(|moves| !moves.is_empty());
    found.unwrap_or_else(|| board.empty_points())
}

/// One thread's iterative deepening.
pub struct Root<'a> {
    pub worker: Worker<'a>,
    /// The best so far come first.
    moves: Vec<RootMove>,
    /// How many of them get an exact score.
    lines: usize,
    /// Whether the first is a win that the threat search has proven, and needs no more search.
    solved: bool,
}

impl<'a> Root<'a> {
    /// `moves` must not be empty.
    pub fn new(worker: Worker<'a>, moves: Vec<RootMove>, lines: usize) -> Self {
        Self { worker, lines: lines.clamp(1, moves.len()), moves, solved: false }
    }

    pub fn best(&self) -> &RootMove {
        &self.moves[0]
    }

    /// The best move, and those of the other wanted ones that have been searched.
    pub fn leaders(&self) -> impl Iterator<Item = &RootMove> {
        let others = self.moves[1..self.lines].iter().filter(|other| other.depth > 0);
        std::iter::once(self.best()).chain(others)
    }

    /// Takes a result for `point`, which is one of the moves, that was proven by other means.
    pub fn settle(&mut self, point: Point, score: Score) {
        let index = self.moves.iter().position(|known| known.point == point).unwrap_or(0);
        let depth = self.best().depth;
        self.moves[..=index].rotate_right(1);
        let best = &mut self.moves[0];
        (best.score, best.depth, best.line) = (score, depth, Line::from_iter([best.point]));
        self.solved = true;
    }

    /// Whether no line is left to search.
    pub fn is_settled(&self) -> bool {
        self.solved && self.lines == 1
    }

    /// Whether every move but the best is proven to lose.
    pub fn is_forced(&self) -> bool {
        self.moves[1..].iter().all(|other| other.lost) && !self.best().score.is_loss()
            || self.moves.len() == 1
    }

    /// The share of this thread's nodes that went to the best move.
    pub fn best_share(&self) -> f64 {
        self.best().nodes as f64 / self.worker.meter.nodes().max(1) as f64
    }

    /// Searches each line to `depth` plies. Returns false if the budget ran out first.
    pub fn deepen(&mut self, depth: u32, observe: &mut dyn FnMut(Event)) -> bool {
        let mut ranks = usize::from(self.solved)..self.lines;
        let is_whole = ranks.all(|rank| self.find_next_best(rank, depth, observe));
        if is_whole {
            // A later line has had the help of the earlier ones, and can come out above them.
            self.moves[..self.lines].sort_by_key(|leader| Reverse(leader.score));
        }
        is_whole
    }

    /// Brings the best of the moves from `rank` on to that place. It searches in a window around
    /// the last score, widening it until the score falls inside.
    fn find_next_best(&mut self, rank: usize, depth: u32, observe: &mut dyn FnMut(Event)) -> bool {
        let (mut width, last) = (self.worker.shared.params.aspiration, self.moves[rank].score);
        let (mut alpha, mut beta) = (-Score::INFINITE, Score::INFINITE);
        if depth >= 4 && !last.is_proven() {
            (alpha, beta) = (last - width, last + width);
        }
        loop {
            let node = Node { alpha, beta, depth: depth as i32 * PLY, ply: 0, expects_cut: false };
            let score = self.search_moves(node, rank, observe);
            self.abandon_lost_move(rank);
            if self.worker.meter.is_spent() {
                return false;
            }
            width += width / 2;
            if score <= alpha {
                alpha = if score.is_loss() { -Score::INFINITE } else { score - width };
            } else if score >= beta && !score.is_win() {
                beta = score + width;
            } else {
                return true;
            }
        }
    }

    /// Searches every move from `rank` on, and promotes each one that beats alpha to that place.
    fn search_moves(
        &mut self,
        mut node: Node,
        rank: usize,
        observe: &mut dyn FnMut(Event),
    ) -> Score {
        let (params, moves) = (self.worker.shared.params, &mut self.moves[rank..]);
        let situation = Situation::of(&self.worker.board);
        let threatened = situation == Situation::FacingThree;
        let outlook =
            Outlook { eval: self.worker.evals[0], spread: 0, improving: true, threatened };
        let least_appeal = params.least_appeal(&node) - params.appeal_root;
        let mut best_score = -Score::INFINITE;

        for index in 0..moves.len() {
            let RootMove { point, appeal, bonus, lost, .. } = moves[index];
            if (lost || appeal < least_appeal) && !best_score.is_loss() {
                continue;
            }
            let candidate = Candidate { point, appeal, delays: false };
            let makes = self.worker.board.threats(self.worker.board.side(), point);
            let reduction = (index > 0)
                .then(|| params.reduction(&node, &outlook, candidate, makes, index as i32 + 1));
            let window =
                Node { alpha: node.alpha.nudged(-bonus), beta: node.beta.nudged(-bonus), ..node };
            let depth = node.depth - params.move_cost(&outlook, makes, USUAL_DOUBT);
            let before = self.worker.meter.nodes();
            observe(Event::Trying(point));
            let score = self.worker.search_move(&window, point, depth, reduction).nudged(bonus);
            if self.worker.meter.is_spent() {
                break;
            }
            let tried = &mut moves[index];
            tried.nodes += self.worker.meter.nodes() - before;
            tried.lost |= score.is_loss() && score < node.beta;
            observe(Event::Tried { point, loses: tried.lost });

            best_score = best_score.max(score);
            if score > node.alpha {
                self.worker.extend_line(0, point);
                tried.line.clone_from(&self.worker.lines[0]);
                (tried.score, tried.depth) = (score, (node.depth / PLY) as u32);
                moves[..=index].rotate_right(1);
                if score >= node.beta {
                    break;
                }
                node.alpha = score;
            }
        }
        best_score
    }

    /// If the budget ends just after the move at `rank` was refuted, any open move is better.
    fn abandon_lost_move(&mut self, rank: usize) {
        let moves = &mut self.moves[rank..];
        if let Some(index @ 1..) = moves.iter().position(|candidate| !candidate.lost) {
            let RootMove { score, depth, .. } = moves[0];
            moves[..=index].rotate_right(1);
            let open = &mut moves[0];
            open.score = if score.is_loss() { self.worker.evals[0] } else { score };
            (open.line, open.depth) = (Line::from_iter([open.point]), depth);
        }
    }
}
