//! Picks the replies out of all that a brain prints.

use std::collections::VecDeque;
use std::io::Read;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::arena::result::ReportedScore;
use crate::protocol::line_reader;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// The points that a line begins with. Only swap2 gives a meaning to any but the first.
    Points {
        points: Vec<(i64, i64)>,
        /// The last score that the brain gave since its move before.
        score: Option<ReportedScore>,
    },
    /// A move that the brain makes only once it is told to `PLAY` it.
    Suggest(i64, i64),
    /// In swap2, the choice of Black.
    Swap,
    /// The start of an `ERROR` or `UNKNOWN` line.
    Error(String),
}

/// What is kept of a brain's other output, shared with the threads that read it.
#[derive(Clone, Default)]
pub struct Diagnostics(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    /// The last line on stdout that is outside the protocol.
    stray: String,
    /// The last few lines, since a message on usage or a stack trace takes several.
    stderr: VecDeque<String>,
    /// The count of `ERROR` and `UNKNOWN` lines, and the first.
    errors: Option<(u64, String)>,
}

impl Diagnostics {
    const STDERR_LINES: usize = 4;

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add_stderr(&self, line: &str) {
        let stderr = &mut self.lock().stderr;
        if stderr.len() == Self::STDERR_LINES {
            stderr.pop_front();
        }
        stderr.push_back(excerpt(line));
    }

    pub fn take_stderr(&self) -> String {
        Vec::from(take(&mut self.lock().stderr)).join(" / ")
    }

    pub fn take_stray(&self) -> String {
        take(&mut self.lock().stray)
    }

    pub fn take_errors(&self) -> Option<(u64, String)> {
        self.lock().errors.take()
    }
}

/// The replies in `output`. Its errors are counted in `diagnostics`, where a banner or any other
/// line outside the protocol goes too.
pub fn replies(output: impl Read, diagnostics: Diagnostics) -> impl Iterator<Item = Reply> {
    let mut score = None;
    line_reader::lines(output).filter_map(move |line| {
        let text = line.text.as_str();
        let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let word = text[..text.len() - rest.len()].to_ascii_uppercase();
        match (word.as_str(), &points(rest)[..]) {
            ("", points @ [_, ..]) => {
                Some(Reply::Points { points: points.into(), score: score.take() })
            }
            ("SUGGEST", &[(x, y), ..]) => Some(Reply::Suggest(x, y)),
            ("OK", _) => Some(Reply::Ok),
            ("SWAP", _) => Some(Reply::Swap),
            ("ERROR" | "UNKNOWN", _) => {
                diagnostics.lock().errors.get_or_insert_with(|| (0, excerpt(text))).0 += 1;
                Some(Reply::Error(excerpt(text)))
            }
            ("MESSAGE", _) => {
                score = reported_score(text).or(score.take());
                None
            }
            ("DEBUG", _) => None,
            _ => {
                diagnostics.lock().stray = excerpt(text);
                None
            }
        }
    })
}

/// The points `x,y` that `text` begins with. As in Piskvork, anything may follow them.
fn points(mut text: &str) -> Vec<(i64, i64)> {
    let next = || {
        let (x, rest) = number(text)?;
        let (y, rest) = number(rest.trim_start().strip_prefix(',')?)?;
        text = rest;
        Some((x, y))
    };
    std::iter::from_fn(next).collect()
}

/// The whole number that `text` begins with, and what follows it.
fn number(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// The word after `ev`, `eval` or `score`, if it looks like a score.
fn reported_score(message: &str) -> Option<ReportedScore> {
    let is_label =
        |word: &str| ["ev", "eval", "score"].iter().any(|label| word.eq_ignore_ascii_case(label));
    let words = message.split([' ', '\t', ':', '=', '|', ',']).filter(|word| !word.is_empty());
    let word = words.skip_while(|word| !is_label(word)).nth(1)?;
    let is_score = word.len() <= 12 && word.contains(|c: char| c.is_ascii_digit());
    is_score.then(|| {
        word.parse().map_or_else(|_| ReportedScore::Word(word.into()), ReportedScore::Number)
    })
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
        let points = |point, score| Reply::Points { points: vec![point], score };
        let expected = [
            Reply::Ok,
            points((7, 8), Some(ReportedScore::Number(35))),
            points((-1, 99), Some(ReportedScore::Word("+M5".into()))),
            points((3, 3), None),
            Reply::Error("ERROR no".into()),
        ];
        let diagnostics = Diagnostics::default();
        assert_eq!(replies(&output[..], diagnostics.clone()).collect::<Vec<_>>(), expected);
        assert_eq!(diagnostics.take_stray(), "OKAY");
        assert_eq!(diagnostics.take_errors(), Some((1, "ERROR no".into())));
    }

    #[test]
    fn any_text_may_follow_a_move() {
        for text in ["2,0 35", "2,0,35", "2,0;x", "+2, 00 (best)", "2 ,0-1"] {
            assert_eq!(points(text), [(2, 0)], "{text}");
        }
        assert_eq!(points("7,7 8,7  7,8 even"), [(7, 7), (8, 7), (7, 8)]);
        for text in ["2", "2 0", "2,", "2,x", "at 2,0"] {
            assert_eq!(points(text), [], "{text}");
        }
    }
}
