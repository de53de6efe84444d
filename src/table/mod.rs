//! The transposition table, shared by all threads without a lock.
//!
//! A slot is two words: the entry, and the key XORed with it. A slot that two threads wrote at
//! once matches no key, and so reads as a miss.

mod memory;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::Point;
use crate::score::Score;
use memory::Buckets;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<Point>,
    /// Distances count from the position itself.
    pub score: Score,
    pub bound: Bound,
    /// The effort behind the score, from 0 to [`Entry::MAX_DEPTH`].
    pub depth: i32,
}

impl Entry {
    pub const MAX_DEPTH: i32 = (1 << 12) - 1;

    /// Whether the true score is at least the stored one.
    pub fn is_floor(&self) -> bool {
        self.bound != Bound::Upper
    }

    /// Whether the true score is at most the stored one.
    pub fn is_ceiling(&self) -> bool {
        self.bound != Bound::Lower
    }

    /// From the lowest bit: score 16, point 16, depth 12, bound 4, generation 8. Never zero.
    fn pack(self, generation: u8) -> u64 {
        u64::from(self.score.to_bits())
            | (self.best.map_or(0, Point::index) as u64) << 16
            | (self.depth.clamp(0, Self::MAX_DEPTH) as u64) << 32
            | (self.bound as u64) << 44
            | u64::from(generation) << 48
    }

    fn unpack(bits: u64) -> Self {
        let index = usize::from((bits >> 16) as u16);
        Self {
            score: Score::from_bits(bits as u16),
            best: (index != 0).then(|| Point::from_index(index)),
            depth: (bits >> 32) as i32 & Self::MAX_DEPTH,
            bound: match bits >> 44 & 3 {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
        }
    }
}

/// The depth that an entry's claim on its slot loses with each later search.
const AGEING: i32 = 64;

pub struct Table {
    buckets: Buckets,
    generation: u8,
}

impl Table {
    /// An empty table of at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self { buckets: Buckets::new(bytes), generation: 0 }
    }

    /// Begins a new search. Older entries stay valid, but are the first to be replaced.
    pub fn age(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.buckets.of(key).prefetch();
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.buckets.of(key).0.iter().find_map(|slot| read(slot, key)).map(Entry::unpack)
    }

    /// Stores `entry` over the same position's, or else over the least useful one of its bucket.
    #[inline]
    pub fn store(&self, key: u64, entry: Entry) {
        let slots = &self.buckets.of(key).0;
        let same = slots.iter().find(|slot| read(slot, key).is_some());
        if let Some(slot) = same.or_else(|| slots.iter().min_by_key(|slot| self.worth(slot))) {
            let bits = entry.pack(self.generation);
            slot[0].store(bits, Relaxed);
            slot[1].store(bits ^ key, Relaxed);
        }
    }

    fn worth(&self, slot: &[AtomicU64; 2]) -> i32 {
        let bits = slot[0].load(Relaxed);
        let age = self.generation.wrapping_sub((bits >> 48) as u8);
        if bits == 0 { i32::MIN } else { Entry::unpack(bits).depth - AGEING * i32::from(age) }
    }
}

fn read(slot: &[AtomicU64; 2], key: u64) -> Option<u64> {
    let bits = slot[0].load(Relaxed);
    (bits ^ slot[1].load(Relaxed) == key && bits != 0).then_some(bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> Entry {
        let best = Some(Point::new(depth as usize % 22, 21));
        Entry { best, score: Score::estimate(-depth), bound: Bound::Lower, depth }
    }

    #[test]
    fn keeps_the_deepest_entries_until_they_are_old() {
        let mut table = Table::new(0);
        assert_eq!(table.probe(0), None);
        for (key, depth) in [(1, 50), (2, 10), (3, 40), (4, 30), (5, 20)] {
            table.store(key, entry(depth));
        }
        assert_eq!([1, 2, 5].map(|key| table.probe(key)), [Some(entry(50)), None, Some(entry(20))]);
        table.age();
        (6..10).for_each(|key| table.store(key, entry(1)));
        assert_eq!([1, 6].map(|key| table.probe(key)), [None, Some(entry(1))]);
    }

    #[test]
    fn an_impossible_size_gives_a_smaller_table() {
        let table = Table::new(usize::MAX);
        table.store(u64::MAX, entry(7));
        assert_eq!(table.probe(u64::MAX), Some(entry(7)));
    }

    #[test]
    fn racing_writers_never_give_a_key_another_entry() {
        let table = Table::new(64);
        let race = |first: i32| {
            for depth in (first..first + 8).cycle().take(200_000) {
                let key = (depth as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                assert!(table.probe(key).is_none_or(|found| found == entry(depth)));
                table.store(key, entry(depth));
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| race(1));
            race(4);
        });
    }
}
