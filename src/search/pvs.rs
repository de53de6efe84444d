//! Principal variation search (PVS): alpha-beta with null windows off the principal variation.
//!
//! A proven score is always sound: nothing is pruned at a node until one of its moves has escaped
//! a loss, and wins come only from [`crate::threat`].

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;

use super::correction::Contexts;
use super::move_picker::MovePicker;
use super::node::{Candidate, Node, NodeEval};
use super::params::PLY;
use super::worker::{MAX_PLY, Worker};
use crate::game::{Point, Score};
use crate::nnue::Evaluation;
use crate::resources::{Bound, Entry};
use crate::threat::{self, Situation};

/// A stage either settles the node's score, or lets the next stage run.
type Stage<T = ()> = ControlFlow<Score, T>;

/// A static evaluation, before and after the correction that its contexts give.
struct StaticEval {
    uncorrected: Evaluation,
    contexts: Contexts,
    corrected: Evaluation,
}

impl Worker<'_> {
    /// The score of the current position, or a bound on it outside the node's window.
    pub fn search(&mut self, node: Node) -> Score {
        let (Break(score) | Continue(score)) = self.run_stages(node);
        score
    }

    #[inline]
    fn run_stages(&mut self, node: Node) -> Stage<Score> {
        if node.is_pv() {
            self.selective_depth = self.selective_depth.max(node.ply);
        }
        self.pv[node.ply].clear();
        self.cutoffs[node.ply + 2] = 0;
        let situation = self.settle(&node)?;
        if let Situation::FacingFour(blocks) = &situation {
            return Continue(self.block(node, blocks));
        }
        let entry = self.probe(&node)?;
        let (Break(score) | Continue(score)) = self.expand(node, &situation, entry);
        // A search that is too shallow to repeat a proof does not undo it.
        Continue(match entry.and_then(|entry| entry.proof()) {
            Some(proof) if proof.is_win() => score.max(proof),
            Some(proof) => score.min(proof),
            None => score,
        })
    }

    /// The stages for a node that neither the board nor the table has answered.
    #[inline]
    fn expand(
        &mut self,
        mut node: Node,
        situation: &Situation,
        entry: Option<Entry>,
    ) -> Stage<Score> {
        let threatened = *situation == Situation::FacingThree;
        let StaticEval { uncorrected, contexts, corrected } = self.evaluate(&node, threatened)?;
        if node.depth <= 0 {
            return Continue(corrected.value);
        }
        let node_eval = self.note_trend(&node, corrected, threatened);
        self.prune_node(&node, &node_eval)?;
        let fast = self.evaluator.evaluate(&self.board);
        self.forecaster.expand(node.ply, fast, uncorrected, self.shared.params);
        // Internal iterative reduction (IIR).
        if entry.is_none_or(|entry| entry.best.is_none()) && node.depth > 2 * PLY {
            node.depth -= self.shared.params.iir_reduction;
        }
        let found = self.search_moves(node, &node_eval, entry, None);
        if !self.meter.is_spent() {
            self.store(&node, found, entry);
            self.correct(contexts, node_eval.eval, found);
        }
        Continue(found.score)
    }

    /// Stage 1: results that the threats on the board decide, and mate distance pruning.
    #[inline]
    fn settle(&mut self, node: &Node) -> Stage<Situation> {
        // Only an estimate punishes a blocked move, so that every proof stays true.
        if self.shared.blocked.binary_search(&self.board.key()).is_ok() {
            return Break(Score::estimate(i32::MAX));
        }
        let situation = Situation::of(&self.board);
        if let Situation::Decided(score) = situation {
            return Break(score.seen_from_root(node.ply));
        }
        if threat::wins_in_five(&self.board) {
            return Break(Score::win_in(node.ply + 5));
        }
        if node.ply + 1 >= MAX_PLY {
            return Break(self.evaluator.evaluate(&self.board).value);
        }
        // A quicker end than these would have been decided above.
        if node.alpha >= Score::win_in(node.ply + 3) {
            return Break(node.alpha);
        }
        if node.beta <= Score::loss_in(node.ply + 4) {
            return Break(node.beta);
        }
        Continue(situation)
    }

    /// Stage 2: a four must be blocked, whatever the depth. There is nothing to prune or store.
    fn block(&mut self, mut node: Node, blocks: &[Point]) -> Score {
        self.evals[node.ply] = self.evals[node.ply.saturating_sub(2)];
        self.forecaster.pass_on(node.ply, self.shared.params);
        let mut best = -Score::INFINITE;
        for &point in blocks {
            self.play(point);
            let score = -self.search(node.child(node.depth));
            self.board.undo();
            if score > best {
                best = score;
                if node.is_pv() {
                    self.update_pv(node.ply, point);
                }
                if score >= node.beta {
                    break;
                }
                node.alpha = node.alpha.max(score);
            }
        }
        best
    }

    /// Stage 3: the transposition table, and its cut-offs.
    #[inline]
    fn probe(&self, node: &Node) -> Stage<Option<Entry>> {
        let Some(mut entry) = self.shared.table.probe::<Entry>(self.board.key()) else {
            return Continue(None);
        };
        entry.score = entry.score.seen_from_root(node.ply);
        let (score, deep) = (entry.score, entry.depth >= node.depth);
        let fails_high = entry.is_lower_bound() && score >= node.beta && (deep || score.is_win());
        let fails_low = entry.is_upper_bound() && score <= node.alpha && (deep || score.is_loss());
        if !node.is_pv() && (fails_high || fails_low) {
            Break(score)
        } else {
            Continue(Some(entry))
        }
    }

    /// Stage 4: the static evaluation, which is lazy. A forecast from the fast one stands if it is
    /// far from the window. Otherwise the tower is asked, unless fours win.
    #[inline]
    fn evaluate(&mut self, node: &Node, threatened: bool) -> Stage<StaticEval> {
        let (contexts, params) = (Contexts::of(&self.board), self.shared.params);
        // No position that fours win goes into the cache.
        let judgement = match self.shared.eval_cache.probe(self.board.key()) {
            Some(judgement) => judgement,
            None => {
                let fast = self.evaluator.evaluate(&self.board);
                let forecast = self.forecaster.forecast(node.ply, fast, contexts, params);
                let corrected = self.corrected(forecast, contexts);
                let is_enough = params.is_far_from_window(node, corrected, threatened);
                let needs_no_win = is_enough && corrected.value >= node.beta;
                let is_won = !needs_no_win && self.quiesce(node, corrected.value, contexts)?;
                if is_enough || is_won {
                    return Continue(StaticEval { uncorrected: forecast, contexts, corrected });
                }
                #[cfg(feature = "training")]
                if let Some(leaves) = self.shared.leaves {
                    leaves.add(self.board.moves());
                }
                let judgement = self.judge();
                self.shared.eval_cache.store(self.board.key(), judgement);
                self.forecaster.learn(node.ply, fast, judgement.evaluation(), contexts, params);
                judgement
            }
        };
        let contexts = contexts.with_likeliest(&self.board, judgement.likeliest());
        let uncorrected = judgement.evaluation();
        let corrected = self.corrected(uncorrected, contexts);
        Continue(StaticEval { uncorrected, contexts, corrected })
    }

    /// Stage 5: quiescence, which tells whether fours win. That settles the node, unless its moves
    /// may find a shorter win.
    #[inline]
    fn quiesce(&mut self, node: &Node, eval: Score, contexts: Contexts) -> Stage<bool> {
        let win = threat::quick_win(&mut self.board, &mut self.meter);
        match win.map(|(_, plies)| Score::win_in(node.ply + plies)) {
            Some(win) if node.depth <= 0 || win >= node.beta => {
                let (error, params) = (win.value() - eval.value(), self.shared.params);
                self.correction.learn(contexts, error, PLY, params.correction_fours, params);
                Break(win)
            }
            win => Continue(win.is_some()),
        }
    }

    /// Compares the evaluation with this side's last.
    #[inline]
    fn note_trend(&mut self, node: &Node, evaluation: Evaluation, threatened: bool) -> NodeEval {
        let Evaluation { value: eval, uncertainty } = evaluation;
        self.evals[node.ply] = eval;
        let improving = node.ply < 2 || eval > self.evals[node.ply - 2];
        NodeEval { eval, uncertainty, improving, threatened }
    }

    /// Stage 6: razoring and reverse futility pruning (RFP) cut nodes that stand far outside the
    /// window.
    #[inline]
    fn prune_node(&self, node: &Node, node_eval: &NodeEval) -> Stage {
        let params = self.shared.params;
        if !params.prunes(node, node_eval, 0) {
            return Continue(());
        }
        let excess = (node_eval.eval.value() - node.beta.value()).max(0);
        Break(node_eval.eval - excess * params.rfp_caution / 64)
    }

    /// Stage 7: the moves, all but `excluded`. The result has a move only if that beat alpha.
    fn search_moves(
        &mut self,
        mut node: Node,
        node_eval: &NodeEval,
        entry: Option<Entry>,
        excluded: Option<Point>,
    ) -> Entry {
        let params = self.shared.params;
        let mut move_picker = MovePicker::new(params, &node, node_eval, entry, excluded);
        // With no defence against a three, or no legal move at all, the game is lost by then.
        let (mut best_score, mut best) = (Score::loss_in(node.ply + 4), None);
        let mut failed = ArrayVec::<Point, 32>::new();

        while let Some(candidate) = move_picker.next(self, best_score.is_loss()) {
            let Candidate { point, number, .. } = candidate;
            let makes = self.board.threats(self.board.side(), point);
            let mut depth = node.depth - params.move_cost(node_eval, makes, move_picker.surprisal);
            if number == 1 && excluded.is_none() {
                depth += self.singular_extension(&node, node_eval, entry);
            }
            let refuted = self.cutoffs[node.ply + 1];
            let reduction = (number > 1)
                .then(|| params.lmr_reduction(&node, node_eval, candidate, makes, refuted));
            self.forecaster.choose(node.ply, candidate.logit, params);
            let score = self.search_move(&node, point, depth, reduction);
            if self.meter.is_spent() {
                break;
            }

            best_score = best_score.max(score);
            if score > node.alpha {
                best = Some(point);
                if node.is_pv() {
                    self.update_pv(node.ply, point);
                }
                if score >= node.beta {
                    self.cutoffs[node.ply] += 1;
                    self.history.learn(&self.board, node.depth, point, &failed, params);
                    break;
                }
                node.alpha = score;
            } else if !failed.is_full() {
                failed.push(point);
            }
        }
        let bound = node.bound(best_score, best);
        Entry {
            best,
            score: best_score,
            bound,
            depth: node.depth,
            surprisal: move_picker.surprisal,
        }
    }

    /// Singular extension: the depth gained by a TT move that is much better than all the others.
    fn singular_extension(
        &mut self,
        node: &Node,
        node_eval: &NodeEval,
        entry: Option<Entry>,
    ) -> i32 {
        let params = self.shared.params;
        let Some(entry) = entry.filter(|entry| {
            node.depth >= params.singular_depth
                && entry.best.is_some()
                && entry.is_lower_bound()
                && !entry.score.is_proven()
                && entry.depth >= node.depth - 3 * PLY
        }) else {
            return 0;
        };
        let beta = entry.score - params.singular_margin * node.depth / PLY;
        let test = Node { alpha: beta - 1, beta, depth: node.depth / 2, ..*node };
        let others = self.search_moves(test, node_eval, Some(entry), entry.best).score;
        if others < beta { params.singular_extension } else { 0 }
    }

    /// Searches one move, with a late move reduction (LMR). A node's first has no `reduction` and
    /// gets the full window. A later one must beat alpha at the reduced depth, then at the full
    /// depth, to earn it.
    #[inline]
    pub fn search_move(
        &mut self,
        node: &Node,
        point: Point,
        mut depth: i32,
        reduction: Option<i32>,
    ) -> Score {
        self.play(point);
        self.shared.busy.enter(self.board.key());
        let mut score = Score::INFINITE;
        if let Some(reduction) = reduction {
            let params = self.shared.params;
            let reduced = (depth - reduction).max(params.lmr_least_depth);
            if reduced < depth {
                score = -self.search(node.scout(reduced, true));
                depth = params.re_search_depth(node, depth, score);
            }
            if score > node.alpha && (score == Score::INFINITE || !score.is_win()) {
                score = -self.search(node.scout(depth, !node.is_cut_node));
            }
        }
        if reduction.is_none() || (node.is_pv() && score > node.alpha) {
            score = -self.search(node.child(depth));
        }
        self.shared.busy.leave(self.board.key());
        self.board.undo();
        score
    }

    /// Stage 8: the result goes to the table, unless a much deeper one is there, or a deeper one
    /// has just come.
    #[inline]
    fn store(&self, node: &Node, new: Entry, old: Option<Entry>) {
        let outranked = old.is_some_and(|old| old.depth > new.depth + 3 * PLY);
        // Another thread may have stored its own result since `old` was read.
        let overtaken = self.shared.table.probe::<Entry>(self.board.key()).is_some_and(|now| {
            now.depth > new.depth && old.is_none_or(|old| old.depth != now.depth)
        });
        if (overtaken || outranked && new.bound != Bound::Exact) && !new.score.is_proven() {
            return;
        }
        let best = new.best.or(old.and_then(|old| old.best));
        let entry = Entry { best, score: new.score.seen_from_node(node.ply), ..new };
        self.shared.table.store_entry(self.board.key(), entry);
    }

    /// Stage 9: the result updates the correction history. A bound teaches little unless it
    /// contradicts the evaluation.
    #[inline]
    fn correct(&mut self, contexts: Contexts, eval: Score, found: Entry) {
        let (error, params) = (found.score.value() - eval.value(), self.shared.params);
        let contradicts = match found.bound {
            Bound::Lower => error > 0,
            Bound::Upper => error < 0,
            Bound::Exact => true,
        };
        let weight = if contradicts { 64 } else { params.correction_agreeing };
        self.correction.learn(contexts, error, found.depth, weight, params);
    }
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;
    use crate::resources::TranspositionTable;
    use crate::search::tests::{full_window, with_shared};
    use crate::search::worker::Shared;

    #[test]
    fn a_slightly_deeper_entry_stays_only_if_it_came_during_the_search_of_the_node() {
        let (board, score) = (position(Rule::Renju, "h8i9j7"), Score::DRAW);
        let entry = |depth| Entry { best: None, score, bound: Bound::Upper, depth, surprisal: 0 };
        let (new, deeper) = (entry(4 * PLY), entry(5 * PLY));
        let node = full_window(new.depth);
        let depth_kept = |old| {
            let table = TranspositionTable::new(1 << 16);
            table.store_entry(board.key(), deeper);
            with_shared(|shared| {
                Worker::new(Shared { table: &table, ..shared }, &board).store(&node, new, old);
            });
            table.probe::<Entry>(board.key()).unwrap().depth
        };
        let read_at_first = [None, Some(entry(PLY)), Some(deeper)];
        assert_eq!(read_at_first.map(depth_kept), [deeper.depth, deeper.depth, new.depth]);
    }
}
