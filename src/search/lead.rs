//! The leading thread: it decides when to deepen, when to try the threat search, and when to stop.

use super::clock::{Allowance, Difficulty};
use super::engine::Limits;
use super::report::{Event, Report};
use super::root::{MAX_DEPTH, Root};
use crate::score::Score;
use crate::threat::{Attack, Means, Solver, Verdict};

/// The iterations that follow the proof of a result, in search of a shorter win or a longer loss.
const ITERATIONS_AFTER_PROOF: u32 = 3;

/// Deepens until a limit is reached, or until more time would be wasted.
pub fn lead(root: &mut Root, limits: &Limits, time: Allowance, observe: &mut dyn FnMut(Event)) {
    let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
    // Under a game clock a long proof is worth less than the time that it takes. Under a node or
    // depth limit the search stays the one that plays games, since it is used to tune that.
    let has_leisure = time.target.is_none() && limits.nodes.is_none() && limits.depth.is_none();
    let mut hunt = (has_leisure && limits.barred.is_empty()).then(|| Hunt::new(root));
    let (mut stable_for, mut proven_for) = (0, 0);
    let mut scores = [root.best().score; 2];
    for depth in 1..=last {
        let best = root.best().point;
        if !root.deepen(depth, observe) {
            return;
        }
        hunt.take_if(|hunt| hunt.resume(root));

        let score = root.best().score;
        let is_proven = root.leaders().all(|leader| leader.score.is_proven());
        stable_for = if root.best().point == best { stable_for + 1 } else { 0 };
        proven_for = if is_proven { proven_for + 1 } else { 0 };
        let earlier = std::mem::replace(&mut scores[depth as usize % 2], score);
        let score_drop = earlier.value() - score.value();
        let difficulty = Difficulty { stable_for, score_drop, best_share: root.best_share() };
        if depth == last
            || root.is_settled()
            || (root.is_forced() && !limits.thorough)
            || proven_for > ITERATIONS_AFTER_PROOF
            || !time.permits_more(root.worker.shared.budget.elapsed(), difficulty)
        {
            return;
        }
        observe(Event::Iteration(&Report::of(root)));
    }
}

/// The threat search, taking turns with the main search. It finds wins that are too long for that.
struct Hunt<'a> {
    /// The searches that are still open. The last goes first.
    solvers: Vec<Solver<'a>>,
}

impl<'a> Hunt<'a> {
    fn new(root: &Root<'a>) -> Self {
        let (shared, board) = (root.worker.shared, &root.worker.board);
        let means = Means { table: shared.table, network: shared.network, budget: shared.budget };
        let attacks = [Attack::Quiet, Attack::Fours].into_iter();
        Self { solvers: attacks.map(|attack| Solver::new(board, attack.into(), means)).collect() }
    }

    /// Lets the threat search catch up with the main search. Returns true once it has no more to do.
    fn resume(&mut self, root: &mut Root) -> bool {
        /// The nodes that it may be ahead. Most positions are settled within them.
        const HEAD_START: u64 = 2000;
        /// The score from which a forced win is likely enough to be given most of the time.
        const PROMISING: i32 = 200;
        let nodes = root.worker.meter.nodes();
        let share =
            HEAD_START + if root.best().score.value() >= PROMISING { nodes } else { nodes / 8 };
        while let Some(solver) = self.solvers.last_mut().filter(|_| !root.best().score.is_proven())
        {
            // Fours are nearly always settled at once, and are worth it where they are not.
            let share = if solver.attack() == Attack::Fours { HEAD_START + nodes } else { share };
            match solver.run(share.saturating_sub(solver.nodes())) {
                Verdict::Win { first, plies } => root.settle(first, Score::win_in(plies)),
                Verdict::NoWin => drop(self.solvers.pop()),
                Verdict::Unknown => return false,
            }
        }
        true
    }
}
