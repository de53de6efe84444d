//! Tells a file's format, and reads its games.

use super::draft::{Checked, Draft, Overrides, Sink};
use super::error::{Cause, Error, Limit};
use super::model::Record;
use super::{lines, playok, psq, sgf, text};
use crate::game::{Rule, Tree};

/// A game that was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The game, with its main line as its moves.
    pub record: Record,
    /// Why the last move was left out: it is on a stone, or off the board.
    pub cut_short: Option<Error>,
    /// Kept only where there are variations, since a file can have 200,000 games.
    tree: Option<Tree>,
    source: Option<Box<sgf::Source>>,
}

impl Reading {
    fn new(draft: Draft, text: &str, overrides: Overrides) -> Result<Self, Error> {
        let source = draft.sgf.clone().map(|span| sgf::Source::new(&text[span], overrides).into());
        let has_variations = draft.has_variations;
        let Checked { record, tree, cut_short } = draft.check(overrides)?;
        Ok(Self { record, cut_short, tree: has_variations.then_some(tree), source })
    }

    /// Whether the file has more than the main line.
    pub fn has_variations(&self) -> bool {
        self.tree.is_some()
    }

    /// The main line and the variations, less those that set up stones or break the order of turns.
    #[cfg(feature = "tools")]
    pub(crate) fn tree(&self) -> Tree {
        self.tree.clone().unwrap_or_else(|| self.record.main_line())
    }

    /// Keeps the first `moves` moves. If any others go, so does the result.
    pub fn truncate(&mut self, moves: usize) {
        if moves < self.record.moves.len() {
            self.record.moves.truncate(moves);
            self.record.result = None;
            self.source.iter_mut().for_each(|source| source.truncate(moves));
        }
    }

    /// Names the game's rule, in the record and in its SGF.
    pub fn set_rule(&mut self, rule: Rule) {
        (self.record.rule, self.record.unknown_rule) = (Some(rule), None);
        self.source.iter_mut().for_each(|source| source.set_rule(rule));
    }

    /// Whether the game was read from SGF.
    pub fn is_sgf(&self) -> bool {
        self.source.is_some()
    }

    /// The game as SGF.
    ///
    /// One that [was read from SGF](Reading::is_sgf) keeps every node and property, and changes
    /// only by the [`Overrides`], [`Reading::set_rule`] and [`Reading::truncate`]. To write a
    /// record that you have edited, use [`sgf::write`].
    pub fn to_sgf(&self) -> Result<String, Error> {
        match &self.source {
            Some(source) => source.rewrite(),
            None => Ok(sgf::write(&self.record)),
        }
    }
}

impl From<Record> for Reading {
    fn from(record: Record) -> Self {
        Self { record, cut_short: None, tree: None, source: None }
    }
}

/// Every game in a file, whose format and encoding are told by its content. There is at least one.
pub fn read(bytes: &[u8], overrides: Overrides) -> Result<Vec<Reading>, Error> {
    let text = text::decode(bytes, sgf::declared_encoding(bytes));
    if text.contains('\0') {
        return Err(Cause::NotText.into());
    }
    if !text::is_unicode(bytes) && sgf::is_in(&text) {
        sgf::check_escapes(&text)?;
    }
    read_text(&text, overrides)
}

/// A position as it is typed: pos notation, `empty`, a link, or fields such as
/// `black=h8 side=white`. Unlike a file, it may not end on an illegal move.
pub fn read_typed(text: &str, overrides: Overrides) -> Result<Reading, Error> {
    let text =
        if text.trim().is_empty() { "empty".into() } else { text.replace(['\r', '\n'], " ") };
    // Typed numbers are more likely the protocol's coordinates than offsets from the centre.
    if text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic) {
        return Err(Cause::syntax("a point such as h8", text.trim()).into());
    }
    let reading = read_text(&text, overrides)?.swap_remove(0);
    reading.cut_short.clone().map_or(Ok(reading), Err)
}

fn read_text(text: &str, overrides: Overrides) -> Result<Vec<Reading>, Error> {
    // A first pass keeps nothing, so that a file past the limits is refused before it fills memory.
    let (mut games, mut stones) = (0, 0);
    each_draft(text, overrides, &mut |draft| {
        (games, stones) = (games + 1, stones + draft.stone_count());
        Ok(Limit::GAMES.check(games).and(Limit::STONES.check(stones))?)
    })?;
    match overrides.game {
        _ if games == 0 => return Err(Cause::NoGame.into()),
        Some(wanted) if !(1..=games).contains(&wanted) => {
            return Err(Cause::NoSuchGame { wanted, last: games }.into());
        }
        _ => {}
    }

    let (mut readings, mut number) = (Vec::new(), 0);
    each_draft(text, overrides, &mut |draft| {
        number += 1;
        if overrides.game.is_none_or(|wanted| wanted == number) {
            let place = |error| Error { game: (games > 1).then_some(number), ..error };
            let reading = Reading::new(draft, text, overrides).map_err(place)?;
            readings.push(Reading { cut_short: reading.cut_short.map(place), ..reading });
        }
        Ok(())
    })?;
    Ok(readings)
}

fn each_draft(text: &str, overrides: Overrides, sink: Sink) -> Result<(), Error> {
    if psq::is_in(text) {
        sink(psq::read(text)?)
    } else if playok::has_tags(text) {
        playok::read(text, sink)
    } else if sgf::is_in(text) {
        sgf::read(text, overrides.size, sink)
    } else if playok::has_move_text(text) {
        playok::read(text, sink)
    } else {
        lines::read(text, overrides.size, sink)
    }
}
