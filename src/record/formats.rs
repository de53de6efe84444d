//! Tells a file's format, and reads its games.

use super::draft::{Overrides, Sink};
use super::error::{Cause, Error, Limit};
use super::reading::Reading;
use super::signature::Signature;
use super::text::Encoding;
use super::{bdt, c5, lines, playok, psq, rec, renjunet, renlib, sav, sgf, text};

/// Where a game stands in its file.
#[derive(Clone, Copy)]
pub struct Place {
    /// From 1.
    pub number: usize,
    /// How many games the file has.
    pub games: usize,
}

impl Place {
    pub fn blame(self, error: Error) -> Error {
        Error { game: (self.games > 1).then_some(self.number), ..error }
    }
}

/// Every game in a file, whose format and encoding are told by its content. There is at least one.
pub fn read(bytes: &[u8], overrides: Overrides) -> Result<Vec<Reading>, Error> {
    let only = |draft| match overrides.game {
        Some(wanted @ (0 | 2..)) => Err(Cause::NoSuchGame { wanted, last: 1 }.into()),
        _ => Ok(vec![Reading::new(draft, "", overrides)?]),
    };
    if let Some(signature) = Signature::of(bytes) {
        signature.expect_games()?;
        return only(renlib::read(bytes, overrides.encoding)?);
    }
    match decode(bytes, overrides.encoding).and_then(|text| read_text(&text, overrides)) {
        Err(_) if renlib::position::is_in(bytes) => only(renlib::position::read(bytes)?),
        readings => readings,
    }
}

fn decode(bytes: &[u8], encoding: Option<Encoding>) -> Result<String, Error> {
    let declared = || renjunet::declared_encoding(bytes).or_else(|| sgf::declared_encoding(bytes));
    // A file that says UTF-8 and is not says nothing.
    let declared = || declared().filter(|&named| named != Encoding::UTF_8);
    let text =
        text::decode(bytes, encoding.or_else(declared).or_else(|| c5::usual_encoding(bytes)));
    if text.contains('\0') {
        return Err(Cause::NotText.into());
    }
    if !text::is_unicode(bytes) && sgf::is_in(&text) {
        sgf::check_escapes(&text)?;
    }
    Ok(text)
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

/// [`read`] for a collection too large to keep: `take` gets one game after another.
#[cfg(feature = "web")]
pub fn read_each<E: From<Error>>(
    bytes: &[u8],
    overrides: Overrides,
    mut take: impl FnMut(Reading, Place) -> Result<(), E>,
) -> Result<(), E> {
    const LIMITS: [Limit; 2] = [Limit(2_000_000, "games"), Limit(usize::MAX, "stones")];
    if Signature::of(bytes).is_none() && !renlib::position::is_in(bytes) {
        return each_reading(&decode(bytes, overrides.encoding)?, overrides, LIMITS, take);
    }
    let readings = read(bytes, overrides)?;
    let games = readings.len();
    (1..).zip(readings).try_for_each(|(number, reading)| take(reading, Place { number, games }))
}

fn read_text(text: &str, overrides: Overrides) -> Result<Vec<Reading>, Error> {
    let mut readings = Vec::new();
    each_reading(text, overrides, [Limit::GAMES, Limit::STONES], |reading, _| {
        readings.push(reading);
        Ok::<_, Error>(())
    })?;
    Ok(readings)
}

fn each_reading<E: From<Error>>(
    text: &str,
    overrides: Overrides,
    [most_games, most_stones]: [Limit; 2],
    mut take: impl FnMut(Reading, Place) -> Result<(), E>,
) -> Result<(), E> {
    // A first pass keeps nothing, so that a file past the limits is refused before it fills memory.
    let (mut games, mut stones) = (0, 0);
    each_draft(text, overrides, &mut |draft| {
        (games, stones) = (games + 1, stones + draft.stone_count());
        Ok(most_games.check(games).and(most_stones.check(stones))?)
    })?;
    match overrides.game {
        _ if games == 0 => return Err(Error::from(Cause::NoGame).into()),
        Some(wanted) if !(1..=games).contains(&wanted) => {
            return Err(Error::from(Cause::NoSuchGame { wanted, last: games }).into());
        }
        _ => {}
    }

    let (mut place, mut taken) = (Place { number: 0, games }, Ok(()));
    each_draft(text, overrides, &mut |draft| {
        place.number += 1;
        if taken.is_ok() && overrides.game.is_none_or(|wanted| wanted == place.number) {
            let blame = |error| place.blame(error);
            let mut reading = Reading::new(draft, text, overrides).map_err(blame)?;
            reading.cut_short = reading.cut_short.map(blame);
            taken = take(reading, place);
        }
        Ok(())
    })?;
    taken
}

fn each_draft(text: &str, overrides: Overrides, sink: Sink) -> Result<(), Error> {
    if psq::is_in(text) {
        sink(psq::read(text)?)
    } else if renjunet::is_in(text) {
        renjunet::read(text, sink)
    } else if c5::is_in(text) {
        c5::read(text, sink)
    } else if bdt::is_in(text) {
        bdt::read(text, sink)
    } else if sav::is_in(text) {
        sink(sav::read(text)?)
    } else if rec::is_in(text) {
        sink(rec::read(text)?)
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
