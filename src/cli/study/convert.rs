//! `kaya convert`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::options::Source;
use crate::cli::terminal::note;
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
        let text = games.iter().map(|reading| self.write(reading)).collect::<Result<String>>()?;
        let losses: BTreeSet<_> = games.iter().flat_map(|reading| self.losses(reading)).collect();
        losses.into_iter().for_each(|loss| note(format_args!("warning: {loss}")));
        io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }

    fn write(&self, Reading { record: game, tree, .. }: &Reading) -> Result<String> {
        let (points, is_sgf) =
            (game.points().into_iter().flatten().collect::<Vec<_>>(), self.to == Format::Sgf);
        ensure!(
            is_sgf || game.is_plain(),
            "only SGF can hold set-up stones, or a game that White begins"
        );
        Ok(match self.to {
            Format::Sgf if tree.main_line() == points => sgf::write_tree(game, tree),
            Format::Sgf => sgf::write(game),
            Format::Psq => psq::write(game),
            Format::Pos if points.is_empty() => "empty\n".into(),
            Format::Pos => record::pos(&points) + "\n",
        })
    }

    /// What the output lacks, and would be missed.
    fn losses(&self, Reading { record: game, tree, lost_comments, .. }: &Reading) -> Vec<String> {
        if self.to == Format::Sgf {
            return Vec::from_iter(
                lost_comments.then(|| "the variations' comments are left out".into()),
            );
        }
        let variations = (tree.steps().len() > tree.main_line().len())
            .then(|| "only SGF can hold the variations; this is the main line".into());
        let rule = game.rule.filter(|&rule| rule != Rule::Freestyle);
        let rule =
            rule.map(|rule| format!("this format names no rule; read it with --rule {rule}"));
        variations.into_iter().chain(rule).collect()
    }
}
