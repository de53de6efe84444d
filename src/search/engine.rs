//! The engine: it owns the table and the threads, and leads a search from start to finish.

use std::sync::Arc;
use std::time::Duration;

use super::lead::lead;
use super::limits::{Limits, Resources};
use super::mate::Announcement;
use super::params::Params;
use super::report::{Event, Report};
use super::root::{MAX_DEPTH, Root, root_moves};
use super::sizing::table_bytes;
use super::worker::{Shared, Worker};
use crate::budget::Budget;
use crate::eval::Network;
use crate::game::{Board, PointSet};
use crate::score::Score;
use crate::table::Table;
use crate::team::Team;
use crate::threat::{self, Goal, Means, Proof, Situation, Verdict, sensible_moves};

/// Chooses moves. Its table carries over from one search to the next, under any rule and size.
pub struct Engine {
    resources: Resources,
    table: Table,
    /// The size that the table was asked to have.
    table_bytes: usize,
    team: Team,
    network: Arc<Network>,
    /// The last win that a search has reported.
    announcement: Option<Announcement>,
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
            announcement: None,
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

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Empties the table.
    pub fn forget(&mut self) {
        (self.table, self.table_bytes) = (Table::new(0), 0);
    }

    /// The plies within which `board` must be won, if the last move announced a win.
    pub(super) fn announced(&self, board: &Board) -> Option<usize> {
        self.announcement?.plies_left(board)
    }

    /// Readies the table for a search of at most `time`. A change of size empties it.
    fn prepare_table(&mut self, limits: &Limits, time: Duration) {
        let bytes = table_bytes(self.table_bytes, self.resources, limits, time);
        if bytes != self.table_bytes {
            // The old table goes first, so that the process never holds both.
            self.forget();
            (self.table, self.table_bytes) = (Table::new(bytes), bytes);
        }
        self.table.age();
    }

    /// Searches for the best move, and tells `observe` how it goes. Returns `None` only if the
    /// board is full.
    pub fn search(
        &mut self,
        board: &Board,
        limits: &Limits,
        mut observe: impl FnMut(Event),
    ) -> Option<Report> {
        let allowance = limits.clock.allowance(board.moves_left());
        let announced = self.announced(board);
        // The table holds the proof of an announced win, and would lose it by growing.
        if announced.is_none() || !(1..=self.resources.table_bytes).contains(&self.table_bytes) {
            self.prepare_table(limits, allowance.limit);
        }
        let budget = limits.budget(allowance.limit);
        let shared = Shared {
            table: &self.table,
            budget: &budget,
            network: &self.network,
            params: &self.params,
        };
        let (points, known) = choices(board, limits.barred);
        let mut worker = Worker::new(shared, board);
        let moves = root_moves(&mut worker, points, limits.variety);
        moves.first()?;

        let mut root = Root::new(worker, moves.clone(), limits.lines);
        let report = if let Some(score) = known {
            root.settle(score);
            root.report(true)
        } else {
            let lead = || {
                let _end = EndOnDrop(&budget);
                if let Some((plies, point)) = root.worker.known_win() {
                    root.prove(point, Score::win_in(plies));
                }
                lead(&mut root, limits, allowance, announced, &mut observe);
                root.report(limits.thorough)
            };
            // Helpers search the same tree, and help through the table alone. Half of them run one
            // iteration ahead.
            self.team.run(lead, |helper| {
                let mut root = Root::new(Worker::new(shared, board), moves.clone(), limits.lines);
                let mut depths = 1 + helper as u32 % 2..=MAX_DEPTH;
                let _ = depths.all(|depth| root.deepen(depth, &mut |_| {}));
            })
        };
        drop(root);
        let announcement = Announcement::new(board, report.best(), report.score());
        self.announcement = announcement.or(self.announcement);
        Some(Report { nodes: budget.nodes(), ..report })
    }

    /// Searches for a forced win by the side to move. Returns the verdict and the nodes searched.
    pub fn solve(&mut self, board: &Board, goal: Goal, limits: &Limits) -> (Verdict, u64) {
        let time = limits.clock.allowance(board.moves_left()).limit;
        self.prepare_table(limits, time);
        let budget = limits.budget(time);
        (threat::solve(board, goal, self.means(&budget), &self.team), budget.nodes())
    }

    /// The proof of a win that [`Engine::solve`] has just found. That takes a moment, unless the
    /// table has lost much of it, and is not interrupted: a win is worth the wait.
    pub fn prove(&self, board: &Board, goal: Goal) -> Option<Proof> {
        const LONGEST: Duration = Duration::from_secs(10);
        threat::prove(board, goal, self.means(&Limits::none().budget(LONGEST)))
    }

    fn means<'a>(&'a self, budget: &'a Budget) -> Means<'a> {
        Means { table: &self.table, network: &self.network, budget }
    }
}

/// The moves to choose from, and their score if that needs no search.
pub(super) fn choices(board: &Board, barred: PointSet) -> (PointSet, Option<Score>) {
    let sensible = sensible_moves(board);
    let (allowed, others) = (sensible - barred, board.legal(board.empty_points() - barred));
    if allowed.is_empty() && !others.is_empty() {
        return (others, None);
    }
    let known = match Situation::of(board) {
        Situation::Decided(score) => Some(score),
        _ => board.legal(sensible).is_empty().then_some(Score::loss_in(1)),
    };
    (if allowed.is_empty() { sensible } else { allowed }, known)
}

/// Stops the helpers when the leader is done, even if it panics.
struct EndOnDrop<'a>(&'a Budget);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
