//! What the search knows of a node, and of a move there.

use crate::game::{Point, Score};
use crate::resources::Bound;

/// A node's window, depth and place in the tree.
#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub ply: usize,
    /// Whether it is expected to fail high.
    pub is_cut_node: bool,
}

impl Node {
    pub fn is_pv(&self) -> bool {
        self.beta > self.alpha + 1
    }

    /// Whether it is expected to fail low, so that all its moves are needed.
    pub fn is_all_node(&self) -> bool {
        !self.is_pv() && !self.is_cut_node
    }

    /// What `score` says of the true one. `best` is the move that beat alpha, if any did.
    pub fn bound(&self, score: Score, best: Option<Point>) -> Bound {
        match best {
            _ if score >= self.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }

    /// The node after a move, with the full window.
    pub fn child(&self, depth: i32) -> Self {
        let is_cut_node = self.is_all_node();
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, is_cut_node }
    }

    /// The node after a move, with a null window: it tells only whether the move beats alpha.
    pub fn scout(&self, depth: i32, is_cut_node: bool) -> Self {
        Self { alpha: -self.alpha - 1, is_cut_node, ..self.child(depth) }
    }
}

/// A node's static evaluation, and what goes with it.
pub struct NodeEval {
    pub eval: Score,
    /// How far a short search is expected to move it.
    pub uncertainty: i32,
    /// Whether the evaluation has risen since this side's last move.
    pub improving: bool,
    /// Whether the side to move faces a three.
    pub threatened: bool,
}

/// A move as the move picker yields it.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// Its place among the node's moves, from 1.
    pub number: i32,
    /// Its policy logit and history: about 0 for the likeliest move, and less for the others.
    pub logit: i32,
    /// Whether it is a four that leaves the opponent's three standing.
    pub delays: bool,
}
