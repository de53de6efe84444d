//! Shares the limits of one decision among the many small searches behind it.

use std::time::Duration;

use super::engine::Engine;
use super::limits::Limits;
use super::report::Report;
use crate::game::{Board, Point, PointSet};

/// Each round of a race keeps one in this many, and searches those that much longer.
const THINNING: usize = 3;
/// The most that is spent while a manager waits, which leaves the answer time to arrive within 20 s.
const LONGEST: Duration = Duration::from_secs(19);
/// The nodes of a decision that has no limit at all: about as long.
const DEFAULT_NODES: u64 = 19_000_000;
/// Under a game clock, a decision gets the time of this many ordinary moves.
const MOVES_WORTH: u32 = 2;
/// A field of one gets one of this many parts, for a score that is worth printing.
const FORCED_PARTS: usize = 100;

/// The count of nodes and the reading of the stopwatch at which some work ends. What one part
/// leaves unused so goes to the next.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    nodes: u64,
    time: Duration,
}

impl Deadline {
    /// The end of a whole decision about `board`.
    pub fn of(board: &Board, limits: &Limits) -> Self {
        let is_timed = limits.stopwatch.is_running();
        let granted = limits.clock.time_limits(board.moves_left());
        let share = granted.soft.map(|soft| soft.saturating_mul(MOVES_WORTH));
        let longest = (is_timed && !limits.clock.exact).then_some(LONGEST);
        Self {
            nodes: limits.nodes.unwrap_or(if is_timed { u64::MAX } else { DEFAULT_NODES }),
            time: share.into_iter().chain(longest).fold(granted.hard, Duration::min),
        }
    }
}

