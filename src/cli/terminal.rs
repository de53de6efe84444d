//! What the commands print: results on stdout, and notes on stderr.

use std::fmt::Display;
use std::io::{self, Write};

use crate::game::Point;
use crate::study::text::Text;

/// The exit status of a command that ran well, but ended without what it was asked for.
pub const NO_ANSWER: u8 = 3;

/// A line on stderr. Unlike `eprintln!` it does not panic if nobody is reading.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints `text` without control characters, so that a file's names and comments cannot steer a
/// terminal.
pub fn print(text: &str) -> io::Result<()> {
    let text = text.trim_end().replace(|c: char| c.is_control() && c != '\n', " ");
    writeln!(io::stdout(), "{text}")
}

pub fn print_json(value: &serde_json::Value) -> io::Result<()> {
    writeln!(io::stdout(), "{value}")
}

/// Points with a space between them.
pub fn spaced(points: &[Point]) -> String {
    Text::points(points).to_string()
}

/// `count` and its noun, as in "1 move" or "3 moves".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
