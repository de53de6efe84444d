//! `kaya analyse`.

use std::num::NonZero;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::opening::{OpeningStep, name_as_json, name_line};
use super::options::{Work, heading, open_position};
use super::source::Source;
use crate::book::Learner;
use crate::cli::book::option::BookOption;
use crate::cli::interrupt;
use crate::cli::terminal::{note, print, print_json, spaced};
use crate::game::{Board, Color, Point};
use crate::record::{Record, Rows};
use crate::search::{Chances, Clock, Event, Limits, Report, Variation};
use crate::study::Effort;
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
    /// Runs until Ctrl-C or a proof, and shows the lines on stderr as they change
    #[arg(long, conflicts_with_all = ["time", "nodes", "opening_rule"])]
    infinite: bool,
    #[command(flatten)]
    opening: OpeningStep,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    book: BookOption,
}

impl Analyse {
    pub fn run(&self) -> Result<ExitCode> {
        let source = self.source.under(self.opening.opening_rule);
        let games: Vec<_> = source.all()?.into_iter().map(|reading| reading.record).collect();
        ensure!(games.len() == 1 || !self.infinite, "--infinite takes one position; give --game");
        let effort = self.work.effort()?;
        match &games[..] {
            _ if self.opening.answer(&games, (&self.work, &effort), self.lines.get())? => {}
            [game] => {
                let (board, rows) = (open_position(game)?, game.rows.unwrap_or_default());
                self.book.with(|learner| self.analyse_one(&board, rows, &effort, learner))?
            }
            _ => self.book.with(|learner| self.analyse_many(&games, &effort, learner))?,
        }
        Ok(interrupt::exit_code(&effort.stop_signal))
    }

    fn analyse_one(
        &self,
        board: &Board,
        rows: Rows,
        effort: &Effort,
        learner: Option<Arc<Learner>>,
    ) -> Result<()> {
        let mut engine = self.work.engine();
        engine.set_memory(learner);
        let limits = effort.start().limits(1).multi_pv(self.lines.get());
        let report = match self.infinite {
            true => engine.search_board(board, &Limits { clock: Clock::default(), ..limits }, show),
            false => self.work.timed(|| engine.search_board(board, &limits, |_| {})),
        };
        let report = report.context("the board is full")?;
        Ok(match self.work.json {
            true => print_json(&as_json(board, &report)),
            false => print(&as_text(board, rows, &report)),
        }?)
    }

    /// Gives each position one thread, and the whole time.
    fn analyse_many(
        &self,
        games: &[Record],
        effort: &Effort,
        learner: Option<Arc<Learner>>,
    ) -> Result<()> {
        let cases = self.work.for_each(games, |engine, id, game| {
            engine.set_memory(learner.clone());
            let found = open_position(game).and_then(|board| {
                ensure!(!effort.stop_signal.is_stopped(), "stopped before this position");
                let limits = effort.start().limits(1).multi_pv(self.lines.get());
                let report = engine.search_board(&board, &limits, |_| {});
                Ok((report.context("the board is full")?, board))
            });
            let (mut json, text) = match found {
                Ok((report, board)) => {
                    let lines = Analysis::of(&board, &report).lines.into_iter();
                    let lines = lines.map(|line| line_text(&report, line));
                    let rows: Vec<_> = [heading(&board)].into_iter().chain(lines).collect();
                    (as_json(&board, &report), rows.join("\n  "))
                }
                Err(cause) => {
                    (json!({ "lines": [], "note": cause.to_string() }), cause.to_string())
                }
            };
            json["id"] = json!(id);
            (json, format!("{id}: {text}\n"))
        });
        let (positions, text): (Vec<_>, String) = cases.into_iter().unzip();
        Ok(if self.work.json {
            print_json(&json!({ "positions": positions }))
        } else {
            print(&text)
        }?)
    }
}

/// Shows an iteration's lines, once the iterations are slow enough to be read.
fn show(event: Event) {
    if let Event::Iteration(report) = event
        && report.elapsed >= Duration::from_millis(250)
    {
        let lines = report.lines.iter().map(|line| line_text(report, (line.score.into(), line)));
        let (depth, nodes, seconds) = (report.depth, report.nodes, report.elapsed.as_secs_f64());
        let lines = lines.collect::<Vec<_>>().join("\n  ");
        note(format_args!("Depth {depth}, {nodes} nodes, {seconds:.1} s\n  {lines}"));
    }
}

/// Black's, whoever is to move: White can aim at them.
fn fouls(board: &Board) -> impl Iterator<Item = (Point, &'static str)> {
    let foul = |point| Some((point, board.foul(Color::Black, point)?.name()));
    board.empty_points().into_iter().filter_map(foul)
}

fn line_text(
    report: &Report,
    (value, Variation { moves, mirrors, .. }): (Value, &Variation),
) -> String {
    let proven = value.forced_end().map(|end| format!(" ({end})"));
    let same = (!mirrors.is_empty()).then(|| format!(" [{} = {}]", moves[0], spaced(mirrors)));
    let chances = (!value.is_certain()).then(|| {
        let Chances { win, loss, .. } = value.chances(report);
        let [win, loss] = [win, loss].map(|chance| (100.0 * chance).round() as i32);
        let loss = loss.min(100 - win);
        format!(" (win {win}%, draw {}%, loss {loss}%)", 100 - win - loss)
    });
    let remarks: String = proven.into_iter().chain(chances).chain(same).collect();
    format!("{value:>4}  {}{remarks}", spaced(moves))
}

fn as_text(board: &Board, rows: Rows, report: &Report) -> String {
    let Analysis { is_draw, lines } = Analysis::of(board, report);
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
        (&best, lines.into_iter().map(|line| line_text(report, line)).collect()),
        ("On the board", shapes::threats(board).into_iter().map(threat).collect()),
        ("One move away", shapes::threat_points(board).into_iter().map(threat_point).collect()),
        ("Forbidden for Black", fouls(board).map(|(at, foul)| format!("{at}: {foul}")).collect()),
    ];
    let mut text =
        format!("{}\n{}\n{}", heading(board), name_line(board), diagram::draw(board, rows));
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{title}\n  {}\n", rows.join("\n  "));
    }
    text
}

fn as_json(board: &Board, report: &Report) -> serde_json::Value {
    let Analysis { is_draw, lines } = Analysis::of(board, report);
    let line = |(value, Variation { moves, mirrors, .. }): (Value, &Variation)| {
        let Chances { win, draw, loss } = value.chances(report);
        let [expected, win, draw, loss] =
            [value.expected_score(), win, draw, loss].map(|share| (share * 1e4).round() / 1e4);
        json!({
            "move": moves[0],
            "mirrors": mirrors,
            "expected_score": expected,
            "win_chance": expected,
            "wdl": { "win": win, "draw": draw, "loss": loss },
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
        "opening": name_as_json(board),
        "draw": is_draw,
        "depth": report.depth,
        "nodes": report.nodes,
        "lines": lines.into_iter().map(line).collect::<Vec<_>>(),
        "shapes": shapes::threats(board),
        "chances": shapes::threat_points(board).into_iter().map(threat_point).collect::<Vec<_>>(),
        "forbidden": fouls(board).map(foul).collect::<Vec<_>>(),
    })
}
