//! What a page can do at a table.

use serde::Deserialize;

use super::refusal::Refusal;
use super::seat::Seat;
use super::session::GameSession;
use crate::game::Point;
use crate::search::Level;

/// An action names the version or the round that its page saw. One that comes twice or too late,
/// after a double click or a lost connection, so does nothing.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Move {
        point: Point,
        version: u64,
    },
    Undo {
        version: u64,
    },
    Resign {
        round: usize,
    },
    Next {
        round: usize,
    },
    Join {
        name: String,
    },
    SeatComputer {
        level: Level,
        version: u64,
    },
    /// Empties the seat of a guest who is not there, for whoever comes next.
    FreeSeat {
        version: u64,
    },
}

/// Whether a seat's holder has the table open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Here,
    Away,
    /// They said that they are going to another table.
    Left,
}

impl GameSession {
    pub fn act(&mut self, key: &str, action: &Action, guest: Presence) -> Result<(), Refusal> {
        match *action {
            Action::Move { version, .. }
            | Action::Undo { version }
            | Action::SeatComputer { version, .. }
            | Action::FreeSeat { version }
                if version != self.version =>
            {
                Ok(())
            }
            Action::Resign { round } | Action::Next { round } if round != self.round => Ok(()),
            Action::Resign { .. } if self.result().is_some() => Ok(()),
            Action::Join { .. } if self.seat_for(key).is_ok() => Ok(()),

            Action::Move { point, .. } => self.play(key, point),
            Action::Undo { .. } => self.undo(key),
            Action::Resign { .. } => self.resign(key),
            Action::Next { .. } => self.go_on(key),
            Action::Join { ref name } => self.fill_seat(Seat::person(name, key)?),
            Action::SeatComputer { level, .. } => self.seat_computer(key, level),
            Action::FreeSeat { .. } => self.free_seat(key, guest),
        }
    }
}
