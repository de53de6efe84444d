//! Advice in words: a hint for the side to move, and the answer to an opening rule's question.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::analysis::BRIEF_TIME;
use super::{Answer, Job, open_board};
use crate::game::{Board, Game, IllegalMove, OpeningRule, Phase, Point};
use crate::search::{OpeningCandidate, Variation};
use crate::study::analysis::Analysis;
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};
use crate::study::value::Value;
use crate::study::{explain, opening, shapes};

const OPENING_TIME: Duration = Duration::from_secs(3);
/// The ways to lay the stones that are shown.
const CANDIDATES: usize = 5;

impl Job<'_> {
    pub(super) fn hint(&mut self, game: &Sheet) -> Answer {
        let board = open_board(game)?;
        let limits = self.limits().move_time(BRIEF_TIME, self.stopwatch.clone());
        let report = self.engine.search_board(&board, &limits, |_| {});
        let report = report.ok_or(text!("The game is over."))?;
        let (value, best) = Analysis::of(&board, &report).lines[0];
        Ok(json!({ "point": best.moves[0], "text": hint(&board, best.moves[0], value) }))
    }

    /// Null where the rule asks nothing. Nobody has swapped so far.
    pub(super) fn advise(
        &mut self,
        sheet: &Sheet,
        rule: OpeningRule,
        declared: Option<usize>,
    ) -> Answer {
        let stones = sheet.record().laid_stones();
        let Some(stones) = stones.filter(|stones| !opening::is_over(rule, stones.len())) else {
            return Ok(Json::Null);
        };
        let game = match Game::at_opening_step(sheet.rule, sheet.size, rule, &stones, declared) {
            Ok(game) if game.phase() == Phase::Play => return Ok(Json::Null),
            Err(IllegalMove::WrongPhase) => Err(text!("Choose the number of fifth moves.")),
            game => game.map_err(|illegal| {
                text!("These moves break the opening rule: {0}.", Text::plain(illegal))
            }),
        }?;
        let limits = self.limits().move_time(OPENING_TIME, self.stopwatch.clone());
        let advice = self.engine.advise(&game, &limits.multi_pv(opening::FIFTHS), 0);
        let Some(advice) = advice else { return Ok(Json::Null) };

        let candidate = |OpeningCandidate { stones, offers, score }: &OpeningCandidate| {
            json!({
                "moves": stones,
                "value": Value::from(*score).for_page(),
                "offers": offers.map(opening::offers),
                "opening": opening::as_json(opening::completed_by(&game, stones)),
            })
        };
        let fifth = |Variation { score, moves, .. }: &Variation| {
            let moves: Vec<_> = opening::fourth(&advice).into_iter().chain([moves[0]]).collect();
            json!({ "moves": moves, "value": Value::from(*score).for_page() })
        };
        Ok(json!({
            "question": opening::question(&game),
            "turn": opening::turn(&game, &advice),
            "value": Value::from(advice.score).for_page(),
            "candidates": advice.candidates.iter().take(CANDIDATES).map(candidate).collect::<Json>(),
            "fifths": advice.fifths.iter().map(fifth).collect::<Json>(),
            "playable_fifths": advice.playable_fifths(),
        }))
    }
}

fn hint(board: &Board, point: Point, value: Value) -> Text {
    let (own, other) = (board.side(), !board.side());
    let purpose = match shapes::made_by(board, other, point) {
        _ if explain::is_forcing(board, point) => {
            text!("{0} {1}.", point, explain::describe(board, point))
        }
        Some(name) => {
            text!("{0} keeps {1} from making {2} there.", point, other, name.with_article())
        }
        None => match shapes::open_twos(board, own, point) {
            0 => text!("{0} takes a good point.", point),
            1 => text!("{0} makes an open two, which can grow into an open three.", point),
            _ => text!("{0} makes open twos in several lines.", point),
        },
    };
    let outlook = match value.moves() {
        Some(moves @ 2..) if value.is_win() => Some(text!("It wins in {0} moves.", moves)),
        _ => (value == Value::Draw)
            .then(|| text!("The game is then a draw: neither side can force a five.")),
    };
    Text::sentences([purpose].into_iter().chain(outlook))
}
