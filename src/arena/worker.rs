//! A match worker: one thread's games, one after another. It reuses the engines' processes.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail};

use super::brain::{Brain, Failure, Restart};
use super::contest;
use super::contestant::Contestant;
use super::manifest::FORMAT;
use super::plan::{Fixture, Plan};
use super::referee::Referee;
use super::result::{Ending, GameResult, Reason};
use crate::game::{Color, Point, parse_points};

/// The starts in a row that an engine may fail before the match stops.
const START_ATTEMPTS: usize = 3;

pub struct Worker<'a> {
    plan: &'a Plan,
    stop: &'a AtomicBool,
    /// The engines left from the game before.
    waiting: Vec<Brain<'a>>,
    /// The engines that have left `RESTART` unanswered, and are not waited for again.
    ignore_restart: Vec<&'a Contestant>,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a Plan, stop: &'a AtomicBool) -> Self {
        Self { plan, stop, waiting: Vec::new(), ignore_restart: Vec::new() }
    }

    /// Plays a game, unless the match is stopped first. An engine's fault is a result, not an
    /// error.
    pub fn play(&mut self, fixture: Fixture) -> Result<Option<GameResult>> {
        while !self.stop.load(Relaxed) {
            match self.attempt(fixture)? {
                Some(result) => return Ok(Some(result)),
                // The game was broken off, so an engine may still be thinking.
                None => self.waiting.drain(..).for_each(Brain::dismiss),
            }
        }
        Ok(None)
    }

    /// Plays a game, unless it is broken off through no fault of the engines.
    fn attempt(&mut self, fixture: Fixture) -> Result<Option<GameResult>> {
        let plan = self.plan;
        let opening = parse_points(plan.opening(fixture.round), plan.size)?;
        let mut referee = Referee::for_plan(plan)
            .open(&opening)
            .map_err(|cause| anyhow!("the opening of game {}: {cause}", fixture.number))?;
        let engines = fixture.engines.map(|place| &plan.engines[place]);
        let unneeded = |Brain { engine, .. }: &mut Brain| {
            plan.fresh || !engines.contains(engine) || self.ignore_restart.contains(engine)
        };
        self.waiting.extract_if(.., unneeded).for_each(Brain::dismiss);

        let (mut answers, mut errors) = (Vec::new(), Vec::new());
        let ending = match [self.prepare(engines[0])?, self.prepare(engines[1])?] {
            [Ok(first), Ok(second)] => {
                let mut brains = [first, second];
                let ending = contest::play(&mut referee, &mut brains, &mut answers);
                errors.extend(brains.iter().filter_map(Brain::take_errors));
                brains.rotate_left(referee.game().player_of(Color::Black) as usize);
                self.release(brains, ending.as_ref());
                ending
            }
            // If neither starts, Black loses; over a pair that is even.
            [Err(failure), other] => {
                self.waiting.extend(other);
                failure.of(Color::Black)
            }
            [other, Err(failure)] => {
                self.waiting.extend(other);
                failure.of(Color::White)
            }
        };

        let name = |color| engines[referee.game().player_of(color) as usize].name.clone();
        let (opening, moves) = referee.moves().split_at(referee.moves().len() - answers.len());
        Ok(ending.map(|ending| GameResult {
            format: FORMAT,
            game: fixture.number,
            ended: format!("{:.0}", jiff::Timestamp::now()),
            black: name(Color::Black),
            white: name(Color::White),
            opener: plan.swap2.then(|| engines[0].name.clone()),
            opening: crate::record::pos::join(opening),
            moves: moves.iter().map(Point::to_string).collect(),
            times_ms: answers.iter().map(|answer| answer.time.as_millis() as u64).collect(),
            scores: answers.into_iter().map(|answer| answer.score).collect(),
            errors,
            ending,
        }))
    }

    /// Keeps Black and White for the next game, unless one has lost by a fault.
    fn release(&mut self, brains: [Brain<'a>; 2], ending: Option<&Ending>) {
        for (color, brain) in Color::BOTH.into_iter().zip(brains) {
            let loss = ending.filter(|ending| ending.winner == Some(!color));
            match loss.map(|ending| ending.reason) {
                // Killed at once, before it can take more.
                Some(Reason::Memory) => drop(brain),
                Some(reason) if reason.is_fault() => brain.dismiss(),
                _ => self.waiting.push(brain),
            }
        }
    }

    /// A process of `engine` that is ready for a game: the last game's if it takes `RESTART`, or
    /// else a new one.
    fn prepare(&mut self, engine: &'a Contestant) -> Result<Result<Brain<'a>, Failure>> {
        if let Some(mut brain) = self.waiting.extract_if(.., |brain| brain.engine == engine).next()
        {
            match brain.restart() {
                Restart::Ready => return Ok(Ok(brain)),
                Restart::Refused => log::info!("{} refused RESTART", engine.name),
                Restart::Ignored => {
                    log::info!("{} did not answer RESTART, and gets no more", engine.name);
                    self.ignore_restart.push(engine);
                }
            }
            brain.dismiss();
        }
        self.start(engine)
    }

    /// A failed start loses the game only if the engine can start at all. Otherwise the match
    /// stops, and can be resumed once the cause is gone.
    fn start(&mut self, engine: &'a Contestant) -> Result<Result<Brain<'a>, Failure>> {
        let start = || Brain::start(engine, self.plan, self.stop);
        let (reason, cause) = match start()? {
            Err(Failure::Forfeit(reason, cause)) => (reason, cause),
            other => return Ok(other),
        };
        for _ in 1..START_ATTEMPTS {
            match start()? {
                Ok(brain) => {
                    self.waiting.push(brain);
                    return Ok(Err(Failure::Forfeit(reason, cause)));
                }
                Err(Failure::Forfeit(..)) => {}
                broken_off => return Ok(broken_off),
            }
        }
        bail!("{} can no longer start: {cause}", engine.name)
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.waiting.drain(..).for_each(Brain::dismiss);
    }
}
