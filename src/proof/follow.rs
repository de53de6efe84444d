//! Playing by a strategy: the move that it has for a position, in any mirror image.
//!
//! Plans name no positions, so a position is found by playing its stones from the strategy's start.
//! Any order that leads there is a game that the checker has covered.

use std::rc::Rc;

use super::check::Checker;
use super::ending::strongest_first;
use super::line::{Line, Stones};
use super::plan::{Node, Plan, Plans};
use super::strategy::Strategy;
use crate::game::{Board, Color, Point, Symmetry};
use crate::resources::StopSignal;
use crate::threat::sensible_moves;

/// The nodes that may go into finding a game whose order of moves is not known: some 10 ms.
/// That is enough for the first moves, and not always for more.
const REORDERING_NODES: u64 = 25_000;

/// Where in a strategy a game is, with the attacker to move.
#[derive(Clone)]
pub(super) struct Place {
    /// The ending that was found, once the strategy's own plans have run out.
    pub ending: Option<Rc<Plans>>,
    pub plan: Plan,
    /// The most plies to the five.
    pub plies: usize,
}

impl Place {
    pub fn after(&self, plan: Plan) -> Self {
        Self { plan, plies: self.plies.saturating_sub(2), ending: self.ending.clone() }
    }
}

pub(super) struct Follower<'a> {
    strategy: &'a Strategy,
    pub checker: Checker,
}

impl Strategy {
    /// The move for `board` and the most plies to the five, if the strategy leads there. `moves` is
    /// the order of the game as far as that is known. With the true order each answer is at least
    /// two plies shorter than the last; with any other it keeps within the strategy's own plies.
    pub fn advise(&self, board: &Board, moves: &[Point]) -> Option<(Point, usize)> {
        let (size, stones) = (self.size, Color::BOTH.map(|color| board.stones(color)));
        let count = |stones: Stones| stones[0].len() + stones[1].len();
        let played = board.stone_count().checked_sub(count(self.stones))?;
        let is_same_game =
            (board.rule(), board.size(), board.side()) == (self.rule, size, self.winner());
        if !is_same_game || played >= self.plies || count(stones) != board.stone_count() {
            return None;
        }
        let mut follower = Follower::new(self);
        let mut seek = |symmetry: Symmetry, is_ordered: bool| {
            let turn = |point| symmetry.apply(point, size);
            let goal: Stones = stones.map(|stones| stones.into_iter().map(turn).collect());
            let is_later = (0..2).all(|color| (self.stones[color] - goal[color]).is_empty());
            let order: Vec<_> = moves.iter().map(|&point| turn(point)).collect();
            let order = is_ordered.then_some(&order[..]);
            let (attack, plies) = is_later.then(|| follower.seek_from_start(&goal, order))??;
            Some((size.points().find(|&point| turn(point) == attack)?, plies))
        };
        let (point, plies) = [true, false].into_iter().find_map(|is_ordered| {
            let (point, plies) = Symmetry::all(size).find_map(|turn| seek(turn, is_ordered))?;
            // The next position may be found by another order, with a longer ending.
            Some((point, if is_ordered { plies } else { self.plies - played }))
        })?;
        Some((point, plies))
    }

    /// A game to the five, against defences that look strong.
    pub fn main_line(&self) -> Vec<Point> {
        let mut follower = Follower::new(self);
        let waiting = self.plans.node(self.root).filter(|node| node.attack.is_none());
        let mut place = Place { ending: None, plan: self.root, plies: self.plies + 1 };
        let mut next = waiting.or_else(|| {
            place.plies = self.plies;
            follower.turn(&mut place)
        });
        while let Some(node) = next {
            let line = &mut follower.checker.line;
            let ends = node.attack.is_some_and(|point| line.board.winner_after(point).is_some());
            node.attack.into_iter().for_each(|point| line.play(Some(point), false));
            let sensible = line.without_mirrors(sensible_moves(&line.board));
            let listed = sensible & node.listed();
            let defences =
                strongest_first(&line.board, if listed.is_empty() { sensible } else { listed });
            let Some(answer) = defences.first().filter(|_| !ends).map(|&p| node.answer(p)) else {
                break;
            };
            line.play(Some(answer.defence), answer.is_ghost);
            place = place.after(answer.plan);
            next = follower.turn(&mut place);
        }
        follower.checker.line.steps.into_iter().flatten().collect()
    }

