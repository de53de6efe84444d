//! A table as one visitor's page is told of it. The page works nothing out for itself.

use serde_json::{Value, json};

use super::table::{Seat, Table};
use crate::game::{Color, Point, Rule};

/// `present` says which seats have a page open.
pub fn of(table: &Table, key: &str, present: [bool; 2]) -> Value {
    let board = &table.board;
    let seat = |seat: usize| {
        json!({
            "name": table.seats[seat].name(),
            "color": table.color(seat),
            "score": table.half_points(seat) as f64 / 2.0,
            "away": table.seats[seat].key().is_some() && !present[seat],
            "to_move": table.turn() == Some(seat),
        })
    };
    let empty = board.empty_points();
    let forbidden = table.turn().map(|_| empty - board.legal(empty)).unwrap_or_default();
    let five = table.result.and_then(|result| result.winner).map(|winner| board.five(winner));
    let (is_open, is_host) = (table.seats[1] == Seat::Empty, table.seats[0].is_held_by(key));
    json!({
        "type": "table",
        "version": table.version,
        "rule": board.rule().name(),
        "rule_text": rule_text(board.rule()),
        "width": board.size().width(),
        "height": board.size().height(),
        "round": table.round + 1,
        "stones": stones(board.moves()),
        "side": board.side(),
        "forbidden": forbidden.into_iter().collect::<Vec<_>>(),
        "five": five.into_iter().flatten().collect::<Vec<_>>(),
        "seats": [seat(0), seat(1)],
        "status": status(table, key),
        "remote": table.is_remote(),
        "can": {
            "move": table.may_move(key).is_ok(),
            "help": table.may_have_help(key).is_ok(),
            "undo": table.may_undo(key).is_ok(),
            "resign": table.may_resign(key).is_ok(),
            "next": table.may_go_on(key).is_ok(),
            "join": is_open && !is_host,
            "seat_computer": is_open && is_host,
            "save": table.result.is_some(),
        },
    })
}

pub fn stones(moves: &[Point]) -> Value {
    let stone = |(place, point)| json!({ "point": point, "color": Color::after(place) });
    moves.iter().enumerate().map(stone).collect()
}

fn status(table: &Table, key: &str) -> String {
    let held = table.seats.each_ref().map(|seat| seat.is_held_by(key));
    let is_you = |seat: usize| held[seat] && !held[1 - seat];
    let name = |seat: usize| table.seats[seat].name();
    let news = match (table.turn(), table.result) {
        (Some(seat), _) if is_you(seat) => "Your move.".into(),
        (Some(seat), _) if table.seats[seat].key().is_none() => "Kaya is thinking…".into(),
        (Some(seat), _) => format!("{} to move.", name(seat)),
        (None, None) => "Waiting for a second player.".into(),
        (None, Some(result)) => match result.winner.map(|winner| table.seat_of(winner)) {
            None => "A draw.".into(),
            Some(seat) => {
                let how = if result.forfeit.is_some() { " by resignation" } else { "" };
                if is_you(seat) {
                    format!("You win{how}!")
                } else {
                    format!("{} wins{how}.", name(seat))
                }
            }
        },
    };
    match (0..2).find(|&seat| table.ready[seat]) {
        _ if held == [false; 2] => format!("{news} You are watching."),
        Some(seat) if held[seat] => format!("{news} Waiting for {}.", name(1 - seat)),
        Some(seat) => format!("{news} {} wants another round.", name(seat)),
        None => news,
    }
}

fn rule_text(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "Five or more in a row wins.",
        Rule::Standard => "Exactly five in a row wins; six does not.",
        Rule::Renju => {
            "Five wins. Black may not make a double three, a double four or six in a row."
        }
        Rule::Caro => "Five wins unless it is blocked at both ends; six always wins.",
        Rule::ExactCaro => "Exactly five wins, unless it is blocked at both ends.",
    }
}
