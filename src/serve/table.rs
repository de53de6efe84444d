//! One table: its two seats, its game and its score. It alone decides what is allowed.

use super::limits::NAME_LETTERS;
use crate::game::{Board, Color, Point, Rule, Size};
use crate::record::{Finish, Forfeit, Record};
use crate::search::Level;

/// Why something was not done, in words for the person who asked.
pub type Refusal = String;

pub fn require(holds: bool, refusal: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal.into()) }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seat {
    Empty,
    /// Two people at one device have the same key.
    Person {
        name: String,
        key: String,
    },
    Computer(Level),
}

impl Seat {
    pub fn person(name: &str, key: &str) -> Result<Self, Refusal> {
        // Marks of direction could turn the text around a name.
        let is_hidden = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let name = name.replace(is_hidden, " ").trim().to_owned();
        require(!name.is_empty(), "Please enter a name.")?;
        let too_long = format!("A name may have {NAME_LETTERS} letters at most.");
        require(name.chars().count() <= NAME_LETTERS, &too_long)?;
        Ok(Self::Person { name, key: key.into() })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Empty => "Empty seat".into(),
            Self::Person { name, .. } => name.clone(),
            Self::Computer(Level::Full) => "Kaya (full strength)".into(),
            Self::Computer(level) => format!("Kaya ({level})"),
        }
    }

    pub fn key(&self) -> Option<&str> {
        if let Self::Person { key, .. } = self { Some(key) } else { None }
    }

    /// The comparison takes as long wherever a guess goes wrong.
    pub fn is_held_by(&self, key: &str) -> bool {
        let differences =
            |own: &str| own.bytes().zip(key.bytes()).fold(0, |all, (a, b)| all | a ^ b);
        self.key().is_some_and(|own| own.len() == key.len() && differences(own) == 0)
    }
}

pub struct Table {
    /// The host's is the first.
    pub seats: [Seat; 2],
    pub board: Board,
    pub result: Option<Finish>,
    /// From 0. The seats take Black in turn.
    pub round: usize,
    /// Each seat's half-points from the earlier rounds.
    earlier: [usize; 2],
    /// Who has asked for the next round.
    pub ready: [bool; 2],
    /// Counts the changes to the game, so that work on an older one can be told and dropped.
    pub version: u64,
}

impl Table {
    pub fn new(rule: Rule, size: Size, seats: [Seat; 2]) -> Self {
        let board = Board::from_moves(rule, size, &[]);
        Self {
            seats,
            board,
            result: None,
            round: 0,
            earlier: [0; 2],
            ready: [false; 2],
            version: 0,
        }
    }

    pub fn color(&self, seat: usize) -> Color {
        Color::after(self.round + seat)
    }

    pub fn seat_of(&self, color: Color) -> usize {
        usize::from(self.color(0) != color)
    }

    /// The seat that is to move, while a game is on.
    pub fn turn(&self) -> Option<usize> {
        let is_on = self.result.is_none() && !self.seats.contains(&Seat::Empty);
        is_on.then(|| self.seat_of(self.board.side()))
    }

    pub fn half_points(&self, seat: usize) -> usize {
        let gain =
            |result: Finish| result.winner.map_or(1, |w| 2 * usize::from(w == self.color(seat)));
        self.earlier[seat] + self.result.map_or(0, gain)
    }

    /// Whether the opponent is, or may yet be, a person at another device.
    pub fn is_remote(&self) -> bool {
        let [host, other] = &self.seats;
        !matches!(other, Seat::Computer(_)) && other.key() != host.key()
    }

    /// The seat of `key`. Of two, the one that is to move.
    fn seat_for(&self, key: &str) -> Result<usize, Refusal> {
        let mover = self.seat_of(self.board.side());
        let seat = [mover, 1 - mover].into_iter().find(|&seat| self.seats[seat].is_held_by(key));
        seat.ok_or_else(|| "You are only watching this table.".into())
    }

