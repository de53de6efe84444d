//! Piskvork's game file, with the trailer in which the Gomocup's judge names the rule.

use super::draft::{Draft, Step, parse_size};
use super::error::{Cause, Error};
use super::model::{Forfeit, Record, Rows};
use crate::game::Rule;

const MAGIC: &str = "Piskvorky";

/// Writes one game. Piskvork shows it the way round that [`Record::rows`] draws it.
///
/// It fails on set-up stones, and on a pass that is followed by a stone.
pub fn write(record: &Record) -> Result<String, Error> {
    if !record.is_plain() {
        return Err(Cause::UnwritableSetUp.into());
    }
    // 11 is the level code of a brain, and Black sits in the first slot.
    let mut lines = vec![format!("{MAGIC} {}, 11:11, 0", record.size)];
    let length = record.moves.iter().rposition(|step| step.point.is_some()).map_or(0, |at| at + 1);
    for (ply, step) in record.moves[..length].iter().enumerate() {
        let point = step.point.ok_or_else(|| Cause::UnwritablePass.at_ply(ply))?;
        let [x, y] = record.drawn_at(point, Rows::Top);
        lines.push(format!("{},{},{}", x + 1, y + 1, step.milliseconds));
    }
    let league = league(record);
    if league.is_some() || record.names.iter().any(|name| !name.is_empty()) {
        lines.extend(record.names.iter().map(|name| guarded(name)));
    }
    let code = match record.result.and_then(|result| result.forfeit) {
        None | Some(Forfeit::Resignation) => "0",
        Some(Forfeit::Time) => "15",
        Some(Forfeit::Other) => "-2",
    };
    lines.push(code.into());
    lines.extend(league.map(|league| format!("{},{}", judges_result(record), guarded(league))));
    Ok(lines.into_iter().map(|line| line + "\r\n").collect())
}

/// Readers take moves until a line is not one, so no text may begin like a number.
fn guarded(text: &str) -> String {
    let mark = if text.starts_with(char::is_alphabetic) { "" } else { "_" };
    format!("{mark}{}", text.replace(char::is_control, " "))
}

fn unguarded(text: &str) -> &str {
    text.strip_prefix('_').unwrap_or(text)
}

/// The Gomocup's caro is the exact kind, so the other kind goes by its rule code.
fn league(record: &Record) -> Option<&str> {
    record.rule.map_or(record.unknown_rule.as_deref(), |rule| {
        Some(match rule {
            Rule::Freestyle => "Freestyle",
            Rule::Standard => "Standard",
            Rule::Renju => "Renju",
            Rule::Caro => "Caro8",
            Rule::ExactCaro => "Caro",
        })
    })
}

/// 0 is a draw, 1 a win for whoever moved first after the opening, and 2 one for the other. The
/// opening's stones are those that took no time. The judge has no code for no result; this has -1.
fn judges_result(record: &Record) -> i32 {
    let opening = record.moves.iter().position(|step| step.milliseconds > 0).unwrap_or(0);
    match record.result.map(|result| result.winner) {
        None => -1,
        Some(None) => 0,
        Some(Some(winner)) if winner == record.mover(opening) => 1,
        Some(Some(_)) => 2,
    }
}

pub(super) fn is_in(text: &str) -> bool {
    text.trim_start().get(..MAGIC.len()).is_some_and(|word| word.eq_ignore_ascii_case(MAGIC))
}

pub(super) fn read(text: &str) -> Result<Draft, Error> {
    let lines = (1..).zip(text.lines().map(|line| line.trim().trim_end_matches(',')));
    let mut lines = lines.filter(|(_, text)| !text.is_empty()).peekable();
    let mut draft = Draft::new();
    (draft.record.rows, draft.is_picture) = (Some(Rows::Top), true);
    if let Some((line, header)) = lines.next() {
        let size = header.trim_start_matches(char::is_alphabetic).split(',').next().unwrap_or("");
        draft.size = Some(parse_size(size).map_err(|cause| cause.on_line(line))?);
    }
    while let Some((step, milliseconds)) = lines.peek().and_then(|&(line, text)| step(line, text)) {
        draft.play(step)?.milliseconds = milliseconds;
        lines.next();
    }
    // Only the last move can be an engine's illegal one.
    let played = &draft.moves[..draft.moves.len().saturating_sub(1)];
    if let Some(zero) = played.iter().find(|step| step.place.is_some_and(|at| at.contains(&-1))) {
        return Err(zero.blame(Cause::CountsFromZero));
    }

    // Piskvork would stop at a damaged move, and silently lose the rest.
    if let Some(&(line, text)) = lines.peek()
        && (lines.clone().any(|(line, text)| step(line, text).is_some())
            || (text.starts_with(|c: char| c.is_ascii_digit())
                && text.contains([',', ';', '\t', ' '])
                && !text.contains(char::is_alphabetic)))
    {
        return Err(Cause::syntax("a move x,y,time", text).on_line(line));
    }
    read_trailer(lines.map(|(_, text)| text), &mut draft.record);
    Ok(draft)
}

/// Two names and a code, and from the judge a last line `result,league`.
fn read_trailer<'a>(mut lines: impl Iterator<Item = &'a str> + Clone, record: &mut Record) {
    let is_number = |text: &str| text.trim().parse::<i32>().is_ok();
    let last = lines.clone().last().and_then(|text| text.split_once(','));
    if let Some((_, league)) = last.filter(|(result, _)| is_number(result)) {
        record.name_rule(unguarded(league.trim()));
        if record.rule == Some(Rule::Caro) && !league.ends_with(['6', '8']) {
            record.rule = Some(Rule::ExactCaro);
        }
    }
    if let (Some(black), Some(white)) = (lines.next(), lines.next())
        && !is_number(black)
    {
        record.names = [black, white].map(|name| unguarded(name).into());
    }
}

/// A move, and its time.
fn step(line: usize, text: &str) -> Option<(Step, u64)> {
    let numbers = text.splitn(4, ',').map(|number| number.trim().parse::<i32>());
    let (x, y, time) = match numbers.collect::<Result<Vec<_>, _>>().ok()?[..] {
        [x, y] => (x, y, 0),
        [x, y, time] => (x, y, time),
        _ => return None,
    };
    let place = [x, y].map(|number| number.saturating_sub(1));
    Some((Step::new(Some(place), line), time.try_into().unwrap_or(0)))
}
