//! The manager's side of the protocol, with one engine.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::contestant::Contestant;
use super::plan::Plan;
use super::process::{Process, Reply};
use super::result::{Ending, Errors, Reason, ReportedScore};
use super::time_control::GameClock;
use crate::game::{Color, Point};

/// How often a wait looks at the engine's memory, and at whether the match is over.
const POLL: Duration = Duration::from_millis(50);
/// The time for `OK`, beside the tolerance. It is not charged, and Wine may need much of it.
const START_TIME: Duration = Duration::from_secs(20);
/// The same after `RESTART`. If no answer comes, a new process takes its place.
const RESTART_TIME: Duration = Duration::from_secs(2);
/// Rapfi and Embryo drop a command that arrives before they have tidied up after their move, so a
/// brain that is still busy gets this long.
const SETTLE_TIME: Duration = Duration::from_millis(20);
/// A wait that overruns by this much means that the runner itself was suspended.
const SUSPENSION: Duration = Duration::from_secs(1);
/// The time to exit after `END`, as Piskvork gives it.
const END_TIME: Duration = Duration::from_millis(700);
/// The `time_left` that means no limit.
const UNLIMITED: u128 = i32::MAX as u128;

/// Why an engine gave no answer.
pub enum Failure {
    Forfeit(Reason, String),
    /// The match has been stopped, and the game counts for nothing.
    Stopped,
    /// The runner was suspended and could not keep time, so the game must be played again.
    RunnerSuspended,
}

impl Failure {
    /// How the game ends when `loser` fails so, unless it is broken off.
    pub fn of(self, loser: Color) -> Option<Ending> {
        match self {
            Self::Forfeit(reason, detail) => Some(Ending { winner: Some(!loser), reason, detail }),
            Self::Stopped | Self::RunnerSuspended => None,
        }
    }
}

/// How an engine took `RESTART`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restart {
    Ready,
    Refused,
    Ignored,
}

pub struct Answer {
    /// All that the reply names. Swap2's `SWAP` names none.
    pub points: Vec<(i64, i64)>,
    pub time: Duration,
    pub score: Option<ReportedScore>,
}

/// A running engine. Unless it may ponder, it is suspended whenever it is not being asked.
pub struct Brain<'a> {
    pub engine: &'a Contestant,
    plan: &'a Plan,
    stop: &'a AtomicBool,
    process: Process,
    clock: GameClock,
    /// Whether it has been sent the current game's position.
    knows_position: bool,
    /// Whether it was still busy with its last move when it was suspended.
    was_busy: bool,
}

impl<'a> Brain<'a> {
    /// Starts a process and its first game. The outer error is a program that cannot be run.
    pub fn start(
        engine: &'a Contestant,
        plan: &'a Plan,
        stop: &'a AtomicBool,
    ) -> Result<Result<Self, Failure>> {
        let (process, clock) = (Process::start(engine)?, GameClock::new(engine.time));
        let mut brain =
            Self { engine, plan, stop, process, clock, knows_position: false, was_busy: false };
        let started = brain.send_start();
        if let Err(Failure::Forfeit(_, cause)) = &started {
            log::warn!("{} failed to start: {cause}", engine.name);
        }
        Ok(started.map(|()| brain))
    }

    fn send_start(&mut self) -> Result<(), Failure> {
        let (width, height) = (self.plan.size.width(), self.plan.size.height());
        let start = if width == height {
            format!("START {width}")
        } else {
            format!("RECTSTART {width},{height}")
        };
        let deadline = self.request(&format!("{start}\n")) + START_TIME + self.tolerance();
        loop {
            let cause = match self.next_reply(deadline)? {
                Some((Reply::Ok, _)) => break,
                Some((Reply::Error(line), _)) => format!("{start} was answered by {line:?}"),
                // A banner may look like a reply.
                Some(_) => continue,
                None => format!("{start} was not answered{}", after(&self.process.take_stray())),
            };
            return Err(Failure::Forfeit(Reason::NoStart, cause));
        }
        self.begin_game();
        Ok(())
    }

    /// Begins another game. A second `START` would not do: brains built on Piskvork's skeletons
    /// clear their board only at `RESTART`.
    pub fn restart(&mut self) -> Restart {
        let deadline = self.request("RESTART\n") + RESTART_TIME + self.tolerance();
        match self.next_reply(deadline) {
            Ok(Some((Reply::Ok, _))) => {
                self.begin_game();
                Restart::Ready
            }
            Ok(None) => Restart::Ignored,
            _ => Restart::Refused,
        }
    }

    fn begin_game(&mut self) {
        (self.clock, self.knows_position) = (GameClock::new(self.engine.time), false);
        self.process.send(&self.settings());
        self.suspend();
    }

