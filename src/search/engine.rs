//! The engine: it owns the table and the threads, and leads a search from start to finish.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clock::{Allowance, Clock, Difficulty};
use super::params::Params;
use super::root::{MAX_DEPTH, Root, root_moves, sensible_moves};
use super::worker::{Shared, Worker};
use crate::budget::{Budget, Interrupt};
use crate::eval::Network;
use crate::game::{Board, Point};
use crate::score::Score;
use crate::table::Table;
use crate::team::Team;
use crate::threat::{self, Attack, Situation, Verdict};

/// The iterations that follow the proof of a result, in search of a shorter win or a longer loss.
const ITERATIONS_AFTER_PROOF: u32 = 3;

/// Room for the entries of several searches. A node takes about a microsecond, and few are stored.
const TABLE_BYTES_PER_NODE: u128 = 32;
const SMALLEST_TABLE: u128 = 1 << 20;

/// What an engine may occupy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// The most that the table may grow to.
    pub table_bytes: usize,
    pub threads: usize,
}

/// When a search ends.
#[derive(Clone, Debug)]
pub struct Limits {
    /// When the clock began to run.
    pub start: Instant,
    pub clock: Clock,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub interrupt: Interrupt,
    /// A seed for varying the choice among nearly equal moves.
    pub variety: Option<u64>,
}

impl Limits {
    /// No limits, starting now.
    pub fn none() -> Self {
        Self {
            start: Instant::now(),
            clock: Clock::default(),
            nodes: None,
            depth: None,
            interrupt: Interrupt::default(),
            variety: None,
        }
    }

    fn budget(&self, time: Duration) -> Budget {
        Budget::new(self.start, time, self.nodes.unwrap_or(u64::MAX), self.interrupt.clone())
    }
}

/// The state of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    pub nodes: u64,
    pub elapsed: Duration,
    /// The best move, and the play expected after it. Never empty.
    pub line: Vec<Point>,
}

impl Report {
    pub fn best(&self) -> Point {
        self.line[0]
    }

    /// A sensible move, found with neither search nor network. `None` only if the board is full.
    pub fn guess(board: &Board) -> Option<Self> {
        let (line, score) = (vec![sensible_moves(board).into_iter().next()?], Score::DRAW);
        Some(Self { depth: 0, selective_depth: 0, score, nodes: 0, elapsed: Duration::ZERO, line })
    }

    fn of(root: &mut Root) -> Self {
        root.worker.meter.report();
        let budget = root.worker.shared.budget;
        Self {
            depth: root.depth.max(1),
            selective_depth: root.depth.max(root.worker.selective_depth as u32).max(1),
            score: root.score,
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            line: root.line.to_vec(),
        }
    }
}

/// Chooses moves. Its table carries over from one search to the next, under any rule and size.
pub struct Engine {
    resources: Resources,
    table: Table,
    /// The size that the table was asked to have.
    table_bytes: usize,
    team: Team,
    network: Arc<Network>,
    pub params: Params,
}

impl Engine {
    pub fn new(network: Arc<Network>, resources: Resources) -> Self {
        Self {
            resources,
            table: Table::new(0),
            table_bytes: 0,
            team: Team::new(resources.threads),
            network,
            params: Params::default(),
        }
    }

    /// Adopts new resources, from the next search on.
    pub fn resize(&mut self, resources: Resources) {
        if resources.threads != self.resources.threads {
            self.team = Team::new(resources.threads);
        }
        self.resources = resources;
    }

    /// Readies the table for a search of at most `time`. It grows only as far as a search can fill
    /// it, since the system must clear every page on first use. A change of size empties it.
    fn prepare_table(&mut self, limits: &Limits, time: Duration) {
        let by_depth = limits.depth.map(|depth| 1 << (9 + 2 * depth.min(MAX_DEPTH) / 3));
        let by_time = time.as_micros() * self.resources.threads as u128;
        // A search that its nodes or depth will end gets the same table whatever the clock says,
        // and so the same result on every run.
        let nodes =
            limits.nodes.map(u128::from).into_iter().chain(by_depth).fold(by_time, u128::min);
        let useful = (nodes * TABLE_BYTES_PER_NODE).next_power_of_two().max(SMALLEST_TABLE);
        let useful = usize::try_from(useful).unwrap_or(usize::MAX);
        let bytes = useful.max(self.table_bytes).min(self.resources.table_bytes);
        if bytes != self.table_bytes {
            // The old table goes first, so that the process never holds both.
            self.table = Table::new(0);
            (self.table, self.table_bytes) = (Table::new(bytes), bytes);
        }
        self.table.age();
    }

    /// Searches for the best move, calling `progress` after each iteration but the last. Returns
    /// `None` only if the board is full.
    pub fn search(
        &mut self,
        board: &Board,
        limits: &Limits,
        mut progress: impl FnMut(&Report),
    ) -> Option<Report> {
        let allowance = limits.clock.allowance(board.moves_left());
        self.prepare_table(limits, allowance.limit);
        let budget = limits.budget(allowance.limit);
        let shared = Shared {
            table: &self.table,
            budget: &budget,
            network: &self.network,
            params: &self.params,
        };
        let mut worker = Worker::new(shared, board);
        let moves = root_moves(&mut worker, limits.variety);
        moves.first()?;

        let mut root = Root::new(worker, moves.clone());
        if let Situation::Decided(score) = Situation::of(board) {
            root.score = score;
        } else if board.is_legal(root.line[0]) {
            let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
            let lead = || {
                let _end = EndOnDrop(&budget);
                lead(&mut root, last, allowance, &mut progress);
            };
            // Helpers search the same tree, and help through the table alone. Half of them run one
            // iteration ahead.
            self.team.run(lead, |helper| {
                let mut root = Root::new(Worker::new(shared, board), moves.clone());
                let _ = (1 + helper as u32 % 2..=MAX_DEPTH).all(|depth| root.deepen(depth));
            });
        } else {
            root.score = Score::loss_in(1);
        }
        Some(Report::of(&mut root))
    }

    /// Searches for a forced win by the side to move. Returns the verdict and the nodes searched.
    pub fn solve(&mut self, board: &Board, attack: Attack, limits: &Limits) -> (Verdict, u64) {
        let time = limits.clock.allowance(board.moves_left()).limit;
        self.prepare_table(limits, time);
        let budget = limits.budget(time);
        (threat::solve(board, attack, &self.table, &self.team, &budget), budget.nodes())
    }
}

/// Stops the helpers when the leader is done, even if it panics.
struct EndOnDrop<'a>(&'a Budget);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

/// Deepens until `last`, or until more time would be wasted.
fn lead(root: &mut Root, last: u32, allowance: Allowance, mut progress: impl FnMut(&Report)) {
    let (mut stable_for, mut proven_for) = (0, 0);
    let mut scores = [root.score; 2];
    for depth in 1..=last {
        let best = root.line[0];
        if !root.deepen(depth) {
            return;
        }
        stable_for = if root.line[0] == best { stable_for + 1 } else { 0 };
        proven_for = if root.score.is_proven() { proven_for + 1 } else { 0 };
        let earlier = std::mem::replace(&mut scores[depth as usize % 2], root.score);
        let score_drop = earlier.value() - root.score.value();
        let difficulty = Difficulty { stable_for, score_drop, best_share: root.best_share() };
        if depth == last
            || root.is_forced()
            || proven_for > ITERATIONS_AFTER_PROOF
            || !allowance.permits_more(root.worker.shared.budget.elapsed(), difficulty)
        {
            return;
        }
        progress(&Report::of(root));
    }
}
