//! The threads of one engine.

/// The calling thread and a rayon pool of helpers. A pool of one starts no thread.
pub struct ThreadPool {
    #[cfg(feature = "threads")]
    helpers: Option<rayon::ThreadPool>,
}

#[cfg(feature = "threads")]
impl ThreadPool {
    /// A pool of `threads`, or of one if the system refuses to start more.
    pub fn new(threads: usize) -> Self {
        let start = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build();
            pool.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
        };
        Self { helpers: (threads > 1).then(start).flatten() }
    }

    /// Runs `main` here and `helper` on each other thread, numbered from 1, and waits for all.
    pub fn run<T>(&self, main: impl FnOnce() -> T, helper: impl Fn(usize) + Sync) -> T {
        let Some(pool) = &self.helpers else { return main() };
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| helper(thread.index() + 1));
            main()
        })
    }
}

#[cfg(not(feature = "threads"))]
impl ThreadPool {
    pub fn new(_threads: usize) -> Self {
        Self {}
    }

    pub fn run<T>(&self, main: impl FnOnce() -> T, _helper: impl Fn(usize) + Sync) -> T {
        main()
    }
}
