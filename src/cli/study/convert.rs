//! `kaya convert`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use super::source::{RuleNotes, Source, only_first, warn_if_cut_short, with_advice};
use crate::cli::terminal::note;
use crate::record::{Reading, RuleChoice, pos, psq};

/// Prints a game in another format. It keeps every move, and judges no wins
#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    source: Source,
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Pos,
    Psq,
    Sgf,
}

impl Convert {
    pub fn run(&self) -> Result<ExitCode> {
        let readings = self.source.read()?;
        let mut readings = if self.to == Format::Psq { only_first(readings) } else { readings };
        if self.to != Format::Sgf && readings.iter().any(Reading::has_variations) {
            note("warning: only SGF can hold the variations; this is the main line");
        }
        let mut notes = RuleNotes::new(readings.len());
        for (number, reading) in (1..).zip(&mut readings) {
            if !(self.to == Format::Sgf && reading.is_sgf()) {
                warn_if_cut_short(reading);
            }
            // The output may lack the title, the result or the moves that showed the rule.
            let choice = reading.record.choose_rule();
            if let Ok(choice @ (RuleChoice::InTitle(rule) | RuleChoice::Inferred(rule))) = choice {
                notes.tell(number, choice);
                reading.set_rule(rule);
            }
            self.source.select_position(reading)?;
            // Nor may a game of unclear rule pass for freestyle once it is cut short.
            if let (Err(unclear), Ok(_)) = (choice, reading.record.choose_rule()) {
                return Err(with_advice(unclear));
            }
        }
        let text = match self.to {
            Format::Pos => pos::write(&Vec::from_iter(readings.into_iter().map(|r| r.record)))?,
            Format::Psq => psq::write(&readings[0].record)?,
            Format::Sgf => readings.iter().map(Reading::to_sgf).collect::<Result<_, _>>()?,
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
