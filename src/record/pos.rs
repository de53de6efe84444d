//! Pos notation: `h8i9j10`, in either letter case, with or without separators and move numbers.

use anyhow::{Result, bail, ensure};

use super::draft::{Draft, Drafts, Stone, excerpt};
use crate::game::{Point, Size};

pub fn write(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect()
}

pub(super) enum Token {
    Point(Stone),
    MoveNumber(u32),
}

/// The points and move numbers in a part of the file's `line`.
pub(super) fn tokens(text: &str, line: usize) -> Result<Vec<Token>> {
    let is_separator = |c: char| c.is_whitespace() || ",;\"".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches(is_separator));
    while let Some(first) = rest.bytes().next() {
        ensure!(
            tokens.len() <= 2 * Size::MAX_AREA,
            "line {line}: no board has room for so many moves"
        );
        let start = usize::from(first.is_ascii_alphabetic());
        let end = start + rest.bytes().skip(start).take_while(u8::is_ascii_digit).count();
        let tail = rest[end..].trim_start_matches(['.', ')', ':']);
        let precedes_a_move = tail.len() < rest.len() - end
            || tail.trim_start().starts_with(|c: char| c.is_ascii_alphabetic());
        tokens.push(match rest[start..end].parse::<u32>() {
            Ok(row) if start == 1 => {
                let (x, y) = (i64::from(first.to_ascii_lowercase() - b'a'), i64::from(row) - 1);
                Token::Point(Stone { x, y, line, ..Stone::default() })
            }
            Ok(number) if precedes_a_move => Token::MoveNumber(number),
            _ => bail!("line {line}: expected a point such as h8, found {}", excerpt(rest)),
        });
        rest = tail.trim_start_matches(is_separator);
    }
    Ok(tokens)
}

/// The numbered lines that say something, without what follows a `#`.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// Each line is a game. A game runs on over several if its moves are numbered, or if no line of
/// the file has more than two.
pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    let of_line = |(line, text): (usize, &str)| match text.eq_ignore_ascii_case("empty") {
        true => Ok(Vec::new()),
        false => tokens(text, line),
    };
    let (mut is_numbered, mut is_column) = (false, true);
    for line in lines(text) {
        let tokens = of_line(line)?;
        is_numbered |= tokens.iter().any(|token| matches!(token, Token::MoveNumber(_)));
        is_column &= tokens.len() == 1 || (tokens.len() == 2 && line.1.contains([' ', '\t']));
    }
    let (mut drafts, mut current) = (Drafts::default(), None);
    for line in lines(text) {
        let tokens = of_line(line)?;
        let begins = match tokens.first() {
            Some(Token::MoveNumber(number)) => *number == 1,
            _ => !is_numbered && !is_column,
        };
        current.take_if(|_| begins).into_iter().try_for_each(|ended| drafts.add(ended))?;
        let draft = current.get_or_insert_with(Draft::new);
        for token in tokens {
            if let Token::Point(stone) = token {
                draft.play(stone)?;
            }
        }
    }
    current.into_iter().try_for_each(|last| drafts.add(last))?;
    Ok(drafts.games)
}
