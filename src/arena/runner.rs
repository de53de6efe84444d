//! Plays what is left of a match, several games at once, and saves each as it ends.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Result, anyhow, bail};

use super::folder::Folder;
use super::manifest::Manifest;
use super::outcome::{Errors, Outcome};
use super::plan::{Fixture, Plan};
use super::player::{Failure, Player};
use super::report;
use super::table::Table;
use super::tally::{Ledger, Tally};
use crate::progress::Progress;

/// Fails unless each engine starts and accepts the board. No folder is needed for that.
pub fn try_engines(plan: &Plan) -> Result<()> {
    let stop = AtomicBool::new(false);
    plan.engines.iter().try_for_each(|engine| {
        match Player::start(engine, plan, &stop)?.map(Player::dismiss) {
            Err(Failure::Forfeit(_, cause)) => bail!("{} cannot start: {cause}", engine.name),
            _ => Ok(()),
        }
    })
}

/// Plays on `tables` tables until the schedule or the test ends, or `stop` is set. Games in
/// progress are then dropped. Returns the count of all the folder's games.
pub fn run(manifest: &Manifest, path: &Path, tables: usize, stop: &AtomicBool) -> Result<Tally> {
    let plan = &manifest.plan;
    let (mut tally, mut ledger) = (Tally::default(), Ledger::default());
    plan.engines.iter().for_each(|engine| _ = tally.enter(&engine.name));
    let folder = Folder::open(path, manifest, |fixture, outcome| {
        tally.count(&mut ledger, fixture, outcome)
    })?;

    let own = || plan.schedule().filter(|fixture| manifest.shard.has(fixture.round));
    let total = own().count() as u64;
    let progress = Progress::new("games", tally.games(), total);
    if tally.games() > 0 {
        progress.say(&format!("Resuming: {} of {total} games are saved", tally.games()));
    }
    let tables = tables.min(total.saturating_sub(tally.games()) as usize);
    let mut desk = Desk { plan, folder, tally, ledger, progress, stop };
    desk.tell_of_kept_files();
    desk.stop_if_decided();
    let desk = Mutex::new(desk);

    let queue = Mutex::new(own().filter(|fixture| !lock(&desk).ledger.has(fixture.number)));
    let next = || lock(&queue).next().filter(|_| !stop.load(Relaxed));
    let serve = || {
        let mut table = Table::new(plan, stop);
        let mut play = |fixture| match table.play(fixture)? {
            Some(outcome) => lock(&desk).accept(fixture, &outcome),
            None => Ok(()),
        };
        std::iter::from_fn(next).try_for_each(&mut play).inspect_err(|_| stop.store(true, Relaxed))
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            (0..tables).map(|_| thread::Builder::new().spawn_scoped(scope, serve)).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread?.join().map_err(|_| anyhow!("a table failed"))?)
    })?;
    Ok(std::mem::take(&mut lock(&desk).tally))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the tables hand in their results.
struct Desk<'a> {
    plan: &'a Plan,
    folder: Folder,
    tally: Tally,
    ledger: Ledger,
    progress: Progress,
    stop: &'a AtomicBool,
}

impl Desk<'_> {
    fn accept(&mut self, fixture: Fixture, outcome: &Outcome) -> Result<()> {
        // A late result could undo the test's verdict, or blame an engine for the match's own end.
        if self.stop.load(Relaxed) {
            return Ok(());
        }
        self.folder.save(self.plan, outcome)?;
        self.tell_of_kept_files();
        for Errors { engine, first, .. } in &outcome.errors {
            let place = self.tally.enter(engine);
            // Later ones are only counted, since some brains print one in every game.
            if !self.tally.errors.contains_key(&place) {
                self.progress.say(&format!("Game {}: {engine} says {first:?}", outcome.game));
            }
        }
        self.tally.count(&mut self.ledger, fixture, outcome);
        if let Some(loser) = outcome.forfeiter() {
            self.progress
                .say(&format!("Game {}: {loser} forfeits, {}", outcome.game, outcome.ending));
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
