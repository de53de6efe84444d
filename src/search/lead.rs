//! The leading thread: it decides when to deepen, when to try the threat search, and when to stop.

use super::clock::{Allowance, Difficulty};
use super::limits::Limits;
use super::report::Event;
use super::root::{MAX_DEPTH, Root};
use crate::score::Score;
use crate::threat::{Attack, Goal, Means, Solver, Verdict};

/// The iterations that follow the proof of a result, in search of a shorter win or a longer loss.
const ITERATIONS_AFTER_PROOF: u32 = 3;
/// The nodes after which a forced move is played. They give it a score worth printing, and the
/// next search finds their results in the table.
const FORCED_MOVE_NODES: u64 = 3000;

/// Deepens until a limit is reached, or until more time would be wasted. `announced` is the plies
/// left of a win that an earlier move has announced: only a hard limit ends the search short of it.
pub fn lead(
    root: &mut Root,
    limits: &Limits,
    time: Allowance,
    announced: Option<usize>,
    observe: &mut dyn FnMut(Event),
) {
    let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
    // Under a game clock a long proof is worth less than the time that it takes. Under a node or
    // depth limit the search stays the one that plays games, since it is used to tune that.
    let has_leisure = time.target.is_none() && limits.nodes.is_none() && limits.depth.is_none();
    let mut hunt = Hunt { has_leisure, announced, within: None, solvers: None };
    let (mut stable_for, mut proven_for) = (0, 0);
    let mut scores = [root.best().score(); 2];
    for depth in 1..=last {
        let best = root.best().point;
        if !root.deepen(depth, observe) {
            return;
        }
        hunt.resume(root);

        let score = root.best().score();
        let is_proven = root.leaders().all(|leader| leader.score().is_proven());
        stable_for = if root.best().point == best { stable_for + 1 } else { 0 };
        proven_for = if is_proven { proven_for + 1 } else { 0 };
        let earlier = std::mem::replace(&mut scores[depth as usize % 2], score);
        let score_drop = earlier.value() - score.value();
        let difficulty = Difficulty { stable_for, score_drop, best_share: root.best_share() };
        let is_forced = root.is_forced() && root.worker.meter.nodes() >= FORCED_MOVE_NODES;
        let is_enough = (is_forced && !limits.thorough)
            || proven_for > ITERATIONS_AFTER_PROOF
            || !time.permits_more(root.worker.shared.budget.elapsed(), difficulty);
        if depth == last || (is_enough && announced.is_none_or(|n| score >= Score::win_in(n))) {
            return;
        }
        observe(Event::Iteration(&root.report(limits.thorough)));
    }
}

/// The threat search, taking turns with the main search. It finds wins that are too long for that,
/// and shorter ones than it has found.
struct Hunt<'a> {
    /// Whether it also runs before any win is known.
    has_leisure: bool,
    announced: Option<usize>,
    /// The most plies that a win may take to be of use.
    within: Option<usize>,
    /// The searches for such a win that are still open, once begun. The last goes first.
    solvers: Option<Vec<Solver<'a>>>,
}

impl<'a> Hunt<'a> {
    /// Lets the threat search catch up with the main search.
    fn resume(&mut self, root: &mut Root<'a>) {
        /// The nodes that it may be ahead. Most positions are settled within them.
        const HEAD_START: u64 = 2000;
        /// The score from which a forced win is likely enough to be given most of the time.
        const PROMISING: i32 = 200;
        let nodes = root.worker.meter.nodes();
        let share =
            HEAD_START + if root.best().score().value() >= PROMISING { nodes } else { nodes / 8 };
        while let Some(solvers) = self.open_solvers(root)
            && let Some(solver) = solvers.last_mut()
        {
            // Fours are nearly always settled at once, and are worth it where they are not.
            let share = if solver.attack() == Attack::Fours { HEAD_START + nodes } else { share };
            match solver.run(share.saturating_sub(solver.nodes())) {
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
        if score.is_loss() || within.map_or(!self.has_leisure, |plies| plies < SHORTEST) {
            return None;
        }
        if std::mem::replace(&mut self.within, within) != within {
            self.solvers = None;
        }
        let (shared, board) = (root.worker.shared, &root.worker.board);
        let means = Means { table: shared.table, network: shared.network, budget: shared.budget };
        let solver = |attack| Solver::new(board, Goal { attack, within }, means);
        Some(self.solvers.get_or_insert_with(|| [Attack::Quiet, Attack::Fours].map(solver).into()))
    }
}
