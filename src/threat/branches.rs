//! The branches of a node of the threat search: which moves they are, and what they add up to.

use super::defence::three_defences;
use super::goal::Attack;
use super::situation::Situation;
use super::status::{MAX_PROOF_NUMBER, ProofStatus, Role};
use crate::game::{Board, Point, PointSet, Threats};

#[derive(Clone, Copy)]
pub struct Branch {
    pub point: Point,
    pub status: ProofStatus,
}

/// The legal moves that `role` must consider in an undecided position.
pub fn candidates(board: &Board, role: Role, situation: Situation, attack: Attack) -> PointSet {
    let making = |threats| board.points_making(board.side(), threats);
    let moves = match (situation, role, attack) {
        // The attacker's block need not threaten, but then an earlier threat must still stand.
        (Situation::FacingFour(blocks), ..) => return blocks.into_iter().collect(),
        (Situation::Free, Role::Defender, _) => board.empty_points(),
        (_, Role::Defender, _) => three_defences(board) | making(Threats::FOUR),
        (_, Role::Attacker, Attack::Fours) => making(Threats::FOUR),
        (Situation::FacingThree, _, Attack::Quiet) => three_defences(board) | making(Threats::FOUR),
        (_, _, Attack::Quiet) => {
            board.points_near_stones() | making(Threats::THREE | Threats::FOUR)
        }
        (Situation::FacingThree, ..) => {
            making(Threats::THREE) & three_defences(board) | making(Threats::FOUR)
        }
        _ => making(Threats::THREE | Threats::FOUR),
    };
    board.legal(moves)
}

/// A node's status from those of its branches, the most proving one for `role`, and the
/// number of the next best. The mover needs one branch, and the other side needs them all.
pub fn back_up(branches: &[Branch], role: Role) -> (ProofStatus, usize, f32) {
    /// For each mover, how far the branches after the hardest count for the other side. Most fall
    /// to the same lines, so a plain sum would count that work many times.
    const INDEPENDENCE: [f32; 2] = [0.1, 0.6];
    let (mut best, mut least, mut second) = (0, f32::INFINITY, f32::INFINITY);
    let (mut sum, mut hardest) = (0.0, 0.0_f32);
    for (place, branch) in branches.iter().enumerate() {
        let number = branch.status.number(role);
        second = second.min(number.max(least));
        if number < least {
            (best, least) = (place, number);
        }
        let other = branch.status.number(role.other());
        (sum, hardest) = (sum + other, hardest.max(other));
    }
    let share = INDEPENDENCE[role as usize];
    let total = share * sum + (1.0 - share) * hardest;
    let wins = || {
        branches.iter().filter_map(|branch| match branch.status {
            ProofStatus::Won { plies, .. } => Some((plies + 1, Some(branch.point))),
            _ => None,
        })
    };
    let won = |(plies, best)| ProofStatus::Won { best, plies };
    let status = match (role, least == 0.0, total == 0.0) {
        (Role::Attacker, true, _) => wins().min().map_or(ProofStatus::Refuted, won),
        // Every move that is not a branch loses to a four that cannot be stopped.
        (Role::Defender, _, true) => won(wins().max().map_or((4, None), |(n, p)| (n.max(4), p))),
        (_, true, _) | (_, _, true) => ProofStatus::Refuted,
        (Role::Attacker, ..) => ProofStatus::Open([least, total.min(MAX_PROOF_NUMBER)]),
        (Role::Defender, ..) => ProofStatus::Open([total.min(MAX_PROOF_NUMBER), least]),
    };
    (status, best, second)
}

/// The status after a move of this `logit` that `makes` these threats, from a position of this
/// `value` to the mover. The numbers are estimated in doublings.
pub fn initial_status(role: Role, value: i32, logit: i32, makes: Threats) -> ProofStatus {
    /// The points of value, and the logit, that halve the mover's number.
    const VALUE: f32 = 290.0;
    const LOGIT: f32 = 24.0;
    /// The logit that doubles the other side's number against an attack, and against a defence.
    const RESISTANCE: [f32; 2] = [50.0, 12.0];
    /// The doublings that an attack costs if it is quiet.
    const QUIET: f32 = 0.5;
    let (value, logit) = (value as f32 / VALUE, logit.max(-256) as f32);
    let is_slow = role == Role::Attacker && !makes.has(Threats::FOUR | Threats::THREE);
    let own = exp2(QUIET * f32::from(is_slow) - value - logit / LOGIT);
    let other = exp2(value + logit / RESISTANCE[role as usize]);
    ProofStatus::Open(if role == Role::Attacker { [own, other] } else { [other, own] })
}

/// Nearly 2 to the `power`, and exactly the same on every CPU.
fn exp2(power: f32) -> f32 {
    f32::from_bits(((power + 127.0) * (1 << 23) as f32) as u32)
}
