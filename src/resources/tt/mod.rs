//! The transposition table (TT), shared by all threads without a lock.
//!
//! A slot is two words: the entry, and the Zobrist key XORed with it. A slot that two threads wrote
//! at once matches no key, and so reads as a miss.

mod memory;
#[cfg(feature = "mmap")]
mod pages;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::{Point, Score};
pub use memory::{Buckets, HAS_LARGE_PAGES, safe_size};

/// What a search keeps of a position. Each kind has keys of its own.
pub trait Record {
    /// The bits that a slot has room for.
    const BITS: u32 = 44;
    /// Bits that are not all zero, and their priority against replacement, below 4096.
    fn pack(self) -> (u64, u16);
    fn unpack(bits: u64, priority: u16) -> Self;
}

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What the main search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<Point>,
    /// Distances count from the position itself.
    pub score: Score,
    pub bound: Bound,
    /// The effort behind the score, from 0 to [`Entry::MAX_DEPTH`].
    pub depth: i32,
    /// How unsure the policy was, so that `best` can be searched without asking it again.
    pub surprisal: u8,
}

impl Entry {
    pub const MAX_DEPTH: i32 = MAX_PRIORITY as i32 / 2;

    /// Whether the true score is at least the stored one.
    pub fn is_lower_bound(&self) -> bool {
        self.bound != Bound::Upper
    }

    /// Whether the true score is at most the stored one.
    pub fn is_upper_bound(&self) -> bool {
        self.bound != Bound::Lower
    }

    /// The score, if it proves a win or a loss within its distance. That holds at any depth.
    #[inline]
    pub fn proof(&self) -> Option<Score> {
        let is_proof =
            if self.score.is_win() { self.is_lower_bound() } else { self.is_upper_bound() };
        (self.score.is_proven() && is_proof).then_some(self.score)
    }

    /// The priority of a win, beside its depth. An announced win is played out from the table, and
    /// the longer it is, the harder it is to find again.
    #[inline]
    fn win_bonus(&self) -> u16 {
        let plies = self.proof().filter(|score| score.is_win()).and_then(Score::plies);
        plies.map_or(0, |plies| 8 * plies.min(128) as u16)
    }
}

/// From the lowest bit: score 16, point 16, bound 2, surprisal 8. Its priority holds its depth.
impl Record for Entry {
    #[inline]
    fn pack(self) -> (u64, u16) {
        let bits = u64::from(self.score.to_bits())
            | (self.best.map_or(0, Point::index) as u64) << 16
            | (self.bound as u64) << 32
            | u64::from(self.surprisal) << 34;
        (bits, self.depth.clamp(0, Self::MAX_DEPTH) as u16 + self.win_bonus())
    }

    #[inline]
    fn unpack(bits: u64, priority: u16) -> Self {
        let index = usize::from((bits >> 16) as u16);
        let entry = Self {
            score: Score::from_bits(bits as u16),
            best: (index != 0).then(|| Point::from_index(index)),
            depth: 0,
            surprisal: (bits >> 34) as u8,
            bound: match bits >> 32 & 3 {
                1 => Bound::Upper,
                2 => Bound::Lower,
                _ => Bound::Exact,
            },
        };
        Self { depth: i32::from(priority) - i32::from(entry.win_bonus()), ..entry }
    }
}

/// A record of any kind: its bits, and above them its priority.
#[cfg(feature = "tools")]
pub struct RawRecord(pub u64);

#[cfg(feature = "tools")]
impl Record for RawRecord {
    fn pack(self) -> (u64, u16) {
        (self.0 % (1 << Self::BITS), priority(self.0))
    }

    fn unpack(bits: u64, priority: u16) -> Self {
        Self(bits | u64::from(priority) << Self::BITS)
    }
}

/// Above a record's bits, its word holds its priority and then its generation.
const MAX_PRIORITY: u16 = (1 << 12) - 1;
const GENERATION_SHIFT: u32 = 56;

