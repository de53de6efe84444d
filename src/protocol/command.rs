//! From lines to commands.

use std::fmt;
use std::num::IntErrorKind;

use super::fault::{Fault, quote};
use crate::game::{Point, Size};
use crate::line_reader::Line;

/// A point as the protocol writes it, not yet checked against the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinates(pub i64, pub i64);

impl From<Point> for Coordinates {
    fn from(point: Point) -> Self {
        Self(point.x() as i64, point.y() as i64)
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// Whose a stone is. The protocol never says which colour that means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn(Coordinates),
    /// `BOARD`, or `YXBOARD`, which asks for no move.
    Board {
        stones: Vec<(Coordinates, Owner)>,
        and_move: bool,
    },
    TakeBack(Coordinates),
    Play(Coordinates),
    /// A key in lower case, with a numeric value. No other kind of INFO matters to the engine.
    Info(String, i64),
    About,
    ShowForbidden,
    Stop,
    End,
    /// The first word, quoted.
    Unknown(String),
    Refused(Fault),
}

/// Room for every point of the largest board, and a pass after each.
const MAX_BLOCK_LINES: usize = 2 * Size::MAX_AREA;

/// A `BOARD` or `YXBOARD` whose `DONE` has not come yet.
struct Block {
    /// The stones so far, or the first fault.
    stones: Result<Vec<(Coordinates, Owner)>, Fault>,
    and_move: bool,
}

#[derive(Default)]
pub struct Parser {
    block: Option<Block>,
}

impl Parser {
    /// The command that `line` completes, if any.
    pub fn feed(&mut self, line: &Line) -> Option<Command> {
        let (word, rest) = first_word(&line.text);
        let name = word.to_ascii_uppercase();
        let damage = match line {
            Line { too_long: true, .. } => Err(Fault::LineTooLong),
            Line { not_utf8: true, .. } => Err(Fault::NotUtf8),
            _ => Ok(()),
        };
        match (name.as_str(), &mut self.block) {
            // These act even inside a block, so that a missing DONE cannot trap the manager.
            ("END", _) if damage.is_ok() => Some(Command::End),
            ("STOP" | "YXSTOP", _) if damage.is_ok() => Some(Command::Stop),
            ("DONE", Some(_)) => self.block.take().map(|Block { stones, and_move }| {
                stones.map_or_else(Command::Refused, |stones| Command::Board { stones, and_move })
            }),
            (_, Some(block)) => {
                block.add(damage.and_then(|()| stone(&line.text)));
                None
            }
            // INFO is never answered, however broken: a folder's name may be in any code page.
            ("INFO", None) => info(rest).filter(|_| damage.is_ok()),
            ("BOARD" | "YXBOARD", None) => {
                let bare = || if rest.is_empty() { Ok(Vec::new()) } else { Err(not_bare(rest)) };
                let stones = damage.and_then(|()| bare());
                self.block = Some(Block { stones, and_move: name == "BOARD" });
                None
            }
            (_, None) => Some(
                damage.and_then(|()| simple(&name, word, rest)).unwrap_or_else(Command::Refused),
            ),
        }
    }

    /// What remains to be said when the input ends.
    pub fn finish(self) -> Option<Command> {
        self.block.map(|_| Command::Refused(Fault::BlockUnfinished))
    }
}

impl Block {
    fn add(&mut self, stone: Result<(Coordinates, Owner), Fault>) {
        let Ok(stones) = &mut self.stones else { return };
        match stone {
            Ok(_) if stones.len() == MAX_BLOCK_LINES => self.stones = Err(Fault::BlockTooLong),
            Ok(stone) => stones.push(stone),
            Err(fault) => self.stones = Err(Fault::InBlock(stones.len() + 1, fault.into())),
        }
    }
}

fn not_bare(rest: &str) -> Fault {
    Fault::syntax("the stones on lines of their own", rest)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// A command of one line.
fn simple(name: &str, word: &str, rest: &str) -> Result<Command, Fault> {
    let point = || match numbers(rest).as_deref() {
        Some(&[x, y]) => Ok(Coordinates(x, y)),
        _ => Err(Fault::syntax("a point x,y", rest)),
    };
    Ok(match name {
        "START" | "RECTSTART" => Command::Start(match numbers(rest).as_deref() {
            Some(&[side]) if name == "START" => Size::new(side, side)?,
            Some(&[width, height]) => Size::new(width, height)?,
            _ if name == "START" => return Err(Fault::syntax("a board size", rest)),
            _ => return Err(Fault::syntax("a board size width,height", rest)),
        }),
        "RESTART" => Command::Restart,
        "BEGIN" => Command::Begin,
        "TURN" => Command::Turn(point()?),
        "TAKEBACK" => Command::TakeBack(point()?),
        "PLAY" => Command::Play(point()?),
        "ABOUT" => Command::About,
        "YXSHOWFORBID" => Command::ShowForbidden,
        _ => Command::Unknown(quote(word)),
    })
}

fn stone(text: &str) -> Result<(Coordinates, Owner), Fault> {
    match numbers(text).as_deref() {
        Some(&[x, y, 1]) => Ok((Coordinates(x, y), Owner::Engine)),
        Some(&[x, y, 2]) => Ok((Coordinates(x, y), Owner::Opponent)),
        Some(&[x, y, 3]) => Ok((Coordinates(x, y), Owner::Nobody)),
        _ => Err(Fault::syntax("x,y,field with a field of 1, 2 or 3", text)),
    }
}

fn info(text: &str) -> Option<Command> {
    /// Longer than any key that means something.
    const MAX_KEY: usize = 32;
    let (key, value) = first_word(text);
    // A script that computes its milliseconds may send them as 100.0.
    let value = number(value)
        .or_else(|| value.parse().ok().filter(|v: &f64| v.is_finite()).map(|v| v as i64));
    let value = value.filter(|_| key.len() <= MAX_KEY)?;
    Some(Command::Info(key.to_ascii_lowercase(), value))
}

/// Whole numbers, with commas or else with spaces between them.
fn numbers(text: &str) -> Option<Vec<i64>> {
    if text.contains(',') {
        text.split(',').map(number).collect()
    } else {
        text.split_whitespace().map(number).collect()
    }
}

/// A whole number, clamped to 64 bits.
fn number(text: &str) -> Option<i64> {
    text.trim().parse().map_or_else(
        |error: std::num::ParseIntError| match error.kind() {
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(i64::MIN),
            _ => None,
        },
        Some,
    )
}
