//! Notations and game files. `docs/files.md` says what is read.

mod draft;
mod fields;
mod model;
pub mod openings;
pub mod pgn;
mod playok;
mod pos;
pub mod psq;
pub mod sgf;
#[cfg(test)]
mod tests;
pub mod text;

use anyhow::{Context, Result, ensure};

pub use draft::{Overrides, Reading};
pub use model::{Finish, Forfeit, Move, Record, Rows};
pub use pos::write as pos;

/// The largest file that is read: some 100,000 games, or a proof of millions of moves.
pub const LARGEST_FILE: u64 = 64 << 20;

/// Every game in a file, whose format is told by its content. There is at least one.
pub fn read(bytes: &[u8], overrides: Overrides) -> Result<Vec<Reading>> {
    let text = text::decode(bytes);
    ensure!(!text.contains('\0'), "it is not text, or is UTF-16 without a byte order mark");
    let start = text.trim_start();
    let drafts = match start.chars().next() {
        _ if start.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky")) => {
            vec![psq::read(&text)?]
        }
        Some('[') => playok::read(&text)?,
        _ if sgf::is_in(&text) => sgf::read(&sgf::decode(bytes).unwrap_or(text))?,
        _ if fields::are_in(&text) => fields::read(&text)?,
        _ if playok::has_tokens(&text) => playok::read(&text)?,
        _ => pos::read(&text)?,
    };
    ensure!(!drafts.is_empty(), "it holds no game");
    let several = drafts.len() > 1;
    let finish = |(number, draft): (usize, draft::Draft)| match draft.finish(overrides) {
        Err(error) if several => Err(error).with_context(|| format!("game {number}")),
        reading => reading,
    };
    let (count, wanted) = (drafts.len(), overrides.game.unwrap_or(1));
    ensure!(wanted <= count, "there is no game {wanted}: the last is game {count}");
    let is_wanted = |(number, _): &(usize, _)| overrides.game.is_none_or(|game| game == *number);
    (1..).zip(drafts).filter(is_wanted).map(finish).collect()
}

/// A position as it is typed: pos notation, `empty`, or fields such as `black=h8 side=white`.
/// Unlike a file, it may not end on an illegal move.
pub fn read_typed(text: &str, overrides: Overrides) -> Result<Reading> {
    let text = if text.trim().is_empty() { "empty" } else { text };
    let reading = read(text.replace('\n', " ").as_bytes(), overrides)?.swap_remove(0);
    reading.cut_short.clone().map_or(Ok(reading), |cause| Err(anyhow::Error::msg(cause)))
}
