//! Everything that the brain prints.

use std::fmt;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::command::Coordinates;
use super::settings::{LARGEST_TABLE, Settings, usable_threads};
use crate::game::{Board, Point, PointSet, Size};
use crate::score::Score;
use crate::search::{Event, Report};

/// The bits of `INFO show_detail`.
const LIVE_MARKS: u64 = 1;
const LABELS: u64 = 2;
/// Before this, the root's moves go by faster than anyone can see them marked.
const MARKING_DELAY: Duration = Duration::from_millis(300);

/// Writes one whole line at once: some managers misread a line that arrives in pieces.
pub fn say(output: &mut impl Write, line: impl fmt::Display) -> io::Result<()> {
    log::debug!("> {line}");
    output.write_all(format!("{line}\n").as_bytes())?;
    output.flush()
}

/// Points as the protocol's pairs, with spaces between them.
pub fn pairs(points: &[Point]) -> String {
    let pairs: Vec<_> = points.iter().map(|&point| Coordinates::from(point).to_string()).collect();
    pairs.join(" ")
}

/// The reply to YXSHOWFORBID. Yixin-Board overruns its buffer without the full stop.
pub fn forbidden(board: &Board) -> String {
    let fouls = board.empty_points().into_iter().filter(|&point| !board.is_legal(point));
    let digits: Vec<_> = fouls.map(|point| format!("{:02}{:02}", point.x(), point.y())).collect();
    format!("FORBID {}.", digits.concat())
}

/// The reply to YXSHOWINFO.
pub fn limits() -> Vec<String> {
    vec![
        format!("MESSAGE INFO MAX_THREAD_NUM {}", usable_threads(usize::MAX)),
        format!("MESSAGE INFO MAX_HASH_SIZE {}", (LARGEST_TABLE >> 10).ilog2()),
    ]
}

/// Turns one search's events into lines, in as much detail as the manager has asked for.
pub struct Commentator {
    detail: u64,
    /// The board's size, if points are to be named as Yixin-Board labels them.
    turned: Option<Size>,
    start: Instant,
    marked_lost: PointSet,
}

impl Commentator {
    pub fn new(settings: &Settings, size: Size) -> Self {
        let (detail, turned) = (settings.detail, settings.is_yixin.then_some(size));
        Self { detail, turned, start: Instant::now(), marked_lost: PointSet::default() }
    }

    pub fn on(&mut self, event: Event) -> Vec<String> {
        let mark = |word, point| format!("MESSAGE REALTIME {word} {}", pairs(&[point]));
        let is_slow = || self.start.elapsed() >= MARKING_DELAY;
        match event {
            Event::Iteration(report) => self.describe(report),
            _ if self.detail & LIVE_MARKS == 0 => Vec::new(),
            Event::Trying(point) => is_slow().then(|| mark("POS", point)).into_iter().collect(),
            Event::Tried { point, loses } => {
                let mut lines = Vec::from_iter(is_slow().then(|| mark("DONE", point)));
                if loses && !self.marked_lost.contains(point) {
                    self.marked_lost.insert(point);
                    lines.push(mark("LOSE", point));
                }
                lines
            }
        }
    }

    /// The lines before the move. Clients take the last as that move's evaluation.
    pub fn conclude(&self, report: &Report) -> Vec<String> {
        let mut lines = self.describe(report);
        if !report.alternatives.is_empty() {
            lines.push(self.message(report, "", report.score, &report.line));
        }
        lines
    }

    fn describe(&self, report: &Report) -> Vec<String> {
        let (mut lines, count) = (Vec::new(), 1 + report.alternatives.len());
        if self.detail & LIVE_MARKS != 0 {
            let marks = [
                "REFRESH".into(),
                format!("BEST {}", pairs(&[report.best()])),
                format!("VAL {}", report.score.value()),
                format!("PV {}", self.names(&report.line)),
            ];
            lines.extend(marks.map(|mark| format!("MESSAGE REALTIME {mark}")));
        }
        for (place, (score, line)) in report.lines().enumerate() {
            if self.detail & LABELS != 0 {
                let labels = [
                    format!("PV {place}"),
                    format!("NUMPV {count}"),
                    format!("DEPTH {}", report.depth),
                    format!("EVAL {score}"),
                    format!("WINRATE {:.4}", score.win_chance()),
                    format!("BESTLINE {}", pairs(line)),
                    "PV DONE".into(),
                ];
                lines.extend(labels.map(|label| format!("INFO {label}")));
            }
            let rank = if count > 1 { format!(" multipv {}", place + 1) } else { String::new() };
            lines.push(self.message(report, &rank, score, line));
        }
        lines
    }

    fn message(&self, report: &Report, rank: &str, score: Score, line: &[Point]) -> String {
        let Report { depth, selective_depth: deepest, nodes, .. } = report;
        let (time, line) = (report.elapsed.as_millis(), self.names(line));
        let speed = u128::from(*nodes) / time.max(1);
        format!(
            "MESSAGE depth {depth}-{deepest}{rank} ev {score} n {nodes} n/ms {speed} tm {time} pv {line}"
        )
    }

    /// Yixin-Board sends row before column, and counts its rows from the bottom.
    fn names(&self, line: &[Point]) -> String {
        let shown = |point: &Point| match self.turned {
            Some(size) => Point::new(point.y(), size.width() - 1 - point.x()).to_string(),
            None => point.to_string(),
        };
        line.iter().map(shown).collect::<Vec<_>>().join(" ")
    }
}
