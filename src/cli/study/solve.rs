//! `kaya solve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde_json::{Value, json};

use super::options::{Work, heading, open_position};
use super::output::{Kind, Output};
use super::source::Source;
use crate::arena::progress::Progress;
use crate::cli::interrupt;
use crate::cli::terminal::{NO_ANSWER, counted, note, print, print_json, spaced};
use crate::game::Board;
use crate::nnue::Network;
use crate::record::{Move, Record, Rows, sgf};
use crate::resources::ThreadPool;
use crate::search::{Engine, Resources};
use crate::study::solution::{Solution, SolveOptions, attack_of, solve};
use crate::study::{Effort, diagram, explain};
use crate::threat::{Attack, Proof};

/// The comment at the root of a proof, which also tells a proof from a game.
const CONVENTIONS: &str = "A defence that is not listed loses to a five, to a four that cannot be \
    stopped, or to the moves after a pass. A line that ends on a defence goes on where the same \
    position first arose.";
const PROOF: Kind = Kind {
    name: "a proof by kaya solve",
    is_start: |start| start.starts_with("(;") && start.contains(CONVENTIONS),
};

/// Looks for a forced win by fours, or by threes and other threats, and explains it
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
        let (cases, text) = match &games[..] {
            [game] => self.solve_one(game, &effort)?,
            _ => self.solve_many(&games, &effort),
        };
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

    fn options(&self, shortest: bool) -> SolveOptions {
        SolveOptions { only_fours: self.fours, shortest }
    }

    /// Returns the one case, and the text to print.
    fn solve_one(&self, game: &Record, effort: &Effort) -> Result<(Vec<Case>, String)> {
        let (board, options) = (open_position(game)?, self.options(true));
        let solution = self.work.timed(|| solve(&mut self.work.engine(), &board, options, effort));
        let case = self.describe(game.title.clone(), game.rows, &board, &solution);
        let diagram = diagram::draw(&board, game.rows.unwrap_or_default());
        let mut text = format!("{}\n\n{diagram}\n{}\n", heading(&board), case.text);
        if let Solution::Win { proof, .. } = &solution {
            for (number, step) in (1..).zip(explain::line(&board, &proof.tree.main_line())) {
                text += &format!("{number:3}. {} {} {}\n", step.color, step.point, step.text);
            }
        }
        Ok((vec![case], text))
    }

    /// Gives each position one thread, and the whole time.
    fn solve_many(&self, games: &[Record], effort: &Effort) -> (Vec<Case>, String) {
        let (threads, next, done) =
            (self.work.threads(), AtomicUsize::new(0), Mutex::new(Vec::new()));
        let progress = Progress::new("positions", 0, games.len() as u64);
        let work = || {
            let resources = Resources { table_bytes: Work::MEMORY / threads, threads: 1 };
            let mut engine = Engine::new(Network::built_in(), resources);
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for (place, game) in places.map_while(|place| Some((place, games.get(place)?))) {
                let id = Some(game.title.clone()).filter(|title| !title.is_empty());
                let id = id.unwrap_or_else(|| (place + 1).to_string());
                let case = match open_position(game) {
                    Ok(board) if effort.stop_signal.is_stopped() => {
                        self.describe(id, game.rows, &board, &Solution::Unknown)
                    }
                    Ok(board) => {
                        let solution =
                            solve(&mut engine, &board, self.options(self.shortest), effort);
                        self.describe(id, game.rows, &board, &solution)
                    }
                    Err(cause) => finished(id, &cause.to_string()),
                };
                done.lock().unwrap_or_else(PoisonError::into_inner).push((place, case));
                progress.advance(String::new);
            }
        };
        ThreadPool::new(threads).run(work, |_| work());
        drop(progress);
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|&(place, _)| place);
        let cases: Vec<_> = done.into_iter().map(|(_, case)| case).collect();
        let text = summary(&cases);
        (cases, text)
    }

    fn describe(&self, id: String, rows: Option<Rows>, board: &Board, solution: &Solution) -> Case {
        let (side, sought) =
            (board.side(), words(if self.fours { Attack::Fours } else { Attack::ThreesAndFours }));
        let (result, text) = match solution {
            Solution::None => ("none", format!("{side} has no forced win by {sought}.")),
            Solution::Unknown => ("unknown", "Unknown: the search ended too soon to tell.".into()),
            Solution::Win { proof, is_shortest } => {
                let (line, kind) = (proof.tree.main_line(), words(attack_of(board, proof)));
                let moves = counted(proof.plies.div_ceil(2), "move");
                let shortest = if *is_shortest { " (the shortest)" } else { "" };
                ("win", format!("{side} wins by {kind} in {moves}{shortest}: {}", spaced(&line)))
            }
        };
        let mut json = json!({ "id": id, "side": side, "result": result, "line": [] });
        let mut sgf = String::new();
        if let Solution::Win { proof, is_shortest } = solution {
            json["line"] = json!(proof.tree.main_line());
            json["kind"] = json!(words(attack_of(board, proof)));
            json["shortest"] = json!(is_shortest);
            json["moves"] = json!(explain::line(board, &proof.tree.main_line()));
            sgf.extend(self.proof.as_ref().map(|_| as_sgf(&id, rows, board, proof, &text)));
        }
        Case { id, result, json, text, sgf }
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

fn as_sgf(id: &str, rows: Option<Rows>, board: &Board, proof: &Proof, claim: &str) -> String {
    let remarks = explain::line(board, &proof.tree.main_line()).into_iter();
    let moves =
        remarks.map(|remark| Move { comment: remark.text, ..remark.point.into() }).collect();
    let comment = format!("{claim}\n{CONVENTIONS}");
    sgf::write_tree(
        &Record { title: id.into(), rows, comment, moves, ..Record::starting_at(board) },
        &proof.tree,
    )
}
