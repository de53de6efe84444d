//! Iterative deepening on the main thread: when to go on, and when to stop.

use super::clock::{Difficulty, TimeLimits};
use super::limits::Limits;
use super::report::Event;
use super::root::{MAX_DEPTH, Root};
use super::root_solver::RootSolver;
use crate::game::Score;

/// The iterations that follow the proof of a result, in search of a shorter win or a longer loss.
const ITERATIONS_AFTER_PROOF: u32 = 3;
/// The nodes after which a forced move is played. They give it a score worth printing, and the
/// next search finds their results in the table.
const FORCED_MOVE_NODES: u64 = 3000;

/// Deepens until a limit is reached, or until more time would be wasted. `announced` is the plies
/// left of a win that an earlier move has announced: only a hard limit ends the search short of it.
pub fn deepen_iteratively(
    root: &mut Root,
    limits: &Limits,
    time: TimeLimits,
    announced: Option<usize>,
    observe: &mut dyn FnMut(Event),
) {
    let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
    // Under a game clock a long proof is worth less than the time that it takes. Under a node or
    // depth limit the search stays the one that plays games, since it is used to tune that.
    let has_spare_time = time.soft.is_none() && limits.nodes.is_none() && limits.depth.is_none();
    let mut root_solver = RootSolver::new(has_spare_time, announced);
    let (mut stable_for, mut proven_for) = (0, 0);
    let mut scores = [root.best().score(); 2];
    for depth in 1..=last {
        let best = root.best().point;
        if !root.deepen(depth, observe) {
            return;
        }
        root_solver.resume(root);

        let score = root.best().score();
        let is_proven = root.pv_moves().all(|pv_move| pv_move.score().is_proven());
        stable_for = if root.best().point == best { stable_for + 1 } else { 0 };
        proven_for = if is_proven { proven_for + 1 } else { 0 };
        let earlier = std::mem::replace(&mut scores[depth as usize % 2], score);
        let score_drop = earlier.value() - score.value();
        let difficulty = Difficulty { stable_for, score_drop, best_share: root.best_share() };
        let is_forced = root.is_forced() && root.worker.meter.nodes() >= FORCED_MOVE_NODES;
        let is_enough = (is_forced && !limits.is_analysis)
            || proven_for > ITERATIONS_AFTER_PROOF
            || !time.permits_more(root.worker.shared.budget.elapsed(), difficulty);
        if depth == last || (is_enough && announced.is_none_or(|n| score >= Score::win_in(n))) {
            return;
        }
        observe(Event::Iteration(&root.report(limits.is_analysis)));
    }
}
