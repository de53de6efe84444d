//! What Kaya's pages ask, and the answers, as JSON. It may change in any release.
//!
//! The server and the static site's [`Worker`] both answer through here, so a page cannot tell them
//! apart. `web/app/host.js` has the same requests as types.

mod advice;
mod analysis;
mod files;
mod position;
mod proving;
#[cfg(test)]
mod tests;
mod worker;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::game::{Board, OpeningRule, Point, Rule, Size};
use crate::play::{Refusal, require};
use crate::proof::Strategy;
use crate::proof::prover::Archive;
use crate::resources::{StopSignal, Stopwatch};
use crate::search::{Engine, Limits, Resources};
use crate::study::sheet::Sheet;
use crate::study::text::text;
pub use worker::Worker;

/// The largest file that a page may send with a request.
pub(crate) const LARGEST_FILE: usize = 16 << 20;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Request {
    /// What the rules say of a position.
    Position {
        game: Sheet,
    },
    Puzzles {
        date: String,
    },
    TryPuzzle {
        date: String,
        puzzle: usize,
        point: Point,
    },
    /// The winner's move by the last proof, or by a built-in one.
    FollowProof {
        game: Sheet,
    },
    /// A game of the file that comes with it. `rule` and `size` stand in for what it leaves out.
    Read {
        number: usize,
        is_pasted: bool,
        rule: Rule,
        size: Size,
    },
    /// The tree that comes with it, as a file.
    Write {
        format: files::Format,
    },
    Hint {
        game: Sheet,
    },
    /// Unless it is brief, it goes on until it is stopped or has nothing left to find.
    Analyse {
        game: Sheet,
        lines: usize,
        is_brief: bool,
    },
    Review {
        game: Sheet,
        is_brief: bool,
    },
    /// The answer to the question that an opening rule asks.
    Advise {
        game: Sheet,
        opening_rule: OpeningRule,
        declared: Option<usize>,
    },
    Prove {
        game: Sheet,
    },
}

/// What a request is answered with.
pub(crate) struct Job<'a> {
    pub engine: &'a mut Engine,
    /// What the engine has, and the prover may take.
    pub resources: Resources,
    pub archive: &'a dyn Archive,
    /// The page's last proof.
    pub proof: &'a mut Option<Strategy>,
    pub file: &'a [u8],
    /// It starts with the job.
    pub stopwatch: Stopwatch,
    pub stop_signal: StopSignal,
    /// Takes news of how the work goes. Each replaces the last.
    pub emit: &'a mut (dyn FnMut(Value) + Send),
}

pub(crate) type Answer = Result<Value, Refusal>;

impl Request {
    /// Whether it takes milliseconds, and so needs no share of the engine's time.
    #[cfg(feature = "tools")]
    pub fn is_quick(&self) -> bool {
        use Request::*;
        matches!(self, Position { .. } | Puzzles { .. } | TryPuzzle { .. })
    }

    pub fn answer(&self, mut job: Job) -> Answer {
        match self {
            Self::Position { game } => position::describe(game),
            Self::Puzzles { date } => position::puzzles(date),
            &Self::TryPuzzle { ref date, puzzle, point } => {
                position::try_puzzle(date, puzzle, point)
            }
            Self::FollowProof { game } => job.follow_proof(game),
            &Self::Read { number, is_pasted, rule, size } => {
                require(job.file.len() <= LARGEST_FILE, file_too_large())?;
                files::read(job.file, number, is_pasted, rule, size)
            }
            Self::Write { format } => files::write(job.file, *format),
            Self::Hint { game } => job.hint(game),
            Self::Analyse { game, lines, is_brief } => job.analyse(game, *lines, *is_brief),
            Self::Review { game, is_brief } => job.review(game, *is_brief),
            Self::Advise { game, opening_rule, declared } => {
                job.advise(game, *opening_rule, *declared)
            }
            Self::Prove { game } => job.prove(game),
        }
    }
}

impl Job<'_> {
    fn limits(&self) -> Limits {
        Limits {
            stopwatch: self.stopwatch.clone(),
            ..Limits::none().stop_signal(&self.stop_signal)
        }
    }
}

/// The board of a game that goes on.
fn open_board(sheet: &Sheet) -> Result<Board, Refusal> {
    let game = sheet.game()?;
    require(game.outcome().is_none(), text!("The game is over."))?;
    Ok(game.board().clone())
}

pub(crate) fn file_too_large() -> Refusal {
    text!("A file may have {0} MB at most.", LARGEST_FILE >> 20)
}

/// The last message about a request.
pub(crate) fn envelope(answer: Answer) -> Value {
    answer
        .map_or_else(|refusal| json!({ "refusal": refusal }), |answer| json!({ "answer": answer }))
}
