//! `kaya solve`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::options::{Work, heading, open_position};
use super::output::Output;
use super::proof_file::{PROOF, as_sgf};
use super::source::Source;
use crate::cli::book::option::BookOption;
use crate::cli::interrupt;
use crate::cli::terminal::{NO_ANSWER, counted, note, print, print_json, spaced};
use crate::game::Board;
use crate::proof::prover::Archive;
use crate::record::{Record, Rows};
use crate::search::Resources;
use crate::study::solution::{Solution, SolveOptions, attack_of, solve};
use crate::study::{Effort, diagram, explain};
use crate::threat::Attack;

const BOOK_FAILURE: &str = "cannot use the book";

/// Looks for a forced win by fours, by threes and other threats, or by quiet moves, and explains it
#[derive(clap::Args)]
pub struct Solve {
    #[command(flatten)]
    source: Source,
    /// Allows only fours (VCF)
    #[arg(long)]
    fours: bool,
    /// Writes a win's whole tree as SGF, for kaya verify; a collection for several positions.
    /// Exits with 3 if there is no win to write
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Seeks the shortest win for each of several positions too, which often takes all the time
    #[arg(long)]
    shortest: bool,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    book: BookOption,
}

/// A position, and what came of it.
struct Case {
    id: String,
    result: &'static str,
    json: Value,
    text: String,
    sgf: String,
}

impl Solve {
    pub fn run(&self) -> Result<ExitCode> {
        let games: Vec<_> = self.source.all()?.into_iter().map(|reading| reading.record).collect();
        let output = |path| Output::new(path, PROOF, self.source.inputs());
        let output = self.proof.as_deref().map(output).transpose()?;
        let effort = self.work.effort()?;
        let (cases, text) = self.book.with(|learner| {
            let archive = learner.as_ref().map(|learner| learner.book.archive());
            let archive = archive.transpose().context(BOOK_FAILURE)?;
            match &games[..] {
                [game] => self.solve_one(game, archive, &effort),
                _ => self.solve_many(&games, archive, &effort),
            }
        })?;
        let proofs: String = cases.iter().map(|case| case.sgf.as_str()).collect();
        // The file and the printed result do not depend on each other's success.
        let written =
            output.as_ref().filter(|_| !proofs.is_empty()).map(|file| file.write(&proofs));
        let printed = if self.work.json { print_json(&as_json(&cases)) } else { print(&text) };
        written.transpose()?;
        if let Some(Output { path, .. }) = output.filter(|_| proofs.is_empty()) {
            let old = path.is_file().then(|| format!("; {} is an older file", path.display()));
            note(format_args!(
                "No win was found, so no proof was written{}",
                old.unwrap_or_default()
            ));
            if !effort.stop_signal.is_stopped() {
                return Ok(NO_ANSWER.into());
            }
        }
        printed?;
        Ok(interrupt::exit_code(&effort.stop_signal))
    }

    /// Returns the one case, and the text to print.
    fn solve_one(
        &self,
        game: &Record,
        archive: Option<&dyn Archive>,
        effort: &Effort,
    ) -> Result<(Vec<Case>, String)> {
        let (board, mut engine) = (open_position(game)?, self.work.engine());
        let prover =
            Some(Resources { table_bytes: Work::MEMORY / 4, threads: self.work.threads() });
        let options = SolveOptions { only_fours: self.fours, shortest: true, prover, archive };
        let solution = self.work.timed(|| solve(&mut engine, &board, options, effort));
        let solution = solution.context(BOOK_FAILURE)?;
        let case = self.describe(game.title.clone(), game.rows, &board, &solution);
        let diagram = diagram::draw(&board, game.rows.unwrap_or_default());
        let mut text = format!("{}\n\n{diagram}\n{}\n", heading(&board), case.text);
        for (number, step) in (1..).zip(explain::line(&board, &solution.main_line())) {
            text += &format!("{number:3}. {} {} {}\n", step.color, step.point, step.text);
        }
        Ok((vec![case], text))
    }

