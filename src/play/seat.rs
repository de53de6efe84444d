//! Who sits at one side of a table.

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use unicode_width::UnicodeWidthChar;

use super::refusal::{Refusal, require};
use crate::search::Level;
use crate::study::text::{Text, text};

const NAME_LETTERS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Empty,
    /// The key is a browser's secret, which lets its pages act for the seat. Two people at one
    /// device share it.
    Person {
        name: String,
        key: String,
    },
    Computer(Level),
}

impl Seat {
    pub fn person(name: &str, key: &str) -> Result<Self, Refusal> {
        // Unicode's bidirectional controls could reverse the text that follows a name.
        let is_hidden = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        // The Hangul filler and the blank of Braille take room, and show nothing.
        let shows = |c: char| {
            c.width() > Some(0) && !c.is_whitespace() && !matches!(c, '\u{115f}' | '\u{2800}')
        };
        let name = name.replace(is_hidden, " ").trim().to_owned();
        require(name.contains(shows), text!("Please enter a name."))?;
        let too_long = text!("A name may have {0} letters at most.", NAME_LETTERS);
        require(name.chars().count() <= NAME_LETTERS, too_long)?;
        Ok(Self::Person { name, key: key.into() })
    }

    pub fn name(&self) -> Text {
        match self {
            Self::Empty => text!("Empty seat"),
            Self::Person { name, .. } => Text::plain(name),
            Self::Computer(Level::Full) => text!("Kaya (full strength)"),
            Self::Computer(Level::Easy) => text!("Kaya (easy)"),
            Self::Computer(Level::Normal) => text!("Kaya (normal)"),
            Self::Computer(Level::Strong) => text!("Kaya (strong)"),
            Self::Computer(Level::Master) => text!("Kaya (master)"),
        }
    }

    pub fn key(&self) -> Option<&str> {
        if let Self::Person { key, .. } = self { Some(key) } else { None }
    }

    /// Keys are secrets, so they are compared in constant time.
    pub fn is_held_by(&self, key: &str) -> bool {
        self.key().is_some_and(|own| own.as_bytes().ct_eq(key.as_bytes()).into())
    }
}
