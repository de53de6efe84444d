//! `kaya analyse`.

use std::num::NonZero;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::options::{Work, heading, open_position};
use super::source::Source;
use crate::cli::interrupt;
use crate::cli::terminal::{print, print_json, spaced};
use crate::game::{Board, Color, Point};
use crate::record::Rows;
use crate::search::{Report, Variation};
use crate::study::analysis::Analysis;
use crate::study::value::Value;
use crate::study::{diagram, shapes};

/// Shows a position's best moves, its threats by name, and its forbidden points
#[derive(clap::Args)]
pub struct Analyse {
    #[command(flatten)]
    source: Source,
    /// How many moves to show
    #[arg(long, value_name = "N", default_value = "3")]
    lines: NonZero<usize>,
    #[command(flatten)]
    work: Work,
}

impl Analyse {
    pub fn run(&self) -> Result<ExitCode> {
        let record = self.source.one()?.record;
        let (board, rows) = (open_position(&record)?, record.rows.unwrap_or_default());
        let effort = self.work.effort()?;
        let limits = effort.start().limits(1).multi_pv(self.lines.get());
        let report = self.work.timed(|| self.work.engine().search_board(&board, &limits, |_| {}));
        let report = report.context("the board is full")?;
        match self.work.json {
            true => print_json(&as_json(&board, &report))?,
            false => print(&as_text(&board, rows, &report))?,
        }
        Ok(interrupt::exit_code(&effort.stop_signal))
    }
}

/// Black's, whoever is to move: White can aim at them.
fn fouls(board: &Board) -> impl Iterator<Item = (Point, &'static str)> {
    let foul = |point| Some((point, board.foul(Color::Black, point)?.name()));
    board.empty_points().into_iter().filter_map(foul)
}

fn as_text(board: &Board, rows: Rows, report: &Report) -> String {
    let Analysis { is_draw, lines } = Analysis::of(board, report);
    let line = |(value, Variation { moves, mirrors, .. }): (Value, &Variation)| {
        let proven = value.score().plies().map(|plies| match value.is_win() {
            true => format!(" (wins in {})", plies.div_ceil(2)),
            false => format!(" (loses in {})", plies.div_ceil(2)),
        });
        let same = (!mirrors.is_empty()).then(|| format!(" [{} = {}]", moves[0], spaced(mirrors)));
        let remarks: String = proven.into_iter().chain(same).collect();
        format!("{value:>4}  {}{remarks}", spaced(moves))
    };
    let threat = |threat: shapes::Threat| {
        format!("{}: {} {}", threat.color, threat.name, spaced(&threat.stones))
    };
    let threat_point = |(color, point, name)| format!("{color}: {name} at {point}");
    let best = match is_draw {
        true => "Best moves. The game is a draw: neither side can force a five".into(),
        false => {
            format!("Best moves, with {}'s expected score (depth {})", board.side(), report.depth)
        }
    };
    let sections: [(&str, Vec<String>); 4] = [
        (&best, lines.into_iter().map(line).collect()),
        ("On the board", shapes::threats(board).into_iter().map(threat).collect()),
        ("One move away", shapes::threat_points(board).into_iter().map(threat_point).collect()),
        ("Forbidden for Black", fouls(board).map(|(at, foul)| format!("{at}: {foul}")).collect()),
    ];
    let mut text = format!("{}\n\n{}", heading(board), diagram::draw(board, rows));
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{title}\n  {}\n", rows.join("\n  "));
    }
    text
}

fn as_json(board: &Board, report: &Report) -> serde_json::Value {
    let Analysis { is_draw, lines } = Analysis::of(board, report);
    let line = |(value, Variation { moves, mirrors, .. }): (Value, &Variation)| {
        let expected = (value.expected_score() * 1e4).round() / 1e4;
        json!({
            "move": moves[0],
            "mirrors": mirrors,
            "expected_score": expected,
            "win_chance": expected,
            "draw": value == Value::Draw,
            "ev": value.score().to_string(),
            "line": moves,
        })
    };
    let threat_point =
        |(color, point, name)| json!({ "color": color, "point": point, "name": name });
    let foul = |(point, name)| json!({ "point": point, "name": name });
    json!({
        "rule": board.rule().name(),
        "size": board.size().to_string(),
        "side": board.side(),
        "draw": is_draw,
        "depth": report.depth,
        "nodes": report.nodes,
        "lines": lines.into_iter().map(line).collect::<Vec<_>>(),
        "shapes": shapes::threats(board),
        "chances": shapes::threat_points(board).into_iter().map(threat_point).collect::<Vec<_>>(),
        "forbidden": fouls(board).map(foul).collect::<Vec<_>>(),
    })
}
