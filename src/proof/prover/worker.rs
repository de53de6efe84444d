//! One thread of the prover. All threads walk the same tree, and each leaves a defence that another
//! is working on until it has done the rest (ABDADA).

use super::attempts::Frame;
use super::choice::{Chooser, SEARCH_NODE};
use super::shared::{Shared, Solved};
use super::{ArchiveError, Task};
use crate::game::{Point, PointSet};
use crate::proof::{
    Answer, Checker, Line, Node, Plan, Plans, Strategy, VerifyError, Win, strongest_first,
};

/// The work from which a result is kept in the book: some 20 ms.
const WORTH_SAVING: u64 = 80_000;

/// Why the work on a position ends without a plan.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("a position looks too level")]
    Doubt,
    #[error("a position has no win")]
    Hopeless,
    /// The position this many plies into the line has another attack now, or is solved.
    #[error("an earlier position has changed")]
    Unwind(usize),
    #[error("the other defences are left to other runs")]
    ShareDone,
    #[error("the work was stopped")]
    Stopped,
    #[error(transparent)]
    Archive(#[from] ArchiveError),
}

impl From<VerifyError> for Halt {
    fn from(error: VerifyError) -> Self {
        if matches!(error, VerifyError::Refuted { .. }) { Self::Hopeless } else { Self::Stopped }
    }
}

type Proved<T = Plan> = Result<(T, Win), Halt>;

pub struct Worker<'a, 'b> {
    pub task: &'a Task<'a>,
    pub shared: &'a Shared<'b>,
    pub checker: Checker,
    pub chooser: Chooser,
    pub frames: Vec<Frame>,
    /// The length of the line at the first defence.
    top: usize,
}

impl<'a, 'b> Worker<'a, 'b> {
    pub fn new(task: &'a Task, shared: &'a Shared<'b>) -> Self {
        let (line, nodes) =
            (Line::new(task.board, PointSet::default()), task.nodes.unwrap_or(u64::MAX));
        let checker = Checker::new(line, u64::MAX, &shared.stop_signal);
        let chooser = Chooser::new(task.table_bytes / task.threads, nodes, shared);
        Self { task, shared, checker, chooser, frames: Vec::new(), top: 0 }
    }

    pub fn run(mut self) -> Result<Strategy, Halt> {
        let (board, side) = (self.task.board, self.task.board.side());
        let known = self.task.archive.strategy(board)?.map(|strategy| strategy.winner());
        let winner = self.task.winner.or(known);
        let winner =
            winner.unwrap_or_else(|| if self.chooser.favours_mover(board) { side } else { !side });
        self.shared.lock().status.winner = Some(winner);
        self.top = usize::from(winner == side);
        let result = loop {
            match if winner == side { self.attack(Plan::ENDING) } else { self.wait() } {
                Err(Halt::Doubt) => {}
                result => break result,
            }
        };
        log::info!(
            "proving took {} nodes of search and {} of endings and checks",
            self.chooser.nodes,
            self.checker.nodes
        );
        let (plan, win) = result?;
        Strategy::extract(&self.checker.line, &self.shared.lock().plans, plan, &win)
            .ok_or(Halt::Hopeless)
    }

    pub fn work(&self) -> u64 {
        self.checker.nodes + SEARCH_NODE * self.chooser.nodes
    }

    /// The root, if the defender moves first.
    fn wait(&mut self) -> Proved {
        let known = self.known(false)?;
        if let Some(proved) = known.and_then(|known| self.trusted(known)) {
            return Ok(proved);
        }
        let hint = known.and_then(|known| self.shared.lock().plans.node(known.plan));
        let (node, win) = self.defend(hint.unwrap_or_default())?;
        self.publish(&node, &win, WORTH_SAVING).map(|plan| (plan, win))
    }

    /// The attacker's turn. `hint` is the plan of a similar position, which is kept where it works.
    fn attack(&mut self, mut hint: Plan) -> Proved {
        if let Some(win) = self.checker.memory.recall(hint, &self.checker.line, usize::MAX) {
            return Ok((hint, win));
        }
        let is_solved = self.shared.lock().solved.contains_key(&self.checker.line.board.key());
        // With a plan to go by, the search for an ending waits until that has failed.
        let mut may_end = hint != Plan::ENDING || is_solved;
        if !may_end && let Some(win) = self.ending()? {
            return Ok((Plan::ENDING, win));
        }
        let (start, mark, ply) =
            (self.work(), self.checker.memory.mark(), self.checker.line.steps.len());
        let mut setback = None;
        let result = loop {
            if let Some(known) = self.known(true)? {
                if let Some(proved) = self.trusted(known) {
                    break Ok(proved);
                }
                hint = known.plan;
            }
            match self.try_attack(hint, setback.take()) {
                Ok(Ok((node, win))) => {
                    break self.publish(&node, &win, self.work() - start).map(|plan| (plan, win));
                }
                Ok(Err(failed)) => {
                    if std::mem::take(&mut may_end)
                        && let Some(win) = self.ending()?
                    {
                        break Ok((Plan::ENDING, win));
                    }
                    setback = Some(failed);
                }
                Err(Halt::Unwind(to)) if to == ply => {}
                Err(halt) => break Err(halt),
            }
        };
        self.checker.memory.leave(&self.checker.line, mark);
        result
    }

