//! The live lines of a position, and the review of a game.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Answer, Job, open_board};
use crate::game::{Board, PointSet};
use crate::play::require;
use crate::search::{Event, Report, Variation};
use crate::study::analysis::Analysis;
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};
use crate::study::value::Value;
use crate::study::{Effort, review};

/// The time for a hint, and for the analysis at a table.
pub const BRIEF_TIME: Duration = Duration::from_millis(700);
/// The iterations before this pass too quickly to be seen.
const FIRST_NEWS: Duration = Duration::from_millis(20);
const MOST_LINES: usize = 16;
/// The nodes for all of a game's moves in a review, and in a brief one. By counting nodes, a review
/// is as good on a slow device.
const REVIEW_NODES: [u64; 2] = [2_000_000, 200_000];
/// A short game gets no more for each move than one of this length.
const SHORT_GAME: u64 = 20;

impl Job<'_> {
    pub(super) fn analyse(&mut self, game: &Sheet, lines: usize, is_brief: bool) -> Answer {
        let (board, mut lost) = (open_board(game)?, PointSet::default());
        let mut limits = self.limits().multi_pv(lines.clamp(1, MOST_LINES));
        if is_brief {
            limits = limits.move_time(BRIEF_TIME, self.stopwatch.clone());
        }
        // The network would read the order of the moves.
        let board = board.with_side(board.side());
        let report = self.engine.search_board(&board, &limits, |event| match event {
            Event::Tried { point, loses: true } => lost = lost | board.images(point),
            Event::Iteration(report) if report.elapsed >= FIRST_NEWS => {
                (self.emit)(describe(&board, report, lost));
            }
            _ => {}
        });
        let mut last = describe(&board, &report.ok_or(text!("The game is over."))?, lost);
        last["is_stopped"] = self.stop_signal.is_stopped().into();
        Ok(last)
    }

    pub(super) fn review(&mut self, game: &Sheet, is_brief: bool) -> Answer {
        let (record, moves, mut done) = (game.record(), game.moves.len() as u64, 0);
        require(moves > 0, text!("There are no moves to review."))?;
        if !is_brief {
            // What the page has looked at before must not change a review.
            self.engine.clear_hash();
        }
        let effort = Effort {
            stop_signal: self.stop_signal.clone(),
            clock: self.stopwatch.clone(),
            ..Effort::of_nodes(REVIEW_NODES[usize::from(is_brief)] / moves.max(SHORT_GAME))
        };
        let advance = || {
            done += 1;
            (self.emit)(json!({ "done": done, "moves": moves }));
        };
        let review = review::review(self.engine, &record, &effort, advance).map_err(Text::plain)?;
        Ok(review.json(&record, |text| text))
    }
}

/// `lost` has the moves that are proven to lose.
fn describe(board: &Board, report: &Report, lost: PointSet) -> Json {
    let Analysis { is_draw, lines } = Analysis::of(board, report);
    let line = |&(value, line): &(Value, &Variation)| {
        let chances = value.chances(report);
        json!({
            "value": value.for_page(),
            "chances": [chances.win, chances.draw, chances.loss],
            "moves": line.moves,
            "mirrors": line.mirrors,
        })
    };
    json!({
        "depth": report.depth,
        "nodes": report.nodes,
        "seconds": report.elapsed.as_secs_f64(),
        "is_draw": is_draw,
        "lines": lines.iter().map(line).collect::<Json>(),
        "lost": Vec::from_iter(lost),
    })
}
