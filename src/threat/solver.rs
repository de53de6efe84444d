//! The threat-space search: wins by continuous fours (VCF), or by any threats (VCT).
//!
//! The attacker plays only threats, the defender every real defence and every counter-four. It is
//! a depth-first proof-number search: it always works on the line that looks cheapest to settle,
//! and the network makes the first guess at each. Only the order of work rests on guesses.

use std::sync::OnceLock;

use super::branches::{Branch, candidates, guess, survey};
use super::fours::quick_win;
use super::situation::{Situation, winning_move, wins_in_five};
use super::standing::{Finding, Role, Standing, Work};
use crate::budget::{Budget, Meter};
use crate::eval::{Evaluator, Network, RatedMoves};
use crate::game::{Board, Point, PointSet, mix};
use crate::table::Table;
use crate::team::Team;

/// The threats that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    Fours,
    ThreesAndFours,
    /// Also the quiet moves near the stones that threaten a quick win by fours. Against these
    /// every move counts as a defence.
    Quiet,
}

/// The kind of win that is sought.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub attack: Attack,
    /// The most plies that it may take.
    pub within: Option<usize>,
}

impl From<Attack> for Goal {
    fn from(attack: Attack) -> Self {
        Self { attack, within: None }
    }
}

/// The answer for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// `first` makes a five within `plies`, against any defence.
    Win { first: Point, plies: usize },
    /// No win of the kind asked for exists.
    NoWin,
    /// The budget ran out.
    Unknown,
}

/// What the threads of a search share.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub table: &'a Table,
    pub network: &'a Network,
    pub budget: &'a Budget,
}

/// A line is followed until it looks this many times as hard as the next best.
const PATIENCE: f32 = 1.4;
/// The credit for one win, and the most that is kept. A quarter of that counts as appeal.
const CREDIT: u8 = 16;
const MOST_CREDIT: u8 = 128;

/// Searches for a forced win by the side to move, and ends the budget once that is settled. The
/// threads help each other through the table, and differ in how long they stay with a line.
pub fn solve(board: &Board, goal: Goal, means: Means, team: &Team) -> Verdict {
    let settled = OnceLock::new();
    let work = |thread: usize| {
        let mut solver = Solver::new(board, goal, means);
        solver.patience *= 1.0 + thread as f32;
        let verdict = solver.run(u64::MAX);
        if verdict != Verdict::Unknown {
            settled.get_or_init(|| verdict);
            means.budget.end();
        }
    };
    team.run(|| work(0), work);
    settled.into_inner().unwrap_or(Verdict::Unknown)
}

pub struct Solver<'a> {
    pub(super) board: Board,
    attack: Attack,
    /// The length of the board's list of moves by which a five must stand.
    horizon: usize,
    table: &'a Table,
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
    /// The appeal that each attack has earned by winning in other lines.
    credit: [u8; Point::COUNT],
}

impl<'a> Solver<'a> {
    pub fn new(board: &Board, goal: Goal, means: Means<'a>) -> Self {
        // Stones are never taken off, so a position's depth is the same by any route.
        let empty = board.empty_points().len();
        let left_empty = goal.within.map_or(0, |plies| empty.saturating_sub(plies));
        let purpose = (left_empty * 2 + board.side() as usize) * 3 + goal.attack as usize;
        Self {
            board: board.clone(),
            attack: goal.attack,
            horizon: board.moves().len() + empty - left_empty,
            table: means.table,
            salt: mix(!(purpose as u64)),
            evaluator: Evaluator::new(means.network, board),
            meter: means.budget.meter(),
            last_node: 0,
            branches: Vec::new(),
            patience: PATIENCE,
            credit: [0; _],
        }
    }

    /// Searches the board's position, with the attacker to move, for about `nodes` more.
    pub fn run(&mut self, nodes: u64) -> Verdict {
        self.last_node = self.meter.nodes().saturating_add(nodes);
        match self.search(Role::Attacker, [f32::INFINITY; 2]) {
            Standing::Won { best, plies } => {
                let first = best.or_else(|| winning_move(&self.board));
                first.map_or(Verdict::Unknown, |first| Verdict::Win { first, plies })
            }
            Standing::Refuted => Verdict::NoWin,
            Standing::Open(_) => Verdict::Unknown,
        }
    }

    pub fn attack(&self) -> Attack {
        self.attack
    }

    /// The nodes searched so far.
    pub fn nodes(&self) -> u64 {
        self.meter.nodes()
    }

    /// Works on the position until it is settled, or until either side's work reaches its limit.
    fn search(&mut self, role: Role, limits: Work) -> Standing {
        let situation = Situation::of(&self.board);
        if let Some(standing) = self.settle(role, &situation) {
            return standing;
        }
        let key = self.board.key() ^ self.salt;
        let known: Option<Finding> = self.table.probe(key);
        if let Some(known) = known.filter(|known| !known.standing.is_open()) {
            return known.standing;
        }
        let before = self.meter.nodes();
        let glimpse = known.is_none().then(|| self.glimpse(role, &situation)).flatten();
        let standing = glimpse.unwrap_or_else(|| self.explore(role, situation, limits));
        self.remember(key, standing, self.meter.nodes() - before);
        if let (Role::Attacker, Standing::Won { best: Some(best), plies }) = (role, standing) {
            // The main search plays the win out.
            self.table.store_win(self.board.key(), best, plies);
        }
        standing
    }

