//! Game files, to and from the analysis board's tree.

use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::Answer;
use crate::game::{Point, Rule, Size};
use crate::play::require;
use crate::record::variations::{Notes, add_comment};
use crate::record::{self, Cause, Encoding, Overrides, Reading, RuleChoice, psq, renlib};
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};

/// The most moves in a tree. A page saves all of them at each change.
const MOST_NODES: usize = 200_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Sgf,
    Lib,
    Psq,
}

/// As [`Reading::nodes`] has it, but with null for no notes.
type Node = (usize, Option<Point>, Option<Notes>);

#[derive(Deserialize)]
struct Tree {
    game: Sheet,
    /// Without any, the game's moves are all.
    nodes: Option<Vec<Node>>,
}

pub fn read(bytes: &[u8], number: usize, is_pasted: bool, rule: Rule, size: Size) -> Answer {
    let attempt = |size| {
        let overrides = Overrides { size, game: Some(number), ..Overrides::default() };
        let filed = read_one(bytes, overrides);
        // Pasted moves may run over several lines, which in a file would be a game each.
        let is_one_game = matches!(filed, Ok((_, 1))) || !is_pasted || number > 1;
        let typed = || record::read_typed(&String::from_utf8_lossy(bytes), overrides).ok();
        (!is_one_game).then(typed).flatten().map_or(filed, |reading| Ok((reading, 1)))
    };
    // Moves that were pasted without a size are meant for the board that is there.
    let found = match attempt(None) {
        Ok((reading, _)) if is_pasted && !reading.is_size_stated() => attempt(Some(size)),
        Err(record::Error { cause: Cause::OffBoard { is_size_assumed: true, .. }, .. })
            if size != Size::FIFTEEN =>
        {
            attempt(Some(size))
        }
        found => found,
    };
    let (mut reading, games) = found.map_err(unreadable)?;
    let too_large =
        text!("The board holds {0} moves at most. A book holds any number.", MOST_NODES);
    require(reading.nodes().nth(MOST_NODES + 1).is_none(), too_large)?;

    let mut warnings = Vec::new();
    match reading.record.choose_rule() {
        Ok(RuleChoice::Freestyle { .. }) | Err(_) => {
            warnings.push(text!("No known rule is named, so the board keeps its own: {0}.", rule));
            reading.set_rule(rule);
        }
        Ok(choice) => reading.set_rule(choice.rule()),
    }
    let odd = reading.cut_short.iter().chain(&reading.warning);
    warnings.extend(odd.map(|error| text!("The file has a fault: {0}.", Text::plain(error))));
    if reading.diagrams() > 0 {
        let count = reading.diagrams();
        warnings
            .push(text!("Variations that set up stones or skip a turn are left out: {0}.", count));
    }
    let node = |(ply, point, mut notes): (usize, _, std::borrow::Cow<Notes>)| {
        if ply == 0 {
            add_comment(&mut notes.to_mut().comment, &reading.record.comment);
        }
        json!([ply, point, (&*notes != Notes::NONE).then_some(notes)])
    };
    Ok(json!({
        "nodes": reading.nodes().map(node).collect::<Vec<_>>(),
        "game": Sheet::from(reading.record.clone()),
        "games": games,
        "warning": Text::sentences(warnings),
    }))
}

/// The wanted game, and how many the file has.
fn read_one(bytes: &[u8], overrides: Overrides) -> Result<(Reading, usize), record::Error> {
    let mut found = None;
    record::read_each(bytes, overrides, |reading, place| {
        found = Some((reading, place.games));
        Ok::<_, record::Error>(())
    })?;
    found.ok_or(Cause::NoGame.into())
}

fn unreadable(error: record::Error) -> Text {
    match error.cause {
        Cause::Database | Cause::Book => text!(
            "This is a database of positions. The board shows one through kaya serve --book, after kaya book import for a .db."
        ),
        _ => text!("This cannot be read: {0}.", Text::plain(error)),
    }
}

pub fn write(tree: &[u8], format: Format) -> Answer {
    let Tree { game, nodes } = serde_json::from_slice(tree).map_err(Text::plain)?;
    game.game()?;
    let reading = match nodes {
        Some(nodes) => {
            let nodes =
                nodes.into_iter().map(|(ply, at, notes)| (ply, at, notes.unwrap_or_default()));
            Reading::from_nodes(game.record(), nodes).ok_or(Text::plain("That is no tree."))?
        }
        None => game.record().into(),
    };
    let bytes = match format {
        Format::Sgf => reading.to_sgf().map(String::into_bytes),
        Format::Psq => psq::write(&reading.record).map(String::into_bytes),
        Format::Lib => renlib::write(&[reading], Encoding::UTF_8),
    };
    let bytes =
        bytes.map_err(|error| text!("This cannot be saved so: {0}.", Text::plain(error)))?;
    Ok(BASE64_STANDARD.encode(bytes).into())
}
