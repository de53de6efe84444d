//! What a manager can ask.

use std::fmt;

use super::fault::Fault;
use crate::game::{Point, Size};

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
    /// `YXSHOWINFO`, with which Yixin-Board makes itself known.
    ShowLimits,
    /// `YXNBEST`, or `YXSEARCHDEFEND` with no limit on the lines.
    Analyse(usize),
    Balance {
        stones: usize,
        bias: i32,
    },
    Swap2Board(Vec<Coordinates>),
    /// `YXSWAP2STEP*`, with the stones that the step needs on the board.
    Swap2Step(usize),
    /// `YXBLOCK`, or `YXBLOCKUNDO`.
    Bar {
        points: Vec<Coordinates>,
        barred: bool,
    },
    UnbarAll,
    ClearTable,
    /// A command that has nothing to act on, and needs no reply.
    Nothing,
    Stop,
    End,
    /// The first word, quoted.
    Unknown(String),
    Refused(Fault),
}
