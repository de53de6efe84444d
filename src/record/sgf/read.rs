//! Reads SGF, as programs really write it.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::tokens::{Token, Tokens};
use crate::game::{Color, Size};
use crate::record::draft::{Draft, Drafts, MOST_STONES, Stone, excerpt, rule_named};
use crate::record::{Finish, Forfeit, text};

/// Twice what a variation at every move of the largest board needs.
const DEEPEST: usize = 1000;

pub fn is_in(text: &str) -> bool {
    Tokens::new(text).skip_to_game().len() < text.len()
}

/// The text of a file that is not Unicode, by the character set that it names. SGF's default is
/// Latin-1. This must come before parsing, since half of a Chinese character can be a `]`.
pub fn decode(bytes: &[u8]) -> Option<String> {
    if str::from_utf8(bytes).is_ok() || encoding_rs::Encoding::for_bom(bytes).is_some() {
        return None;
    }
    let start = bytes.windows(3).position(|window| window == b"CA[");
    let label = start.and_then(|start| bytes[start + 3..].split(|&byte| byte == b']').next());
    let named = label.and_then(encoding_rs::Encoding::for_label_no_replacement);
    let encoding = named.filter(|named| named.is_ascii_compatible());
    let (decoded, _) =
        encoding.unwrap_or(encoding_rs::WINDOWS_1252).decode_without_bom_handling(bytes);
    Some(text::decode(decoded.as_bytes()))
}

pub fn read(text: &str) -> Result<Vec<Draft>> {
    let (mut tokens, mut drafts) = (Tokens::new(text), Drafts::default());
    loop {
        let (line, skipped) = (tokens.line, tokens.skip_to_game());
        let has_moves = skipped.contains("B[") || skipped.contains("W[");
        ensure!(!has_moves, "line {line}: there are moves outside the brackets of any game");
        if tokens.is_at_end() {
            return Ok(drafts.games);
        }
        drafts.add(game(&mut tokens)?)?;
    }
}

fn game(tokens: &mut Tokens) -> Result<Draft> {
    let mut reader = Reader {
        draft: Draft::new(),
        first: None,
        ply: 0,
        comment: String::new(),
        has_move: false,
    };
    // Where each open variation began.
    let mut forks = Vec::new();
    loop {
        let token = tokens.next()?;
        if !matches!(token, Token::Property(..)) {
            reader.end_node();
        }
        match token {
            Token::Node => {}
            Token::Open => forks.push(reader.ply),
            Token::Close => reader.ply = forks.pop().unwrap_or_default(),
            Token::Property(name, values) => reader
                .take(&name, values, tokens.line)
                .with_context(|| format!("line {}, {name}", tokens.line))?,
        }
        let line = tokens.line;
        ensure!(forks.len() <= DEEPEST, "line {line}: variations nest more than {DEEPEST} deep");
        if forks.is_empty() {
            let [black, white] = reader.draft.stones.each_ref().map(Vec::len);
            reader.draft.game.first = reader.first.unwrap_or(Color::after((black > white).into()));
            return Ok(reader.draft);
        }
    }
}

struct Reader {
    draft: Draft,
    /// Who moves first, once that is stated or seen.
    first: Option<Color>,
    /// The moves so far on the current line.
    ply: usize,
    /// The current node's comment, which may come before its move.
    comment: String,
    has_move: bool,
}

