//! The threat-space search: wins by continuous fours (VCF), or by any threats (VCT).
//!
//! The attacker plays only threats, the defender every real defence and every counter-four. It is
//! a depth-first proof-number search (df-pn): it always works on the line that looks cheapest to
//! settle, and the network sets each new node's numbers. Only the order of work rests on them.

use std::sync::OnceLock;

use super::branches::{Branch, back_up, candidates, initial_status};
use super::fours::quick_win;
use super::goal::{Attack, Goal, Verdict};
use super::situation::{Situation, winning_move, wins_in_five};
use super::status::{ProofEntry, ProofNumbers, ProofStatus, Role};
use crate::game::{Board, Point, PointSet, mix};
use crate::nnue::{Evaluator, Network, ScoredMoves};
use crate::resources::{Budget, Meter, ThreadPool, TranspositionTable};

/// What the threads of a search share.
#[derive(Clone, Copy)]
pub struct SolverContext<'a> {
    pub table: &'a TranspositionTable,
    pub network: &'a Network,
    pub budget: &'a Budget,
}

/// The 1 + epsilon trick: a child is searched until its number is this many times the next best's.
const PATIENCE: f32 = 1.4;
/// The history that a move earns by one win, and the most that is kept.
const HISTORY_BONUS: u8 = 16;
const MAX_HISTORY: u8 = 128;

/// Searches for a forced win by the side to move, and ends the budget once that is settled.
pub fn solve(board: &Board, goal: Goal, context: SolverContext, pool: &ThreadPool) -> Verdict {
    let settled = OnceLock::new();
    let work = |thread: usize| {
        let verdict = Solver::new(board, goal, context).on_thread(thread).run(u64::MAX);
        if verdict != Verdict::Unknown {
            settled.get_or_init(|| verdict);
            context.budget.end();
        }
    };
    pool.run(|| work(0), work);
    settled.into_inner().unwrap_or(Verdict::Unknown)
}

pub struct Solver<'a> {
    pub(super) board: Board,
    attack: Attack,
    /// The length of the board's list of moves by which a five must stand.
    horizon: usize,
    table: &'a TranspositionTable,
    /// Keeps this goal's entries apart from the main search's and from other goals', in other
    /// buckets.
    salt: u64,
    evaluator: Evaluator<'a>,
    meter: Meter<'a>,
    /// The meter's reading at which to pause.
    last_node: u64,
    /// The branches of every node on the current line.
    branches: Vec<Branch>,
    patience: f32,
    /// The history heuristic: what each attack adds to its logit, for winning in other lines.
    history: [u8; Point::COUNT],
}

impl<'a> Solver<'a> {
    pub fn new(board: &Board, goal: Goal, context: SolverContext<'a>) -> Self {
        // Stones are never taken off, so a position's depth is the same by any route.
        let empty = board.empty_points().len();
        let left_empty = goal.within.map_or(0, |plies| empty.saturating_sub(plies));
        let purpose = (left_empty * 2 + board.side() as usize) * 3 + goal.attack as usize;
        Self {
            board: board.clone(),
            attack: goal.attack,
            horizon: board.moves().len() + empty - left_empty,
            table: context.table,
            salt: mix(!(purpose as u64)),
            evaluator: Evaluator::new(context.network, board),
            meter: context.budget.meter(),
            last_node: 0,
            branches: Vec::new(),
            patience: PATIENCE,
            history: [0; _],
        }
    }

    /// The solver for the thread with this number, which counts from 0. Threads help each other
    /// through the table, and differ in how long they stay with a line.
    pub fn on_thread(self, thread: usize) -> Self {
        Self { patience: PATIENCE * (1.0 + thread as f32), ..self }
    }

    /// Searches the board's position, with the attacker to move, for about `nodes` more.
    pub fn run(&mut self, nodes: u64) -> Verdict {
        self.last_node = self.meter.nodes().saturating_add(nodes);
        match self.search(Role::Attacker, [f32::INFINITY; 2]) {
            ProofStatus::Won { best, plies } => {
                let first = best.or_else(|| winning_move(&self.board));
                first.map_or(Verdict::Unknown, |first| Verdict::Win { first, plies })
            }
            ProofStatus::Refuted => Verdict::NoWin,
            ProofStatus::Open(_) => Verdict::Unknown,
        }
    }