    pub(super) fn start(&self) -> Option<Place> {
        (self.winner() == self.side).then_some(Place {
            ending: None,
            plan: self.root,
            plies: self.plies,
        })
    }
}

impl<'a> Follower<'a> {
    pub fn new(strategy: &'a Strategy) -> Self {
        let line = Line::new(&strategy.board(), strategy.ghosts);
        Self { strategy, checker: Checker::new(line, u64::MAX, &StopSignal::default()) }
    }

    /// What the attacker does at the end of the line. It makes `place` as exact as it can.
    pub fn turn(&mut self, place: &mut Place) -> Option<Node> {
        if let Some((attack, win)) = self.checker.obvious() {
            place.plies = win.plies;
            return Some(Node { attack: Some(attack), ..Node::default() });
        }
        match &place.ending {
            Some(plans) => {
                place.plies = self.checker.replay(plans, place.plan, place.plies).ok()?.plies
            }
            None if place.plan == Plan::ENDING => {
                let (plans, plan, win) = self.checker.ending(place.plies).ok()?;
                *place = Place { ending: Some(plans.into()), plan, plies: win.plies };
            }
            None => {}
        }
        place.ending.as_deref().unwrap_or(&self.strategy.plans).node(place.plan)
    }

    fn seek_from_start(
        &mut self,
        goal: &Stones,
        order: Option<&[Point]>,
    ) -> Option<(Point, usize)> {
        let Strategy { plans, root, plies, .. } = self.strategy;
        match self.strategy.start() {
            Some(place) => self.seek(goal, order, place),
            None => {
                let place = Place { ending: None, plan: *root, plies: plies + 1 };
                self.seek_defence(goal, order, &plans.node(*root)?, &place)
            }
        }
    }

    /// Plays on until the board has the stones of `goal`, and returns the attack there. The
    /// defender's come in the `order` given, or else in any.
    fn seek(
        &mut self,
        goal: &Stones,
        order: Option<&[Point]>,
        mut place: Place,
    ) -> Option<(Point, usize)> {
        self.checker.nodes += 1;
        (order.is_some() || self.checker.nodes < REORDERING_NODES).then_some(())?;
        let node = self.turn(&mut place)?;
        let (line, attacker) = (&mut self.checker.line, self.strategy.winner());
        let attack = node.attack.filter(|&point| line.board.is_legal(point))?;
        if line.stones == *goal {
            return Some((attack, place.plies));
        }
        if !goal[attacker as usize].contains(attack) || line.board.winner_after(attack).is_some() {
            return None;
        }
        line.play(Some(attack), false);
        let found = self.seek_defence(goal, order, &node, &place);
        self.checker.line.undo();
        found
    }

    /// The same at the defender's turn, which `node` answers.
    fn seek_defence(
        &mut self,
        goal: &Stones,
        order: Option<&[Point]>,
        node: &Node,
        place: &Place,
    ) -> Option<(Point, usize)> {
        let (line, defender) = (&self.checker.line, self.checker.line.board.side() as usize);
        let mut left = goal[defender] - line.stones[defender];
        if let Some(order) = order {
            left = order.iter().copied().find(|&point| left.contains(point)).into_iter().collect();
        }
        let defences = strongest_first(&line.board, line.without_mirrors(line.board.legal(left)));
        defences.into_iter().find_map(|defence| {
            let answer = node.answer(defence);
            self.checker.line.play(Some(defence), answer.is_ghost);
            let found = self.seek(goal, order, place.after(answer.plan));
            self.checker.line.undo();
            found
        })
    }
}
