//! The lines of a search, with their certain draws told apart from even chances.

use std::cmp::Reverse;

use super::draw::DrawProver;
use super::value::Value;
use crate::game::{Board, Score};
use crate::search::{Report, Variation};

pub struct Analysis<'a> {
    /// Whether neither side can force a win.
    pub is_draw: bool,
    /// Best first, each with its value to the side to move.
    pub lines: Vec<(Value, &'a Variation)>,
}

impl<'a> Analysis<'a> {
    /// `report` is that of a search of `board`.
    pub fn of(board: &Board, report: &'a Report) -> Self {
        let (mut prover, mut after) = (DrawProver::default(), board.clone());
        let is_draw = !report.score().is_proven() && prover.is_draw(board);
        let value = |line: &'a Variation| {
            after.play(line.moves[0]);
            let value = match line.score {
                score if !score.is_proven() && prover.is_draw(&after) => Value::Draw,
                score if is_draw => score.min(Score::DRAW).into(),
                score => score.into(),
            };
            after.undo();
            (value, line)
        };
        let mut lines: Vec<_> = report.lines.iter().map(value).collect();
        lines.sort_by_key(|(value, _)| Reverse((value.score(), value.is_certain())));
        Self { is_draw, lines }
    }
}