/// Searches the positions that can follow one position, and counts the nodes.
pub struct Judge<'a> {
    pub engine: &'a mut Engine,
    pub limits: &'a Limits,
    root_stones: usize,
    pub nodes: u64,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a mut Engine, board: &Board, limits: &'a Limits) -> Self {
        // A table that grew from one small search to the next would be emptied each time.
        let Deadline { nodes, time } = Deadline::of(board, limits);
        engine.prepare_table(&Limits { nodes: Some(nodes), ..limits.clone() }, time);
        Self { engine, limits, root_stones: board.stone_count(), nodes: 0 }
    }

    /// The end of the first of `parts` equal parts of what is left before `deadline`.
    pub fn part(&self, deadline: Deadline, parts: usize) -> Deadline {
        let now = self.limits.stopwatch.elapsed();
        let left = deadline.time.min(self.limits.stop_signal.limit()).saturating_sub(now);
        Deadline {
            nodes: self.nodes + deadline.nodes.saturating_sub(self.nodes) / parts as u64,
            time: now + left / parts as u32,
        }
    }

    /// `part`, but no less than `nodes` while the `whole` lasts. A node takes about 2 µs.
    fn at_least(&self, nodes: u64, part: Deadline, whole: Deadline) -> Deadline {
        let time = self.limits.stopwatch.elapsed() + Duration::from_micros(2 * nodes);
        Deadline {
            nodes: part.nodes.max(self.nodes + nodes).min(whole.nodes),
            time: part.time.max(time).min(whole.time),
        }
    }

    fn is_stopped(&self) -> bool {
        self.limits.stopwatch.elapsed() >= self.limits.stop_signal.limit()
    }

    pub fn is_past(&self, deadline: Deadline) -> bool {
        let is_late = self.limits.stopwatch.elapsed() >= deadline.time;
        is_late || self.nodes >= deadline.nodes || self.is_stopped()
    }

    /// Whether `board` is the position of the decision itself.
    pub fn is_root(&self, board: &Board) -> bool {
        board.stone_count() == self.root_stones
    }

    /// The best `lines` moves of `board`. `None` only if it is full.
    pub fn search(&mut self, board: &Board, lines: usize, deadline: Deadline) -> Option<Report> {
        let limits = Limits {
            depth: self.limits.depth,
            excluded: if self.is_root(board) { self.limits.excluded } else { PointSet::default() },
            ..Limits::none()
        };
        let limits = (limits.multi_pv(lines).stop_signal(&self.limits.stop_signal))
            .nodes(deadline.nodes.saturating_sub(self.nodes).max(1))
            .move_time(deadline.time, self.limits.stopwatch.clone());
        // Hundreds of glances at positions that may never arise do not belong in a book.
        #[cfg(feature = "tools")]
        let memory = self.engine.memory.take();
        // The network reads the order of the last moves, which means nothing among laid stones.
        let report = self.engine.search_board(&board.with_side(board.side()), &limits, |_| {});
        #[cfg(feature = "tools")]
        {
            self.engine.memory = memory;
        }
        report.inspect(|report| self.nodes += report.nodes)
    }

    /// Ranks a `field` of move sequences from `board` by successive halving, the least `miss`
    /// first. Those that lasted longer come before the others.
    ///
    /// `weigh` is given the position after a sequence, and at least `least_nodes`. What that leaves
    /// no time for is dropped from the end of the field, and ties keep the field's order.
    pub fn race<T>(
        &mut self,
        board: &Board,
        mut field: Vec<Vec<Point>>,
        (least_nodes, deadline): (u64, Deadline),
        mut weigh: impl FnMut(&mut Self, &Board, Deadline) -> Option<T>,
        miss: impl Fn(&T) -> i32,
    ) -> Vec<(Vec<Point>, T)> {
        let is_forced = field.len() == 1 && !self.limits.is_analysis;
        let mut ranking: Vec<(Vec<Point>, T)> = Vec::new();
        loop {
            let rounds = (field.len().max(2) - 1).ilog(THINNING) as usize + 1;
            let end = self.part(deadline, if is_forced { FORCED_PARTS } else { rounds });
            let mut round = Vec::new();
            for (place, stones) in field.iter().enumerate() {
                // Only the first round drops any for want of time: the later ones overdraw.
                if place > 0 && self.is_past(if ranking.is_empty() { end } else { deadline }) {
                    break;
                }
                let part = self.part(end, field.len() - place);
                let part = self.at_least(least_nodes, part, deadline);
                let result = weigh(self, &after(board, stones), part);
                round.extend(result.map(|result| (stones.clone(), result)));
            }
            // A round that was cut short knows less than the one before it.
            if !ranking.is_empty() && (round.len() < field.len() || self.is_stopped()) {
                return ranking;
            }
            round.sort_by_key(|(_, result)| miss(result));
            let kept = round.iter().take(round.len().div_ceil(THINNING));
            field = kept.map(|(stones, _)| stones.clone()).collect();
            ranking.splice(..round.len().min(ranking.len()), round);
            if rounds == 1 || field.is_empty() || self.is_past(deadline) {
                return ranking;
            }
        }
    }
}

/// The position after `stones`, of each side in turn.
pub fn after(board: &Board, stones: &[Point]) -> Board {
    let mut after = board.clone();
    stones.iter().for_each(|&point| after.play(point));
    after
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::game::Rule;
    use crate::game::testing::position;

    fn time(limits: &Limits) -> Duration {
        Deadline::of(&position(Rule::Standard, ""), limits).time
    }

    #[test]
    fn a_manager_without_a_clock_waits_less_than_20_seconds() {
        let limits = Limits { stopwatch: Instant::now().into(), ..Limits::none() };
        assert!(time(&limits) < Duration::from_secs(20));
    }

    #[test]
    fn a_decision_takes_all_of_a_move_time_and_little_of_a_game_time() {
        let minute = Duration::from_secs(60);
        assert_eq!(time(&Limits::none().move_time(minute, Instant::now())), minute);
        let share = time(&Limits::none().game_time(minute, Duration::ZERO, Instant::now()));
        assert!((minute / 20..minute / 6).contains(&share));
    }
}
