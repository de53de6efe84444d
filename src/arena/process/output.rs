//! Picks the replies out of all that a brain prints.

use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};

use crate::arena::outcome::Opinion;
use crate::line_reader;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// With the last score that the brain gave since its move before.
    Move {
        x: i64,
        y: i64,
        score: Option<Opinion>,
    },
    /// In swap2: the choice of Black, and several stones at once.
    Swap,
    Stones(Vec<(i64, i64)>),
    /// The start of an `ERROR` or `UNKNOWN` line.
    Error(String),
}

/// The start of the latest line of some kind, shared between threads.
#[derive(Clone, Default)]
pub struct LastLine(Arc<Mutex<String>>);

impl LastLine {
    pub fn set(&self, line: &str) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = excerpt(line);
    }

    pub fn take(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The replies in `output`. A banner, or any other line outside the protocol, goes to `stray`.
pub fn replies(output: impl Read, stray: LastLine) -> impl Iterator<Item = Reply> {
    let mut score = None;
    line_reader::lines(output).filter_map(move |line| {
        let word = line.text.split(|c: char| !c.is_ascii_alphabetic()).next()?;
        match word.to_ascii_uppercase().as_str() {
            "OK" => Some(Reply::Ok),
            "ERROR" | "UNKNOWN" => Some(Reply::Error(excerpt(&line.text))),
            "SWAP" => Some(Reply::Swap),
            "DEBUG" => None,
            "MESSAGE" => {
                score = opinion(&line.text).or(score.take());
                None
            }
            _ => {
                if let Some((x, y)) = point(&line.text) {
                    return Some(Reply::Move { x, y, score: score.take() });
                }
                stray.set(&line.text);
                line.text.split_whitespace().map(point).collect::<Option<_>>().map(Reply::Stones)
            }
        }
    })
}

fn point(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}

/// The word after `ev`, `eval` or `score`, if it looks like a score.
fn opinion(message: &str) -> Option<Opinion> {
    let is_label =
        |word: &str| ["ev", "eval", "score"].iter().any(|label| word.eq_ignore_ascii_case(label));
    let words = message.split([' ', '\t', ':', '=', '|', ',']).filter(|word| !word.is_empty());
    let word = words.skip_while(|word| !is_label(word)).nth(1)?;
    let is_score = word.len() <= 12 && word.contains(|c: char| c.is_ascii_digit());
    is_score.then(|| word.parse().map_or_else(|_| Opinion::Word(word.into()), Opinion::Number))
}

/// As much of a line as is worth keeping.
fn excerpt(line: &str) -> String {
    line.chars().take(200).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_replies_and_scores_among_chatter() {
        let output =
            b"Brain 1,0 by \xff\r\nOK ready\r\nDEBUG 1,1\nMESSAGE depth 2-3 ev 35 n 1\n7, 8\n\
            MESSAGE Depth 9 | Eval +M5 | Node 1K\nMESSAGE Speed 5K\n-1,99\n3,3\nOKAY\nERROR no\n";
        let expected = [
            Reply::Ok,
            Reply::Move { x: 7, y: 8, score: Some(Opinion::Number(35)) },
            Reply::Move { x: -1, y: 99, score: Some(Opinion::Word("+M5".into())) },
            Reply::Move { x: 3, y: 3, score: None },
            Reply::Error("ERROR no".into()),
        ];
        let stray = LastLine::default();
        assert_eq!(replies(&output[..], stray.clone()).collect::<Vec<_>>(), expected);
        assert_eq!(stray.take(), "OKAY");
    }
}
