//! Links to a position on Gomocalc or PlayOK.

use super::draft::Draft;
use super::error::{Cause, Result};
use super::model::Rows;
use super::pos;
use crate::game::{Rule, Size};

pub(super) fn is_link(text: &str) -> bool {
    let begins = |word: &str| text.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
    ["http://", "https://", "www.", "gomocalc.com/", "playok.com/"].into_iter().any(begins)
}

/// Gomocalc's moves follow `#/`, and PlayOK's `g=gm+`.
pub(super) fn read(link: &str, line: usize) -> Result<Draft> {
    let (link, mut draft) = (link.to_ascii_lowercase().replace("%2b", "+"), Draft::new());
    let moves = if let Some((_, moves)) = link.split_once("g=gm+") {
        (draft.record.rule, draft.size) = (Some(Rule::Standard), Some(Size::FIFTEEN));
        moves
    } else if let Some((_, moves)) = link.split_once("#/") {
        moves
    } else {
        let page = link.rsplit('/').next().unwrap_or(&link);
        return Err(Cause::syntax("a link that spells out the moves", page).on_line(line));
    };
    draft.record.rows = Some(Rows::Bottom);
    for step in pos::steps(moves.split(['#', '&', '?', '/']).next().unwrap_or(moves), line)? {
        draft.play(step)?;
    }
    Ok(draft)
}
