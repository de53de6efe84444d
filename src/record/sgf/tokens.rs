//! Splits SGF into brackets and properties.

use anyhow::{Result, bail};

use crate::record::draft::excerpt;

pub enum Token {
    Open,
    Close,
    Node,
    /// A name and its values, of which there is at least one.
    Property(String, Vec<String>),
}

pub struct Tokens<'a> {
    rest: &'a str,
    /// The line of the last token, from 1.
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    /// Passes over the text before the next game, and returns it.
    pub fn skip_to_game(&mut self) -> &'a str {
        let start = self.rest;
        while !self.rest.is_empty() && !begins_game(self.rest) {
            self.take(usize::from(self.rest.starts_with('(')));
            self.take_while(|c| c != '(');
        }
        &start[..start.len() - self.rest.len()]
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next token of a game.
    pub fn next(&mut self) -> Result<Token> {
        self.take_while(char::is_whitespace);
        let name = self.take_while(|c| c.is_ascii_alphabetic());
        let mut values = Vec::new();
        while !name.is_empty() && self.rest.trim_start().starts_with('[') {
            self.take_while(char::is_whitespace);
            values.push(self.value()?);
        }
        // Old files pad a name with small letters, as in AddBlack.
        let capitals = Some(name.replace(char::is_lowercase, "")).filter(|name| !name.is_empty());
        Ok(match (name, self.rest.chars().next()) {
            _ if !values.is_empty() => {
                Token::Property(capitals.unwrap_or_else(|| name.to_uppercase()), values)
            }
            (_, None) => bail!("line {}: the file ends before the game's last \")\"", self.line),
            ("", Some(bracket @ ('(' | ')' | ';'))) => {
                self.take(1);
                match bracket {
                    '(' => Token::Open,
                    ')' => Token::Close,
                    _ => Token::Node,
                }
            }
            _ => {
                let found = excerpt(if name.is_empty() { self.rest } else { name });
                bail!("line {}: expected a property such as B[hh], found {found}", self.line)
            }
        })
    }

    fn value(&mut self) -> Result<String> {
        let (mut value, mut letters) = (String::new(), self.rest.char_indices().skip(1));
        while let Some((place, letter)) = letters.next() {
            match letter {
                ']' => {
                    self.take(place + 1);
                    return Ok(value);
                }
                // An escaped line end is no line end.
                '\\' => value.extend(letters.next().map(|next| next.1).filter(|&c| c != '\n')),
                _ => value.push(letter),
            }
        }
        bail!("line {}: a \"[\" is never closed", self.line)
    }
}

/// Whether `text` opens with a bracket and a semicolon, or a bracket and a property.
pub fn begins_game(text: &str) -> bool {
    text.strip_prefix('(').map(str::trim_start).is_some_and(|rest| {
        let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        rest.starts_with([';', '(']) || (after_name != rest && after_name.starts_with('['))
    })
}