    /// Gives each position one thread, and the whole time.
    fn solve_many(
        &self,
        games: &[Record],
        archive: Option<&dyn Archive>,
        effort: &Effort,
    ) -> Result<(Vec<Case>, String)> {
        let prover =
            Some(Resources { table_bytes: Work::MEMORY / 4 / self.work.threads(), threads: 1 });
        let options =
            SolveOptions { only_fours: self.fours, shortest: self.shortest, prover, archive };
        let cases = self.work.for_each(games, |engine, id, game| match open_position(game) {
            Ok(board) if effort.stop_signal.is_stopped() => {
                Ok(self.describe(id, game.rows, &board, &Solution::Unknown))
            }
            Ok(board) => solve(engine, &board, options, effort)
                .map(|solution| self.describe(id, game.rows, &board, &solution)),
            Err(cause) => Ok(finished(id, &cause.to_string())),
        });
        let cases = cases.into_iter().collect::<Result<Vec<_>, _>>().context(BOOK_FAILURE)?;
        let text = summary(&cases);
        Ok((cases, text))
    }

    fn describe(&self, id: String, rows: Option<Rows>, board: &Board, solution: &Solution) -> Case {
        let (side, line) = (board.side(), solution.main_line());
        let mut json = json!({ "id": id, "side": side, "result": "win", "line": line });
        let without_win = |id, mut json: Value, result: &'static str, text| {
            json["result"] = json!(result);
            Case { id, result, json, text, sgf: String::new() }
        };
        let (kind, plies, is_shortest) = match solution {
            Solution::Win { proof, is_shortest } => {
                (words(attack_of(board, proof)), proof.plies, *is_shortest)
            }
            Solution::QuietWin(strategy) => ("quiet moves", strategy.plies, false),
            Solution::None if self.fours => {
                return without_win(
                    id,
                    json,
                    "none",
                    format!("{side} has no forced win by fours."),
                );
            }
            Solution::None => {
                let text = format!(
                    "{side} has no forced win by threes and fours. A slower win is not ruled out."
                );
                return without_win(id, json, "none", text);
            }
            Solution::Unknown => {
                return without_win(
                    id,
                    json,
                    "unknown",
                    "Unknown: the search ended too soon to tell.".into(),
                );
            }
        };
        let (moves, shortest) =
            (counted(plies.div_ceil(2), "move"), if is_shortest { " (the shortest)" } else { "" });
        let bound = if matches!(solution, Solution::QuietWin(_)) { "within" } else { "in" };
        let text = format!("{side} wins by {kind} {bound} {moves}{shortest}: {}", spaced(&line));
        json["kind"] = json!(kind);
        json["shortest"] = json!(is_shortest);
        json["moves"] = json!(explain::line(board, &line));
        let sgf = self.proof.as_ref().map(|_| as_sgf(&id, rows, board, solution, &line, &text));
        Case { id, result: "win", json, text, sgf: sgf.unwrap_or_default() }
    }
}

/// The cases that are won, that have no such win, and that are unknown.
fn counts(cases: &[Case]) -> [usize; 3] {
    ["win", "none", "unknown"]
        .map(|result| cases.iter().filter(|case| case.result == result).count())
}

fn summary(cases: &[Case]) -> String {
    let (total, [win, none, unknown]) = (cases.len(), counts(cases));
    let rows: String = cases.iter().map(|case| format!("{}: {}\n", case.id, case.text)).collect();
    let share = 100.0 * win as f64 / total as f64;
    let summary = format!("{win} won ({share:.1}%), {none} with no such win, {unknown} unknown");
    format!("{rows}\n{total} positions: {summary}")
}

fn as_json(cases: &[Case]) -> Value {
    if let [only] = cases {
        return only.json.clone();
    }
    let [win, none, unknown] = counts(cases);
    let summary = json!({ "positions": cases.len(), "win": win, "none": none, "unknown": unknown });
    let positions: Vec<_> = cases.iter().map(|case| &case.json).collect();
    json!({ "positions": positions, "summary": summary })
}

/// The case of a game that is over.
fn finished(id: String, cause: &str) -> Case {
    let json = json!({ "id": id, "result": "none", "line": [], "note": cause });
    Case { id, result: "none", json, text: cause.into(), sgf: String::new() }
}

fn words(attack: Attack) -> &'static str {
    match attack {
        Attack::Fours => "fours",
        Attack::ThreesAndFours => "threes and fours",
        Attack::Quiet => "threes, fours and quiet threats",
    }
}
