//! Hints and analysis for the side to move.

use serde_json::json;

use crate::game::{Board, Point};
use crate::search::{Engine, Limits};
use crate::study::analysis::Analysis;
use crate::study::value::Value;
use crate::study::{explain, shapes};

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
    ) -> Option<serde_json::Value> {
        let is_hint = self == Self::Hint;
        let limits = if is_hint { limits } else { limits.multi_pv(LINES) };
        let report = engine.search_board(board, &limits, |_| {})?;
        let Analysis { is_draw, lines } = Analysis::of(board, &report);
        if is_hint {
            let (value, best) = lines[0];
            let (point, text) = (best.moves[0], hint(board, best.moves[0], value));
            return Some(
                json!({ "type": "hint", "version": version, "point": point, "text": text }),
            );
        }
        let mut points = Vec::new();
        for (value, line) in lines {
            let (percent, draw) = (value.percent(), value == Value::Draw);
            let label = |point| json!({ "point": point, "percent": percent, "draw": draw });
            points.extend(line.moves[..1].iter().chain(&line.mirrors).map(label));
        }
        Some(json!({ "type": "analysis", "version": version, "draw": is_draw, "points": points }))
    }
}

fn hint(board: &Board, point: Point, value: Value) -> String {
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
    if let Some(plies @ 2..) = value.score().plies().filter(|_| value.is_win()) {
        text += &format!(" It wins in {} moves.", plies.div_ceil(2));
    }
    if value == Value::Draw {
        text += " The game is then a draw: neither side can force a five.";
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size, parse_points};
    use crate::nnue::Network;
    use crate::search::Resources;

    #[test]
    fn a_certain_draw_is_called_a_draw() {
        let size = Size::new(5, 5).unwrap();
        let moves = parse_points("a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5", size).unwrap();
        let board = Board::from_moves(Rule::Freestyle, size, &moves);
        let resources = Resources { table_bytes: 1 << 20, threads: 1 };
        let mut engine = Engine::new(Network::built_in(), resources);
        let limits = || Limits { nodes: Some(1000), ..Limits::none() };
        let analysis = Advice::Analysis.give(&mut engine, &board, limits(), 0).unwrap();
        let points = analysis["points"].as_array().unwrap();
        assert!(analysis["draw"] == true && points.iter().all(|point| point["draw"] == true));
        let hint = Advice::Hint.give(&mut engine, &board, limits(), 0).unwrap();
        assert!(hint["text"].as_str().unwrap().contains("a draw"), "{hint}");
    }
}
