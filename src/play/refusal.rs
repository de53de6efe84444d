//! Saying no to a player.

/// Why something was not done, in words for the person who asked.
pub type Refusal = String;

pub fn require(holds: bool, refusal: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal.into()) }
}
