//! The answers that need no engine: a position under its rule, and the puzzles.

use serde_json::json;

use super::Answer;
use crate::game::{Color, Outcome, Point};
use crate::play::{Refusal, view};
use crate::record::Record;
use crate::study::puzzles::{self, Puzzle};
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};
use crate::study::{five, opening};

pub fn describe(sheet: &Sheet) -> Answer {
    let game = sheet.game()?;
    let status = match game.outcome() {
        None => text!("{0} to move.", game.side()),
        Some(Outcome::Five(winner)) => text!("{0} wins.", winner),
        Some(Outcome::Foul(foul)) => {
            Text::sentences([text!("A forbidden {0}.", foul), text!("{0} wins.", Color::White)])
        }
        Some(_) => text!("A draw."),
    };
    // Black's score in a game that is over, in percent.
    let percent = |end: Outcome| end.winner().map_or(50, |won| 100 * u8::from(won == Color::Black));
    Ok(json!({
        "status": status,
        "result": game.outcome().map(percent),
        "forbidden": view::forbidden(&game),
        "five": five(&game),
        "opening": opening::as_json(opening::named(game.board())),
    }))
}

fn of_day(date: &str) -> Result<Vec<Puzzle>, Refusal> {
    date.parse().map(puzzles::of_day).map_err(Text::plain)
}

pub fn puzzles(date: &str) -> Answer {
    let sheet = |puzzle: Puzzle| {
        let moves = puzzle.moves.into_iter().map(Into::into).collect();
        json!(Sheet::from(Record { moves, ..Record::new(puzzles::SIZE) }))
    };
    Ok(of_day(date)?.into_iter().map(sheet).collect())
}

pub fn try_puzzle(date: &str, puzzle: usize, point: Point) -> Answer {
    let verdict = of_day(date)?.get(puzzle).and_then(|puzzle| puzzle.answer(point));
    verdict.map(|verdict| json!(verdict)).ok_or_else(|| text!("{0} is taken.", point))
}
