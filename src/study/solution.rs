//! Drives the df-pn solver: looks for a VCF, then a VCT, and then for a shorter win.

use super::Effort;
use crate::game::{Board, Threats};
use crate::search::Engine;
use crate::threat::{Attack, Goal, Proof, Verdict};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    Win {
        proof: Proof,
        /// Whether the search has ruled out a shorter win of the kinds asked for.
        is_shortest: bool,
    },
    /// There is no win by fours, or by threes and fours, as asked.
    None,
    Unknown,
}

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct SolveOptions {
    pub only_fours: bool,
    /// Whether to go on after the first win, in search of a shorter one.
    pub shortest: bool,
}

/// Each kind of attack, with `n` for a share of 1/n of the time left. The narrow kinds go first:
/// they are quick to settle, and their wins are easy to follow.
const STAGES: [(Attack, usize); 3] =
    [(Attack::Fours, 2), (Attack::ThreesAndFours, 25), (Attack::Quiet, 1)];

pub fn solve(
    engine: &mut Engine,
    board: &Board,
    options: SolveOptions,
    effort: &Effort,
) -> Solution {
    let schedule = effort.start();
    let stages = if options.only_fours { &[(Attack::Fours, 1)][..] } else { &STAGES };
    let (mut best, mut verdict, mut is_ruled_out) = (None::<Proof>, Verdict::Unknown, false);
    for &(attack, parts) in stages {
        let limits = schedule.limits(parts);
        while best.is_none() || options.shortest {
            let goal = Goal { attack, within: best.as_ref().map(|proof| proof.plies - 1) };
            let nodes;
            (verdict, nodes) = engine.solve_board(board, goal, &limits);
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
