//! Judges each move of a game.

mod json;
mod judgement;
mod positions;
#[cfg(test)]
mod tests;

pub use judgement::{Fault, Judgement};
use positions::{Assessment, assess, board_at};

use super::Effort;
use super::shapes::{ignored_by, made_by};
use super::value::Value;
use crate::game::{Board, Color, Point};
use crate::record::{self, Forfeit, Record};
use crate::search::Engine;

/// A player with this expected score is still in the game.
const IN_THE_GAME: f64 = 0.35;
/// The same for a player who never had that much, as White in many openings.
const NOT_YET_LOST: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Review {
    /// Up to the end of the game, which may come before the end of the record.
    pub moves: Vec<Judgement>,
    /// By the rule if that ends the game, or else by the record, or else by a proof.
    pub winner: Option<Color>,
    /// Whether the game is drawn, by the same evidence.
    pub is_draw: bool,
    /// Whether the loser gave the game up.
    pub is_resigned: bool,
    /// The stones of the five that ends the game.
    pub five: Vec<Point>,
}

/// Reviews `record` within the effort's time. `advance` is called for each move judged.
pub fn review(
    engine: &mut Engine,
    record: &Record,
    effort: &Effort,
    advance: impl FnMut(),
) -> Result<Review, record::Error> {
    let game = record.to_game()?;
    let known = assess(engine, &game, effort, advance);
    let (mut board, mut moves) = (board_at(&game, 0), Vec::new());
    for (&step, pair) in game.moves().iter().zip(known.windows(2)) {
        moves.push(judge(&board, step, &pair[0], pair[1].value.for_last_move()));
        board.step(step);
    }

    let opening = moves.iter_mut().take(record.moves_by_opening_rule());
    opening.for_each(|step| step.is_by_opening_rule = true);

    let last = known[moves.len()].value;
    let (winner, is_draw) = match record.result.filter(|_| game.outcome().is_none()) {
        Some(stated) => (stated.winner, stated.winner.is_none()),
        None if last.is_win() => (Some(game.side()), false),
        None => (last.is_loss().then_some(!game.side()), last == Value::Draw),
    };
    if let Some(ply) = winner.and_then(|winner| losing_move(&moves, !winner)) {
        moves[ply].lost_the_game = true;
    }
    let forfeit = record.result.filter(|_| game.outcome().is_none()).and_then(|end| end.forfeit);
    let is_resigned = winner.is_some() && forfeit == Some(Forfeit::Resignation);
    Ok(Review { moves, winner, is_draw, is_resigned, five: super::five(&game) })
}

fn judge(board: &Board, step: Option<Point>, position: &Assessment, after: Value) -> Judgement {
    let (color, before) = (board.side(), position.value);
    let other = position.line.first().copied().filter(|&best| Some(best) != step);
    // No move in a drawn position is better than a draw, whatever a search guesses.
    let is_overrated =
        before == Value::Draw && !after.is_certain() && after.score() > before.score();
    Judgement {
        color,
        point: step,
        makes: step.and_then(|point| made_by(board, color, point)),
        ignores: ignored_by(board, step),
        foul: step.and_then(|point| board.foul(color, point)),
        before,
        after: if is_overrated { Value::EVEN } else { after },
        alternative: other.map_or_else(Vec::new, |_| position.line.clone()),
        alternative_makes: other.and_then(|best| made_by(board, color, best)),
        lost_the_game: false,
        is_by_opening_rule: false,
    }
}

/// The loser's worst move since last being in the game, and since the winner last let a win go.
/// There is none if the board does not show why the game was lost, or if it was lost from the
/// start or by the end of an opening rule.
fn losing_move(moves: &[Judgement], loser: Color) -> Option<usize> {
    let is_own = |step: &Judgement| step.color == loser && !step.is_by_opening_rule;
    let own = || moves.iter().enumerate().filter(|(_, step)| is_own(step));
    own().next_back().filter(|(_, last)| last.after.expected_score() < IN_THE_GAME)?;
    let last_with = |least| own().rfind(|(_, step)| step.before.expected_score() >= least);
    let in_the_game = last_with(IN_THE_GAME).or_else(|| last_with(NOT_YET_LOST));
    let reprieve = moves.iter().rposition(|step| {
        step.color != loser && step.fault() == Some(Fault::MissedWin) && !step.may_still_win()
    });
    let start = (!moves.first()?.is_by_opening_rule).then_some(0);
    let since = in_the_game.map(|(ply, _)| ply).max(reprieve).or(start)?;
    let later = own().filter(|&(ply, _)| ply >= since);
    let worst = later.max_by(|a, b| a.1.loss().total_cmp(&b.1.loss()));
    worst.filter(|(_, step)| step.loss() > 0.0).map(|(ply, _)| ply)
}