impl Reader {
    fn take(&mut self, name: &str, values: Vec<String>, line: usize) -> Result<()> {
        let (game, value) = (&mut self.draft.game, values[0].trim());
        match name {
            "B" | "W" => self.play(name.parse().map_err(anyhow::Error::msg)?, value, line)?,
            "AB" | "AW" | "AE" if !self.draft.moves.is_empty() => {
                bail!("stones cannot be added or removed after the first move")
            }
            "AB" | "AW" => {
                let stones = &mut self.draft.stones[usize::from(name == "AW")];
                for value in values.iter().filter(|value| !value.trim().is_empty()) {
                    stones.extend(rectangle(value, line)?);
                    ensure!(stones.len() <= Size::MAX_AREA, "no board has room for so many stones");
                }
            }
            "AE" => bail!("stones cannot be removed"),
            "PL" if self.draft.moves.is_empty() => {
                self.first = Some(value.parse().map_err(anyhow::Error::msg)?)
            }
            "SZ" if !value.is_empty() => {
                self.draft.size = Some(value.replace(':', "x").parse().map_err(anyhow::Error::msg)?)
            }
            "RU" => game.rule = rule_named(value),
            "GN" => game.title = value.into(),
            "DT" => game.date = value.into(),
            "PB" | "PW" => game.names[usize::from(name == "PW")] = value.into(),
            "RE" => game.result = result(value),
            "GC" => append(&mut game.comment, value),
            "C" => append(&mut self.comment, value),
            _ => {}
        }
        Ok(())
    }

    /// Gives the node's comment to the last move, or to the game.
    fn end_node(&mut self) {
        let (comment, ply) = (std::mem::take(&mut self.comment), self.ply);
        match self.draft.moves.last_mut().filter(|last| last.ply + 1 == ply) {
            Some(last) => append(&mut last.comment, &comment),
            None => append(&mut self.draft.game.comment, &comment),
        }
        self.has_move = false;
    }

    fn play(&mut self, color: Color, value: &str, line: usize) -> Result<()> {
        // A second move begins a node, semicolon or not.
        if self.has_move {
            self.end_node();
        }
        self.has_move = true;
        ensure!(self.draft.moves.len() < MOST_STONES, "it holds more than {MOST_STONES} stones");
        let is_small = self.draft.size.is_none_or(|size| size.width().max(size.height()) < 20);
        let is_pass = value.is_empty() || (value == "tt" && is_small);
        ensure!(self.ply <= Size::MAX_AREA, "no board has room for so many moves");
        if self.draft.moves.is_empty() {
            self.first = Some(color);
        }
        let ([x, y], color) = (if is_pass { [0; 2] } else { coordinates(value)? }, Some(color));
        self.draft.moves.push(Stone {
            x,
            y,
            line,
            ply: self.ply,
            color,
            is_pass,
            ..Stone::default()
        });
        self.ply += 1;
        Ok(())
    }
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push('\n');
    }
    text.push_str(more);
}

fn coordinates(value: &str) -> Result<[i64; 2]> {
    let pair = <[u8; 2]>::try_from(value.trim().as_bytes()).ok();
    let pair = pair.filter(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    let pair =
        pair.ok_or_else(|| anyhow!("expected a point such as hh, found {}", excerpt(value)))?;
    Ok(pair.map(|letter| i64::from(letter.to_ascii_lowercase() - b'a')))
}

/// The stones of `hh`, or of the block `aa:cc`.
fn rectangle(value: &str, line: usize) -> Result<impl Iterator<Item = Stone>> {
    let (first, last) = value.split_once(':').unwrap_or((value, value));
    let ([left, top], [right, bottom]) = (coordinates(first)?, coordinates(last)?);
    ensure!(left <= right && top <= bottom, "the corners of {} are out of order", excerpt(value));
    let row = move |y| (left..=right).map(move |x| Stone { x, y, line, ..Stone::default() });
    Ok((top..=bottom).flat_map(row))
}

fn result(value: &str) -> Option<Finish> {
    if value == "0" || value.eq_ignore_ascii_case("draw") {
        return Some(Finish { winner: None, forfeit: None });
    }
    let (winner, how) = value.split_once('+')?;
    let forfeit = match how.chars().next() {
        Some('T') => Some(Forfeit::Time),
        Some('R') => Some(Forfeit::Resignation),
        Some('F') => Some(Forfeit::Other),
        _ => None,
    };
    Some(Finish { winner: Some(winner.parse().ok()?), forfeit })
}
