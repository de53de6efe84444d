//! Advice on an opening, in words and as JSON.

use serde_json::json;

use crate::cli::terminal::spaced;
use crate::game::{Action, Board, Choice, Game, Phase, Score};
use crate::record::Rows;
use crate::search::{OpeningAdvice, OpeningCandidate, Variation};
use crate::study::diagram;
use crate::study::opening::{as_json, completed_by, fourth, named, offers, question, turn};
use crate::study::text::Text;
use crate::study::value::Value;

/// A line that names the opening, or nothing.
pub fn name_line(board: &Board) -> String {
    named(board).map(|name| format!("Opening: {name}\n")).unwrap_or_default()
}

pub fn name_as_json(board: &Board) -> serde_json::Value {
    as_json(named(board))
}

/// The advice at one step of a game's opening rule.
pub struct Answer {
    game: Game,
    advice: OpeningAdvice,
}

impl Answer {
    /// It shows `lines` of the candidates, or all the offers.
    pub fn new(game: Game, mut advice: OpeningAdvice, lines: usize) -> Self {
        advice.candidates.truncate(lines.max(game.offers().len()));
        Self { game, advice }
    }

    /// The step's name in JSON.
    fn step(&self) -> &'static str {
        match self.game.phase() {
            Phase::Lay { .. } => "lay",
            Phase::Choose { .. } => "choose",
            Phase::Declare { .. } => "declare",
            Phase::Offer { .. } => "offer",
            Phase::Keep | Phase::Play => "keep",
        }
    }

    pub fn as_text(&self, rows: Rows) -> String {
        let (game, advice) = (&self.game, &self.advice);
        let (rule, size, question) = (game.rule(), game.size(), question(game));
        let mut text = format!("{rule} {size}, {}: {question}\n", game.opening_rule());
        text += &name_line(game.board());
        text += &format!("\n{}", diagram::draw(game.board(), rows));

        let candidate = |OpeningCandidate { stones, offers: count, score }: &OpeningCandidate| {
            let count = count.map(|count| format!(" with {}", offers(count)));
            let name = completed_by(game, stones).map(|name| format!(": {name}"));
            let remarks: String = count.into_iter().chain(name).collect();
            format!("{:>4}  {}{remarks}", Value::from(*score), spaced(stones))
        };
        let weighed = match (game.phase(), game.moves().len()) {
            (Phase::Keep, _) => "The offers",
            (_, 3) if game.opening_rule().is_for_renju() => "Fourth moves",
            _ => "Stones to lay",
        };
        let after = fourth(advice).map(|fourth| format!(" after {fourth}")).unwrap_or_default();
        let sections = [
            (
                format!("Advice (Black's expected score: {})", Value::from(advice.score)),
                turn(game, advice).iter().map(Text::to_string).collect(),
            ),
            (
                format!("{weighed}, with Black's expected score"),
                advice.candidates.iter().map(candidate).collect(),
            ),
            (format!("Distinct fifth moves{after}, with Black's expected score"), self.fifths()),
        ];
        for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            text += &format!("\n{title}\n  {}\n", rows.join("\n  "));
        }
        text
    }

    fn fifths(&self) -> Vec<String> {
        let row = |(rank, Variation { score, moves, mirrors }): (usize, &Variation)| {
            let same =
                (!mirrors.is_empty()).then(|| format!(" [{} = {}]", moves[0], spaced(mirrors)));
            let (value, line) = (Value::from(*score), spaced(moves));
            format!("{rank:2}. {value:>4}  {line}{}", same.unwrap_or_default())
        };
        let mut rows: Vec<_> = (1..).zip(&self.advice.fifths).map(row).collect();
        match self.advice.playable_fifths() {
            _ if rows.is_empty() => {}
            playable if playable == rows.len() => rows.push("All of these are playable.".into()),
            playable => rows.insert(playable, "Not playable:".into()),
        }
        rows
    }

    pub fn as_json(&self) -> serde_json::Value {
        let (game, advice) = (&self.game, &self.advice);
        let expected = |score: Score| (score.expected_score() * 1e4).round() / 1e4;
        let action = |action: &Action| match action {
            Action::Play(point) => json!({ "play": point }),
            Action::Choose(Choice::Take(color)) => {
                json!({ "take": color, "swap": *color != game.color_to_act() })
            }
            Action::Choose(Choice::LayTwoMore) => json!({ "choose": "lay_two_more" }),
            Action::Choose(Choice::OfferTen) => json!({ "choose": "offer_ten" }),
            Action::Declare(fifths) => json!({ "declare": fifths }),
            Action::Offer(points) => json!({ "offer": points }),
        };
        let candidate = |OpeningCandidate { stones, offers, score }: &OpeningCandidate| {
            json!({
                "stones": stones,
                "opening": as_json(completed_by(game, stones)),
                "offers": offers,
                "black_expected_score": expected(*score),
            })
        };
        let fifth = |Variation { score, moves, mirrors }: &Variation| {
            json!({
                "move": moves[0],
                "mirrors": mirrors,
                "black_expected_score": expected(*score),
                "line": moves,
            })
        };
        json!({
            "rule": game.rule().name(),
            "size": game.size().to_string(),
            "opening": name_as_json(game.board()),
            "opening_rule": game.opening_rule().name(),
            "step": self.step(),
            "color": game.color_to_act(),
            "advice": advice.turn.iter().map(action).collect::<Vec<_>>(),
            "black_expected_score": expected(advice.score),
            "candidates": advice.candidates.iter().map(candidate).collect::<Vec<_>>(),
            "fifths": advice.fifths.iter().map(fifth).collect::<Vec<_>>(),
            "playable_fifths": advice.playable_fifths(),
            "nodes": advice.nodes,
        })
    }
}
