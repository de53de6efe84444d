//! Runs searches off the thread that relays the tables.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::limits::{LONG_SEARCHES, SEARCH_MEMORY};
use super::table::Refusal;
use crate::budget::Interrupt;
use crate::eval::Network;
use crate::search::{Clock, Engine, Level, Limits, Resources};

/// Long searches share the cores rather than queue for them, and the levels, which take
/// milliseconds, have a lane of their own. So no table waits for another's thinking.
pub struct Engines {
    long: Arc<Semaphore>,
    quick: Arc<Semaphore>,
}

/// The right to run one search.
pub struct Turn(OwnedSemaphorePermit);

impl Engines {
    pub fn new() -> Self {
        Self { long: Semaphore::new(LONG_SEARCHES).into(), quick: Semaphore::new(2).into() }
    }

    /// A computer's move must come, so it waits if need be.
    pub async fn for_move(&self, level: Level) -> Option<Turn> {
        let lane = if level == Level::Full { &self.long } else { &self.quick };
        Arc::clone(lane).acquire_owned().await.ok().map(Turn)
    }

    pub fn for_help(&self) -> Result<Turn, Refusal> {
        let busy =
            |_| format!("The engine is busy with {LONG_SEARCHES} others. Try again in a moment.");
        Arc::clone(&self.long).try_acquire_owned().map(Turn).map_err(busy)
    }
}

impl Turn {
    /// The result of `work`, unless it panics.
    pub async fn run<T: Send + 'static>(
        self,
        time: Duration,
        interrupt: Interrupt,
        work: impl FnOnce(&mut Engine, Limits) -> Option<T> + Send + 'static,
    ) -> Option<T> {
        let search = move || {
            let Self(_permit) = self;
            let resources = Resources { table_bytes: SEARCH_MEMORY, threads: 1 };
            let limits = Limits { clock: Clock::exactly(time), interrupt, ..Limits::none() };
            work(&mut Engine::new(Network::built_in(), resources), limits)
        };
        tokio::task::spawn_blocking(search).await.ok().flatten()
    }
}
