//! `kaya convert`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::options::Source;
use crate::cli::tools::note;
use crate::game::Rule;
use crate::record::{self, Reading, psq, sgf};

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
        // A psq file holds one game.
        let games =
            if self.to == Format::Psq { vec![self.source.one()?] } else { self.source.all()? };
        let text: Result<String> = games.iter().map(|reading| self.write(reading)).collect();
        io::stdout().write_all(text?.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }

    fn write(&self, Reading { game, tree, lost_comments, .. }: &Reading) -> Result<String> {
        let points = game.points();
        let has_variations = tree.steps().len() > tree.main_line().len();
        if self.to == Format::Sgf {
            if *lost_comments {
                note("warning: the comments in the variations are left out");
            }
            let is_whole = tree.main_line() == points;
            return Ok(if is_whole { sgf::write_tree(game, tree) } else { sgf::write(game) });
        }
        ensure!(game.is_plain(), "only SGF can hold set-up stones, or a game that White begins");
        if has_variations {
            note("warning: only SGF can hold the variations; this is the main line");
        }
        if let Some(rule) = game.rule.filter(|&rule| rule != Rule::Freestyle) {
            note(format_args!("This format names no rule: read it with --rule {rule}"));
        }
        Ok(match self.to {
            Format::Psq => psq::write(game),
            _ if points.is_empty() => "empty\n".into(),
            _ => record::pos(&points) + "\n",
        })
    }
}
