//! The search of the root: multi-PV and aspiration windows.

use std::cmp::Reverse;

use super::deepest::RootResult;
use super::limits::Limits;
use super::node::{Candidate, Node, NodeEval};
use super::params::PLY;
use super::pruning::USUAL_SURPRISAL;
use super::report::{Event, Report, Variation};
use super::root_move::RootMove;
use super::worker::Worker;
use crate::game::{Point, PointSet, Score, Threats};
use crate::threat::Situation;

/// The last iteration, in plies.
pub const MAX_DEPTH: u32 = 99;

/// One thread's view of the root.
pub struct Root<'a> {
    pub worker: Worker<'a>,
    /// 0 for the main thread, and from 1 for the helpers.
    pub thread: usize,
    /// The best so far come first.
    moves: Vec<RootMove>,
    /// How many of them get an exact score.
    multi_pv: usize,
    /// How far behind the best those may be.
    margin: Option<i32>,
    draw_share: u16,
}

impl<'a> Root<'a> {
    /// `moves` must not be empty.
    pub fn new(
        mut worker: Worker<'a>,
        moves: Vec<RootMove>,
        limits: &Limits,
        thread: usize,
    ) -> Self {
        let multi_pv = limits.multi_pv.clamp(1, moves.len());
        let draw_share = worker.evaluator.draw_share(&worker.board);
        Self { worker, thread, multi_pv, margin: limits.multi_pv_margin, moves, draw_share }
    }

    pub fn best(&self) -> &RootMove {
        &self.moves[0]
    }

    /// The best move, and those of the other wanted ones that have been searched.
    pub fn pv_moves(&self) -> impl Iterator<Item = &RootMove> {
        let others = self.moves[1..self.multi_pv].iter().filter(|other| other.depth > 0);
        std::iter::once(self.best()).chain(others)
    }

    /// Takes a result that needs no search, for the first move.
    pub fn settle(&mut self, score: Score) {
        let best = &mut self.moves[0];
        best.set_result(score, &[best.point], 1);
    }

    /// Takes a `win` by `point` that was proven elsewhere. Returns whether it is the new best move.
    pub fn prove(&mut self, point: Point, win: Score) -> bool {
        let index = self.moves.iter().position(|known| known.points().any(|p| p == point));
        let Some(index) = index.filter(|_| win > self.best().score()) else { return false };
        let depth = self.best().depth.max(1);
        self.moves[..=index].rotate_right(1);
        // The table holds the proof only the way round that it was found.
        self.moves[0].turn_to(point);
        self.moves[0].set_result(win, &[point], depth);
        true
    }

    /// Takes another thread's best move, if that thread is ahead. A proof of its own stands.
    pub fn adopt_deepest(&mut self) {
        let Some(news) = self.worker.shared.deepest.news_for(self.thread) else { return };
        let is_open = |known: &RootMove| known.point == news.line[0] && known.loss.is_none();
        if news.score.is_win() {
            self.prove(news.line[0], news.score);
        } else if !self.best().score().is_proven()
            && (news.depth, news.score) > (self.best().depth, self.best().score)
            && let Some(index) = self.moves.iter().position(is_open)
        {
            self.moves[..=index].rotate_right(1);
            self.moves[0].set_result(news.score, &news.line, news.depth);
            // It counts as searched, since its score has the bonus in it.
            self.moves[0].nodes += 1;
        }
    }

    /// Whether every move but the best is proven to lose.
    pub fn is_forced(&self) -> bool {
        self.moves[1..].iter().all(|other| other.loss.is_some()) && !self.best().score().is_loss()
            || self.moves.len() == 1
    }

