//! The attacks that are under way in a thread's line, and when they are thought over.

use super::choice::{Attempt, Cause, SEARCH_NODE};
use super::worker::{Halt, Worker};
use crate::game::Point;
use crate::proof::{Node, Plan, Win};

/// The nodes of a search from which its choice is kept in the book.
const WORTH_RESUMING: u64 = 64_000;

/// An attack that has not worked, and why.
type Setback = (Attempt, Cause);

/// A position of the line in which an attack is being tried.
pub struct Frame {
    hash: u64,
    ply: usize,
    attempt: Attempt,
    /// The thread's work when the attempt began.
    start: u64,
    /// Whether the position was solved before, so that its plan is only being gone through.
    is_known: bool,
}

impl Worker<'_, '_> {
    /// Tries one attack, after the last has suffered a `setback`. The inner error is its own.
    pub(super) fn try_attack(
        &mut self,
        hint: Plan,
        setback: Option<Setback>,
    ) -> Result<Result<(Node, Win), Setback>, Halt> {
        let hint = self.shared.lock().plans.node(hint).unwrap_or_default();
        let attempt = self.attempt(hint.attack, setback)?;
        let (hash, ply) = (self.checker.line.board.key(), self.checker.line.steps.len());
        let attack = Some(attempt.attack);
        let hint = if hint.attack == attack { hint } else { Node { attack, ..Node::default() } };
        let (_, mut win) = self.checker.begin_attack(attack)?;

        let mut state = self.shared.lock();
        let is_known = state.solved.contains_key(&hash);
        if ply == 0 {
            state.status.begin(attempt.attack);
        }
        drop(state);
        self.frames.push(Frame { hash, ply, attempt, start: self.work(), is_known });
        self.checker.line.play(attack, false);
        let later = self.defend(hint);
        self.checker.line.undo();
        let attempt = self.frames.pop().map_or(attempt, |frame| frame.attempt);
        match later {
            Ok((node, later)) => {
                win.include(attack, &later);
                Ok(Ok((node, win)))
            }
            Err(Halt::Doubt) => Ok(Err((attempt, Cause::Doubt))),
            Err(Halt::Hopeless) => Ok(Err((attempt, Cause::Failure))),
            Err(halt) => Err(halt),
        }
    }

    /// The attack to try now: the one under way, or else the one `hinted`, or else the engine's.
    fn attempt(
        &mut self,
        hinted: Option<Point>,
        setback: Option<Setback>,
    ) -> Result<Attempt, Halt> {
        let (board, ply) = (&self.checker.line.board, self.checker.line.steps.len());
        let (hash, has_failed) = (board.key(), setback.is_some());
        let mut last = self.shared.lock().attempts.get(&hash).copied();
        let mut cause = Cause::Effort;
        match setback {
            // Another thread may have dealt with the same setback.
            Some((own, why)) if last.is_none_or(|last| last.nodes <= own.nodes) => {
                (last, cause) = (Some(own.unripe()), why);
            }
            None if last.is_none() => {
                let resumed = self.task.archive.attempt(board)?;
                let hinted = hinted.filter(|&point| board.is_legal(point)).map(Attempt::borrowed);
                last = resumed.map(|(attack, nodes)| Attempt::new(attack, nodes)).or(hinted);
            }
            _ => {}
        }
        loop {
            if let Some(attempt) = last.filter(|last| last.is_ripe) {
                return Ok(attempt);
            }
            self.review()?;
            // Rather than repeat another thread's deeper search, start on the best move so far.
            let best = last.filter(|last| !has_failed && last.is_promising());
            if let Some(attempt) = best.filter(|_| self.is_being_searched(hash)) {
                return Ok(attempt);
            }
            let attempt = self.choose(ply, last, std::mem::replace(&mut cause, Cause::Effort))?;
            if attempt.is_doubtful() {
                return Err(Halt::Doubt);
            }
            last = Some(attempt);
        }
    }

    /// Searches the position `ply` moves into the line, and tells the others of the choice.
    fn choose(&mut self, ply: usize, last: Option<Attempt>, cause: Cause) -> Result<Attempt, Halt> {
        let mut line = self.checker.line.clone();
        line.rewind_to(ply);
        // The network would read the order of the moves, with its passes.
        let board = line.board.with_side(line.board.side());
        self.shared.lock().searching.insert(board.key());
        let chosen = self.chooser.choose(&board, last, cause);
        self.check_limits()?;
        let mut state = self.shared.lock();
        state.searching.remove(&board.key());
        let attempt = chosen.ok_or(Halt::Hopeless)?;
        let kept = state.attempts.entry(board.key()).or_insert(attempt);
        // Another thread may have searched it meanwhile.
        if kept.nodes < attempt.nodes {
            *kept = attempt;
        }
        let attempt = *kept;
        log::debug!("after {:?}: {cause:?}, then {attempt:?}", line.steps);
        if ply == 0 {
            state.status.looks_level = attempt.looks_level;
        }
        if ply == 0 && attempt.is_promising() {
            state.status.begin(attempt.attack);
        }
        state.status.line = line.steps;
        drop(state);
        if attempt.is_ripe && attempt.nodes >= WORTH_RESUMING {
            self.task.archive.save_attempt(&board, attempt.attack, attempt.nodes)?;
        }
        Ok(attempt)
    }

    fn is_being_searched(&self, hash: u64) -> bool {
        self.shared.lock().searching.contains(&hash)
    }

    fn check_limits(&self) -> Result<(), Halt> {
        self.shared.tick();
        let is_spent = self.task.nodes.is_some_and(|nodes| self.work() / SEARCH_NODE >= nodes);
        if is_spent || self.shared.stop_signal.is_stopped() { Err(Halt::Stopped) } else { Ok(()) }
    }

    /// Searches again where an attack of the line has used up its allowance, and unwinds to the
    /// first position that now has another attack, or that another thread has solved.
    pub(super) fn review(&mut self) -> Result<(), Halt> {
        self.check_limits()?;
        for index in 0..self.frames.len() {
            let Frame { hash, ply, attempt, start, is_known } = self.frames[index];
            let (newer, is_solved) = {
                let state = self.shared.lock();
                let newer = state.attempts.get(&hash).filter(|other| other.nodes > attempt.nodes);
                (newer.copied(), state.solved.contains_key(&hash))
            };
            if is_solved && !is_known {
                return Err(Halt::Unwind(ply));
            }
            let newer = match newer {
                None if self.work() - start > attempt.allowance()
                    && !self.is_being_searched(hash) =>
                {
                    match self.choose(ply, Some(attempt), Cause::Effort) {
                        Err(Halt::Hopeless) => attempt.unripe(),
                        chosen => chosen?,
                    }
                }
                None => continue,
                Some(newer) => newer,
            };
            if newer.attack != attempt.attack || !newer.is_ripe {
                self.shared.lock().attempts.entry(hash).or_insert(newer).is_ripe &= newer.is_ripe;
                return Err(Halt::Unwind(ply));
            }
            (self.frames[index].attempt, self.frames[index].start) = (newer, self.work());
        }
        Ok(())
    }
}
