//! Positions, one a line, as `key=value` fields: `id=7 rule=renju side=white black=h8i9 white=g7`.

use anyhow::{Context, Result, anyhow, bail};

use super::draft::{Draft, Drafts, Stone, excerpt, rule_named};
use super::pos::{self, Token};
use crate::game::Color;

pub(super) fn are_in(text: &str) -> bool {
    pos::lines(text).next().is_some_and(|(_, line)| line.contains('='))
}

pub(super) fn read(text: &str) -> Result<Vec<Draft>> {
    let mut drafts = Drafts::default();
    for (line, text) in pos::lines(text) {
        drafts.add(position(text, line)?)?;
    }
    Ok(drafts.games)
}

fn position(text: &str, line: usize) -> Result<Draft> {
    let (mut draft, mut side, mut has_stones) = (Draft::new(), None, false);
    for field in text.split_whitespace() {
        let bad = |cause: &str| anyhow!("line {line}, {}: {cause}", excerpt(field));
        let (key, value) = field.split_once('=').ok_or_else(|| bad("expected key=value"))?;
        let key = key.to_ascii_lowercase();
        has_stones |= matches!(key.as_str(), "pos" | "black" | "white");
        match key.as_str() {
            "id" => draft.game.title = value.into(),
            "size" => draft.size = Some(value.parse().map_err(|cause: String| bad(&cause))?),
            "rule" => {
                draft.game.rule = Some(rule_named(value).with_context(|| bad("no such rule"))?)
            }
            "side" => side = Some(value.parse::<Color>().map_err(bad)?),
            "black" => draft.stones[0].extend(stones(value, line)?),
            "white" => draft.stones[1].extend(stones(value, line)?),
            "pos" => stones(value, line)?.try_for_each(|stone| draft.play(stone))?,
            _ => {}
        }
    }
    if !has_stones {
        bail!("line {line}: expected pos=, or black= and white=");
    }
    // With a side to move it is a problem, whose stones need not be in any game's order.
    if side.is_none() && draft.stones.iter().all(Vec::is_empty) {
        return Ok(draft);
    }
    for stone in std::mem::take(&mut draft.moves) {
        draft.stones[stone.ply % 2].push(stone);
    }
    draft.game.first = match (side, draft.stones[0].len().wrapping_sub(draft.stones[1].len())) {
        (Some(side), _) => side,
        (None, lead @ (0 | 1)) => Color::after(lead),
        _ => bail!("line {line}: the counts of stones do not tell who is to move; give the side"),
    };
    Ok(draft)
}

fn stones(list: &str, line: usize) -> Result<impl Iterator<Item = Stone>> {
    let tokens = pos::tokens(if list == "-" { "" } else { list }, line)?.into_iter();
    Ok(tokens.filter_map(|token| if let Token::Point(stone) = token { Some(stone) } else { None }))
}
