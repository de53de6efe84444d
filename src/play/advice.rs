//! Hints and analysis for the side to move.

use serde_json::{Value, json};

use crate::game::{Board, Point};
use crate::score::Score;
use crate::search::{Engine, Limits};
use crate::study::{explain, percent, shapes};

/// The points that the analysis view labels.
const LINES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    Hint,
    Analysis,
}

impl Advice {
    /// The message for the page, about this `version` of its table.
    pub fn give(
        self,
        engine: &mut Engine,
        board: &Board,
        limits: Limits,
        version: u64,
    ) -> Option<Value> {
        let is_hint = self == Self::Hint;
        let limits =
            Limits { lines: if is_hint { 1 } else { LINES }, thorough: !is_hint, ..limits };
        let report = engine.search(board, &limits, |_| {})?;
        if is_hint {
            let (point, text) = (report.best(), hint(board, report.best(), report.score()));
            return Some(
                json!({ "type": "hint", "version": version, "point": point, "text": text }),
            );
        }
        let mut points = Vec::new();
        for line in &report.lines {
            let label = |point| json!({ "point": point, "percent": percent(line.score) });
            points.extend(line.moves[..1].iter().chain(&line.mirrors).map(label));
        }
        Some(json!({ "type": "analysis", "version": version, "points": points }))
    }
}

fn hint(board: &Board, point: Point, score: Score) -> String {
    let (own, other) = (board.side(), !board.side());
    let mut text = match shapes::made_by(board, other, point) {
        _ if explain::is_forcing(board, point) => {
            format!("{point} {}.", explain::describe(board, point))
        }
        Some(name) => format!("{point} keeps {other} from making {} there.", name.with_article()),
        None => match shapes::open_twos(board, own, point) {
            0 => format!("{point} takes a good point."),
            1 => format!("{point} makes an open two, which can grow into an open three."),
            _ => format!("{point} makes open twos in several lines."),
        },
    };
    if let Some(plies @ 2..) = score.plies().filter(|_| score.is_win()) {
        text += &format!(" It wins in {} moves.", plies.div_ceil(2));
    }
    text
}
