//! A game or a position as the pages have it, and as a table's finished games are stored.

use serde::{Deserialize, Serialize};

use super::text::Text;
use crate::game::{Color, Game, OpeningRule, Point, Rule, Size};
use crate::record::{Finish, Record, Rows};

/// A [`Record`], less what no page shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    pub rule: Rule,
    pub size: Size,
    #[serde(default)]
    pub rows: Rows,
    /// Black's and White's, before the first move.
    #[serde(default)]
    pub stones: [Vec<Point>; 2],
    #[serde(default = "black")]
    pub first: Color,
    /// `None` is a pass.
    pub moves: Vec<Option<Point>>,
    #[serde(default)]
    pub opening_rule: Option<OpeningRule>,
    #[serde(default)]
    pub names: [String; 2],
    #[serde(default)]
    pub result: Option<Finish>,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub date: String,
}

fn black() -> Color {
    Color::Black
}

impl Sheet {
    pub fn record(&self) -> Record {
        let Self { rule, size, rows, stones, first, names, result, title, date, .. } = self.clone();
        let moves = self.moves.iter().map(|&step| step.into()).collect();
        let (rule, rows, blank) = (Some(rule), Some(rows), Record::new(size));
        let mut record =
            Record { rule, rows, stones, first, moves, names, result, title, date, ..blank };
        self.opening_rule.into_iter().for_each(|opening| record.set_opening_rule(opening));
        record
    }

    /// The game, up to where its rule ends it.
    pub fn game(&self) -> Result<Game, Text> {
        self.record().to_game().map_err(Text::plain)
    }
}

impl From<Record> for Sheet {
    fn from(record: Record) -> Self {
        let (moves, opening_rule) = (record.points(), record.opening_rule());
        let Record { rule, size, rows, stones, first, names, result, title, date, .. } = record;
        let (rule, rows) = (rule.unwrap_or_default(), rows.unwrap_or_default());
        Self { rule, size, rows, stones, first, moves, opening_rule, names, result, title, date }
    }
}