/// The priority that an entry loses with each later search.
const AGEING: i32 = 64;

pub struct TranspositionTable {
    buckets: Buckets,
    generation: u8,
}

impl TranspositionTable {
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
    pub fn probe<R: Record>(&self, key: u64) -> Option<R> {
        let word = self.buckets.of(key).0.iter().find_map(|slot| read(slot, key))?;
        Some(R::unpack(word % (1 << R::BITS), priority(word)))
    }

    /// Stores `entry` over the same position's, or else over the least useful one of its bucket.
    #[inline]
    pub fn store<R: Record>(&self, key: u64, entry: R) {
        let slots = &self.buckets.of(key).0;
        let same = slots.iter().find(|slot| read(slot, key).is_some());
        if let Some(slot) =
            same.or_else(|| slots.iter().min_by_key(|slot| self.aged_priority(slot)))
        {
            let (bits, priority) = entry.pack();
            let generation = u64::from(self.generation) << GENERATION_SHIFT;
            let bits = bits | u64::from(priority) << R::BITS | generation;
            slot[0].store(bits, Relaxed);
            slot[1].store(bits ^ key, Relaxed);
        }
    }

    /// Stores a result of the main search, unless it would replace a proof that is as short.
    #[inline]
    pub fn store_entry(&self, key: u64, entry: Entry) {
        let plies = |entry: Entry| entry.proof().and_then(Score::plies);
        let old = self.probe(key).filter(|&old| plies(old).is_some());
        let kept = old.filter(|&old| plies(entry).is_none_or(|new| Some(new) > plies(old)));
        // Storing the old proof again makes it as young as the search that needed it.
        self.store(key, kept.unwrap_or(entry));
    }

    /// Stores that `best` wins within `plies`.
    pub fn store_win(&self, key: u64, best: Point, plies: usize) {
        let (best, score) = (Some(best), Score::win_in(plies));
        self.store_entry(key, Entry { best, score, bound: Bound::Lower, depth: 0, surprisal: 0 });
    }

    /// The key of each record, of whatever kind, with its bits and its priority.
    #[cfg(feature = "tools")]
    pub fn records(&self) -> impl Iterator<Item = (u64, RawRecord)> {
        self.buckets.iter().flat_map(|bucket| &bucket.0).filter_map(|slot| {
            let word = slot[0].load(Relaxed);
            let record = RawRecord(word % (1 << GENERATION_SHIFT));
            (word != 0).then(|| (word ^ slot[1].load(Relaxed), record))
        })
    }

    fn aged_priority(&self, slot: &[AtomicU64; 2]) -> i32 {
        let bits = slot[0].load(Relaxed);
        let age = self.generation.wrapping_sub((bits >> GENERATION_SHIFT) as u8);
        if bits == 0 { i32::MIN } else { i32::from(priority(bits)) - AGEING * i32::from(age) }
    }
}

fn priority(word: u64) -> u16 {
    (word >> Entry::BITS) as u16 & MAX_PRIORITY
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
        Entry {
            best,
            score: Score::estimate(-depth),
            bound: Bound::Lower,
            depth,
            surprisal: !(depth as u8),
        }
    }

    #[test]
    fn keeps_the_deepest_entries_until_they_are_old() {
        let mut table = TranspositionTable::new(0);
        assert_eq!(table.probe::<Entry>(0), None);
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
        let table = TranspositionTable::new(usize::MAX);
        table.store(u64::MAX, entry(7));
        assert_eq!(table.probe(u64::MAX), Some(entry(7)));
    }

    #[test]
    fn racing_writers_never_give_a_key_another_entry() {
        let table = TranspositionTable::new(64);
        let race = |first: i32| {
            for depth in (first..first + 8).cycle().take(200_000) {
                let key = (depth as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                assert!(table.probe(key).is_none_or(|found: Entry| found == entry(depth)));
                table.store(key, entry(depth));
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| race(1));
            race(4);
        });
    }
}
