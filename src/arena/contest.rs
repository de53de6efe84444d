//! One game between two running engines.

use super::brain::{Answer, Brain, Failure};
use super::referee::Referee;
use super::result::Ending;
use crate::game::Phase;

/// Asks `brains`, the game's first and second, for their turns until it ends. Returns `None` if it
/// is broken off. `answers` gets the moves that follow the opening.
pub fn play(
    referee: &mut Referee,
    brains: &mut [Brain; 2],
    answers: &mut Vec<Answer>,
) -> Option<Ending> {
    loop {
        let brain = &mut brains[referee.game().player_to_act() as usize];
        let (stones, is_opening) = (referee.moves().len(), referee.game().phase() != Phase::Play);
        let ask = if is_opening { Brain::negotiate } else { Brain::choose };
        let answer = match ask(brain, referee.moves()) {
            Ok(answer) => answer,
            Err(Failure::Forfeit(reason, detail)) => return Some(referee.forfeit(reason, detail)),
            Err(Failure::Stopped | Failure::RunnerSuspended) => return None,
        };
        let ending = match answer.points[..] {
            [(x, y), ..] if !is_opening => referee.play(x, y),
            _ => referee.play_swap2(&answer.points),
        };
        // Stones that are laid together belong to the opening.
        if referee.moves().len() == stones + 1 {
            answers.push(answer);
        }
        if ending.is_some() {
            return ending;
        }
    }
}
