//! Files with a game on each line: pos notation, fields, offsets and links, in any mixture.

use super::draft::{Draft, Sink};
use super::error::Result;
use super::pos::{self, Token};
use super::{fields, links, offsets};
use crate::game::Size;

/// The lines that say something, with their numbers and without their comments.
pub(super) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(without_comment)).filter(|(_, line)| !line.is_empty())
}

/// `#` and `//` begin a comment, and so does `;` at the start of a line. Elsewhere a semicolon is
/// a spreadsheet's separator.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    if links::is_link(line) {
        return line.split_whitespace().next().unwrap_or(line);
    }
    let is_in_a_value =
        |&start: &usize| line[..start].contains('=') && !line[..start].ends_with(' ');
    let slashes = line.find("//").filter(|start| !is_in_a_value(start));
    let starts = [line.starts_with(';').then_some(0), line.find('#'), slashes];
    let line = line[..starts.into_iter().flatten().min().unwrap_or(line.len())].trim();
    // A spreadsheet saves an empty row as its separators.
    if line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) { "" } else { line }
}

/// One line of a file.
pub(super) enum Line {
    /// A whole game.
    Game(Box<Draft>),
    /// Pos notation, in which a game may run on over several lines.
    Moves(Vec<Token>),
}

impl Line {
    /// Offsets count from the centre of a board of `size`.
    pub fn parse(text: &str, line: usize, size: Option<Size>) -> Result<Self> {
        let draft = if links::is_link(text) {
            links::read(text, line)?
        } else if text.contains('=') {
            fields::read(text, line)?
        } else if offsets::are_in(text) {
            offsets::read(text, line, size.unwrap_or(Size::FIFTEEN))?
        } else if text.eq_ignore_ascii_case("empty") {
            Draft::new()
        } else {
            return Ok(Self::Moves(pos::tokens(text, line)?));
        };
        Ok(Self::Game(draft.into()))
    }

    /// Adds the line's moves to `draft`. A whole game takes its place.
    pub fn add_to(self, mut draft: Draft) -> Result<Draft> {
        match self {
            Self::Game(game) => return Ok(*game),
            Self::Moves(tokens) => {
                for token in tokens {
                    if let Token::Step(step) = token {
                        draft.play(step)?;
                    }
                }
            }
        }
        Ok(draft)
    }
}

/// Each line is a game. A game runs on over several if its moves are numbered, or if every line of
/// the file has one move, or two with a space between them.
pub(super) fn read(text: &str, size: Option<Size>, sink: Sink) -> Result<()> {
    let (mut is_numbered, mut is_column) = (false, true);
    for (line, text) in numbered(text) {
        let Line::Moves(tokens) = Line::parse(text, line, size)? else {
            is_column = false;
            continue;
        };
        is_numbered |= tokens.iter().any(|token| matches!(token, Token::MoveNumber(_)));
        is_column &= tokens.len() == 1 || (tokens.len() == 2 && text.contains(char::is_whitespace));
    }
    let mut current = None;
    for (line, text) in numbered(text) {
        let line = Line::parse(text, line, size)?;
        let (begins, ends) = match &line {
            Line::Game(_) => (true, true),
            Line::Moves(tokens) => match tokens.first() {
                Some(Token::MoveNumber(number)) => (*number == 1, false),
                _ => (!is_numbered && !is_column, false),
            },
        };
        current.take_if(|_| begins).into_iter().try_for_each(&mut *sink)?;
        current = Some(line.add_to(current.take().unwrap_or_else(Draft::new))?);
        current.take_if(|_| ends).into_iter().try_for_each(&mut *sink)?;
    }
    current.into_iter().try_for_each(sink)
}