    /// The win by an ending, if the checker finds one.
    fn ending(&mut self) -> Result<Option<Win>, Halt> {
        match self.checker.attack(&Plans::default(), Plan::ENDING, usize::MAX) {
            Err(VerifyError::Refuted { .. }) => Ok(None),
            result => Ok(Some(result?)),
        }
    }

    /// What a thread or the book has for this position, with the winner to move or not.
    fn known(&self, is_attack: bool) -> Result<Option<Solved>, Halt> {
        let line = &self.checker.line;
        if let Some(&solved) = self.shared.lock().solved.get(&line.board.key()) {
            return Ok(Some(solved));
        }
        let stored = self.task.archive.strategy(&line.board)?;
        let stored = stored.filter(|stored| (stored.winner() == stored.side) == is_attack);
        Ok(stored.and_then(|stored| self.shared.lock().import(&stored, line)))
    }

    /// The win by a `known` plan, if that need not be gone through again.
    fn trusted(&self, known: Solved) -> Option<(Plan, Win)> {
        let line = &self.checker.line;
        let claim = known
            .claim
            .filter(|&(_, ghosts)| line.passes == 0 && (ghosts - line.ghosts).is_empty());
        let win = claim.map(|(plies, ghosts)| Win::without_zone(plies, ghosts));
        let win = win.or_else(|| self.checker.memory.recall(known.plan, line, usize::MAX))?;
        Some((known.plan, win))
    }

    /// The defender's turn: mends `node` until it answers every defence.
    pub fn defend(&mut self, mut node: Node) -> Proved<Node> {
        let mut win = self.checker.begin_defence()?;
        let is_top = self.checker.line.steps.len() == self.top;
        let pass = (!self.checker.faces_four())
            .then(|| self.after(None, node.default, false))
            .transpose()?;
        node.default = pass.as_ref().map_or(Plan::ENDING, |&(plan, _)| plan);
        let all = self.checker.defences(node.listed(), pass.as_ref().map(|(_, win)| win), &mut win);
        let defences = if is_top { self.share_of(all) } else { all };

        let mut queue = strongest_first(&self.checker.line.board, defences);
        let mut next = 0;
        while let Some(&defence) = queue.get(next) {
            next += 1;
            let hash = self.checker.line.board.key_after(defence);
            let is_first = self.shared.lock().busy.insert(hash);
            if !is_first && next <= defences.len() {
                queue.push(defence);
                continue;
            }
            let old = node.answer(defence);
            let result = self.after(Some(defence), old.plan, old.is_ghost);
            if is_first {
                self.shared.lock().busy.remove(&hash);
            }
            let (plan, later) = result?;
            if plan != old.plan {
                node.set(Answer { defence, plan, is_ghost: later.ghosts.contains(defence) });
            }
            win.include(Some(defence), &later);
            if is_top {
                self.shared.lock().status.beaten.insert(defence);
            }
        }
        if defences == all { Ok((node, win)) } else { Err(Halt::ShareDone) }
    }

    /// Those of the first `defences` that the task takes on.
    fn share_of(&self, defences: PointSet) -> PointSet {
        // A point's index must not depend on the zone, which may differ between runs.
        let candidates = self.checker.line.without_mirrors(self.checker.line.board.empty_points());
        let taken = candidates.into_iter().zip(0..).filter(|&(_, index)| (self.task.takes)(index));
        let share = taken.map(|(point, _)| point).collect::<PointSet>() & defences;
        self.shared.lock().status.defences = share;
        share
    }

    fn after(&mut self, step: Option<Point>, hint: Plan, is_ghost: bool) -> Proved {
        self.review()?;
        self.checker.line.play(step, is_ghost);
        let result = self.attack(hint);
        self.checker.line.undo();
        result
    }

    /// Makes a plan that took this much `work` known to all.
    fn publish(&mut self, node: &Node, win: &Win, work: u64) -> Result<Plan, Halt> {
        let (line, mut state) = (&self.checker.line, self.shared.lock());
        let (plan, hash) = (state.intern(node), line.board.key());
        state.solved.insert(hash, Solved { plan, claim: Some((win.plies, win.ghosts)) });
        state.attempts.remove(&hash);
        state.status.positions += 1;
        drop(state);
        if line.passes > 0 {
            self.checker.memory.remember(plan, line, win);
        }
        if work >= WORTH_SAVING || line.steps.len() <= self.top + 1 {
            let extract = || Strategy::extract(line, &self.shared.lock().plans, plan, win);
            self.task.archive.save(&line.board, &extract)?;
        }
        Ok(plan)
    }
}
