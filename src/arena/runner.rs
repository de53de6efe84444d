//! Plays what is left of a match, several games at once, and saves each as it ends.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow, bail};

use super::brain::{Brain, Failure};
use super::folder::Folder;
use super::manifest::Manifest;
use super::plan::{Fixture, Plan};
use super::report;
use super::result::{Errors, GameResult};
use super::tally::{Ledger, Tally};
use super::worker::Worker;
use crate::arena::progress::Progress;

/// Fails unless each engine starts and accepts the board. No folder is needed for that.
pub fn try_engines(plan: &Plan) -> Result<()> {
    let stop = AtomicBool::new(false);
    plan.engines.iter().try_for_each(|engine| {
        match Brain::start(engine, plan, &stop)?.map(Brain::dismiss) {
            Err(Failure::Forfeit(_, cause)) => bail!("{} cannot start: {cause}", engine.name),
            _ => Ok(()),
        }
    })
}

/// Plays `workers` games at once until the schedule or the test ends, or `stop` is set. Games in
/// progress are then dropped. Returns the tally of all the folder's games.
pub fn run(manifest: &Manifest, path: &Path, workers: usize, stop: &AtomicBool) -> Result<Tally> {
    let plan = &manifest.plan;
    let (mut tally, mut ledger) = (Tally::default(), Ledger::default());
    plan.engines.iter().for_each(|engine| _ = tally.enter(&engine.name));
    let folder =
        Folder::open(path, manifest, |fixture, result| tally.count(&mut ledger, fixture, result))?;

    let own = || plan.schedule().filter(|fixture| manifest.shard.has(fixture.round));
    let total = own().count() as u64;
    let progress = Progress::new("games", tally.games(), total);
    if tally.games() > 0 {
        progress.say(&format!("Resuming: {} of {total} games are saved", tally.games()));
    }
    let workers = workers.min(total.saturating_sub(tally.games()) as usize);
    let mut collector = Collector { plan, folder, tally, ledger, progress, stop };
    collector.tell_of_kept_files();
    collector.stop_if_decided();
    let collector = Mutex::new(collector);

    let queue = Mutex::new(own().filter(|fixture| !lock(&collector).ledger.has(fixture.number)));
    let next = || lock(&queue).next().filter(|_| !stop.load(Relaxed));
    let work = || {
        let mut worker = Worker::new(plan, stop);
        let mut play = |fixture| match worker.play(fixture)? {
            Some(result) => lock(&collector).accept(fixture, &result),
            None => Ok(()),
        };
        std::iter::from_fn(next).try_for_each(&mut play).inspect_err(|_| stop.store(true, Relaxed))
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            (0..workers).map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread?.join().map_err(|_| anyhow!("a worker failed"))?)
    })?;
    Ok(std::mem::take(&mut lock(&collector).tally))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Saves, counts and announces the workers' results.
struct Collector<'a> {
    plan: &'a Plan,
    folder: Folder,
    tally: Tally,
    ledger: Ledger,
    progress: Progress,
    stop: &'a AtomicBool,
}

impl Collector<'_> {
    fn accept(&mut self, fixture: Fixture, result: &GameResult) -> Result<()> {
        // A late result could undo the test's verdict, or blame an engine for the match's own end.
        if self.stop.load(Relaxed) {
            return Ok(());
        }
        self.folder.save(self.plan, result)?;
        self.tell_of_kept_files();
        for Errors { engine, first, .. } in &result.errors {
            let place = self.tally.enter(engine);
            // Later ones are only counted, since some brains print one in every game.
            if !self.tally.errors.contains_key(&place) {
                self.progress.say(&format!("Game {}: {engine} says {first:?}", result.game));
            }
        }
        self.tally.count(&mut self.ledger, fixture, result);
        if let Some(loser) = result.forfeiter() {
            log::warn!("{loser} forfeits game {}: {}", result.game, result.ending);
            self.progress
                .say(&format!("Game {}: {loser} forfeits, {}", result.game, result.ending));
        }
        self.progress.advance(|| report::status(self.plan, &self.tally));
        self.stop_if_decided();
        Ok(())
    }

    fn tell_of_kept_files(&mut self) {
        for path in self.folder.take_kept() {
            let path = path.display();
            self.progress.say(&format!("A file that differs from the record is kept as {path}"));
        }
    }

    fn stop_if_decided(&self) {
        if self.plan.sprt.is_some_and(|sprt| sprt.verdict(&self.tally.overall(0).pairs).is_some()) {
            self.stop.store(true, Relaxed);
        }
    }
}