    fn settings(&self) -> String {
        let Contestant { time, nodes, depth, info, .. } = self.engine;
        let known = [
            ("rule", Some(self.plan.rule.code().into())),
            ("timeout_turn", Some(if time.move_ms > 0 { time.move_ms } else { time.game_ms })),
            ("timeout_match", Some(time.game_ms)),
            ("time_increment", Some(time.increment_ms).filter(|&ms| ms > 0)),
            ("max_depth", *depth),
            ("max_node", *nodes),
            ("max_memory", Some(self.engine.memory())),
            ("game_type", Some(1)),
        ];
        let known =
            known.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)));
        known.chain(info.iter().map(|(key, value)| format!("INFO {key} {value}\n"))).collect()
    }

    /// Asks for the move that follows `moves`.
    pub fn choose(&mut self, moves: &[Point]) -> Result<Answer, Failure> {
        let question = question(moves, std::mem::replace(&mut self.knows_position, true));
        self.ask(&question, false)
    }

    /// Asks what to do with the stones of a swap2 opening so far.
    pub fn negotiate(&mut self, stones: &[Point]) -> Result<Answer, Failure> {
        let lines: String = stones.iter().map(|p| format!("{},{}\n", p.x(), p.y())).collect();
        self.ask(&format!("SWAP2BOARD\n{lines}DONE\n"), true)
    }

    /// Runs the engine's clock until it answers `question`.
    fn ask(&mut self, question: &str, may_swap: bool) -> Result<Answer, Failure> {
        let left = self.clock.left(Duration::ZERO);
        let left = left.map_or(UNLIMITED, |left| left.as_millis().min(UNLIMITED));
        let asked = self.request(&format!("INFO time_left {left}\n{question}"));
        let limit = self.clock.limit(self.tolerance());
        let (mut complaint, mut has_suggested) = (None, false);
        let (points, score, at) = loop {
            match self.next_reply(asked + limit)? {
                Some((Reply::Points { points, score }, at)) => break (points, score, at),
                Some((Reply::Swap, at)) if may_swap => break (Vec::new(), None, at),
                // Only one suggestion can be played.
                Some((Reply::Suggest(x, y), _)) if !has_suggested => {
                    has_suggested = true;
                    self.process.send(&format!("PLAY {x},{y}\n"));
                }
                // Some brains object to an INFO key, and then play all the same.
                Some((Reply::Error(line), _)) => complaint = Some(line),
                Some(_) => {}
                None => {
                    let said = after(&complaint.unwrap_or_else(|| self.process.take_stray()));
                    let cause = format!("no move within {} ms{said}", limit.as_millis());
                    return Err(Failure::Forfeit(Reason::Time, cause));
                }
            }
        };
        self.check_memory()?;
        let time = at.saturating_duration_since(asked);
        self.clock.charge(time);
        self.rest(at);
        Ok(Answer { points, time, score })
    }

    /// Lets the engine tidy up after the move that it made at `moved`, and then suspends it.
    fn rest(&mut self, moved: Instant) {
        thread::sleep(Duration::from_millis(self.engine.delay_ms).saturating_sub(moved.elapsed()));
        self.was_busy = !self.process.wait_until_idle(moved + SETTLE_TIME);
        self.suspend();
    }

    fn suspend(&mut self) {
        if !self.engine.ponders() {
            self.process.suspend();
        }
    }

    /// The `ERROR` lines that it has printed since this was last called.
    pub fn take_errors(&self) -> Option<Errors> {
        let (count, first) = self.process.take_errors()?;
        Some(Errors { engine: self.engine.name.clone(), count, first })
    }

    pub fn dismiss(self) {
        self.process.dismiss(END_TIME);
    }

    fn tolerance(&self) -> Duration {
        Duration::from_millis(self.plan.tolerance_ms)
    }

    /// Wakes the engine, sends `lines`, and says when. Replies that nobody asked for are dropped.
    fn request(&mut self, lines: &str) -> Instant {
        self.process.resume();
        if std::mem::take(&mut self.was_busy) && !self.engine.ponders() {
            self.process.wait_until_idle(Instant::now() + SETTLE_TIME);
        }
        self.process.take_stray();
        self.process.replies.try_iter().take(1000).for_each(drop);
        let now = Instant::now();
        self.process.send(lines);
        now
    }

    /// The next reply, unless it comes after `deadline`.
    fn next_reply(&mut self, deadline: Instant) -> Result<Option<(Reply, Instant)>, Failure> {
        while !self.stop.load(Relaxed) {
            let now = Instant::now();
            let wait = deadline.saturating_duration_since(now);
            match self.process.replies.recv_timeout(wait.min(POLL)) {
                _ if now.elapsed() > POLL + SUSPENSION => return Err(Failure::RunnerSuspended),
                Ok(reply) => return Ok(Some(reply).filter(|&(_, at)| at <= deadline)),
                Err(RecvTimeoutError::Timeout) if !self.process.has_failed() => {
                    self.check_memory()?
                }
                Err(_) => {
                    let (status, said) = self.process.crash_report();
                    return Err(Failure::Forfeit(Reason::Crash, status + &after(&said)));
                }
            }
            if wait.is_zero() {
                return Ok(None);
            }
        }
        Err(Failure::Stopped)
    }

    fn check_memory(&self) -> Result<(), Failure> {
        // Brains fill the limit that they are told, and their libraries come on top.
        let limit = self.engine.memory().saturating_add(self.engine.memory() / 10);
        match (limit > 0).then(|| self.process.memory()).filter(|&used| used > limit) {
            None => Ok(()),
            Some(used) => {
                let cause =
                    format!("{} MB used of {}", used.div_ceil(1 << 20), self.engine.memory_mb);
                Err(Failure::Forfeit(Reason::Memory, cause))
            }
        }
    }
}

/// Quotes what an engine said before its fault, if it said anything.
fn after(said: &str) -> String {
    if said.is_empty() { String::new() } else { format!(", after {said:?}") }
}

/// The command that asks for the move after `moves`, as Piskvork chooses it.
fn question(moves: &[Point], knows_position: bool) -> String {
    match moves.last() {
        None => "BEGIN\n".into(),
        Some(last) if knows_position || moves.len() == 1 => {
            format!("TURN {},{}\n", last.x(), last.y())
        }
        Some(_) => {
            let stone = |(n, p): (usize, &Point)| {
                format!("{},{},{}\n", p.x(), p.y(), 1 + (moves.len() - n) % 2)
            };
            format!("BOARD\n{}DONE\n", moves.iter().enumerate().map(stone).collect::<String>())
        }
    }
}
