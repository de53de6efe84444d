//! Piskvork's openings, as offsets from the centre: `0,0, 1,0, 1,3`.

use super::draft::{Draft, Step};
use super::error::{Cause, Result};
use super::model::Rows;
use crate::game::Size;

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\"".contains(c)
}

pub(super) fn are_in(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || is_separator(c) || "+-".contains(c))
        && text.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn read(text: &str, line: usize, size: Size) -> Result<Draft> {
    let mut numbers = text.split(is_separator).filter(|word| !word.is_empty()).map(|word| {
        word.parse::<i32>().map_err(|_| Cause::syntax("a whole number", word).on_line(line))
    });
    let (mut draft, centre) = (Draft::new(), size.centre());
    (draft.record.rows, draft.is_picture) = (Some(Rows::Top), true);
    while let Some(dx) = numbers.next() {
        let unpaired = || Cause::syntax("offsets in pairs dx,dy", text).on_line(line);
        let offset @ [dx, dy] = [dx?, numbers.next().ok_or_else(unpaired)??];
        let [x, y] = [dx.saturating_add(centre.x() as i32), dy.saturating_add(centre.y() as i32)];
        if size.point(x.into(), y.into()).is_none() {
            return Err(Cause::OffsetOffBoard { offset, size }.on_line(line));
        }
        draft.play(Step::new(Some([x, y]), line))?;
    }
    Ok(draft)
}
