//! A position as `key=value` fields: `id=7 rule=renju side=white black=h8i9 white=g7`.

use super::draft::{Draft, parse_size};
use super::error::{Cause, Limit, Result};
use super::pos;
use crate::game::Color;

pub(super) fn read(text: &str, line: usize) -> Result<Draft> {
    let (mut draft, mut side, mut has_stones) = (Draft::new(), None, false);
    let expected = |what, found| Cause::syntax(what, found).on_line(line);
    let steps =
        |list: &str| pos::steps(if list.eq_ignore_ascii_case("empty") { "" } else { list }, line);
    for field in text.split_whitespace() {
        let (key, value) = field.split_once('=').ok_or_else(|| expected("key=value", field))?;
        let key = key.to_ascii_lowercase();
        has_stones |= matches!(key.as_str(), "pos" | "black" | "white");
        match key.as_str() {
            "id" => draft.record.title = value.into(),
            "size" => draft.size = Some(parse_size(value).map_err(|cause| cause.on_line(line))?),
            "rule" => draft.record.name_rule(value),
            "side" => side = Some(value.parse().map_err(|_| expected("black or white", value))?),
            "black" => draft.stones[0].extend(steps(value)?),
            "white" => draft.stones[1].extend(steps(value)?),
            "pos" => steps(value)?.try_for_each(|step| draft.play(step).map(drop))?,
            _ => {}
        }
        Limit::MOVES.check(draft.stone_count()).map_err(|cause| cause.on_line(line))?;
    }
    if !has_stones {
        return Err(expected("pos=, or black= and white=", text));
    }
    if side.is_none() && draft.stones.iter().all(Vec::is_empty) {
        return Ok(draft);
    }

    // It is a problem, whose stones need not be in any game's order.
    draft.record.moves.clear();
    for step in std::mem::take(&mut draft.moves) {
        draft.stones[step.ply % 2].push(step);
    }
    draft.record.first = match (side, draft.stones[0].len().wrapping_sub(draft.stones[1].len())) {
        (Some(side), _) => side,
        (None, lead @ (0 | 1)) => Color::after(lead),
        _ => return Err(Cause::UnclearSide.on_line(line)),
    };
    Ok(draft)
}
