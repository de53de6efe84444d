//! One machine's fixed part of a larger job.

use std::fmt;
use std::str::FromStr;

/// Part `K` of `N`: every `N`th item, from the `K`th on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// Every item.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Whether this shard has the item with `index`, counted from 0.
    pub fn has(self, index: u64) -> bool {
        index % self.parts == self.part - 1
    }

    /// `K-of-N`, for file names.
    pub fn label(self) -> String {
        format!("{}-of-{}", self.part, self.parts)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (part, parts) = text.split_once('/').unwrap_or_default();
        match (part.trim().parse(), parts.trim().parse()) {
            (Ok(part), Ok(parts)) if (1..=parts).contains(&part) => Ok(Self { part, parts }),
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
