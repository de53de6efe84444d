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
    let last = last_iteration(limits);
    // Under a game clock a long proof is worth less than the time that it takes. Under a node or
    // depth limit the search stays the one that plays games, since it is used to tune that.
    let has_spare_time = time.soft.is_none() && limits.nodes.is_none() && limits.depth.is_none();
    let mut root_solver = RootSolver::new(has_spare_time, announced);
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
            break;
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
            break;
        }
        observe(Event::Iteration(&root.report(limits.is_analysis)));
    }
    root.adopt_deepest();
}

/// Deepens as a helper, until the budget or the limit of depth ends.
///
/// Helpers search the same tree, each where the others are not, and help through the table and the
/// cache. Half of them begin one iteration ahead. The first also runs the threat search.
pub fn help(root: &mut Root, limits: &Limits) {
    let mut root_solver = RootSolver::new(true, None);
    for depth in 1 + root.thread as u32 % 2..=last_iteration(limits) {
        if !root.deepen(depth, &mut |_| {}) {
            return;
        }
        if root.thread == 1 {
            root_solver.resume(root);
        }
    }
}

fn last_iteration(limits: &Limits) -> u32 {
    limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;
    use crate::resources::{Budget, TranspositionTable};
    use crate::search::deepest::RootResult;
    use crate::search::report::Report;
    use crate::search::root_move::root_moves;
    use crate::search::tests::with_shared;
    use crate::search::worker::{Shared, Worker};
    use crate::threat::sensible_moves;

    /// What the main thread reports when it has no nodes to spend, after `helper` has had its own.
    fn report_after(helper: usize, moves: &str, limits: &Limits) -> Report {
        let board = position(Rule::Renju, moves);
        let table = TranspositionTable::new(1 << 22);
        let (ample, none) = (Budget::of_nodes(50_000), Budget::of_nodes(0));
        with_shared(|shared| {
            let [mut helpers_root, mut root] =
                [(helper, &ample), (0, &none)].map(|(thread, budget)| {
                    let mut worker =
                        Worker::new(Shared { table: &table, budget, ..shared }, &board);
                    let moves = root_moves(&mut worker, sensible_moves(&board), None);
                    Root::new(worker, moves, limits, thread)
                });
            help(&mut helpers_root, limits);
            let time = limits.clock.time_limits(board.moves_left());
            deepen_iteratively(&mut root, limits, time, None, &mut |_| {});
            root.report(false)
        })
    }

    #[test]
    fn the_first_helpers_forced_win_reaches_a_main_thread_that_is_out_of_time() {
        let wins_by_threes = [
            "k12j10i11g9f9h9i9k9j9i8h8j8l8h7j7i7h6",
            "g8g9h8h9e7f8h7f6i7i6h5j5i5e4g4h4j4g3e3j3g2e2j2",
        ];
        let is_won =
            |helper, moves: &str| report_after(helper, moves, &Limits::none()).score().is_win();
        for moves in wins_by_threes {
            // The third helper differs from the first only in having no threat search.
            assert!(is_won(1, moves) && !is_won(3, moves), "{moves}");
        }
    }

    #[test]
    fn a_helpers_deeper_result_is_reported_within_the_limit_of_depth() {
        let report = report_after(2, "h8i9j7", &Limits::none().depth(6));
        assert_eq!(report.depth, 6);
        assert!(report.line().len() > 2);
    }

    #[test]
    fn a_result_that_comes_during_the_last_iteration_is_played() {
        let (board, limits) = (position(Rule::Renju, "h8i9j7"), Limits::none().depth(1));
        with_shared(|shared| {
            let mut worker = Worker::new(shared, &board);
            let moves = root_moves(&mut worker, sensible_moves(&board), None);
            let line = vec![moves.last().unwrap().point];
            let news = RootResult { thread: 1, depth: 9, score: Score::estimate(5000), line };
            let mut root = Root::new(worker, moves, &limits, 0);
            let time = limits.clock.time_limits(board.moves_left());
            let mut offer = |_: Event| shared.deepest.offer(news.clone());
            deepen_iteratively(&mut root, &limits, time, None, &mut offer);
            assert_eq!(root.report(false).line(), news.line);
        });
    }

    #[test]
    fn several_lines_stay_the_main_threads_own() {
        assert_eq!(report_after(2, "h8i9j7", &Limits::none().depth(6).multi_pv(2)).depth, 1);
    }
}
