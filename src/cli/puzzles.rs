//! `kaya puzzles`.

use std::io::{self, Write};

use jiff::civil::Date;
use serde_json::{Value, json};

use crate::record::{self, Rows};
use crate::serve::today;
use crate::study::diagram;
use crate::study::puzzles::{self, Puzzle};

/// Prints the day's five puzzles: Black wins in two moves, on 11x11 freestyle
#[derive(clap::Args)]
pub struct Puzzles {
    /// [default: today, in UTC]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<Date>,
    /// Prints JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Puzzles {
    pub fn run(&self) -> io::Result<()> {
        let date = self.date.unwrap_or_else(today);
        let (puzzles, mut out) = (puzzles::of_day(date), io::stdout());
        if self.json {
            let describe = |puzzle: &Puzzle| json!({ "position": record::pos::join(&puzzle.moves), "solutions": puzzle.solutions });
            return writeln!(out, "{}", puzzles.iter().map(describe).collect::<Value>());
        }
        writeln!(out, "Puzzles for {date}. Black (X) is to move, and wins in two moves.")?;
        let mut answers = String::new();
        for (number, puzzle) in (1..).zip(&puzzles) {
            let (position, board) =
                (record::pos::join(&puzzle.moves), diagram::draw(&puzzle.board(), Rows::Bottom));
            write!(out, "\n{number}. {position}\n{board}")?;
            answers += &format!("  {number}. {}", record::pos::join(&puzzle.solutions));
        }
        writeln!(out, "\nSolutions:{answers}")
    }
}