    fn require_game(&self) -> Result<(), Refusal> {
        require(self.result.is_none(), "This round is over.")?;
        require(self.turn().is_some(), "The other seat is still empty.")
    }

    pub fn may_move(&self, key: &str) -> Result<(), Refusal> {
        let seat = self.seat_for(key)?;
        self.require_game()?;
        require(self.turn() == Some(seat), "It is not your turn.")
    }

    /// `number` counts from 1. It keeps a move that was sent twice, or late, from being played.
    pub fn play(&mut self, key: &str, point: Point, number: usize) -> Result<(), Refusal> {
        self.may_move(key)?;
        require(number == self.board.moves().len() + 1, "The board has changed meanwhile.")?;
        require(self.board.is_empty(point), &format!("{point} is taken."))?;
        let has_choice = || !self.board.legal(self.board.empty_points()).is_empty();
        if let Some(foul) = self.board.foul(self.board.side(), point).filter(|_| has_choice()) {
            return Err(format!("{point} is forbidden for Black: {}.", foul.name()));
        }
        self.place(point);
        Ok(())
    }

    /// Plays an empty point for the side to move.
    pub fn place(&mut self, point: Point) {
        let winner = self.board.winner_after(point);
        self.board.play(point);
        let is_over = winner.is_some() || self.board.moves_left() == 0;
        self.result = is_over.then_some(Finish { winner, forfeit: None });
        self.version += 1;
    }

    pub fn may_have_help(&self, key: &str) -> Result<(), Refusal> {
        self.seat_for(key)?;
        require(!self.is_remote(), "There is no help in a game with a friend elsewhere.")
    }

    /// How many moves an undo would leave: it takes back the last one that `key` made.
    pub fn may_undo(&self, key: &str) -> Result<usize, Refusal> {
        self.may_have_help(key)?;
        let count = self.board.moves().len();
        if self.result.is_some_and(|result| result.forfeit.is_some()) {
            return Ok(count);
        }
        let is_own = |&place: &usize| self.seats[self.seat_of(Color::after(place))].is_held_by(key);
        (0..count).rfind(is_own).ok_or_else(|| "You have no move to take back.".into())
    }

    pub fn undo(&mut self, key: &str) -> Result<(), Refusal> {
        self.board.rewind_to(self.may_undo(key)?);
        (self.result, self.version) = (None, self.version + 1);
        Ok(())
    }

    pub fn may_resign(&self, key: &str) -> Result<usize, Refusal> {
        let seat = self.seat_for(key)?;
        self.require_game().map(|()| seat)
    }

    pub fn resign(&mut self, key: &str) -> Result<(), Refusal> {
        let winner = Some(!self.color(self.may_resign(key)?));
        self.result = Some(Finish { winner, forfeit: Some(Forfeit::Resignation) });
        self.version += 1;
        Ok(())
    }

    pub fn may_go_on(&self, key: &str) -> Result<usize, Refusal> {
        let seat = self.seat_for(key)?;
        require(self.result.is_some(), "This round is not over.")?;
        require(!self.ready[seat], "Your friend has yet to agree.").map(|()| seat)
    }

    /// A friend elsewhere may still be looking at the board, so both must ask.
    pub fn go_on(&mut self, key: &str) -> Result<(), Refusal> {
        self.ready[self.may_go_on(key)?] = true;
        if !self.is_remote() || self.ready == [true; 2] {
            self.earlier = [0, 1].map(|seat| self.half_points(seat));
            self.board.rewind_to(0);
            (self.result, self.ready) = (None, [false; 2]);
            (self.round, self.version) = (self.round + 1, self.version + 1);
        }
        Ok(())
    }

    pub fn fill_seat(&mut self, seat: Seat) -> Result<(), Refusal> {
        require(self.seats[1] == Seat::Empty, "Both seats are taken, but you can watch.")?;
        (self.seats[1], self.version) = (seat, self.version + 1);
        Ok(())
    }

    pub fn seat_computer(&mut self, key: &str, level: Level) -> Result<(), Refusal> {
        require(self.seats[0].is_held_by(key), "Only the host can seat the computer.")?;
        self.fill_seat(Seat::Computer(level))
    }

