//! `kaya verify`.

use std::num::NonZero;
use std::process::ExitCode;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::source::Source;
use crate::arena::progress::Progress;
use crate::cli::interrupt;
use crate::cli::terminal::{NO_ANSWER, counted, print, print_json};
use crate::record::Reading;
use crate::study::move_name;
use crate::study::verify::{VerifyError, default_node_limit, verify};

/// Checks a proof against every legal defence. Exits with 0 if it holds, with 1 if not, and with 3
/// if the check needs more than --nodes
#[derive(clap::Args)]
pub struct Verify {
    #[command(flatten)]
    source: Source,
    /// The most work for one proof [default: 2 million, and 2,000 for each of its moves]
    #[arg(long, value_name = "N")]
    nodes: Option<NonZero<u64>>,
    /// Prints JSON in place of text
    #[arg(long)]
    json: bool,
}

/// What came of one proof.
struct Verdict {
    /// `None` if the check did not finish.
    holds: Option<bool>,
    text: String,
    json: Value,
}

impl Verify {
    pub fn run(&self) -> Result<ExitCode> {
        let (proofs, stop_signal) = (self.source.all()?, interrupt::on_ctrl_c()?);
        let progress = Progress::new("proofs", 0, proofs.len() as u64);
        let check = |proof: &Reading| {
            let tree = proof.tree();
            let limit = self.nodes.map_or(default_node_limit(&tree), NonZero::get);
            let result = verify(&proof.record.start(), &tree, limit, &stop_signal);
            progress.advance(String::new);
            describe(proof, result)
        };
        let verdicts: Vec<_> = proofs.par_iter().map(check).collect();
        drop(progress);

        let count = |holds| verdicts.iter().filter(|verdict| verdict.holds == holds).count();
        let [holding, failing, undecided] = [Some(true), Some(false), None].map(count);
        let all_hold = (failing > 0 || undecided == 0).then_some(failing == 0);
        match (&verdicts[..], self.json) {
            ([only], true) => print_json(&only.json)?,
            ([only], false) => print(&only.text)?,
            (_, true) => {
                let values: Vec<_> = verdicts.iter().map(|verdict| &verdict.json).collect();
                print_json(&json!({ "holds": all_hold, "proofs": values }))?;
            }
            (_, false) => {
                let row =
                    |(number, verdict): (_, &Verdict)| format!("{number}: {}\n", verdict.text);
                let rows: String = (1..).zip(&verdicts).map(row).collect();
                let open = (undecided > 0).then(|| format!(", with {undecided} undecided"));
                let (total, open) = (verdicts.len(), open.unwrap_or_default());
                print(&format!("{rows}\n{holding} of {total} proofs hold{open}"))?;
            }
        }
        Ok(match all_hold {
            _ if stop_signal.is_stopped() => interrupt::exit_code(&stop_signal),
            Some(true) => ExitCode::SUCCESS,
            Some(false) => ExitCode::FAILURE,
            None => NO_ANSWER.into(),
        })
    }
}

fn describe(proof: &Reading, result: Result<usize, VerifyError>) -> Verdict {
    let (game, rule) = (&proof.record, proof.record.rule.unwrap_or_default());
    let (line, cause) = match (result, &proof.cut_short) {
        (_, Some(cause)) => (game.points(), cause.to_string()),
        (Err(VerifyError::Refuted { line, flaw }), _) => (line, flaw.to_string()),
        (Err(error), _) => {
            log::warn!("refused to go on with a proof: {error}");
            let is_limit = matches!(error, VerifyError::NodeLimit(_));
            let remedy = if is_limit { "; --nodes allows more" } else { "" };
            let json = json!({ "id": game.title, "holds": null, "cause": error.to_string() });
            return Verdict { holds: None, text: format!("Undecided: {error}{remedy}"), json };
        }
        (Ok(positions), _) => {
            let (winner, size, tried) = (game.first, game.size, counted(positions, "position"));
            let text = format!("The proof holds: {winner} wins, {rule} {size} ({tried} checked)");
            let json = json!({ "id": game.title, "holds": true, "positions": positions });
            return Verdict { holds: Some(true), text, json };
        }
    };
    let line: Vec<_> = line.into_iter().map(move_name).collect();
    let place = if line.is_empty() { String::new() } else { format!(" after {}", line.join(" ")) };
    let json = json!({ "id": game.title, "holds": false, "line": line, "cause": cause });
    Verdict { holds: Some(false), text: format!("The proof fails{place}: {cause}"), json }
}
