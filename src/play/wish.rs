//! The choices that make a new table.

use serde::Deserialize;

use super::refusal::{Refusal, require};
use super::seat::Seat;
use super::session::GameSession;
use crate::game::{Rule, Size};
use crate::proof::Strategy;
use crate::search::Level;
use crate::study::text::{Text, text};

#[derive(Deserialize)]
pub struct Wish {
    pub rule: Rule,
    pub size: Size,
    /// A level, `perfect`, `friend` at the same device, or `remote`.
    pub opponent: String,
    /// The host's, and that of a friend at the same device.
    pub names: [String; 2],
}

impl Wish {
    /// The table, with `key` in the host's seat.
    pub fn grant(&self, key: &str) -> Result<GameSession, Refusal> {
        let is_perfect = self.opponent == "perfect";
        let other = match self.opponent.as_str() {
            "friend" => Seat::person(&self.names[1], key)?,
            "remote" => Seat::Empty,
            "perfect" => self.require_solved().map(|()| Seat::Computer(Level::Full))?,
            level => Seat::Computer(level.parse().map_err(Text::plain)?),
        };
        let seats = [Seat::person(&self.names[0], key)?, other];
        Ok(GameSession::new(self.rule, self.size, seats, is_perfect))
    }

    fn require_solved(&self) -> Result<(), Refusal> {
        let solved = || Rule::ALL.into_iter().flat_map(Strategy::built_in);
        let names = solved().map(|known| text!("{0} on {1}", known.rule, Text::plain(known.size)));
        let names = names.reduce(|list, last| text!("{0}, {1}", list, last));
        require(
            solved().any(|known| (known.rule, known.size) == (self.rule, self.size)),
            text!("Kaya plays perfectly only in these games: {0}.", Text::sentences(names)),
        )
    }
}
