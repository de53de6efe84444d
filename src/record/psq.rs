//! Piskvork's game file.

use anyhow::{Result, anyhow, bail};

use super::draft::{Draft, Stone, excerpt, rule_named};
use super::{Forfeit, Record};
use crate::game::Rule;

/// The format knows only moves from the empty board, so the game must be plain.
pub fn write(game: &Record) -> String {
    // 11 is the level code of a brain, and Black sits in the first slot.
    let header = format!("Piskvorky {}, 11:11, 0", game.size);
    let moves = game.moves.iter().filter_map(|step| {
        step.point.map(|p| format!("{},{},{}", p.x() + 1, p.y() + 1, step.milliseconds))
    });
    // Readers take moves until a line is not one, so a name must not begin like a number.
    let names = game.names.iter().map(|name| {
        let mark = if name.starts_with(char::is_alphabetic) { "" } else { "_" };
        format!("{mark}{}", name.replace(char::is_control, " "))
    });
    let names = names.filter(|_| game.names.iter().any(|name| !name.is_empty()));
    let code = match game.result.and_then(|result| result.forfeit) {
        None | Some(Forfeit::Resignation) => "0",
        Some(Forfeit::Time) => "15",
        Some(Forfeit::Other) => "-2",
    };
    let lines = [header].into_iter().chain(moves).chain(names).chain([code.into()]);
    lines.map(|line| line + "\r\n").collect()
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, text)| !text.is_empty()).peekable();
    let mut draft = Draft::new();
    if let Some((line, header)) = lines.next() {
        let size = header.trim_start_matches(char::is_alphabetic).split(',').next().unwrap_or("");
        draft.size = Some(size.parse().map_err(|cause| anyhow!("line {line}: {cause}"))?);
    }
    while let Some(stone) = lines.peek().and_then(|&(line, text)| stone(line, text)) {
        draft.play(stone)?;
        lines.next();
    }

    // Piskvork would stop at a damaged move, and silently lose the rest.
    let trailer: Vec<_> = lines.collect();
    if let Some(&(line, text)) = trailer.first()
        && (trailer.iter().any(|&(line, text)| stone(line, text).is_some())
            || (text.starts_with(|c: char| c.is_ascii_digit())
                && text.contains([',', ';', '\t', ' '])
                && !text.contains(char::is_alphabetic)))
    {
        bail!("line {line}: expected a move x,y,time, found {}", excerpt(text));
    }
    if let [(_, black), (_, white), rest @ ..] = &trailer[..]
        && black.parse::<i32>().is_err()
    {
        draft.game.names = [black, white].map(|name| name.strip_prefix('_').unwrap_or(name).into());
        // The Gomocup's judge ends with the league, in which caro is the exact kind.
        let league = rest.last().and_then(|(_, text)| text.split_once(',')).map(|parts| parts.1);
        let exact = |rule| if rule == Rule::Caro { Rule::ExactCaro } else { rule };
        let league = league.filter(|name| name.starts_with(char::is_alphabetic));
        draft.game.rule = league.and_then(rule_named).map(exact);
    }
    Ok(draft)
}

fn stone(line: usize, text: &str) -> Option<Stone> {
    let numbers = text.trim_end_matches(',').split(',').map(|number| number.trim().parse::<i32>());
    let (x, y, time) = match numbers.collect::<Result<Vec<_>, _>>().ok()?[..] {
        [x, y] => (x, y, 0),
        [x, y, time] => (x, y, time),
        _ => return None,
    };
    let (x, y, milliseconds) = (i64::from(x) - 1, i64::from(y) - 1, time.try_into().unwrap_or(0));
    Some(Stone { x, y, line, milliseconds, ..Stone::default() })
}
