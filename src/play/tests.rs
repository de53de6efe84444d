use super::Presence::{Away, Here};
use super::*;
use crate::game::{Color, Point, Rule, Size, parse_points};
use crate::record::Finish;
use crate::search::Level;

/// The host has the key `a`.
fn try_table(rule: Rule, size: &str, opponent: &str) -> Result<GameSession, Refusal> {
    let (size, names) = (size.parse().unwrap(), ["Ann", "Bo"].map(String::from));
    Wish { rule, size, opponent: opponent.into(), names }.grant("a")
}

/// A friend elsewhere has the key `b`.
fn table(rule: Rule, size: &str, opponent: &str) -> GameSession {
    let mut session = try_table(rule, size, opponent).unwrap();
    if opponent == "remote" {
        join(&mut session, "b", "Bo").unwrap();
    }
    session
}

fn act(session: &mut GameSession, key: &str, action: Action) -> Result<(), String> {
    session.act(key, &action, Here).map_err(|refusal| refusal.to_string())
}

fn join(session: &mut GameSession, key: &str, name: &str) -> Result<(), String> {
    act(session, key, Action::Join { name: name.into() })
}

fn play(session: &mut GameSession, key: &str, moves: &str) -> Result<(), String> {
    let points = parse_points(moves, session.game.size()).unwrap();
    points.into_iter().try_for_each(|point| {
        let version = session.version;
        act(session, key, Action::Move { point, version })
    })
}

#[test]
fn nobody_moves_out_of_turn_or_for_another() {
    let mut session = try_table(Rule::Freestyle, "15", "remote").unwrap();
    assert_eq!(play(&mut session, "a", "h8").unwrap_err(), "The other seat is still empty.");
    assert!(session.seat_computer("b", Level::Easy).is_err());
    join(&mut session, "b", "Bo").unwrap();
    assert!(join(&mut session, "c", "Cy").is_err());
    assert_eq!(play(&mut session, "b", "h8").unwrap_err(), "It is not your turn.");
    assert_eq!(play(&mut session, "c", "h8").unwrap_err(), "You are only watching this table.");
    assert_eq!(play(&mut session, "a", "h8i9").unwrap_err(), "It is not your turn.");
    assert_eq!(play(&mut session, "b", "h8").unwrap_err(), "h8 is taken.");
    assert!(session.undo("a").is_err() && session.may_have_help("b").is_err());
    assert_eq!(session.game.moves().len(), 1);
}

#[test]
fn an_action_that_comes_twice_counts_once() {
    let mut session = table(Rule::Freestyle, "15", "friend");
    play(&mut session, "a", "h8h9").unwrap();
    let actions = [
        Action::Move { point: Point::new(0, 0), version: 2 },
        Action::Undo { version: 3 },
        Action::Resign { round: 0 },
        Action::Next { round: 0 },
        Action::Join { name: "Cy".into() },
    ];
    for action in actions {
        act(&mut session, "a", action.clone()).unwrap();
        let once = serde_json::to_string(&session).unwrap();
        act(&mut session, "a", action).unwrap();
        assert_eq!(serde_json::to_string(&session).unwrap(), once);
    }
    assert_eq!((session.round, session.version, session.half_points(1)), (1, 6, 2));
}

#[test]
fn a_name_must_show() {
    let mut session = try_table(Rule::Freestyle, "15", "remote").unwrap();
    let blanks =
        ["", " \t", "\u{200b}\u{200d}", "\u{3164}", "\u{115f}", "\u{2800}\u{3000}", "\u{301}"];
    for name in blanks {
        assert_eq!(join(&mut session, "b", name).unwrap_err(), "Please enter a name.", "{name:?}");
    }
    join(&mut session, "b", "小林").unwrap();
}

#[test]
fn the_host_hands_over_the_seat_of_an_absent_guest_alone() {
    let mut session = table(Rule::Freestyle, "15", "remote");
    play(&mut session, "a", "h8").unwrap();
    assert!(session.free_seat("a", Here).is_err() && session.free_seat("b", Away).is_err());
    session.free_seat("a", Away).unwrap();
    join(&mut session, "c", "Bo").unwrap();
    assert!(play(&mut session, "b", "h9").is_err());
    play(&mut session, "c", "h9").unwrap();
}

#[test]
fn the_score_runs_on_and_the_first_move_alternates() {
    let mut session = table(Rule::Freestyle, "15", "remote");
    session.resign("b").unwrap();
    (0..2).for_each(|_| session.go_on("a").unwrap());
    assert_eq!(session.round, 0);
    session.go_on("b").unwrap();
    assert_eq!((session.turn(), session.color(1)), (Some(1), Color::Black));
    assert_eq!([0, 1].map(|seat| session.half_points(seat)), [2, 0]);
}

#[test]
fn the_perfect_opponent_keeps_black_and_needs_a_solved_game() {
    let refusal = try_table(Rule::Freestyle, "11", "perfect").err().unwrap().to_string();
    assert!(refusal.contains("Freestyle on 15x15, Standard on 15x15"), "{refusal}");
    let mut session = table(Rule::Freestyle, "15", "perfect");
    assert_eq!(session.computer_to_move(), Some(Level::Full));
    session.resign("a").unwrap();
    session.go_on("a").unwrap();
    assert_eq!((session.turn(), session.half_points(1)), (Some(1), 2));
}

#[test]
fn a_full_board_is_a_draw_and_an_undo_takes_a_result_back() {
    let mut session = table(Rule::Freestyle, "5", "friend");
    play(&mut session, "a", "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5b5d5e5").unwrap();
    assert_eq!([0, 1].map(|seat| session.half_points(seat)), [1, 1]);
    session.undo("a").unwrap();
    assert_eq!((session.half_points(0), session.game.moves().len()), (0, 24));
}

#[test]
fn an_undo_takes_the_computers_answer_with_it() {
    let mut session = table(Rule::Freestyle, "15", "easy");
    play(&mut session, "a", "h8").unwrap();
    session.play_for_computer(Point::new(1, 1), 0).unwrap();
    session.play_for_computer(Point::new(0, 0), 1).unwrap();
    assert_eq!(session.game.moves()[1..], [Some(Point::new(0, 0))]);
    session.undo("a").unwrap();
    assert!(session.game.moves().is_empty() && session.undo("a").is_err());
}

#[test]
fn renju_is_drawn_at_200_stones_and_stays_so_when_stored() {
    let mut session = table(Rule::Renju, "15", "friend");
    // Pairs of stones, shifted by two in each row, make no line longer than two.
    let color = |point: &Point| Color::after((point.x() + 2 * point.y()) / 2);
    let mut points =
        Color::BOTH.map(|side| Size::FIFTEEN.points().filter(move |p| color(p) == side));
    for number in 0..200 {
        assert_eq!(session.result(), None);
        session.play("a", points[number % 2].next().unwrap()).unwrap();
    }
    let session: GameSession = serde_json::from_value(serde_json::json!(session)).unwrap();
    assert_eq!(session.result(), Some(Finish { winner: None, forfeit: None }));
}

#[test]
fn a_foul_is_refused_by_name() {
    let mut session = table(Rule::Renju, "15", "friend");
    let refusal = play(&mut session, "a", "f8a1g8c1h6e1h7g1h8").unwrap_err();
    assert_eq!(refusal, "h8 is forbidden for Black: double three.");
}
