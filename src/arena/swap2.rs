//! The swap2 opening: one engine lays three stones, and the other chooses a colour, or lays two
//! more and leaves the choice to the first.

use std::ops::ControlFlow::{self, Break, Continue};

use super::outcome::{Ending, Reason};
use super::player::{Answer, Failure, Player};
use super::process::Reply;
use super::referee::Referee;
use crate::game::Color;

/// Plays the opening, which the first of `players` begins, and seats them as Black and White.
/// If White was chosen, its move joins `answers`. Breaks with the ending if a fault comes first.
pub fn open(
    referee: &mut Referee,
    players: &mut [Player; 2],
    answers: &mut Vec<Answer>,
) -> ControlFlow<Option<Ending>> {
    let mut seat = Color::Black;
    loop {
        let laid = referee.moves().len();
        let illegal = |detail| Break(Failure::Forfeit(Reason::IllegalMove, detail).of(seat));
        let (reply, time) = match players[seat as usize].negotiate(referee.moves()) {
            Ok(reply) => reply,
            Err(failure) => return Break(failure.of(seat)),
        };
        let (stones, choice) = match (laid, &reply) {
            (3 | 5, Reply::Swap) => (Vec::new(), Some(Color::Black)),
            (3 | 5, Reply::Points { first, more, .. }) if more.is_empty() => {
                (vec![*first], Some(Color::White))
            }
            (0 | 3, Reply::Points { first, more, .. }) if more.len() == 2 - laid / 3 => {
                ([&[*first], &more[..]].concat(), None)
            }
            _ => return illegal(format!("swap2 does not allow this reply to {laid} stones")),
        };
        // So few stones can make neither a five nor a foul.
        if let Some(ending) = stones.into_iter().find_map(|(x, y)| referee.play(x, y)) {
            return illegal(ending.detail);
        }
        if let (Some(_), Reply::Points { first: (x, y), score, .. }) = (choice, reply) {
            answers.push(Answer { x, y, time, score });
        }
        match choice {
            Some(color) => {
                players.rotate_left(usize::from(color != seat));
                return Continue(());
            }
            None => seat = !seat,
        }
    }
}
