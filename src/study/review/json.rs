//! A review as JSON.

use serde::Serialize;
use serde_json::json;

use super::{Judgement, Review};
use crate::record::Record;
use crate::study::move_name;
use crate::study::text::Text;
use crate::study::value::Value;

impl Review {
    /// `words` gives each move's text its form: English, or left for a page to translate.
    pub fn json<T: Serialize>(
        &self,
        game: &Record,
        words: impl Fn(Text) -> T,
    ) -> serde_json::Value {
        let describe = |(place, step): (usize, &Judgement)| {
            let score = f64::from(step.for_black().percent()) / 100.0;
            json!({
                "number": place + 1,
                "color": step.color,
                "point": move_name(step.point),
                "black_expected_score": score,
                "black_win_chance": score,
                "draw": step.after == Value::Draw,
                "makes": step.makes,
                "ignores": step.ignores,
                "fault": step.fault(),
                "by_opening_rule": step.is_by_opening_rule,
                "better": step.better(),
                "lost_the_game": step.lost_the_game,
                "text": words(step.in_words()),
                "comment": game.moves[place].comment,
            })
        };
        json!({
            "rule": game.rule.unwrap_or_default().name(),
            "width": game.size.width(),
            "height": game.size.height(),
            "rows": game.rows.unwrap_or_default(),
            "names": { "black": game.names[0], "white": game.names[1] },
            "stones": { "black": game.stones[0], "white": game.stones[1] },
            "comment": game.comment,
            "winner": self.winner,
            "draw": self.is_draw,
            "resigned": self.is_resigned,
            "five": self.five,
            "losing_move": self.moves.iter().position(|step| step.lost_the_game).map(|place| place + 1),
            "moves": self.moves.iter().enumerate().map(describe).collect::<Vec<_>>(),
        })
    }
}
