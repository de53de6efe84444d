//! `kaya book show`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::option::failure;
use crate::book::page::{Page, Row};
use crate::book::{Analysis, Asserted, Book, Entry, Games};
use crate::cli::study::options::heading;
use crate::cli::study::source::Source;
use crate::cli::terminal::{counted, print, print_json, spaced};
use crate::game::Color;
use crate::record::Rows;
use crate::study::value::Value;
use crate::study::{diagram, move_name};

/// Shows what a book knows of a position and of its moves
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    source: Source,
    /// The book to read
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Prints JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(&self) -> Result<ExitCode> {
        let record = self.source.one()?.record;
        let board = record.to_game()?.board().clone();
        let page = Book::open_read_only(&self.book).and_then(|book| Page::of(&book, board));
        page.with_context(|| failure(&self.book))?
            .print(record.rows.unwrap_or_default(), self.json)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Page {
    pub fn print(&self, rows: Rows, as_json: bool) -> io::Result<()> {
        if as_json { print_json(&self.json()) } else { print(&self.text(rows)) }
    }

    fn text(&self, rows: Rows) -> String {
        let side = self.board.side();
        let mut text =
            format!("{}\n\n{}\n", heading(&self.board), diagram::draw(&self.board, rows));
        let size = counted(self.positions as usize, "position");
        let Some(entry) =
            self.entry.clone().or_else(|| self.moves.first().map(|_| Entry::default()))
        else {
            return text + &format!("The position is not in the book, which has {size}.");
        };
        let best = entry.result().and_then(|result| result.best).map(|best| format!("best {best}"));
        let labels = entry.labels.iter().map(|(point, label)| format!("{point} \"{label}\""));
        let result = entry.result().map(|result| format!("{side}: {}", in_words(result)));
        let facts = result.into_iter().chain(best).chain(games(entry.games, side)).chain(labels);
        let mut paragraphs = vec![facts.collect::<Vec<_>>().join(", "), entry.comment];
        let moves: Vec<_> = self.moves.iter().map(|row| row_text(row, side)).collect();
        paragraphs.extend([moves.join("\n"), format!("The book has {size}.")]);
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        text += &paragraphs.join("\n\n");
        text
    }

    fn json(&self) -> serde_json::Value {
        let side = self.board.side();
        let row = |row: &Row| {
            let mut json = entry_json(&row.entry, row.result(), side);
            json["move"] = json!(move_name(row.point));
            json["mirrors"] = json!(row.mirrors);
            json["label"] = json!(row.label);
            json["line"] = json!(row.line);
            json
        };
        let position = self.entry.as_ref().map(|entry| {
            let mut json = entry_json(entry, entry.result(), side);
            json["best"] = json!(entry.result().and_then(|result| result.best));
            json["labels"] =
                entry.labels.iter().map(|(at, text)| (at.to_string(), &**text)).collect();
            json
        });
        json!({
            "rule": self.board.rule().name(),
            "size": self.board.size().to_string(),
            "side": side,
            "position": position,
            "moves": self.moves.iter().map(row).collect::<Vec<_>>(),
            "positions": self.positions,
        })
    }
}

fn in_words(Analysis { score, depth, .. }: Analysis) -> String {
    let value = Value::from(score);
    value.forced_end().unwrap_or_else(|| format!("{value} at depth {depth}"))
}

fn games(games: Games, side: Color) -> Option<String> {
    let score = games.score(side).map(|score| format!(" scoring {:.0}%", 100.0 * score));
    let count = games.count() as usize;
    (count > 0).then(|| counted(count, "game") + &score.unwrap_or_default())
}

fn row_text(row: &Row, side: Color) -> String {
    /// The moves of a line that are shown.
    const SHOWN: usize = 8;
    let line = spaced(&row.line[..row.line.len().min(SHOWN)]);
    let facts = [
        row.result().map(in_words),
        row.claim().map(|claim| claim.to_string()),
        games(row.entry.games, side),
        (!row.label.is_empty()).then(|| format!("\"{}\"", row.label)),
        row.entry.is_marked.then(|| "marked".into()),
        (!row.entry.comment.is_empty()).then(|| "with a comment".into()),
        (!line.is_empty()).then(|| format!("then {line}")),
    ];
    let (name, facts) = (move_name(row.point), facts.into_iter().flatten().collect::<Vec<_>>());
    let same = (!row.mirrors.is_empty()).then(|| format!(" [{name} = {}]", spaced(&row.mirrors)));
    format!("  {name:4} {}{}", facts.join(", "), same.unwrap_or_default()).trim_end().into()
}

/// `result` and the games' score are for `side`.
fn entry_json(entry: &Entry, result: Option<Analysis>, side: Color) -> serde_json::Value {
    let asserted = entry.asserted.map(|Asserted { label, value, depth, bound }| {
        let label = label.is_ascii_graphic().then_some(char::from(label));
        json!({ "label": label, "value": value, "depth": depth, "bound": bound })
    });
    json!({
        "ev": result.map(|result| result.score.to_string()),
        "expected_score": result.map(|result| (result.score.expected_score() * 1e4).round() / 1e4),
        "depth": result.map(|result| result.depth),
        "asserted": asserted,
        "games": entry.games.count(),
        "games_score": entry.games.score(side),
        "marked": entry.is_marked,
        "comment": entry.comment,
    })
}
