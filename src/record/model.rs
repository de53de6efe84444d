//! What the file formats can say about a game.

use std::str::FromStr;

use crate::game::{Board, Color, Game, Point, Rule, Size, Tree};

/// A game or a position, with what is known about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The game's name. Like the other texts, it is empty if there is none.
    pub title: String,
    /// When the game was played, usually as `YYYY-MM-DD`.
    pub date: String,
    /// The rule, if the file names one that Kaya knows.
    pub rule: Option<Rule>,
    /// The file's name for a rule that Kaya does not know.
    pub unknown_rule: Option<String>,
    /// The rule that is usual in a format that names none.
    pub usual_rule: Option<Rule>,
    /// What is known of the opening rule, and of the choices made under it.
    pub opening: Opening,
    /// The board's size.
    pub size: Size,
    /// Where row 1 is drawn. It is `None` for pos notation, which programs of both kinds use.
    pub rows: Option<Rows>,
    /// The names of Black and White.
    pub names: [String; 2],
    /// The stones of Black and White that stand before the first move.
    pub stones: [Vec<Point>; 2],
    /// Who has the first move.
    pub first: Color,
    /// The main line. The sides alternate.
    pub moves: Vec<Move>,
    /// The result, as the file states it.
    pub result: Option<Finish>,
    /// A comment on the whole game.
    pub comment: String,
}

/// What a [`Record`] says of its opening.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// The opening rule, as the file names it: `Soosyrv-8`, `Sakata`, `Gomoku - Swap2`.
    pub name: String,
    /// The fifth moves that were offered beside the one that was played.
    pub offers: Vec<Point>,
    /// The swaps, as the file writes them. renju.net and RenjuBase have `R` or `+` for a swap, and
    /// `-` for none.
    pub swaps: String,
}

/// One move of a [`Record`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Move {
    /// Where the stone goes, or `None` for a pass.
    pub point: Option<Point>,
    /// The time that the move took, or 0 if that is unknown.
    pub milliseconds: u64,
    /// A comment on the move.
    pub comment: String,
}

impl From<Option<Point>> for Move {
    fn from(point: Option<Point>) -> Self {
        Self { point, ..Self::default() }
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Some(point).into()
    }
}

/// A game's stated result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Finish {
    /// The winner, or `None` for a draw.
    pub winner: Option<Color>,
    /// How the game was lost, if not on the board.
    pub forfeit: Option<Forfeit>,
}

/// The kinds of loss off the board that the formats tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Forfeit {
    /// The loser ran out of time.
    Time,
    /// The loser resigned.
    Resignation,
    /// Any other cause, such as an illegal move or a crash.
    Other,
}

/// The edge of the board from which rows are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Rows {
    /// Row 1 is at the bottom, as players and their programs have it.
    #[default]
    Bottom,
    /// Row 1 is at the top, as in Piskvork and the Gomocup.
    Top,
}

impl FromStr for Rows {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "bottom" => Ok(Self::Bottom),
            "top" => Ok(Self::Top),
            _ => Err("expected top or bottom"),
        }
    }
}

impl Record {
    /// An empty board, with nothing known about it.
    pub fn new(size: Size) -> Self {
        Self {
            title: String::new(),
            date: String::new(),
            rule: None,
            unknown_rule: None,
            usual_rule: None,
            opening: Opening::default(),
            size,
            rows: None,
            names: Default::default(),
            stones: Default::default(),
            first: Color::Black,
            moves: Vec::new(),
            result: None,
            comment: String::new(),
        }
    }

    /// A game that begins at `board`'s position.
    pub(crate) fn starting_at(board: &Board) -> Self {
        let stones = Color::BOTH.map(|color| board.stones(color).into_iter().collect());
        Self { rule: Some(board.rule()), stones, first: board.side(), ..Self::new(board.size()) }
    }

    /// The points of the moves. `None` is a pass.
    pub fn points(&self) -> Vec<Option<Point>> {
        self.moves.iter().map(|step| step.point).collect()
    }

    /// Who plays the move that follows `moves` others.
    pub fn mover(&self, moves: usize) -> Color {
        Color::after(self.first as usize + moves)
    }

    /// The position before the first move, under freestyle if there is no rule.
    #[cfg(feature = "tools")]
    pub(crate) fn start(&self) -> Board {
        let stones =
            |color: Color| self.stones[color as usize].iter().map(move |&p| (p, color.into()));
        let cells = Color::BOTH.into_iter().flat_map(stones);
        Board::set_up(self.rule.unwrap_or_default(), self.size, cells, self.first)
    }

    /// The moves, as a tree without variations.
    pub(super) fn main_line(&self) -> Tree {
        let mut tree = Tree::default();
        self.moves.iter().enumerate().for_each(|(ply, step)| tree.push(ply, step.point));
        tree
    }

    /// The lines from the left and from the top, counted from 0, at which `point` is drawn. A
    /// record that does not say where row 1 is has it at `usual`.
    pub(super) fn drawn_at(&self, point: Point, usual: Rows) -> [usize; 2] {
        match self.rows.unwrap_or(usual) {
            Rows::Top => [point.x(), point.y()],
            Rows::Bottom => [point.x(), self.size.height() - 1 - point.y()],
        }
    }

    /// Whether Black begins on an empty board. Only SGF holds other games.
    pub(super) fn is_plain(&self) -> bool {
        self.first == Color::Black && self.stones.iter().all(Vec::is_empty)
    }
}

impl From<&Game> for Record {
    fn from(game: &Game) -> Self {
        let mut start = game.clone();
        while start.undo() {}
        Self {
            moves: game.moves().iter().map(|&point| point.into()).collect(),
            result: game.outcome().map(|end| Finish { winner: end.winner(), forfeit: None }),
            ..Self::starting_at(start.board())
        }
    }
}
