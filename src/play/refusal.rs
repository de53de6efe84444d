//! Saying no to a player.

use crate::study::text::Text;

/// Why something was not done, in words for the person who asked.
pub type Refusal = Text;

pub fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}
