//! `kaya verify`.

use std::process::ExitCode;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::Source;
use crate::cli::interrupt;
use crate::cli::terminal::{counted, print, print_json};
use crate::game::Point;
use crate::progress::Progress;
use crate::record::Reading;
use crate::study::verify::{Refutation, verify};

/// Checks a proof against every legal defence. Exits with 0 if it holds, and with 1 if not
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    source: Source,
    /// Prints JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(&self) -> Result<ExitCode> {
        let (proofs, interrupt) = (self.source.all()?, interrupt::on_ctrl_c()?);
        let progress = Progress::new("proofs", 0, proofs.len() as u64);
        let check = |proof: &Reading| {
            let result = verify(&proof.record.start(), &proof.tree, &interrupt);
            progress.advance(String::new);
            describe(proof, result)
        };
        let (texts, values): (Vec<_>, Vec<_>) = proofs.par_iter().map(check).unzip();
        drop(progress);

        let holding = values.iter().filter(|value| value["holds"] == true).count();
        let (count, all_hold) = (proofs.len(), holding == proofs.len());
        match (count, self.json) {
            (1, true) => print_json(&values[0])?,
            (1, false) => print(&texts[0])?,
            (_, true) => print_json(&json!({ "holds": all_hold, "proofs": values }))?,
            (_, false) => {
                let rows = (1..).zip(texts).map(|(number, text)| format!("{number}: {text}\n"));
                print(&format!("{}\n{holding} of {count} proofs hold", rows.collect::<String>()))?;
            }
        }
        Ok(match all_hold {
            false if !interrupt.is_set_off() => ExitCode::FAILURE,
            _ => interrupt::exit_code(&interrupt),
        })
    }
}

fn describe(proof: &Reading, result: Result<usize, Refutation>) -> (String, Value) {
    let (game, rule) = (&proof.record, proof.record.rule.unwrap_or_default());
    let (line, cause) = match (result, &proof.cut_short) {
        (Ok(positions), None) => {
            let tried = counted(positions, "position");
            let text = format!(
                "The proof holds: {} wins, {rule} {} ({tried} checked)",
                game.first, game.size
            );
            return (text, json!({ "id": game.title, "holds": true, "positions": positions }));
        }
        (_, Some(cause)) => (game.points(), cause.clone()),
        (Err(Refutation { line, flaw }), _) => (line, flaw.to_string()),
    };
    let name = |step: Option<Point>| step.map_or("pass".into(), |point| point.to_string());
    let line: Vec<_> = line.into_iter().map(name).collect();
    let place = if line.is_empty() { String::new() } else { format!(" after {}", line.join(" ")) };
    let value = json!({ "id": game.title, "holds": false, "line": line, "cause": cause });
    (format!("The proof fails{place}: {cause}"), value)
}