    /// The state of the search. Proven lines are read out to their fives while the time lasts,
    /// and after that too if they `must_finish`.
    pub fn report(&mut self, must_finish: bool) -> Report {
        self.worker.meter.report();
        self.prefer_longest_loss();
        for pv_move in &mut self.moves[..self.multi_pv] {
            let score = pv_move.score();
            if score.is_proven()
                && !pv_move.is_whole
                && let Some(line) = self.worker.mating_line(pv_move.point, score, must_finish)
            {
                (pv_move.line, pv_move.is_whole) = (line, true);
            }
        }
        let describe = |pv_move: &RootMove| Variation {
            // The bonus of a move that was searched has had its say, and is no part of its worth.
            score: pv_move.score().nudged(if pv_move.nodes > 0 { -pv_move.bonus } else { 0 }),
            moves: pv_move.line.clone(),
            mirrors: pv_move.mirrors.clone(),
        };
        let (budget, depth) = (self.worker.shared.budget, self.best().depth.max(1));
        Report {
            depth,
            selective_depth: depth.max(self.worker.selective_depth as u32),
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            lines: self.pv_moves().map(describe).collect(),
            draw_share: self.draw_share,
        }
    }

    /// The share of this thread's nodes that went to the best move.
    pub fn best_share(&self) -> f64 {
        self.best().nodes as f64 / self.worker.meter.nodes().max(1) as f64
    }

    /// Searches each line to `depth` plies. Returns false if the budget ran out first.
    pub fn deepen(&mut self, depth: u32, observe: &mut dyn FnMut(Event)) -> bool {
        self.adopt_deepest();
        let is_whole = match self.margin {
            None => (0..self.multi_pv).all(|rank| self.find_next_best(rank, depth, observe)),
            Some(margin) => {
                self.find_next_best(0, depth, observe) && self.find_rivals(margin, depth, observe)
            }
        };
        // A later line has had the help of the earlier ones, and can come out above them.
        self.moves[..self.multi_pv]
            .sort_by_key(|pv_move| Reverse((pv_move.depth > 0, pv_move.score())));
        is_whole
    }

    /// Brings the moves within `margin` of the best to the places after it.
    fn find_rivals(&mut self, margin: i32, depth: u32, observe: &mut dyn FnMut(Event)) -> bool {
        let best = self.best().score();
        let (alpha, beta) = (best - margin, best + margin);
        let node = Node { alpha, beta, depth: depth as i32 * PLY, ply: 0, is_cut_node: false };
        let lines = (1..self.multi_pv).find(|&rank| {
            best.is_proven()
                || self.search_moves(node, rank, observe) <= alpha
                || self.worker.meter.is_spent()
        });
        self.moves[lines.unwrap_or(self.multi_pv)..].iter_mut().for_each(|other| other.depth = 0);
        !self.worker.meter.is_spent()
    }

