//! The stones that are worth weighing at a step of an opening.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::game::{Board, Game, NamedOpening, Point, PointSet};
use crate::nnue::{Evaluator, Network, ScoredMoves};
use crate::search::balance;
use crate::search::race::{Judge, after};

/// The fourth moves that are weighed. Even where White must hold back, the right one is among them.
const FOURTHS: usize = 27;

/// Ways to lay `stones` more in `game`, the most promising first.
pub fn to_lay(judge: &Judge, game: &Game, stones: usize, random: &mut impl Rng) -> Vec<Vec<Point>> {
    let board = game.board();
    let mut without = |excluded: PointSet| match game.moves().len() {
        _ if !game.opening_rule().is_for_renju() => {
            balance::candidates(board, stones, excluded, random)
        }
        ..3 => {
            let (mut found, mut seen) = (sequences(game, stones, excluded), BTreeSet::new());
            found.shuffle(random);
            if judge.limits.is_analysis {
                found.sort_by_cached_key(|stones| !is_as_in_books(&after(board, stones)));
            }
            found.retain(|stones| seen.insert(after(board, stones).canonical_key()));
            found
        }
        laid => {
            let points = game.legal_moves().collect::<PointSet>() - excluded;
            let points = likeliest(&judge.engine.network, board, points).into_iter();
            points.take(if laid == 3 { FOURTHS } else { usize::MAX }).map(|p| vec![p]).collect()
        }
    };
    let allowed = without(judge.limits.excluded);
    if allowed.is_empty() { without(PointSet::default()) } else { allowed }
}

/// Whether the moves on `board` begin an opening in the orientation in which players know it.
fn is_as_in_books(board: &Board) -> bool {
    NamedOpening::all().any(|opening| opening.stones(board.size()).starts_with(board.moves()))
}

/// Every legal way to lay `stones` more.
fn sequences(game: &Game, stones: usize, excluded: PointSet) -> Vec<Vec<Point>> {
    let from = |point: Point| {
        let mut game = game.clone();
        let rests = match stones > 1 && game.play(point).is_ok() {
            true => sequences(&game, stones - 1, excluded),
            false => vec![Vec::new()],
        };
        rests.into_iter().map(move |rest| [vec![point], rest].concat())
    };
    game.legal_moves().filter(|&point| !excluded.contains(point)).flat_map(from).collect()
}

/// `points` in the policy's order, with one of each set of mirror images.
pub fn likeliest(network: &Network, board: &Board, mut points: PointSet) -> Vec<Point> {
    if points.is_empty() {
        return Vec::new();
    }
    let (board, mut scored) = (&board.with_side(board.side()), ScoredMoves::new());
    Evaluator::new(network, board).policy(board, points, &mut scored);
    scored.sort_unstable_by_key(|&scored| Reverse(scored));
    let is_new = |&point: &Point| {
        let is_new = points.contains(point);
        points = points - board.images(point);
        is_new
    };
    scored.iter().map(|scored| scored.point()).filter(is_new).collect()
}
