//! The book, as the analysis board reads and writes it.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::api::Answer;
use crate::book::page::{Page, Row};
use crate::book::{self, Book, Position};
use crate::game::Point;
use crate::play::require;
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};
use crate::study::value::Value;

fn failure(error: book::Error) -> Text {
    text!("The book cannot be used: {0}.", Text::plain(error))
}

pub fn read(book: &Book, sheet: &Sheet) -> Answer {
    let Page { board, entry, moves, .. } =
        Page::of(book, sheet.game()?.board().clone()).map_err(failure)?;
    let row = |row: &Row| {
        json!({
            "point": row.point,
            "mirrors": row.mirrors,
            "value": row.result().map(|result| Value::from(result.score).for_page()),
            "depth": row.result().map(|result| result.depth),
            "claim": row.claim(),
            "games": row.entry.games.count(),
            "games_score": row.entry.games.score(board.side()),
        })
    };
    let entry = entry.unwrap_or_default();
    Ok(json!({
        "moves": moves.iter().map(row).collect::<Json>(),
        "comment": entry.comment,
        "labels": BTreeMap::from_iter(entry.labels),
    }))
}

pub fn write(
    book: &Book,
    sheet: &Sheet,
    comment: String,
    labels: BTreeMap<Point, String>,
) -> Answer {
    require(!book.is_read_only(), text!("Only the server's owner can change the book."))?;
    let is_on_board = labels.keys().all(|&point| sheet.size.contains(point));
    require(is_on_board, Text::plain("A label is off the board."))?;
    let edited = book.edit(&Position::of(sheet.game()?.board()), |entry| {
        let entry = entry.get_or_insert_default();
        (entry.comment, entry.labels) = (comment, labels.into_iter().collect());
    });
    edited.map(Json::from).map_err(failure)
}
