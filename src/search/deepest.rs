//! The deepest result that any thread has for the root. Each thread begins its iterations with that
//! move, and the main thread plays it, since a helper may be ahead when the search ends.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::{Point, PointSet, Score};

/// A move that has beaten alpha at the root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootResult {
    pub thread: usize,
    pub depth: u32,
    pub score: Score,
    /// The move, and the play expected after it.
    pub line: Vec<Point>,
}

impl RootResult {
    /// Depth alone does not make another move better: its thread may have yet to reach the old one.
    fn supersedes(&self, old: &Self) -> bool {
        if self.score.is_win() || old.score.is_win() {
            self.score > old.score
        } else {
            self.depth >= old.depth && (self.line[0] == old.line[0] || self.score > old.score)
        }
    }
}

#[derive(Default)]
pub struct Deepest(Mutex<State>);

#[derive(Default)]
struct State {
    kept: Option<RootResult>,
    /// The moves that some thread has proven to lose.
    lost: PointSet,
}

impl Deepest {
    pub fn offer(&self, result: RootResult) {
        let State { kept, lost } = &mut *self.lock();
        if !lost.contains(result.line[0]) && kept.as_ref().is_none_or(|old| result.supersedes(old))
        {
            *kept = Some(result);
        }
    }

    /// Notes that a search to `depth` found `point` to be worth no more than `bound`.
    pub fn fail_low(&self, point: Point, depth: u32, bound: Score) {
        if let Some(kept) = &mut self.lock().kept
            && kept.line[0] == point
            && kept.depth <= depth
            && !kept.score.is_win()
        {
            kept.score = kept.score.min(bound);
        }
    }

    /// Notes that `point` is proven to lose.
    pub fn refute(&self, point: Point) {
        let State { kept, lost } = &mut *self.lock();
        lost.insert(point);
        kept.take_if(|kept| kept.line[0] == point);
    }

    /// The result, unless it is this thread's own.
    pub fn news_for(&self, thread: usize) -> Option<RootResult> {
        self.lock().kept.as_ref().filter(|kept| kept.thread != thread).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A helper's result for the move in column `x`.
    fn result(x: usize, depth: u32, score: Score) -> RootResult {
        RootResult { thread: 1, depth, score, line: vec![Point::new(x, 0)] }
    }

    #[test]
    fn another_move_must_be_as_deep_and_better() {
        let old = result(1, 10, Score::estimate(50));
        let replaces = |x, depth, value| result(x, depth, Score::estimate(value)).supersedes(&old);
        assert!(replaces(2, 10, 51) && replaces(1, 11, -100));
        assert!(!replaces(2, 11, 49) && !replaces(2, 9, 500) && !replaces(1, 9, 500));
    }

    #[test]
    fn a_win_gives_way_only_to_a_shorter_one() {
        let (win, deeper) = (result(1, 5, Score::win_in(9)), result(1, 20, Score::estimate(900)));
        assert!(win.supersedes(&deeper) && !deeper.supersedes(&win));
        let by = |plies| result(2, 8, Score::win_in(plies)).supersedes(&win);
        assert_eq!([7, 11].map(by), [true, false]);
    }

    #[test]
    fn a_move_that_fails_low_as_deeply_makes_way() {
        let (old, new) = (result(1, 10, Score::estimate(200)), result(2, 10, Score::estimate(50)));
        let kept_after = |depth| {
            let deepest = Deepest::default();
            deepest.offer(old.clone());
            deepest.fail_low(old.line[0], depth, Score::DRAW);
            deepest.offer(new.clone());
            deepest.news_for(0).unwrap()
        };
        assert_eq!([9, 10].map(kept_after), [old, new]);
    }

    #[test]
    fn a_result_is_news_to_other_threads_until_its_move_is_refuted() {
        let (deepest, found) = (Deepest::default(), result(1, 10, Score::DRAW));
        deepest.offer(found.clone());
        deepest.refute(Point::new(5, 5));
        assert_eq!([0, 1].map(|thread| deepest.news_for(thread)), [Some(found.clone()), None]);
        deepest.refute(found.line[0]);
        deepest.offer(found);
        assert_eq!(deepest.news_for(0), None);
    }
}