    /// Brings the best of the moves from `rank` on to that place. It searches in a window around
    /// the last score, widening it until the score falls inside.
    fn find_next_best(&mut self, rank: usize, depth: u32, observe: &mut dyn FnMut(Event)) -> bool {
        let (mut width, last) = (self.worker.shared.params.aspiration, self.moves[rank].score());
        let (mut alpha, mut beta) = (-Score::INFINITE, Score::INFINITE);
        if last.is_win() {
            // Only a shorter win matters, so failing low is an answer.
            let node =
                Node { alpha: last, beta, depth: depth as i32 * PLY, ply: 0, is_cut_node: false };
            self.search_moves(node, rank, observe);
            self.moves[rank].depth = depth;
            return !self.worker.meter.is_spent();
        }
        if depth >= 4 && !last.is_proven() {
            (alpha, beta) = (last - width, last + width);
        }
        loop {
            let node = Node { alpha, beta, depth: depth as i32 * PLY, ply: 0, is_cut_node: false };
            let score = self.search_moves(node, rank, observe);
            self.abandon_lost_move(rank);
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

    /// Searches every move from `rank` on, and promotes each one that beats alpha to that place.
    fn search_moves(
        &mut self,
        mut node: Node,
        rank: usize,
        observe: &mut dyn FnMut(Event),
    ) -> Score {
        let (params, moves) = (self.worker.shared.params, &mut self.moves[rank..]);
        let situation = Situation::of(&self.worker.board);
        let threatened = situation == Situation::FacingThree;
        let node_eval =
            NodeEval { eval: self.worker.evals[0], uncertainty: 0, improving: true, threatened };
        let least_logit = params.least_logit(&node) - params.policy_margin_root;
        let (deepest, iteration) = (self.worker.shared.deepest, (node.depth / PLY) as u32);
        let mut best_score = -Score::INFINITE;
        self.worker.cutoffs[..=2].fill(0);

        // A second pass takes the moves that other threads had in the first.
        let (count, mut deferred) = (moves.len(), PointSet::default());
        for (index, is_second_pass) in (0..2 * count).map(|turn| (turn % count, turn >= count)) {
            let RootMove { point, logit, bonus, loss, .. } = moves[index];
            if is_second_pass && !deferred.contains(point) {
                continue;
            }
            let makes = self.worker.board.threats(self.worker.board.side(), point);
            // The policy does not tell a short win from a long one.
            let may_win_sooner = node.alpha.is_win() && makes.has(Threats::THREE | Threats::FOUR);
            let is_unlikely = logit < least_logit && !may_win_sooner;
            if (loss.is_some() || is_unlikely) && !best_score.is_loss() {
                continue;
            }
            if !is_second_pass && !best_score.is_loss() && self.worker.is_busy(point) {
                deferred.insert(point);
                continue;
            }
            let candidate = Candidate { point, number: index as i32 + 1, logit, delays: false };
            let reduction =
                (index > 0).then(|| params.lmr_reduction(&node, &node_eval, candidate, makes, 0));
            let window =
                Node { alpha: node.alpha.nudged(-bonus), beta: node.beta.nudged(-bonus), ..node };
            let depth = node.depth - params.move_cost(&node_eval, makes, USUAL_SURPRISAL);
            self.worker.forecaster.choose(0, logit, params);
            let before = self.worker.meter.nodes();
            observe(Event::Trying(point));
            let score = self.worker.search_move(&window, point, depth, reduction).nudged(bonus);
            if self.worker.meter.is_spent() {
                break;
            }
            let tried = &mut moves[index];
            tried.nodes += self.worker.meter.nodes() - before;
            if score.is_loss() && score < node.beta {
                tried.loss = Some(loss.map_or(score, |loss| loss.min(score)));
                deepest.refute(point);
            } else if score <= node.alpha {
                deepest.fail_low(point, iteration, score);
            }
            let loses = tried.loss.is_some();
            tried.points().for_each(|point| observe(Event::Tried { point, loses }));

            best_score = best_score.max(score);
            if score > node.alpha {
                self.worker.update_pv(0, point);
                let score = if tried.score.is_win() { score.max(tried.score) } else { score };
                tried.set_result(score, &self.worker.pv[0], iteration);
                // One move says nothing of the order of several lines.
                if self.multi_pv == 1 {
                    let (thread, line) = (self.thread, tried.line.clone());
                    deepest.offer(RootResult { thread, depth: iteration, score, line });
                }
                moves[..=index].rotate_right(1);
                if score >= node.beta {
                    break;
                }
                node.alpha = score;
            }
        }
        best_score
    }

    /// If every move loses, only the longest of the losses is proven of the position. A search
    /// that ends in mid-iteration may have just shortened that of the first move.
    fn prefer_longest_loss(&mut self) {
        let losses = self.moves.iter().map(|other| other.loss.map(|_| other.score()));
        let Some(losses) = losses.collect::<Option<Vec<_>>>() else { return };
        let longest = losses.iter().enumerate().min_by_key(|&(_, &loss)| Reverse(loss));
        if let Some((index @ 1.., &loss)) = longest {
            let depth = self.best().depth;
            self.moves[..=index].rotate_right(1);
            let best = &mut self.moves[0];
            best.set_result(loss, &[best.point], depth);
        }
    }

    /// If the budget ends just after the move at `rank` was refuted, any open move is better.
    fn abandon_lost_move(&mut self, rank: usize) {
        let moves = &mut self.moves[rank..];
        if let Some(index @ 1..) = moves.iter().position(|candidate| candidate.loss.is_none()) {
            let refuted = moves[0].score;
            moves[..=index].rotate_right(1);
            // It keeps its own depth and line, and has since been found no better than that move.
            let open = &mut moves[0];
            if !open.score.is_proven() && !refuted.is_loss() {
                open.score = open.score.min(refuted);
            }
        }
    }
}

#[cfg(all(test, feature = "tools"))]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;
    use crate::search::root_move::root_moves;
    use crate::search::tests::with_shared;
    use crate::threat::sensible_moves;

    /// Runs `check` on a root at which White must stop a three.
    fn with_root(variety: Option<u64>, check: impl FnOnce(&mut Root)) {
        with_shared(|shared| {
            let mut worker = Worker::new(shared, &position(Rule::Freestyle, "h8a1i8c3j8"));
            let points = sensible_moves(&worker.board);
            let moves = root_moves(&mut worker, points, variety);
            check(&mut Root::new(worker, moves, &Limits::none(), 0));
        });
    }

    #[test]
    fn a_lost_root_reports_its_longest_loss() {
        with_root(None, |root| {
            root.moves.iter_mut().for_each(|lost| lost.loss = Some(Score::loss_in(6)));
            root.moves[1].loss = Some(Score::loss_in(10));
            let longest = root.moves[1].point;
            root.prefer_longest_loss();
            assert_eq!((root.best().point, root.best().score()), (longest, Score::loss_in(10)));
        });
    }

    #[test]
    fn a_move_inherits_neither_score_nor_depth_from_a_refuted_one() {
        with_root(None, |root| {
            let [first, second] = [0, 1].map(|rank| root.moves[rank].point);
            root.moves[0].set_result(Score::estimate(300), &[first], 12);
            root.moves[1].set_result(Score::estimate(-200), &[second], 5);
            root.moves[0].loss = Some(Score::loss_in(20));
            root.abandon_lost_move(0);
            let report = root.report(false);
            assert_eq!(
                (report.best(), report.score(), report.depth),
                (second, Score::estimate(-200), 5)
            );
        });
    }

    #[test]
    fn another_threads_move_is_adopted_unless_it_is_known_to_lose() {
        for is_lost in [false, true] {
            with_root(None, |root| {
                let [first, second] = [0, 1].map(|rank| root.moves[rank].point);
                root.moves[1].loss = is_lost.then_some(Score::loss_in(8));
                let news =
                    RootResult { thread: 1, depth: 9, score: Score::DRAW, line: vec![second] };
                root.worker.shared.deepest.offer(news);
                root.adopt_deepest();
                assert_eq!(root.best().point, if is_lost { first } else { second });
            });
        }
    }

    #[test]
    fn a_move_that_fails_low_lowers_another_threads_score_for_it() {
        with_root(None, |root| {
            let (deepest, hope) = (root.worker.shared.deepest, Score::estimate(5000));
            let line = vec![root.best().point];
            deepest.offer(RootResult { thread: 1, depth: 2, score: hope, line });
            let node =
                Node { alpha: hope - 1, beta: hope, depth: 2 * PLY, ply: 0, is_cut_node: false };
            root.search_moves(node, 0, &mut |_| {});
            assert!(deepest.news_for(0).unwrap().score < hope);
        });
    }

    #[test]
    fn the_search_offers_its_best_move_in_place_of_a_shallower_one() {
        with_root(None, |root| {
            let (deepest, hope) = (root.worker.shared.deepest, Score::estimate(5000));
            let line = vec![root.moves[1].point];
            deepest.offer(RootResult { thread: 1, depth: 1, score: hope, line });
            (1..=4).for_each(|depth| assert!(root.deepen(depth, &mut |_| {})));
            let kept = deepest.news_for(1).unwrap();
            assert_eq!((kept.line[0], kept.depth), (root.best().point, 4));
        });
    }

    #[test]
    fn variety_changes_no_reported_score() {
        let score_of_first = |variety| {
            let mut score = None;
            with_root(variety, |root| {
                root.moves.truncate(1);
                root.deepen(1, &mut |_| {});
                score = Some(root.report(false).score()).filter(|score| !score.is_proven());
            });
            score.unwrap()
        };
        assert!((0..4).all(|seed| score_of_first(Some(seed)) == score_of_first(None)));
    }
}