    /// What the threats on the board, or the plies that are left, already decide.
    fn settle(&self, role: Role, situation: &Situation) -> Option<Standing> {
        let quickest = match (role, situation) {
            (_, Situation::Decided(score)) => {
                let is_won = if role == Role::Attacker { score.is_win() } else { score.is_loss() };
                let plies = score.plies().filter(|&plies| is_won && plies <= self.plies_left());
                let won = |plies| Standing::Won { best: None, plies };
                return Some(plies.map_or(Standing::Refuted, won));
            }
            (Role::Attacker, _) => 3,
            (Role::Defender, Situation::FacingFour(_)) => 4,
            (Role::Defender, Situation::FacingThree) if self.attack != Attack::Fours => 4,
            (Role::Defender, _) if self.attack == Attack::Quiet => 4,
            (Role::Defender, _) => return Some(Standing::Refuted),
        };
        (quickest > self.plies_left()).then_some(Standing::Refuted)
    }

    fn plies_left(&self) -> usize {
        self.horizon.saturating_sub(self.board.moves().len())
    }

    /// On the first visit, a quick win by fours for the side to move settles the position.
    fn glimpse(&mut self, role: Role, situation: &Situation) -> Option<Standing> {
        // The quick search may end in a double three.
        if self.attack == Attack::Fours || matches!(situation, Situation::FacingFour(_)) {
            return None;
        }
        if role == Role::Defender && *situation == Situation::Free && !self.is_threatened() {
            return Some(Standing::Refuted);
        }
        let (first, plies) = quick_win(&mut self.board, &mut self.meter)?;
        match role {
            Role::Attacker => {
                (plies <= self.plies_left()).then_some(Standing::Won { best: Some(first), plies })
            }
            Role::Defender => Some(Standing::Refuted),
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

    fn explore(&mut self, role: Role, situation: Situation, limits: Work) -> Standing {
        let moves = candidates(&self.board, role, situation, self.attack);
        if let (1, Some(only)) = (moves.len(), moves.into_iter().next()) {
            return self.descend(only, role, limits).before(only);
        }
        let start = self.branches.len();
        self.add_branches(role, moves);
        let (own, other) = (role as usize, role.other() as usize);
        let standing = loop {
            let branches = &self.branches[start..];
            let (standing, best, second) = survey(branches, role);
            let Standing::Open(work) = standing else { break standing };
            let must_pause = self.meter.is_spent() || self.meter.nodes() >= self.last_node;
            if work[0] >= limits[0] || work[1] >= limits[1] || must_pause {
                break standing;
            }
            let Branch { point, standing } = branches[best];
            let mut inner = limits;
            inner[own] = limits[own].min(second * self.patience);
            // The factor keeps rounding from ever leaving the branch no room to grow.
            inner[other] = standing.work(role.other()) * 1.01 + (limits[other] - work[other]);
            self.branches[start + best].standing = self.descend(point, role, inner);
        };
        if let (Role::Attacker, Standing::Won { best: Some(best), .. }) = (role, standing) {
            self.learn(best, start);
        }
        self.branches.truncate(start);
        standing
    }

    /// Notes that `best` won where the settled ones of the branches from `start` on did not. A
    /// counter-four seldom changes what wins, so the same move is worth trying first there.
    fn learn(&mut self, best: Point, start: usize) {
        for branch in self.branches[start..].iter().filter(|branch| !branch.standing.is_open()) {
            let credit = &mut self.credit[branch.point.index()];
            *credit = if branch.point == best {
                (*credit + CREDIT).min(MOST_CREDIT)
            } else {
                *credit / 2
            };
        }
    }

    fn descend(&mut self, point: Point, role: Role, limits: Work) -> Standing {
        self.table.prefetch(self.board.key_after(point) ^ self.salt);
        self.meter.tick();
        self.board.play(point);
        let standing = self.search(role.other(), limits);
        self.board.undo();
        standing
    }

    /// Lists `moves`, each with its standing from the table, or else with the network's guess.
    #[inline(never)]
    fn add_branches(&mut self, role: Role, moves: PointSet) {
        if moves.is_empty() {
            return;
        }
        let key = |point| self.board.key_after(point) ^ self.salt;
        moves.into_iter().for_each(|point| self.table.prefetch(key(point)));
        let mut rated = RatedMoves::new();
        self.evaluator.rate(&self.board, moves, &mut rated);
        let value = self.evaluator.evaluate(&self.board).value();
        for rated in rated {
            let point = rated.point();
            let makes = self.board.threats(self.board.side(), point);
            let known = self.table.probe(key(point)).map(|known: Finding| known.standing);
            let credit = if role == Role::Attacker { self.credit[point.index()] } else { 0 };
            let appeal = rated.appeal() + i32::from(credit.min(MOST_CREDIT / 4));
            let standing = known.unwrap_or_else(|| guess(role, value, appeal, makes));
            self.branches.push(Branch { point, standing });
        }
    }

    fn remember(&self, key: u64, standing: Standing, nodes: u64) {
        // Another thread may have settled the position meanwhile.
        let is_settled = |known: Finding| !known.standing.is_open();
        if standing.is_open() && self.table.probe(key).is_some_and(is_settled) {
            return;
        }
        // Wins are kept longest, since a proof is read back from them.
        let bonus = if matches!(standing, Standing::Won { .. }) { 128 } else { 1 };
        let worth = bonus + 16 * (nodes + 1).ilog2() as u16;
        self.table.store(key, Finding { standing, worth });
    }
}