    /// The round's game, once it is over.
    pub fn record(&self) -> Result<Record, Refusal> {
        require(self.result.is_some(), "This round is not over.")?;
        Ok(Record {
            date: crate::study::puzzles::today().to_string(),
            rule: Some(self.board.rule()),
            names: Color::BOTH.map(|color| self.seats[self.seat_of(color)].name()),
            moves: self.board.moves().iter().map(|&point| point.into()).collect(),
            result: self.result,
            ..Record::new(self.board.size())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::parse_points;

    /// The host has the key `a`.
    fn table(rule: Rule, size: &str, other: Seat) -> Table {
        Table::new(rule, size.parse().unwrap(), [Seat::person("Ann", "a").unwrap(), other])
    }

    fn play(table: &mut Table, key: &str, moves: &str) -> Result<(), Refusal> {
        let points = parse_points(moves, table.board.size()).unwrap();
        points.into_iter().try_for_each(|p| table.play(key, p, table.board.moves().len() + 1))
    }

    #[test]
    fn nobody_moves_out_of_turn_or_for_another() {
        let mut table = table(Rule::Freestyle, "15", Seat::Empty);
        assert_eq!(play(&mut table, "a", "h8").unwrap_err(), "The other seat is still empty.");
        assert!(table.seat_computer("b", Level::Easy).is_err());
        table.fill_seat(Seat::person("Bo", "b").unwrap()).unwrap();
        assert!(table.fill_seat(Seat::person("Cy", "c").unwrap()).is_err());
        assert_eq!(play(&mut table, "b", "h8").unwrap_err(), "It is not your turn.");
        assert_eq!(play(&mut table, "", "h8").unwrap_err(), "You are only watching this table.");
        assert_eq!(play(&mut table, "a", "h8i9").unwrap_err(), "It is not your turn.");
        assert_eq!(play(&mut table, "b", "h8").unwrap_err(), "h8 is taken.");
        assert!(table.play("b", Point::new(0, 0), 1).is_err());
        assert!(table.undo("a").is_err() && table.may_have_help("b").is_err());
        assert_eq!(table.board.moves().len(), 1);
    }

    #[test]
    fn the_score_runs_on_and_the_first_move_alternates() {
        let mut table = table(Rule::Freestyle, "15", Seat::person("Bo", "b").unwrap());
        table.resign("b").unwrap();
        table.go_on("a").unwrap();
        assert_eq!((table.round, table.go_on("a").is_err()), (0, true));
        table.go_on("b").unwrap();
        assert_eq!((table.turn(), table.color(1)), (Some(1), Color::Black));
        assert_eq!([0, 1].map(|seat| table.half_points(seat)), [2, 0]);
    }

    #[test]
    fn a_full_board_is_a_draw_and_an_undo_takes_a_result_back() {
        let mut table = table(Rule::Freestyle, "5", Seat::person("Bo", "a").unwrap());
        play(&mut table, "a", "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5b5d5e5").unwrap();
        assert_eq!([0, 1].map(|seat| table.half_points(seat)), [1, 1]);
        table.undo("a").unwrap();
        assert_eq!((table.half_points(0), table.board.moves().len()), (0, 24));
    }

    #[test]
    fn an_undo_takes_the_computers_answer_with_it() {
        let mut table = table(Rule::Freestyle, "15", Seat::Computer(Level::Easy));
        play(&mut table, "a", "h8").unwrap();
        table.place(Point::new(0, 0));
        table.undo("a").unwrap();
        assert!(table.board.moves().is_empty() && table.undo("a").is_err());
    }

    #[test]
    fn a_foul_is_refused_by_name() {
        let mut table = table(Rule::Renju, "15", Seat::person("Bo", "a").unwrap());
        let refusal = play(&mut table, "a", "f8a1g8c1h6e1h7g1h8").unwrap_err();
        assert_eq!(refusal, "h8 is forbidden for Black: double three.");
    }
}
