//! Says what each move of a forced line does.

use super::shapes::{Name, made_by, threats};
use super::text::{Text, text};
use crate::game::{Board, Color, Point, Threats};
use crate::resources::Budget;
use crate::threat::{Situation, quick_win};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Remark {
    pub color: Color,
    pub point: Point,
    pub text: String,
}

pub fn line(board: &Board, moves: &[Point]) -> Vec<Remark> {
    let mut board = board.clone();
    let remark = |&point: &Point| {
        let (color, text) = (board.side(), describe(&board, point).to_string());
        board.play(point);
        Remark { color, point, text }
    };
    moves.iter().map(remark).collect()
}

/// Whether a move makes a three or a four, or has one to answer.
pub fn is_forcing(board: &Board, point: Point) -> bool {
    Situation::of(board) != Situation::Free || made_by(board, board.side(), point).is_some()
}

/// What a move by the side to move does, to follow its point in a sentence.
pub fn describe(board: &Board, point: Point) -> Text {
    let own = board.side();
    let made = made_by(board, own, point);
    let fives = board.points_making(!own, Threats::FIVE);
    let answer = match Situation::of(board) {
        _ if made == Some(Name::Five) => return text!("makes five and wins"),
        Situation::FacingFour(blocks) if blocks.contains(&point) => {
            Some(text!("must block the four"))
        }
        Situation::Decided(score) if score.is_loss() => {
            let mut fouls =
                fives.into_iter().filter_map(|five| Some((five, board.foul(own, five)?)));
            return match fouls.next().filter(|_| fives.len() == 1) {
                Some((five, foul)) => {
                    text!("cannot block: {0} is a forbidden {1}", five, foul)
                }
                None => text!("cannot stop every five"),
            };
        }
        Situation::FacingThree => Some(answer_to_three(board, point)),
        _ => None,
    };
    match (answer, made.map(Name::with_article)) {
        (Some(answer), Some(made)) => text!("makes {0}, and {1}", made, answer),
        (None, Some(made)) => text!("makes {0}", made),
        (answer, None) => answer.unwrap_or_else(|| describe_quiet(board, point)),
    }
}

fn describe_quiet(board: &Board, point: Point) -> Text {
    let budget = Budget::of_nodes(u64::MAX);
    let threat = |board: &Board, attacker| {
        let mut board = board.with_side(attacker);
        let first = quick_win(&mut board, &mut budget.meter()).map(|(first, _)| first);
        let double = || board.points_making(attacker, Threats::DOUBLE_THREE).into_iter().next();
        first.or_else(double)
    };
    let (own, mut after) = (board.side(), board.clone());
    after.play(point);
    match (threat(board, !own), threat(&after, own)) {
        (Some(_), _) => text!("answers the threat"),
        (None, Some(first)) => text!("threatens to win from {0}", first),
        (None, None) => text!("is a quiet move"),
    }
}

fn answer_to_three(board: &Board, point: Point) -> Text {
    let mut after = board.clone();
    after.play(point);
    let is_stopped =
        after.legal(after.points_making(after.side(), Threats::WINNING_FOUR)).is_empty();
    match is_stopped {
        true => text!("stops the {0}", threat_name(board)),
        false if after.can_make(board.side(), Threats::FIVE) => text!("gains a move"),
        false => text!("cannot stop every threat"),
    }
}

/// What the side to move faces: a three on the board, or else a point that would make two fours.
fn threat_name(board: &Board) -> Name {
    let mut standing = threats(board).into_iter().filter(|threat| threat.color != board.side());
    standing.find(|threat| threat.name.is_three()).map_or(Name::DoubleFour, |three| three.name)
}
