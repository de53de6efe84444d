//! The threads of one engine.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The calling thread and a rayon pool of helpers. A team of one starts no thread.
#[derive(Default)]
pub struct Team {
    helpers: Option<ThreadPool>,
}

impl Team {
    /// A team of `threads`, or of one if the system refuses to start more.
    pub fn new(threads: usize) -> Self {
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(threads - 1).build();
            pool.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
        };
        Self { helpers: (threads > 1).then(start).flatten() }
    }

    /// Runs `leader` here and `helper` on each other thread, numbered from 1, and waits for all.
    pub fn run<T>(&self, leader: impl FnOnce() -> T, helper: impl Fn(usize) + Sync) -> T {
        let Some(pool) = &self.helpers else { return leader() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| helper(thread.index() + 1));
            leader()
        })
    }
}
