//! The positions that some thread is searching now. Another thread defers the moves that lead to
//! them, as in ABDADA, and later finds their results in the table. In a tree this narrow, threads
//! would otherwise search much the same nodes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A key that is lost to a clash costs only some work done twice.
const SLOTS: usize = 1024;

pub struct Busy([AtomicU64; SLOTS]);

impl Busy {
    pub fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    #[inline]
    pub fn has(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    #[inline]
    pub fn enter(&self, key: u64) {
        self.slot(key).store(key, Relaxed);
    }

    #[inline]
    pub fn leave(&self, key: u64) {
        self.slot(key).store(0, Relaxed);
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % SLOTS]
    }
}
