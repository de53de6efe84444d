//! `kaya prove`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

use super::options::{Work, heading, open_position, seconds};
use super::output::{Kind, Output};
use super::source::Source;
use crate::arena::progress::Progress;
use crate::arena::shard::Shard;
use crate::cli::book::option::{failure, open_to_write};
use crate::cli::interrupt;
use crate::cli::terminal::{NO_ANSWER, counted, print, print_json, spaced};
use crate::game::{Color, Point};
use crate::proof::Strategy;
use crate::proof::prover::{Outcome, Status, Task, prove};
use crate::protocol::usable_threads;
use crate::study::move_name;

const STRATEGY: Kind =
    Kind { name: "a strategy", is_start: |start| Strategy::is_start(start.as_bytes()) };

/// Proves a win against every legal reply, with quiet moves too. Run it again to go on. Exits with
/// 3 if the work ends unfinished
#[derive(clap::Args)]
pub struct Prove {
    #[command(flatten)]
    source: Source,
    /// Keeps the work. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Writes the finished strategy, for kaya verify
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    proof: Option<PathBuf>,
    /// Whose win to prove, black or white [default: the side that stands better]
    #[arg(long, value_name = "COLOUR")]
    winner: Option<Color>,
    /// Stops after this long [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Takes on only part K of N of the first replies. Merge the books, and run once more
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Prints JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Prove {
    pub fn run(&self) -> Result<ExitCode> {
        let board = open_position(&self.source.one()?.record)?;
        let book = open_to_write(&self.book)?;
        let output = |path| Output::new(path, STRATEGY, self.source.inputs());
        let output = self.proof.as_deref().map(output).transpose()?;
        let (stop_signal, shard) = (interrupt::on_ctrl_c()?, self.shard.unwrap_or(Shard::WHOLE));
        let threads = usable_threads(self.threads.map_or(usize::MAX, NonZero::get));
        let task = Task {
            board: &board,
            winner: self.winner,
            archive: book.archive().with_context(|| failure(&self.book))?,
            takes: &|index| shard.has(index),
            threads,
            table_bytes: threads * Work::MEMORY / 4,
            time: self.time,
            stopwatch: Instant::now().into(),
            nodes: None,
            stop_signal: &stop_signal,
        };
        let (progress, mut last) = (Progress::new("replies", 0, 0), Status::default());
        let outcome = prove(&task, |status| {
            let [done, total] = [status.beaten, status.defences].map(|set| set.len() as u64);
            progress.show(done, total, || describe(status));
            last = status.clone();
        });
        drop(progress);
        let outcome = outcome.with_context(|| failure(&self.book))?;

        let written = match (&outcome, output) {
            (Outcome::Proved(strategy), Some(output)) => output.write(strategy.to_bytes()),
            _ => Ok(()),
        };
        let (text, json) = report(&outcome, &last, shard);
        let printed = if self.json {
            print_json(&json)
        } else {
            print(&format!("{}\n{text}", heading(&board)))
        };
        written?;
        printed?;
        Ok(match outcome {
            Outcome::Proved(_) | Outcome::ShareDone => ExitCode::SUCCESS,
            _ if stop_signal.is_stopped() => interrupt::exit_code(&stop_signal),
            _ => NO_ANSWER.into(),
        })
    }
}

fn describe(status: &Status) -> String {
    let line: Vec<_> = status.line.iter().copied().map(move_name).collect();
    format!("{}; at {}", counted(status.positions as usize, "position"), line.join(" "))
}

fn report(outcome: &Outcome, status: &Status, shard: Shard) -> (String, serde_json::Value) {
    let winner = status.winner.map_or("either side".into(), |winner| winner.to_string());
    let open: Vec<Point> = (status.defences - status.beaten).into_iter().collect();
    let after = status.attack.map(|attack| format!(" after {attack}")).unwrap_or_default();
    let (result, text) = match outcome {
        Outcome::Proved(strategy) => {
            let (line, plies) = (strategy.main_line(), strategy.plies);
            let json =
                json!({ "result": "win", "winner": status.winner, "plies": plies, "line": line });
            let moves = counted(plies.div_ceil(2), "move");
            return (format!("{winner} wins within {moves}: {}", spaced(&line)), json);
        }
        Outcome::ShareDone => {
            ("shard", format!("{winner} beats every reply of part {shard}{after}."))
        }
        Outcome::GaveUp => ("none", format!("No move was found that may win for {winner}.")),
        Outcome::Stopped if open.is_empty() => {
            ("unknown", format!("No win for {winner} is proved yet. The same command goes on."))
        }
        Outcome::Stopped => {
            let left =
                format!("{} of {} replies are left{after}", open.len(), status.defences.len());
            let text = format!("No win for {winner} is proved yet; {left}: {}", spaced(&open));
            ("unknown", format!("{text}\nThe same command goes on."))
        }
    };
    (
        text,
        json!({ "result": result, "winner": status.winner, "move": status.attack, "open": open }),
    )
}
