//! The tower's recent results, shared by all threads and kept from one search to the next. Each
//! iteration meets the nodes of the last again, and expands its leaves.

use std::sync::atomic::Ordering::Relaxed;

use crate::game::Point;
use crate::nnue::shape::TOWER_POINTS;
use crate::nnue::{Evaluation, POINT_BITS, ScoredMove};
use crate::resources::Buckets;

/// The moves that an entry has room for.
const MOVES: usize = 26;
const _: () = assert!(TOWER_POINTS <= MOVES);
/// A kept logit counts in steps of this many sixteenths, down from 0.
const LOGIT_STEP: i32 = 3;
const MOST_STEPS: i32 = (1 << (u16::BITS - POINT_BITS)) - 1;
/// The logit of a move that the tower has not read, and the least of any other.
pub const UNLIKELY: i32 = -LOGIT_STEP * MOST_STEPS;

/// What the tower makes of a position. With its key it fills a cache line.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Judgement {
    /// Above the evaluation, the number of moves.
    head: u32,
    moves: [u16; MOVES],
}

impl Judgement {
    /// The logits of `likeliest` may have any offset.
    #[inline]
    pub fn new(evaluation: Evaluation, likeliest: &[ScoredMove]) -> Self {
        let top = likeliest.iter().map(|scored| scored.logit()).max().unwrap_or(0);
        let mut moves = [0; MOVES];
        for (bits, scored) in moves.iter_mut().zip(likeliest) {
            let steps = ((top - scored.logit() + LOGIT_STEP / 2) / LOGIT_STEP).min(MOST_STEPS);
            *bits = (steps as u16) << POINT_BITS | scored.point().index() as u16;
        }
        let count = (likeliest.len() as u32) << Evaluation::BITS;
        Self { head: count | evaluation.to_bits() as u32, moves }
    }

    #[inline]
    pub fn evaluation(&self) -> Evaluation {
        Evaluation::from_bits(self.head.into())
    }

    #[inline]
    pub fn likeliest(&self) -> Option<Point> {
        let count = (self.head >> Evaluation::BITS) as usize;
        // Reading every slot, and not only `count` of them, lets the compiler use vectors.
        let slot = |n: usize| if n < count { self.moves[n] } else { u16::MAX };
        (count > 0).then(|| Point::from_index((0..MOVES).map(slot).fold(u16::MAX, u16::min).into()))
    }

    /// The likeliest moves, of which the best has a logit of 0.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = ScoredMove> {
        self.moves.iter().take((self.head >> Evaluation::BITS) as usize).map(|&bits| {
            let logit = -LOGIT_STEP * i32::from(bits >> POINT_BITS);
            ScoredMove::new(Point::from_index(bits.into()), logit)
        })
    }
}

/// An entry's last word is its key plus the others, so one that two threads wrote at once reads as
/// a miss.
pub struct EvalCache(Buckets);

impl EvalCache {
    /// An empty cache of at most `bytes`.
    pub fn new(bytes: usize) -> Self {
        Self(Buckets::new(bytes))
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.0.of(key).prefetch();
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Judgement> {
        let slots = self.0.of(key).0.as_flattened();
        let [words @ .., check]: [u64; 8] = std::array::from_fn(|n| slots[n].load(Relaxed));
        (check == checksum(key, words)).then(|| bytemuck::cast(words))
    }

    #[inline]
    pub fn store(&self, key: u64, judgement: Judgement) {
        let (slots, words): (_, [u64; 7]) =
            (self.0.of(key).0.as_flattened(), bytemuck::cast(judgement));
        for (slot, word) in slots.iter().zip(words.into_iter().chain([checksum(key, words)])) {
            slot.store(word, Relaxed);
        }
    }
}

#[inline]
fn checksum(key: u64, words: [u64; 7]) -> u64 {
    words.into_iter().fold(key, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Score, Size};

    /// Its nth move has a logit of `100 - n * spacing`.
    fn judgement(value: i32, moves: usize, spacing: i32) -> Judgement {
        let scored = |(n, point)| ScoredMove::new(point, 100 - n * spacing);
        let likeliest: Vec<_> = (0..).zip(Size::FIFTEEN.points()).map(scored).take(moves).collect();
        Judgement::new(Evaluation { value: Score::estimate(value), uncertainty: 500 }, &likeliest)
    }

    #[test]
    fn keeps_the_evaluation_and_the_moves() {
        let cache = EvalCache::new(0);
        assert!(cache.probe(7).is_none());
        cache.store(7, judgement(-1234, MOVES, 10));
        assert!(cache.probe(8).is_none());
        let found = cache.probe(7).unwrap();
        assert_eq!(
            found.evaluation(),
            Evaluation { value: Score::estimate(-1234), uncertainty: 500 }
        );
        assert!(found.moves().map(ScoredMove::point).eq(Size::FIFTEEN.points().take(MOVES)));
        let logits: Vec<_> = found.moves().map(ScoredMove::logit).collect();
        assert_eq!((&logits[..4], logits[MOVES - 1]), (&[0, -9, -21, -30][..], UNLIKELY));
        assert_eq!(judgement(0, 0, 0).moves().count(), 0);
    }

    #[test]
    fn the_likeliest_move_has_the_greatest_logit() {
        assert_eq!(judgement(0, 5, -10).likeliest(), Size::FIFTEEN.points().nth(4));
        assert_eq!(judgement(0, 0, 0).likeliest(), None);
    }

    #[test]
    fn racing_writers_never_give_a_key_another_entry() {
        let cache = EvalCache::new(0);
        let entries = [1, 2, 3].map(|n| (crate::game::mix(n as u64), judgement(n, MOVES, n)));
        let race = || {
            for (key, entry) in entries.iter().cycle().take(200_000) {
                let is_same =
                    |found| bytemuck::bytes_of(&found) == bytemuck::bytes_of::<Judgement>(entry);
                assert!(cache.probe(*key).is_none_or(is_same));
                cache.store(*key, *entry);
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(race);
            race();
        });
    }
}
