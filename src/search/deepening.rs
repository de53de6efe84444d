//! Iterative deepening: when the main thread goes on and when it stops, and what helpers do.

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
    let mut root_solver = RootSolver::new(0, has_spare_time, announced);
    let (mut stable_for, mut proven_for) = (0, 0);
    let mut scores = [root.best().score(); 2];
    for depth in 1..=last {
        let best = root.best().point;
        let is_whole = root.deepen(depth, observe);
        // A helper's threat search leaves its win in the table.
        if let Some((plies, point)) = root.worker.stored_win() {
            root.prove(point, Score::win_in(plies));
        }
        if !is_whole {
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

/// Deepens until the budget ends, as the helper with this number, which counts from 1.
///
/// Helpers search the same tree, each where the others are not, and help through the table and the
/// cache. Half of them begin one iteration ahead. The first also runs the threat search.
pub fn help(root: &mut Root, helper: usize) {
    let mut root_solver = RootSolver::new(helper, true, None);
    for depth in 1 + helper as u32 % 2..=MAX_DEPTH {
        if !root.deepen(depth, &mut |_| {}) {
            return;
        }
        if helper == 1 {
            root_solver.resume(root);
        }
    }
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;
    use crate::resources::{Budget, TranspositionTable};
    use crate::search::root::root_moves;
    use crate::search::tests::with_shared;
    use crate::search::worker::{Shared, Worker};
    use crate::threat::sensible_moves;

    /// The main thread's score when it has no nodes to spend, after `helper` has had its own.
    fn score_after(helper: usize, moves: &str) -> Score {
        let board = position(Rule::Renju, moves);
        let (table, limits) = (TranspositionTable::new(1 << 22), Limits::none().depth(1));
        let budgets = [50_000, 0].map(Budget::of_nodes);
        with_shared(|shared| {
            let [mut helpers_root, mut root] = budgets.each_ref().map(|budget| {
                let mut worker = Worker::new(Shared { table: &table, budget, ..shared }, &board);
                let moves = root_moves(&mut worker, sensible_moves(&board), None);
                Root::new(worker, moves, &limits)
            });
            help(&mut helpers_root, helper);
            let time = limits.clock.time_limits(board.moves_left());
            deepen_iteratively(&mut root, &limits, time, None, &mut |_| {});
            root.best().score()
        })
    }

    #[test]
    fn the_first_helpers_forced_win_reaches_a_main_thread_that_is_out_of_time() {
        let wins_by_threes = ["g8h9h8i9g7i7h7", "j9j11g8i9h8k8j8h6", "i10g10j10k10h8h9i8g8j8"];
        let passed_on =
            |helper| wins_by_threes.iter().any(|moves| score_after(helper, moves).is_win());
        assert_eq!([1, 2].map(passed_on), [true, false]);
    }
}
