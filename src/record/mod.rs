//! Notations and game files. `docs/files.md` says what is read.

mod draft;
mod fields;
pub mod openings;
pub mod pgn;
mod playok;
mod pos;
pub mod psq;
pub mod sgf;
#[cfg(test)]
mod tests;
pub mod text;

use anyhow::{Context, Result, ensure};

use crate::game::{Board, Color, Point, Rule, Size};
pub use draft::{Overrides, Reading};
pub use pos::write as pos;

/// The largest file that is read: some 100,000 games, or a proof of millions of moves.
pub const LARGEST_FILE: u64 = 64 << 20;

/// A game or a position, as the file formats tell it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Empty if it has none, like the other texts.
    pub title: String,
    pub date: String,
    /// `None` where a file does not say.
    pub rule: Option<Rule>,
    pub size: Size,
    /// Black's and White's.
    pub names: [String; 2],
    /// The stones of Black and White that stand before the first move.
    pub stones: [Vec<Point>; 2],
    /// Who has the first move.
    pub first: Color,
    pub moves: Vec<Move>,
    pub result: Option<Finish>,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub point: Point,
    pub milliseconds: u64,
    pub comment: String,
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Self { point, milliseconds: 0, comment: String::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    /// `None` for a draw.
    pub winner: Option<Color>,
    pub forfeit: Option<Forfeit>,
}

/// The kinds of loss off the board that the formats tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Time,
    Resignation,
    Other,
}

impl Record {
    /// An empty board, with nothing known about it.
    pub fn new(size: Size) -> Self {
        Self {
            title: String::new(),
            date: String::new(),
            rule: None,
            size,
            names: Default::default(),
            stones: Default::default(),
            first: Color::Black,
            moves: Vec::new(),
            result: None,
            comment: String::new(),
        }
    }

    /// A game that begins at `board`'s position.
    pub fn starting_at(board: &Board) -> Self {
        let stones = Color::BOTH.map(|color| board.stones(color).into_iter().collect());
        Self { rule: Some(board.rule()), stones, first: board.side(), ..Self::new(board.size()) }
    }

    pub fn points(&self) -> Vec<Point> {
        self.moves.iter().map(|step| step.point).collect()
    }

    /// Who plays the move that follows `moves` others.
    pub fn mover(&self, moves: usize) -> Color {
        Color::after(self.first as usize + moves)
    }

    /// The position before the first move.
    pub fn start(&self) -> Board {
        let stones =
            |color: Color| self.stones[color as usize].iter().map(move |&p| (p, color.into()));
        let cells = Color::BOTH.into_iter().flat_map(stones);
        Board::set_up(self.rule.unwrap_or_default(), self.size, cells, self.first)
    }

    /// Whether it is a game from the empty board, as pos notation and psq know no other.
    pub fn is_plain(&self) -> bool {
        self.first == Color::Black && self.stones.iter().all(Vec::is_empty)
    }
}

/// Every game in a file, whose format is told by its content. There is at least one.
pub fn read(bytes: &[u8], overrides: Overrides) -> Result<Vec<Reading>> {
    let text = text::decode(bytes);
    ensure!(!text.contains('\0'), "it is not text, or is UTF-16 without a byte order mark");
    let start = text.trim_start();
    let drafts = match start.chars().next() {
        _ if start.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky")) => {
            vec![psq::read(&text)?]
        }
        Some('[') => playok::read(&text)?,
        _ if sgf::is_in(&text) => sgf::read(&sgf::decode(bytes).unwrap_or(text))?,
        _ if fields::are_in(&text) => fields::read(&text)?,
        _ if playok::has_tokens(&text) => playok::read(&text)?,
        _ => pos::read(&text)?,
    };
    ensure!(!drafts.is_empty(), "it holds no game");
    let several = drafts.len() > 1;
    let finish = |(number, draft): (usize, draft::Draft)| match draft.finish(overrides) {
        Err(error) if several => Err(error).with_context(|| format!("game {number}")),
        reading => reading,
    };
    let (count, wanted) = (drafts.len(), overrides.game.unwrap_or(1));
    ensure!(wanted <= count, "there is no game {wanted}: the last is game {count}");
    let is_wanted = |(number, _): &(usize, _)| overrides.game.is_none_or(|game| game == *number);
    (1..).zip(drafts).filter(is_wanted).map(finish).collect()
}

/// A position as it is typed: pos notation, `empty`, or fields such as `black=h8 side=white`.
/// Unlike a file, it may not end on an illegal move.
pub fn read_typed(text: &str, overrides: Overrides) -> Result<Reading> {
    let text = if text.trim().is_empty() { "empty" } else { text };
    let reading = read(text.replace('\n', " ").as_bytes(), overrides)?.swap_remove(0);
    reading.cut_short.clone().map_or(Ok(reading), |cause| Err(anyhow::Error::msg(cause)))
}
