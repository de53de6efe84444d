//! A series of rounds between two seats: who may do what, and the score. The [`Game`] judges each
//! round.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::action::Presence;
use super::refusal::{Refusal, require};
use super::seat::Seat;
use crate::game::{Color, Game, IllegalMove, Point, Rule, Size};
use crate::record::{Finish, Forfeit, Record};
use crate::search::Level;
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};

/// As JSON it is what the server and the static site store, so its fields are a format.
#[derive(Clone, Serialize, Deserialize)]
pub struct GameSession {
    /// The host's is the first.
    pub seats: [Seat; 2],
    /// This round's game.
    #[serde(serialize_with = "write_game", deserialize_with = "read_game")]
    pub game: Game,
    resigned: Option<Color>,
    /// From 0. The seats take Black in turn.
    pub round: usize,
    /// Whether the second seat has Black in every round instead, to play a built-in strategy.
    is_perfect: bool,
    /// Each seat's half-points from the earlier rounds.
    earlier: [usize; 2],
    /// Who has asked for the next round.
    pub ready: [bool; 2],
    /// Counts the changes to the game, so that a search of an older position can be discarded.
    pub version: u64,
}

fn write_game<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    Sheet::from(Record::from(game)).serialize(serializer)
}

fn read_game<'de, D: Deserializer<'de>>(source: D) -> Result<Game, D::Error> {
    Sheet::deserialize(source)?.game().map_err(serde::de::Error::custom)
}

impl GameSession {
    pub fn new(rule: Rule, size: Size, seats: [Seat; 2], is_perfect: bool) -> Self {
        Self {
            seats,
            game: Game::new(rule, size),
            resigned: None,
            round: 0,
            is_perfect,
            earlier: [0; 2],
            ready: [false; 2],
            version: 0,
        }
    }

    /// How the round ended, or `None` while it goes on.
    pub fn result(&self) -> Option<Finish> {
        let resignation =
            |loser: Color| Finish { winner: Some(!loser), forfeit: Some(Forfeit::Resignation) };
        let on_the_board =
            self.game.outcome().map(|end| Finish { winner: end.winner(), forfeit: None });
        self.resigned.map(resignation).or(on_the_board)
    }

    pub fn color(&self, seat: usize) -> Color {
        Color::after(if self.is_perfect { 1 } else { self.round } + seat)
    }

    pub fn seat_of(&self, color: Color) -> usize {
        usize::from(self.color(0) != color)
    }

    /// The seat that is to move, while a game is on.
    pub fn turn(&self) -> Option<usize> {
        let is_on = self.result().is_none() && !self.seats.contains(&Seat::Empty);
        is_on.then(|| self.seat_of(self.game.side()))
    }

    pub fn half_points(&self, seat: usize) -> usize {
        let gain =
            |result: Finish| result.winner.map_or(1, |w| 2 * usize::from(w == self.color(seat)));
        self.earlier[seat] + self.result().map_or(0, gain)
    }

    /// Whether the opponent is, or may yet be, a person at another device.
    pub fn is_remote(&self) -> bool {
        let [host, other] = &self.seats;
        !matches!(other, Seat::Computer(_)) && other.key() != host.key()
    }

    /// The seat of `key`. If it holds both, the one that is to move.
    pub fn seat_for(&self, key: &str) -> Result<usize, Refusal> {
        let mover = self.seat_of(self.game.side());
        let seat = [mover, 1 - mover].into_iter().find(|&seat| self.seats[seat].is_held_by(key));
        seat.ok_or_else(|| text!("You are only watching this table."))
    }

    fn require_game(&self) -> Result<(), Refusal> {
        require(self.result().is_none(), text!("This round is over."))?;
        require(self.turn().is_some(), text!("The other seat is still empty."))
    }

    pub fn may_move(&self, key: &str) -> Result<(), Refusal> {
        let seat = self.seat_for(key)?;
        self.require_game()?;
        require(self.turn() == Some(seat), text!("It is not your turn."))
    }

    pub(super) fn play(&mut self, key: &str, point: Point) -> Result<(), Refusal> {
        self.may_move(key)?;
        // A foul would lose the round, so it is played only if there is no other move.
        let has_choice = || self.game.legal_moves().next().is_some();
        if let Some(foul) = self.game.foul(point).filter(|_| has_choice()) {
            return Err(text!("{0} is forbidden for Black: {1}.", point, foul));
        }
        self.place(point)
    }

