//! The commands that study positions and games.

mod analyse;
mod convert;
mod options;
mod review;
mod solve;
mod verify;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::game::Point;

#[derive(clap::Subcommand)]
pub enum Study {
    #[command(alias = "analyze")]
    Analyse(analyse::Analyse),
    Solve(solve::Solve),
    Verify(verify::Verify),
    Review(review::Review),
    Convert(convert::Convert),
}

impl Study {
    pub fn run(&self) -> Result<ExitCode> {
        match self {
            Self::Analyse(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Convert(command) => command.run(),
        }
    }
}

/// Prints `text`, in which a file's names and comments cannot steer a terminal.
fn print(text: &str) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "{}",
        text.trim_end().replace(|c: char| c.is_control() && c != '\n', " ")
    )
}

fn print_json(value: &serde_json::Value) -> io::Result<()> {
    writeln!(io::stdout(), "{value}")
}

fn save(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn spaced(points: &[Point]) -> String {
    points.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
}

/// `count` and its noun, as in "1 move" or "3 moves".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
