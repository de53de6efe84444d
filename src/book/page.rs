//! A position and its moves, as people are shown them.

use std::cmp::Reverse;

use super::{Analysis, Asserted, Book, Entry, Error, Position};
use crate::game::{Board, Point};
use crate::study::text::{Text, text};
use crate::study::value::Value;

/// A position as the book has it.
pub struct Page {
    pub board: Board,
    pub entry: Option<Entry>,
    /// Best first, and then the most played.
    pub moves: Vec<Row>,
    pub positions: u64,
}

/// One move, with the entry of the position after it.
pub struct Row {
    /// `None` is a pass.
    pub point: Option<Point>,
    pub mirrors: Vec<Point>,
    pub label: String,
    pub entry: Entry,
    /// The best play after it.
    pub line: Vec<Point>,
}

impl Row {
    /// Kaya's result, for the side that plays the move.
    pub fn result(&self) -> Option<Analysis> {
        let Analysis { score, depth, .. } = self.entry.result()?;
        let (score, depth) = (-score.seen_from_root(1), depth.saturating_add(1));
        Some(Analysis { score, depth, best: self.point })
    }

    /// What others say of the move.
    pub fn claim(&self) -> Option<Text> {
        let asserted = self.entry.asserted?;
        let words = [
            (Asserted::WIN, text!("said to win")),
            (Asserted::LOSS, text!("said to lose")),
            (Asserted::DRAW, text!("said to draw")),
            (Asserted::BARRED, text!("barred")),
            (Asserted::FORCED, text!("forced")),
        ];
        let word = words.into_iter().find(|&(label, _)| asserted.is(label));
        let tag = Text::plain(char::from(asserted.label));
        let other = asserted.label.is_ascii_graphic().then(|| text!("tag {0}", tag));
        let value = Text::plain(Value::from(-asserted.estimate()));
        let value = (asserted.bound == Asserted::EXACT).then(|| text!("said to score {0}", value));
        word.map(|(_, word)| word).or(other).or(value)
    }
}

impl Page {
    pub fn of(book: &Book, board: Board) -> Result<Self, Error> {
        let (position, mut moves) = (Position::of(&board), Vec::new());
        let entry = book.get(&position)?;
        let labels = entry.as_ref().map_or(&[][..], |entry| &entry.labels);
        for (point, entry) in book.children(&position)? {
            let mut mirrors: Vec<_> = position.mirrors(point).collect();
            mirrors.sort_unstable();
            mirrors.dedup();
            let label = labels.iter().find(|(at, _)| mirrors.contains(at));
            let label = label.map(|(_, text)| text.clone()).unwrap_or_default();
            if mirrors.remove(0) == point {
                let line = book.best_line(position.after(point))?;
                moves.push(Row { point: Some(point), mirrors, label, entry, line });
            }
        }
        let mut passed = position.clone();
        passed.pass();
        if let Some(entry) = book.get(&passed)? {
            let (mirrors, label, line) = Default::default();
            moves.push(Row { point: None, mirrors, label, entry, line });
        }
        moves.sort_by_key(|row| Reverse((row.result().map(|r| r.score), row.entry.games.count())));
        Ok(Self { board, entry, moves, positions: book.count()? })
    }
}
