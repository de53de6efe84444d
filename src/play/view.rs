//! A session as JSON, for the page of one player or watcher. The page itself knows no rules.

use serde_json::{Value, json};

use super::seat::Seat;
use super::session::GameSession;
use crate::game::{Color, Outcome, Point, Rule};

/// `present` says which seats have a page open.
pub fn of(session: &GameSession, key: &str, present: [bool; 2]) -> Value {
    let game = &session.game;
    let seat = |seat: usize| {
        json!({
            "name": session.seats[seat].name(),
            "color": session.color(seat),
            "score": session.half_points(seat) as f64 / 2.0,
            "away": session.seats[seat].key().is_some() && !present[seat],
            "to_move": session.turn() == Some(seat),
        })
    };
    let is_blacks_turn = session.turn().is_some() && game.side() == Color::Black;
    let forbidden: Vec<_> = game.fouls().filter(|_| is_blacks_turn).map(|foul| foul.0).collect();
    let five = match game.outcome() {
        Some(Outcome::Five(winner)) => game.board().five(winner).into_iter().collect(),
        _ => Vec::new(),
    };
    let (is_open, is_host) = (session.seats[1] == Seat::Empty, session.seats[0].is_held_by(key));
    json!({
        "type": "table",
        "version": session.version,
        "rule": game.rule().name(),
        "rule_text": rule_text(game.rule()),
        "width": game.size().width(),
        "height": game.size().height(),
        "round": session.round + 1,
        "stones": stones(game.board().moves()),
        "side": game.side(),
        "forbidden": forbidden,
        "five": five,
        "seats": [seat(0), seat(1)],
        "status": status(session, key),
        "remote": session.is_remote(),
        "can": {
            "move": session.may_move(key).is_ok(),
            "help": session.may_have_help(key).is_ok(),
            "undo": session.may_undo(key).is_ok(),
            "resign": session.may_resign(key).is_ok(),
            "next": session.may_go_on(key).is_ok(),
            "join": is_open && !is_host,
            "seat_computer": is_open && is_host,
            "save": session.result().is_some(),
        },
    })
}

pub fn stones(moves: &[Point]) -> Value {
    let stone = |(place, point)| json!({ "point": point, "color": Color::after(place) });
    moves.iter().enumerate().map(stone).collect()
}

fn status(session: &GameSession, key: &str) -> String {
    let held = session.seats.each_ref().map(|seat| seat.is_held_by(key));
    let is_you = |seat: usize| held[seat] && !held[1 - seat];
    let name = |seat: usize| session.seats[seat].name();
    let news = match (session.turn(), session.result()) {
        (Some(seat), _) if is_you(seat) => "Your move.".into(),
        (Some(seat), _) if session.seats[seat].key().is_none() => "Kaya is thinking…".into(),
        (Some(seat), _) => format!("{} to move.", name(seat)),
        (None, None) => "Waiting for a second player.".into(),
        (None, Some(result)) => match result.winner.map(|winner| session.seat_of(winner)) {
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
    match (0..2).find(|&seat| session.ready[seat]) {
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
