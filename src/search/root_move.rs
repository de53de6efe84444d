//! The root's moves, and what a thread knows of each.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::worker::Worker;
use crate::game::{Point, PointSet, Score};
use crate::nnue::ScoredMoves;

/// The largest bonus that variety gives a move: a few percent of expected score.
const VARIETY: i32 = 40;

#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    /// The points that are the same move, by a symmetry of the position.
    pub mirrors: Vec<Point>,
    pub logit: i32,
    /// Added to the move's estimates, to vary the choice among nearly equal moves.
    pub bonus: i32,
    /// The proof that the move loses, if it does.
    pub loss: Option<Score>,
    /// The nodes searched below it, over all iterations.
    pub nodes: u64,
    /// Its score and line when it was last among the best, and the iteration that gave them. A win
    /// only ever gives way to a shorter one.
    pub score: Score,
    pub line: Vec<Point>,
    pub depth: u32,
    /// Whether the line runs to a five.
    pub is_whole: bool,
}

impl RootMove {
    pub fn score(&self) -> Score {
        self.loss.map_or(self.score, |loss| loss.min(self.score))
    }

    pub fn set_result(&mut self, score: Score, line: &[Point], depth: u32) {
        (self.score, self.line, self.depth, self.is_whole) = (score, line.into(), depth, false);
    }

    /// Makes `point`, if it is a mirror image, the one that is searched and played.
    pub fn turn_to(&mut self, point: Point) {
        if let Some(mirror) = self.mirrors.iter_mut().find(|mirror| **mirror == point) {
            std::mem::swap(mirror, &mut self.point);
            self.mirrors.sort_unstable();
            self.set_result(self.score, &[point], self.depth);
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        std::iter::once(self.point).chain(self.mirrors.iter().copied())
    }
}

/// Describes `points`, likeliest first. Mirror images count as one move.
pub fn root_moves(worker: &mut Worker, points: PointSet, variety: Option<u64>) -> Vec<RootMove> {
    let (board, mut scored) = (&worker.board, ScoredMoves::new());
    worker.evaluator.policy(board, points, &mut scored);
    scored.sort_unstable_by_key(|&scored| Reverse(scored));
    let symmetries: Vec<_> = board.symmetries().collect();
    let mut random = variety.map(Xoshiro256PlusPlus::seed_from_u64);
    let (mut moves, mut left) = (Vec::new(), points);
    for scored in scored {
        let point = scored.point();
        if !left.contains(point) {
            continue;
        }
        let images = symmetries.iter().map(|symmetry| symmetry.apply(point, board.size()));
        let images = images.collect::<PointSet>() & left;
        left = left - images;
        let mut new = RootMove {
            point,
            mirrors: images.into_iter().filter(|&image| image != point).collect(),
            logit: scored.logit(),
            bonus: 0,
            loss: None,
            nodes: 0,
            score: worker.evals[0],
            line: vec![point],
            depth: 0,
            is_whole: false,
        };
        if let Some(random) = &mut random {
            new.bonus = random.random_range(0..=VARIETY);
            new.turn_to(images.into_iter().choose(random).unwrap_or(point));
        }
        moves.push(new);
    }
    moves
}
