//! An opening's name, and the words for what its rule asks and for what Kaya advises.

use serde_json::json;

use super::text::{Text, text};
use crate::game::{Action, Board, Choice, Color, Game, NamedOpening, OpeningRule, Phase, Point};
use crate::search::OpeningAdvice;

/// The fifths that are shown at least, so that the first unplayable one is likely among them.
pub const FIFTHS: usize = 8;

/// The opening that the first moves on `board` make, unless stones were set up or a side passed.
pub fn named(board: &Board) -> Option<NamedOpening> {
    let is_in_turn = |(ply, &point)| board.cell(point) == Color::after(ply).into();
    let is_played = board.moves().len() == board.stone_count()
        && board.moves().iter().take(3).enumerate().all(is_in_turn);
    NamedOpening::of(board.moves(), board.size()).filter(|_| is_played)
}

/// An opening's name and code, or null.
pub fn as_json(opening: Option<NamedOpening>) -> serde_json::Value {
    json!(opening.map(|opening| json!({ "name": opening.name(), "code": opening.code() })))
}

/// The opening that `stones` complete in `game`, if they do.
pub fn completed_by(game: &Game, stones: &[Point]) -> Option<NamedOpening> {
    let laid = game.board().moves();
    NamedOpening::of(&[laid, stones].concat(), game.size()).filter(|_| laid.len() < 3)
}

/// Whether `opening` has nothing left to ask after so many `moves`.
pub fn is_over(opening: OpeningRule, moves: usize) -> bool {
    let ends_in_choice = matches!(opening, OpeningRule::Swap2 | OpeningRule::Taraguchi10);
    moves >= 5 + usize::from(ends_in_choice)
}

pub fn question(game: &Game) -> Text {
    let task = match game.phase() {
        Phase::Lay { stones: 1 } => text!("lay move {0}", game.moves().len() + 1),
        Phase::Lay { stones } => text!("lay {0} stones", stones),
        Phase::Choose { other: None } => text!("choose a colour"),
        Phase::Choose { other: Some(other) } => {
            text!("choose a colour, or {0}", choice(game, other))
        }
        Phase::Declare { .. } => text!("declare the number of fifth moves"),
        Phase::Offer { fifths } => text!("make {0}", offers(fifths)),
        Phase::Keep | Phase::Play => text!("keep an offer"),
    };
    text!("{0} to {1}", game.color_to_act(), task)
}

/// The advised turn, an action at a time.
pub fn turn(game: &Game, advice: &OpeningAdvice) -> Vec<Text> {
    let are_stones = |a: &Action, b: &Action| matches!((a, b), (Action::Play(_), Action::Play(_)));
    let stones = || Text::points(&advice.stones());
    let words = |actions: &[Action]| match &actions[0] {
        Action::Play(_) if game.phase() == Phase::Keep => text!("keep {0}", stones()),
        Action::Play(_) => text!("play {0}", stones()),
        Action::Choose(chosen) => choice(game, *chosen),
        Action::Declare(fifths) => text!("declare {0}", offers(*fifths)),
        Action::Offer(points) => text!("offer {0}", Text::points(points)),
    };
    advice.turn.chunk_by(are_stones).map(words).collect()
}

fn choice(game: &Game, choice: Choice) -> Text {
    match choice {
        Choice::Take(color) if color == game.color_to_act() => text!("stay {0}", color),
        Choice::Take(color) => text!("swap, and take {0}", color),
        Choice::LayTwoMore => text!("lay two more stones"),
        Choice::OfferTen => text!("make {0}", offers(10)),
    }
}

pub fn offers(count: usize) -> Text {
    if count == 1 { text!("1 offer") } else { text!("{0} offers", count) }
}

/// The move 4 that the advice's fifths follow, if it is not on the board yet.
pub fn fourth(advice: &OpeningAdvice) -> Option<Point> {
    let first = advice.candidates.first().filter(|_| !advice.fifths.is_empty());
    first.and_then(|candidate| candidate.stones.last().copied())
}
