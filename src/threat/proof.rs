//! Reads a proven win back from the solver, as a tree that can be checked without it.

use std::cmp::Reverse;

use ahash::{AHashMap, AHashSet};

use super::branches::candidates;
use super::goal::{Attack, Goal, Verdict};
use super::situation::Situation;
use super::solver::{Solver, SolverContext};
use super::status::Role;
use crate::game::{Board, Point, Threats, Tree};

/// A win, written out.
///
/// The longest defence comes first, and a position is followed only the first time it arises. A
/// defence that leaves a five or an unstoppable four is listed only where there is no other. After
/// a quiet move, a pass stands for every defence that loses to the fours which follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub tree: Tree,
    /// The most plies to the five.
    pub plies: usize,
}

/// The proof of a win by the side to move, if the budget finds one. It is quick once
/// [`super::solve`] has filled the table for the same goal.
pub fn prove(board: &Board, goal: Goal, context: SolverContext) -> Option<Proof> {
    let mut reader = Reader { context, plans: AHashMap::default() };
    let plies = reader.plan(&mut Solver::new(board, goal, context))?;
    let mut tree = Tree::default();
    reader.write(&mut board.clone(), 0, &mut AHashSet::default(), &mut tree);
    Some(Proof { tree, plies })
}

/// What the attacker does in one position.
struct Plan {
    attack: Point,
    /// Longest first, but for a pass, which comes last.
    defences: Vec<Option<Point>>,
    plies: usize,
}

struct Reader<'a> {
    context: SolverContext<'a>,
    plans: AHashMap<u64, Plan>,
}

impl Reader<'_> {
    /// Plans the attacker's turn and all that follows it. Returns the plies to the five.
    fn plan(&mut self, solver: &mut Solver) -> Option<usize> {
        let key = solver.board.key();
        if let Some(plan) = self.plans.get(&key) {
            return Some(plan.plies);
        }
        let Verdict::Win { first, plies } = solver.run(u64::MAX) else { return None };
        let mut defences = Vec::new();
        if plies > 1 {
            solver.board.play(first);
            let threat = self.plan_threat(&solver.board, plies - 2);
            for defence in self.defences(&mut solver.board, threat.is_some()) {
                solver.board.play(defence);
                defences.push((self.plan(solver)?, Some(defence)));
                solver.board.undo();
            }
            defences.sort_by_key(|&(plies, _)| Reverse(plies));
            defences.extend(threat.map(|plies| (plies, None)));
            solver.board.undo();
        }
        let plies = defences.iter().map(|&(plies, _)| plies + 2).max().unwrap_or(1);
        let defences = defences.into_iter().map(|(_, defence)| defence).collect();
        self.plans.insert(key, Plan { attack: first, defences, plies });
        Some(plies)
    }

    /// After a quiet move, plans the win by fours that would follow a pass.
    fn plan_threat(&mut self, board: &Board, plies: usize) -> Option<usize> {
        let goal = Goal { attack: Attack::Fours, within: Some(plies) };
        (Situation::of(board) == Situation::Free).then_some(())?;
        let mut passed = board.clone();
        passed.pass();
        self.plan(&mut Solver::new(&passed, goal, self.context))
    }

    /// The real defences, or else one hopeless try, so that the line goes on to its five.
    fn defences(&self, board: &mut Board, has_threat: bool) -> Vec<Point> {
        let mut real = match Situation::of(board) {
            Situation::Decided(_) => Vec::new(),
            open => candidates(board, Role::Defender, open, Attack::Quiet).into_iter().collect(),
        };
        if has_threat {
            board.pass();
            let passed = board.key();
            board.pass();
            real.retain(|&defence| {
                board.play(defence);
                let loses = self.threat_still_wins(board, board.key() ^ passed);
                board.undo();
                !loses
            });
        }
        if !real.is_empty() {
            return real;
        }
        let threatened = [Threats::FIVE, Threats::WINNING_FOUR]
            .map(|threats| board.points_making(!board.side(), threats));
        let tries = threatened.into_iter().flatten();
        let mut tries = tries.chain(board.points_near_stones()).chain(board.empty_points());
        tries.find(|&point| board.is_legal(point)).into_iter().collect()
    }

    /// Whether the fours planned for a pass win here too. `stone` is the difference in the keys.
    fn threat_still_wins(&self, board: &mut Board, stone: u64) -> bool {
        if let Situation::Decided(score) = Situation::of(board) {
            return score.is_win();
        }
        let plan = self.plans.get(&(board.key() ^ stone));
        let Some(plan) = plan.filter(|plan| board.is_legal(plan.attack)) else { return false };

        board.play(plan.attack);
        let wins = match Situation::of(board) {
            Situation::Decided(score) => score.is_loss(),
            Situation::FacingFour(blocks) => blocks.into_iter().all(|block| {
                board.play(block);
                let wins = self.threat_still_wins(board, stone);
                board.undo();
                wins
            }),
            _ => false,
        };
        board.undo();
        wins
    }

    fn write(&self, board: &mut Board, ply: usize, written: &mut AHashSet<u64>, tree: &mut Tree) {
        let Some(plan) = self.plans.get(&board.key()).filter(|_| written.insert(board.key()))
        else {
            return;
        };
        tree.push(ply, Some(plan.attack));
        board.play(plan.attack);
        for &defence in &plan.defences {
            tree.push(ply + 1, defence);
            board.step(defence);
            self.write(board, ply + 2, written, tree);
            board.unstep(defence);
        }
        board.undo();
    }
}