    pub fn attack(&self) -> Attack {
        self.attack
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// Works on the position until it is settled, or until its proof or disproof number reaches its
    /// threshold.
    fn search(&mut self, role: Role, thresholds: ProofNumbers) -> ProofStatus {
        let situation = Situation::of(&self.board);
        if let Some(status) = self.settle(role, &situation) {
            return status;
        }
        let key = self.board.key() ^ self.salt;
        let known: Option<ProofEntry> = self.table.probe(key);
        if let Some(known) = known.filter(|known| !known.status.is_open()) {
            return known.status;
        }
        let before = self.meter.nodes();
        let first_visit = known.is_none().then(|| self.first_visit(role, &situation)).flatten();
        let status = first_visit.unwrap_or_else(|| self.explore(role, situation, thresholds));
        self.remember(key, status, self.meter.nodes() - before);
        if let (Role::Attacker, ProofStatus::Won { best: Some(best), plies }) = (role, status) {
            // The main search plays the win out.
            self.table.store_win(self.board.key(), best, plies);
        }
        status
    }

    /// What the threats on the board, or the plies that are left, already decide.
    fn settle(&self, role: Role, situation: &Situation) -> Option<ProofStatus> {
        let quickest = match (role, situation) {
            (_, Situation::Decided(score)) => {
                let is_won = if role == Role::Attacker { score.is_win() } else { score.is_loss() };
                let plies = score.plies().filter(|&plies| is_won && plies <= self.plies_left());
                let won = |plies| ProofStatus::Won { best: None, plies };
                return Some(plies.map_or(ProofStatus::Refuted, won));
            }
            (Role::Attacker, _) => 3,
            (Role::Defender, Situation::FacingFour(_)) => 4,
            (Role::Defender, Situation::FacingThree) if self.attack != Attack::Fours => 4,
            (Role::Defender, _) if self.attack == Attack::Quiet => 4,
            (Role::Defender, _) => return Some(ProofStatus::Refuted),
        };
        (quickest > self.plies_left()).then_some(ProofStatus::Refuted)
    }

    fn plies_left(&self) -> usize {
        self.horizon.saturating_sub(self.board.moves().len())
    }

    /// On the first visit, a quick win by fours for the side to move settles the position.
    fn first_visit(&mut self, role: Role, situation: &Situation) -> Option<ProofStatus> {
        // The quick search may end in a double three.
        if self.attack == Attack::Fours || matches!(situation, Situation::FacingFour(_)) {
            return None;
        }
        if role == Role::Defender && *situation == Situation::Free && !self.is_threatened() {
            return Some(ProofStatus::Refuted);
        }
        let (first, plies) = quick_win(&mut self.board, &mut self.meter)?;
        match role {
            Role::Attacker => (plies <= self.plies_left())
                .then_some(ProofStatus::Won { best: Some(first), plies }),
            Role::Defender => Some(ProofStatus::Refuted),
        }
    }

    /// Whether a pass would lose quickly.
    fn is_threatened(&mut self) -> bool {
        self.board.pass();
        let loses =
            wins_in_five(&self.board) || quick_win(&mut self.board, &mut self.meter).is_some();
        self.board.pass();
        loses
    }

    fn explore(
        &mut self,
        role: Role,
        situation: Situation,
        thresholds: ProofNumbers,
    ) -> ProofStatus {
        let moves = candidates(&self.board, role, situation, self.attack);
        if let (1, Some(only)) = (moves.len(), moves.into_iter().next()) {
            return self.descend(only, role, thresholds).before(only);
        }
        let start = self.branches.len();
        self.add_branches(role, moves);
        let (own, other) = (role as usize, role.other() as usize);
        let status = loop {
            let branches = &self.branches[start..];
            let (status, best, second) = back_up(branches, role);
            let ProofStatus::Open(numbers) = status else { break status };
            let must_pause = self.meter.is_spent() || self.meter.nodes() >= self.last_node;
            if numbers[0] >= thresholds[0] || numbers[1] >= thresholds[1] || must_pause {
                break status;
            }
            let Branch { point, status } = branches[best];
            let mut inner = thresholds;
            inner[own] = thresholds[own].min(second * self.patience);
            // The factor keeps rounding from ever leaving the branch no room to grow.
            inner[other] =
                status.number(role.other()) * 1.01 + (thresholds[other] - numbers[other]);
            self.branches[start + best].status = self.descend(point, role, inner);
        };
        if let (Role::Attacker, ProofStatus::Won { best: Some(best), .. }) = (role, status) {
            self.learn(best, start);
        }
        self.branches.truncate(start);
        status
    }

    /// Notes that `best` won where the settled ones of the branches from `start` on did not. A
    /// counter-four seldom changes what wins, so the same move is worth trying first there.
    fn learn(&mut self, best: Point, start: usize) {
        for branch in self.branches[start..].iter().filter(|branch| !branch.status.is_open()) {
            let history = &mut self.history[branch.point.index()];
            *history = if branch.point == best {
                (*history + HISTORY_BONUS).min(MAX_HISTORY)
            } else {
                *history / 2
            };
        }
    }

    fn descend(&mut self, point: Point, role: Role, thresholds: ProofNumbers) -> ProofStatus {
        self.table.prefetch(self.board.key_after(point) ^ self.salt);
        self.meter.tick();
        self.board.play(point);
        let status = self.search(role.other(), thresholds);
        self.board.undo();
        status
    }

    /// Lists `moves`, each with its status from the table, or else with the network's guess.
    #[inline(never)]
    fn add_branches(&mut self, role: Role, moves: PointSet) {
        if moves.is_empty() {
            return;
        }
        let key = |point| self.board.key_after(point) ^ self.salt;
        moves.into_iter().for_each(|point| self.table.prefetch(key(point)));
        let mut scored = ScoredMoves::new();
        self.evaluator.fast_policy(&self.board, moves, &mut scored);
        let value = self.evaluator.evaluate(&self.board).value.value();
        for scored in scored {
            let point = scored.point();
            let makes = self.board.threats(self.board.side(), point);
            let known = self.table.probe(key(point)).map(|known: ProofEntry| known.status);
            let history = if role == Role::Attacker { self.history[point.index()] } else { 0 };
            let logit = scored.logit() + i32::from(history.min(MAX_HISTORY / 4));
            let status = known.unwrap_or_else(|| initial_status(role, value, logit, makes));
            self.branches.push(Branch { point, status });
        }
    }

    fn remember(&self, key: u64, status: ProofStatus, nodes: u64) {
        // Another thread may have settled the position meanwhile.
        let is_settled = |known: ProofEntry| !known.status.is_open();
        if status.is_open() && self.table.probe(key).is_some_and(is_settled) {
            return;
        }
        // Wins are kept longest, since a proof is read back from them.
        let bonus = if matches!(status, ProofStatus::Won { .. }) { 128 } else { 1 };
        let priority = bonus + 16 * (nodes + 1).ilog2() as u16;
        self.table.store(key, ProofEntry { status, priority });
    }
}
