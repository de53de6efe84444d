//! Drives the df-pn solver: looks for a VCF, then a VCT, and then for a shorter win. Failing that,
//! the prover gets the time that is left.

use super::{Effort, Schedule};
use crate::game::{Board, Point, Threats};
use crate::proof::Strategy;
use crate::proof::prover::{Archive, ArchiveError, Outcome, Task, prove};
use crate::search::{Engine, Resources};
use crate::threat::{Attack, Goal, Proof, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    Win {
        proof: Proof,
        /// Whether the search has ruled out a shorter win of the kinds asked for.
        is_shortest: bool,
    },
    /// A win that the prover found, by any moves.
    QuietWin(Box<Strategy>),
    /// There is no win by fours, or by threes and fours, as asked, and the prover saw no promise.
    None,
    Unknown,
}

impl Solution {
    /// A game to the five, if there is a win.
    pub fn main_line(&self) -> Vec<Point> {
        match self {
            Self::Win { proof, .. } => proof.tree.main_line(),
            Self::QuietWin(strategy) => strategy.main_line(),
            Self::None | Self::Unknown => Vec::new(),
        }
    }
}

/// What to look for.
#[derive(Clone, Copy, Default)]
pub struct SolveOptions<'a> {
    pub only_fours: bool,
    /// Whether to go on after the first win, in search of a shorter one.
    pub shortest: bool,
    /// What the prover may use, if it is to run.
    pub prover: Option<Resources>,
    pub archive: Option<&'a dyn Archive>,
}

/// Each kind of attack, with `n` for a share of 1/n of the time left. The narrow kinds go first:
/// they are quick to settle, and their wins are easy to follow.
const STAGES: [(Attack, usize); 3] =
    [(Attack::Fours, 2), (Attack::ThreesAndFours, 25), (Attack::Quiet, 1)];
/// The same for the search for a first win by quiet threats, if the prover is to follow it.
const BEFORE_PROVER: usize = 2;

pub fn solve(
    engine: &mut Engine,
    board: &Board,
    options: SolveOptions,
    effort: &Effort,
) -> Result<Solution, ArchiveError> {
    let (schedule, prover) = (effort.start(), options.prover.filter(|_| !options.only_fours));
    let solution = solve_by_threats(engine, board, SolveOptions { prover, ..options }, &schedule);
    let Some(Resources { table_bytes, threads }) =
        prover.filter(|_| !matches!(solution, Solution::Win { .. }))
    else {
        return Ok(solution);
    };
    let task = Task {
        board,
        winner: Some(board.side()),
        archive: options.archive.unwrap_or(&()),
        takes: &|_| true,
        threads,
        table_bytes,
        time: effort.nodes.is_none().then(|| schedule.time_left()),
        stopwatch: effort.clock.lap(),
        nodes: effort.nodes,
        stop_signal: &effort.stop_signal,
    };
    let mut may_win = true;
    Ok(match prove(&task, |status| may_win = status.attack.is_some() || !status.looks_level)? {
        Outcome::Proved(strategy) => Solution::QuietWin(strategy),
        Outcome::Stopped if may_win => Solution::Unknown,
        _ => solution,
    })
}

fn solve_by_threats(
    engine: &mut Engine,
    board: &Board,
    options: SolveOptions,
    schedule: &Schedule,
) -> Solution {
    let stages = if options.only_fours { &[(Attack::Fours, 1)][..] } else { &STAGES };
    let (mut best, mut verdict, mut is_ruled_out) = (None::<Proof>, Verdict::Unknown, false);
    for &(attack, parts) in stages {
        let limits = schedule.limits(parts);
        let first_limits = schedule.limits(parts.max(BEFORE_PROVER));
        while best.is_none() || options.shortest {
            let limits =
                if best.is_none() && options.prover.is_some() { &first_limits } else { &limits };
            let goal = Goal { attack, within: best.as_ref().map(|proof| proof.plies - 1) };
            let nodes;
            (verdict, nodes) = engine.solve_board(board, goal, limits);
            log::info!("{goal:?}: {verdict:?} after {nodes} nodes");
            let is_won = matches!(verdict, Verdict::Win { .. });
            let proof = is_won.then(|| engine.prove(board, goal)).flatten();
            match proof.filter(|proof| goal.within.is_none_or(|plies| proof.plies <= plies)) {
                Some(proof) => best = Some(proof),
                None => break,
            }
        }
        is_ruled_out |=
            verdict == Verdict::NoWin && (options.only_fours || attack != Attack::Fours);
    }
    match best {
        Some(proof) => Solution::Win { proof, is_shortest: verdict == Verdict::NoWin },
        None if is_ruled_out => Solution::None,
        None => Solution::Unknown,
    }
}

/// The narrowest kind of attack that describes a proof.
pub fn attack_of(board: &Board, proof: &Proof) -> Attack {
    let (mut board, depth, mut widest) = (board.clone(), board.moves().len(), Attack::Fours);
    let attacker = board.side();
    for step in proof.tree.steps() {
        let Some(point) = step.point else { return Attack::Quiet };
        board.rewind_to(depth + step.ply);
        let is_five = board.threats(attacker, point).has(Threats::FIVE);
        board.play(point);
        if board.side() != attacker && !is_five && !board.can_make(attacker, Threats::FIVE) {
            if !board.can_make(attacker, Threats::WINNING_FOUR) {
                return Attack::Quiet;
            }
            widest = Attack::ThreesAndFours;
        }
    }
    widest
}
