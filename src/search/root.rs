//! The root: its moves, iterative deepening and aspiration windows.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::params::PLY;
use super::picker::Candidate;
use super::pvs::{Node, Outlook};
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
}

/// The moves to choose from, most appealing first. It is empty only if the board is full.
pub fn root_moves(worker: &mut Worker, variety: Option<u64>) -> Vec<RootMove> {
    let mut rated = RatedMoves::new();
    worker.evaluator.rate(&worker.board, sensible_moves(&worker.board), &mut rated);
    rated.sort_unstable_by_key(|&rated| Reverse(rated));
    let mut random = variety.map(Xoshiro256PlusPlus::seed_from_u64);
    let describe = |rated: Rated| RootMove {
        point: rated.point(),
        appeal: rated.appeal(),
        bonus: random.as_mut().map_or(0, |random| random.random_range(0..=VARIETY)),
        lost: false,
        nodes: 0,
    };
    rated.into_iter().map(describe).collect()
}

/// The first kind of move that exists, from a five down to a foul. Even in a lost or drawn game
/// this blocks what can be blocked.
pub fn sensible_moves(board: &Board) -> PointSet {
    let (own, size) = (board.side(), board.size());
    if board.empty_points() == size.points().collect() {
        return PointSet::from_iter([size.centre()]);
    }
    let legal = |points: PointSet| points.into_iter().filter(|&p| board.is_legal(p)).collect();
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
    let found = kinds.into_iter().map(legal).find(|moves| *moves != PointSet::default());
    found.unwrap_or_else(|| board.empty_points())
}

/// One thread's iterative deepening.
pub struct Root<'a> {
    pub worker: Worker<'a>,
    /// The best so far comes first.
    moves: Vec<RootMove>,
    /// The best move's score and line, and the iteration that gave them.
    pub score: Score,
    pub line: Line,
    pub depth: u32,
}

impl<'a> Root<'a> {
    /// `moves` must not be empty.
    pub fn new(worker: Worker<'a>, moves: Vec<RootMove>) -> Self {
        let line = Line::from_iter([moves[0].point]);
        Self { score: worker.evals[0], worker, moves, line, depth: 0 }
    }

    /// Whether every move but the best is proven to lose.
    pub fn is_forced(&self) -> bool {
        self.moves[1..].iter().all(|other| other.lost) && !self.score.is_loss()
            || self.moves.len() == 1
    }

    /// The share of this thread's nodes that went to the best move.
    pub fn best_share(&self) -> f64 {
        self.moves[0].nodes as f64 / self.worker.meter.nodes().max(1) as f64
    }

    /// Searches to `depth` plies in a window around the last score, widening it until the score
    /// falls inside. Returns false if the budget ran out first.
    pub fn deepen(&mut self, depth: u32) -> bool {
        let mut width = self.worker.shared.params.aspiration;
        let (mut alpha, mut beta) = (-Score::INFINITE, Score::INFINITE);
        if depth >= 4 && !self.score.is_proven() {
            (alpha, beta) = (self.score - width, self.score + width);
        }
        loop {
            let node = Node { alpha, beta, depth: depth as i32 * PLY, ply: 0, expects_cut: false };
            let score = self.search_moves(node, depth);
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

    /// Searches every move, and promotes each one that beats alpha.
    fn search_moves(&mut self, mut node: Node, iteration: u32) -> Score {
        let params = self.worker.shared.params;
        let situation = Situation::of(&self.worker.board);
        let threatened = situation == Situation::FacingThree;
        let outlook = Outlook { eval: self.worker.evals[0], improving: true, threatened };
        let least_appeal = params.least_appeal(node.depth) - params.appeal_root;
        let mut best_score = -Score::INFINITE;

        for index in 0..self.moves.len() {
            let RootMove { point, appeal, bonus, lost, .. } = self.moves[index];
            if (lost || appeal < least_appeal) && !best_score.is_loss() {
                continue;
            }
            let candidate = Candidate { point, appeal, delays: false };
            let makes = self.worker.board.threats(self.worker.board.side(), point);
            let reduction = (index > 0)
                .then(|| params.reduction(&node, &outlook, candidate, makes, index as i32 + 1));
            let window =
                Node { alpha: node.alpha.nudged(-bonus), beta: node.beta.nudged(-bonus), ..node };
            let depth = node.depth - params.move_cost(&outlook, makes);
            let before = self.worker.meter.nodes();
            let score = self.worker.search_move(&window, point, depth, reduction).nudged(bonus);
            if self.worker.meter.is_spent() {
                break;
            }
            self.moves[index].nodes += self.worker.meter.nodes() - before;
            self.moves[index].lost |= score.is_loss() && score < node.beta;

            best_score = best_score.max(score);
            if score > node.alpha {
                self.worker.extend_line(0, point);
                self.line.clone_from(&self.worker.lines[0]);
                (self.score, self.depth) = (score, iteration);
                self.moves[..=index].rotate_right(1);
                if score >= node.beta {
                    break;
                }
                node.alpha = score;
            }
        }
        self.abandon_lost_move();
        best_score
    }

    /// If the budget ends just after the best move was refuted, any open move is better.
    fn abandon_lost_move(&mut self) {
        if let Some(index @ 1..) = self.moves.iter().position(|candidate| !candidate.lost) {
            self.moves[..=index].rotate_right(1);
            self.line = Line::from_iter([self.moves[0].point]);
            if self.score.is_loss() {
                self.score = self.worker.evals[0];
            }
        }
    }
}
