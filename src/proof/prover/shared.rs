//! What the prover's threads know together.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ahash::{AHashMap, AHashSet};

use super::Task;
use super::choice::Attempt;
use crate::game::{Color, Point, PointSet, Symmetry};
use crate::proof::{Line, Node, Plan, Plans, Strategy};
use crate::resources::{StopSignal, Stopwatch};

/// How far the work has come.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Whose win is sought.
    pub winner: Option<Color>,
    /// The first attack, once one looks like winning. There is none if the defender moves first.
    pub attack: Option<Point>,
    /// Whether the last search for a first attack has found none worth trying.
    pub looks_level: bool,
    /// The first defences that the task takes on, without mirror images and those that lose as a
    /// pass does.
    pub defences: PointSet,
    /// Those of them that are beaten.
    pub beaten: PointSet,
    /// The positions for which a plan was made or mended in this run.
    pub positions: u64,
    /// The line in which a thread last chose an attack.
    pub line: Vec<Option<Point>>,
}

impl Status {
    /// Notes the first attack. What was done for another no longer counts.
    pub(super) fn begin(&mut self, attack: Point) {
        if self.attack.replace(attack) != Some(attack) {
            (self.defences, self.beaten) = Default::default();
        }
    }
}

/// A plan for one position.
#[derive(Clone, Copy)]
pub struct Solved {
    pub plan: Plan,
    /// Its plies and the ghosts that it needs. A plan for a mirror image has none: endings are not
    /// the same in a mirror, so it must be gone through again.
    pub claim: Option<(usize, PointSet)>,
}

pub struct Shared<'a> {
    /// Ends every thread: when the task's limits say so, or when one of them is done.
    pub stop_signal: StopSignal,
    /// The task's. Reading it passes the task's limits on to the signal.
    pub stopwatch: Stopwatch,
    observer: Mutex<Observer<'a>>,
    state: Mutex<State>,
}

struct Observer<'a> {
    observe: Box<dyn FnMut(&Status) + Send + 'a>,
    /// When it is next to hear of the status.
    due: Duration,
}

/// The maps are keyed by the positions' hashes.
#[derive(Default)]
pub struct State {
    pub plans: Plans,
    /// The plans, by the hashes of their nodes.
    index: AHashMap<u64, Plan>,
    pub solved: AHashMap<u64, Solved>,
    pub attempts: AHashMap<u64, Attempt>,
    /// The positions that some thread is in.
    pub busy: AHashSet<u64>,
    /// The positions that some thread is searching.
    pub searching: AHashSet<u64>,
    pub status: Status,
}

impl<'a> Shared<'a> {
    pub fn new(task: &Task, observe: impl FnMut(&Status) + Send + 'a) -> Self {
        let (stop_signal, time) = (StopSignal::default(), task.time.unwrap_or(Duration::MAX));
        let (own, outer, clock) =
            (stop_signal.clone(), task.stop_signal.clone(), task.stopwatch.clone());
        let stopwatch = Stopwatch::new(move || {
            let elapsed = clock.elapsed();
            if outer.is_stopped() || elapsed >= time {
                own.stop();
            }
            elapsed
        });
        let observer = Mutex::new(Observer { observe: Box::new(observe), due: Duration::ZERO });
        Self { stop_signal, stopwatch, observer, state: Mutex::default() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks at the clock, and reports the status if that is due.
    pub fn tick(&self) {
        const INTERVAL: Duration = Duration::from_millis(100);
        let now = self.stopwatch.elapsed();
        let Ok(mut observer) = self.observer.try_lock() else { return };
        if now >= observer.due {
            observer.due = now + INTERVAL;
            drop(observer);
            self.report();
        }
    }

    pub fn report(&self) {
        let status = self.lock().status.clone();
        (self.observer.lock().unwrap_or_else(PoisonError::into_inner).observe)(&status);
    }
}

impl State {
    /// The plan that begins with `node`. Equal plans are one, so a strategy stores each once.
    pub fn intern(&mut self, node: &Node) -> Plan {
        let hash = self.index.hasher().hash_one(node);
        match self.index.entry(hash) {
            Entry::Occupied(old) if self.plans.node(*old.get()).as_ref() == Some(node) => {
                *old.get()
            }
            entry => *entry.insert_entry(self.plans.push(node)).get(),
        }
    }

    /// Takes in a strategy for the position at the end of `line`, or for a mirror image of it.
    pub fn import(&mut self, strategy: &Strategy, line: &Line) -> Option<Solved> {
        let size = strategy.size;
        let turn =
            |symmetry: Symmetry, point| size.contains(point).then(|| symmetry.apply(point, size));
        let symmetry = Symmetry::all(size).find(|&symmetry| {
            let turned = |stones: PointSet| {
                stones.into_iter().flat_map(|p| turn(symmetry, p)).collect::<PointSet>()
            };
            strategy.stones.map(turned) == line.stones
        })?;
        let plan = strategy
            .plans
            .copy(strategy.root, &|p| turn(symmetry, p), &mut |node| self.intern(node))?;
        let claim = (symmetry == Symmetry::IDENTITY).then_some((strategy.plies, strategy.ghosts));
        Some(Solved { plan, claim })
    }
}
