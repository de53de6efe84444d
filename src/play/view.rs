//! A session as JSON, for the page of one player or watcher. The page itself knows no rules.

use serde_json::{Value, json};

use super::action::Presence;
use super::seat::Seat;
use super::session::GameSession;
use crate::game::{Color, Game, Point};
use crate::study::five;
use crate::study::text::{Text, text};

pub fn of(session: &GameSession, key: &str, presence: [Presence; 2]) -> Value {
    let seat = |seat: usize| {
        let is_person = session.seats[seat].key().is_some();
        json!({
            "name": session.seats[seat].name(),
            "color": session.color(seat),
            "score": session.half_points(seat) as f64 / 2.0,
            "presence": if is_person { presence[seat] } else { Presence::Here },
            "to_move": session.turn() == Some(seat),
            "is_you": you(session, key) == Some(seat),
        })
    };
    let (is_open, is_seated) = (session.seats[1] == Seat::Empty, session.seat_for(key).is_ok());
    json!({
        "version": session.version,
        "round": session.round,
        "game": session.sheet(),
        "forbidden": session.turn().map(|_| forbidden(&session.game)).unwrap_or_default(),
        "five": five(&session.game),
        "seats": [seat(0), seat(1)],
        "status": status(session, key, presence),
        "remote": session.is_remote(),
        "seated": is_seated,
        "thinking": session.computer_to_move().is_some(),
        "can": {
            "move": session.may_move(key).is_ok(),
            "help": session.may_have_help(key).is_ok(),
            "undo": session.may_undo(key).is_ok(),
            "resign": session.may_resign(key).is_ok(),
            "next": session.may_go_on(key).is_ok_and(|seat| !session.ready[seat]),
            "join": is_open && !is_seated,
            "seat_computer": is_open && is_seated,
            "free_seat": session.may_free_seat(key, presence[1]).is_ok(),
        },
    })
}

/// The points that the side to move may not play.
pub fn forbidden(game: &Game) -> Vec<Point> {
    let applies = game.outcome().is_none() && game.side() == Color::Black;
    game.fouls().filter(|_| applies).map(|(point, _)| point).collect()
}

/// The seat of `key`, unless it has both or neither.
fn you(session: &GameSession, key: &str) -> Option<usize> {
    let held = session.seats.each_ref().map(|seat| seat.is_held_by(key));
    (0..2).find(|&seat| held[seat] && !held[1 - seat])
}

fn status(session: &GameSession, key: &str, presence: [Presence; 2]) -> Text {
    let (you, name) = (you(session, key), |seat: usize| session.seats[seat].name());
    let news = match (session.turn(), session.result()) {
        (Some(seat), _) if you == Some(seat) => text!("Your move."),
        (Some(_), _) if session.computer_to_move().is_some() => text!("Kaya is thinking…"),
        (Some(seat), _) => text!("{0} to move.", name(seat)),
        (None, None) => text!("Waiting for a second player."),
        (None, Some(end)) => match (end.winner.map(|it| session.seat_of(it)), end.forfeit) {
            (None, _) => text!("A draw."),
            (seat, None) if seat == you => text!("You win!"),
            (seat, Some(_)) if seat == you => text!("You win by resignation!"),
            (Some(seat), None) => text!("{0} wins.", name(seat)),
            (Some(seat), Some(_)) => text!("{0} wins by resignation.", name(seat)),
        },
    };
    let left = (0..2).find(|&seat| presence[seat] == Presence::Left && you != Some(seat));
    let more = match (left, (0..2).find(|&seat| session.ready[seat])) {
        _ if session.seat_for(key).is_err() => Some(text!("You are watching.")),
        (Some(seat), _) => Some(text!("{0} has left the table.", name(seat))),
        (_, Some(seat)) if you == Some(seat) => Some(text!("Waiting for {0}.", name(1 - seat))),
        (_, ready) => ready.map(|seat| text!("{0} wants another round.", name(seat))),
    };
    Text::sentences([news].into_iter().chain(more))
}
