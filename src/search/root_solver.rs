//! The threat-space search at the root.

use super::root::Root;
use crate::game::Score;
use crate::threat::{Attack, Goal, Solver, SolverContext, Verdict};

/// The threat search, taking turns with the main search. It finds wins that are too long for that,
/// and shorter ones than it has found.
pub struct RootSolver<'a> {
    /// Whether it runs before a win is known: on a helper, or where unused time would be lost.
    has_spare_time: bool,
    announced: Option<usize>,
    /// The most plies that a win may take to be of use.
    within: Option<usize>,
    /// The searches for such a win that are still open, once begun. The last goes first.
    solvers: Option<Vec<Solver<'a>>>,
}

impl<'a> RootSolver<'a> {
    pub fn new(has_spare_time: bool, announced: Option<usize>) -> Self {
        Self { has_spare_time, announced, within: None, solvers: None }
    }

    /// Lets the threat search catch up with the main search.
    pub fn resume(&mut self, root: &mut Root<'a>) {
        /// The nodes that it may be ahead. Most positions are settled within them.
        const HEAD_START: u64 = 2000;
        /// The score from which a forced win is likely enough to be given most of the time.
        const PROMISING: i32 = 200;
        /// The score from which a helper runs it. In quieter positions that costs strength.
        const WORTH_A_HELPER: i32 = 300;
        let score = root.best().score().value();
        let nodes = match root.thread {
            0 => root.worker.meter.nodes(),
            _ if score >= WORTH_A_HELPER => root.worker.meter.nodes() / 2,
            _ => return,
        };
        let is_promising = score >= PROMISING;
        while let Some(solvers) = self.open_solvers(root)
            && let Some(solver) = solvers.last_mut()
        {
            let share = match solver.attack() {
                Attack::Quiet if !is_promising => nodes / 8,
                Attack::ThreesAndFours if !is_promising => nodes / 4,
                // Fours are nearly always settled at once, and are worth it where they are not.
                _ => nodes,
            };
            match solver.run((HEAD_START + share).saturating_sub(solver.nodes())) {
                Verdict::Win { first, plies } if root.prove(first, Score::win_in(plies)) => {}
                Verdict::Win { .. } | Verdict::NoWin => drop(solvers.pop()),
                Verdict::Unknown => return,
            }
        }
    }

    /// The searches for a win that would better the root's score.
    fn open_solvers(&mut self, root: &Root<'a>) -> Option<&mut Vec<Solver<'a>>> {
        /// A shorter win is seen without any search.
        const SHORTEST: usize = 5;
        let score = root.best().score();
        let shorter = score.plies().map(|plies| plies.saturating_sub(2));
        let within = shorter.into_iter().chain(self.announced).min();
        if score.is_loss() || within.map_or(!self.has_spare_time, |plies| plies < SHORTEST) {
            return None;
        }
        if std::mem::replace(&mut self.within, within) != within {
            self.solvers = None;
        }
        let (shared, board) = (root.worker.shared, &root.worker.board);
        let context =
            SolverContext { table: shared.table, network: shared.network, budget: shared.budget };
        let solver =
            |attack| Solver::new(board, Goal { attack, within }, context).on_thread(root.thread);
        let attacks = [Attack::Quiet, Attack::ThreesAndFours, Attack::Fours];
        Some(self.solvers.get_or_insert_with(|| attacks.map(solver).into()))
    }
}
