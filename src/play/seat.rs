//! Who sits at one side of a table.

use subtle::ConstantTimeEq;

use super::refusal::{Refusal, require};
use crate::search::Level;

const NAME_LETTERS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Seat {
    Empty,
    /// The key is the secret that lets a page act for the seat. Two people at one device share it.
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
        let name = name.replace(is_hidden, " ").trim().to_owned();
        require(!name.is_empty(), "Please enter a name.")?;
        let too_long = format!("A name may have {NAME_LETTERS} letters at most.");
        require(name.chars().count() <= NAME_LETTERS, &too_long)?;
        Ok(Self::Person { name, key: key.into() })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Empty => "Empty seat".into(),
            Self::Person { name, .. } => name.clone(),
            Self::Computer(Level::Full) => "Kaya (full strength)".into(),
            Self::Computer(level) => format!("Kaya ({level})"),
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