    /// Plays the move that the computer found in this `version`, unless the game has changed since.
    pub fn play_for_computer(&mut self, point: Point, version: u64) -> Result<(), Refusal> {
        if version == self.version { self.place(point) } else { Ok(()) }
    }

    fn place(&mut self, point: Point) -> Result<(), Refusal> {
        self.game.play(point).map_err(|illegal| match illegal {
            IllegalMove::Occupied(point) => text!("{0} is taken.", point),
            other => Text::plain(other),
        })?;
        self.version += 1;
        Ok(())
    }

    pub fn may_have_help(&self, key: &str) -> Result<(), Refusal> {
        self.seat_for(key)?;
        require(!self.is_remote(), text!("There is no help in a game with a friend elsewhere."))
    }

    /// How many moves an undo would leave: it takes back the last one that `key` made.
    pub fn may_undo(&self, key: &str) -> Result<usize, Refusal> {
        self.may_have_help(key)?;
        let count = self.game.moves().len();
        if self.resigned.is_some() {
            return Ok(count);
        }
        let is_own = |&place: &usize| self.seats[self.seat_of(Color::after(place))].is_held_by(key);
        (0..count).rfind(is_own).ok_or_else(|| text!("You have no move to take back."))
    }

    pub(super) fn undo(&mut self, key: &str) -> Result<(), Refusal> {
        for _ in self.may_undo(key)?..self.game.moves().len() {
            self.game.undo();
        }
        (self.resigned, self.version) = (None, self.version + 1);
        Ok(())
    }

    pub fn may_resign(&self, key: &str) -> Result<usize, Refusal> {
        let seat = self.seat_for(key)?;
        self.require_game().map(|()| seat)
    }

    pub(super) fn resign(&mut self, key: &str) -> Result<(), Refusal> {
        self.resigned = Some(self.color(self.may_resign(key)?));
        self.version += 1;
        Ok(())
    }

    pub fn may_go_on(&self, key: &str) -> Result<usize, Refusal> {
        let seat = self.seat_for(key)?;
        require(self.result().is_some(), text!("This round is not over.")).map(|()| seat)
    }

    /// A friend elsewhere may still be looking at the board, so both must ask.
    pub(super) fn go_on(&mut self, key: &str) -> Result<(), Refusal> {
        self.ready[self.may_go_on(key)?] = true;
        if !self.is_remote() || self.ready == [true; 2] {
            self.earlier = [0, 1].map(|seat| self.half_points(seat));
            self.game = Game::new(self.game.rule(), self.game.size());
            (self.resigned, self.ready) = (None, [false; 2]);
            (self.round, self.version) = (self.round + 1, self.version + 1);
        }
        Ok(())
    }

    pub(super) fn fill_seat(&mut self, seat: Seat) -> Result<(), Refusal> {
        require(self.seats[1] == Seat::Empty, text!("Both seats are taken, but you can watch."))?;
        (self.seats[1], self.version) = (seat, self.version + 1);
        Ok(())
    }

    pub(super) fn seat_computer(&mut self, key: &str, level: Level) -> Result<(), Refusal> {
        require(self.seats[0].is_held_by(key), text!("Only the host can seat the computer."))?;
        self.fill_seat(Seat::Computer(level))
    }

    pub fn may_free_seat(&self, key: &str, guest: Presence) -> Result<(), Refusal> {
        let is_host = self.seats[0].is_held_by(key) && self.is_remote();
        let is_absent = self.seats[1] != Seat::Empty && guest != Presence::Here;
        require(
            is_host && is_absent,
            text!("Only the host can hand over a seat, while its player is away."),
        )
    }

    pub(super) fn free_seat(&mut self, key: &str, guest: Presence) -> Result<(), Refusal> {
        self.may_free_seat(key, guest)?;
        (self.seats[1], self.ready[1], self.version) = (Seat::Empty, false, self.version + 1);
        Ok(())
    }

    /// The round's game so far.
    pub fn sheet(&self) -> Sheet {
        let names = Color::BOTH.map(|color| self.seats[self.seat_of(color)].name().to_string());
        Sheet { names, result: self.result(), ..Record::from(&self.game).into() }
    }

    /// Makes a `change`, and returns the round's game if that has ended it after a move or more.
    pub fn change(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<Option<Sheet>, Refusal> {
        let was_on = self.result().is_none();
        change(self)?;
        Ok((was_on && self.result().is_some() && !self.game.moves().is_empty())
            .then(|| self.sheet()))
    }
}
