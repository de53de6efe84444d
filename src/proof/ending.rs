//! Finds the endings that strategies leave out: short wins by threes and fours.
//!
//! **This search is part of the strategy format.** A stored strategy holds only while the same
//! position gives the same ending, so any change to its order, costs or limit needs a new version.
//! That goes for what [`Situation`] and [`three_defences`] return too.
//!
//! It is iterative deepening in which a threat costs less the more it prepares, by shapes alone.

use std::cmp::Reverse;

use ahash::AHashMap;

use super::plan::{Answer, Node, Plan, Plans};
use crate::game::{Board, Color, Point, PointSet, Shape, Threats};
use crate::threat::{Situation, three_defences};

/// The moves that one search may play: under 2 ms.
const MAX_NODES: u64 = 4000;
/// The depth that a threat uses up if it prepares nothing.
const BARE_THREAT: u32 = 6;
/// What it uses on top of that if it is not in line with the last one.
const DETOUR: u32 = 3;
/// The depth that each iteration adds.
const DEEPENING: usize = 3;
/// The weight of a line that is a threat.
const THREAT: u32 = 9;

/// A win for the side to move, if one is found, and the nodes searched.
pub fn find(board: &mut Board) -> (Option<(Plans, Plan)>, u64) {
    let (plans, known, winners) = Default::default();
    let mut search = Search { board, plans, known, winners, nodes: 1, cuts: 0 };
    let mut found = None;
    for depth in (0..).step_by(DEEPENING) {
        let cuts = search.cuts;
        found = search.attack(depth, None);
        if found.is_some() || search.cuts == cuts || search.nodes >= MAX_NODES {
            break;
        }
    }
    (found.map(|plan| (search.plans, plan)), search.nodes)
}

/// The side to move's `points`, those first that do most for it and against the opponent.
pub fn strongest_first(board: &Board, points: PointSet) -> Vec<Point> {
    let strength = |color, point| board.shapes(color, point).map(weight).iter().sum::<u32>();
    let mut points: Vec<_> = points.into_iter().collect();
    points.sort_by_cached_key(|&p| Reverse(strength(Color::Black, p) + strength(Color::White, p)));
    points
}

fn weight(shape: Shape) -> u32 {
    match shape {
        Shape::Dead | Shape::One => 0,
        Shape::ClosedTwo => 1,
        Shape::OpenTwo => 2,
        Shape::WideTwo | Shape::ClosedThree => 3,
        _ => THREAT,
    }
}

#[derive(Clone, Copy)]
enum Known {
    Won(Plan),
    /// There is no win of this depth.
    Deeper(u32),
    Refuted,
}

struct Search<'a> {
    board: &'a mut Board,
    plans: Plans,
    known: AHashMap<u64, Known>,
    /// The attacks that have won in some line. They are tried first.
    winners: PointSet,
    nodes: u64,
    /// How often the depth has kept a move from being tried.
    cuts: u32,
}

impl Search<'_> {
    /// `last` is the attacker's last free move.
    fn attack(&mut self, depth: u32, last: Option<Point>) -> Option<Plan> {
        let (board, key) = (&*self.board, self.board.key());
        let making = |threats| board.points_making(board.side(), threats);
        let (moves, is_forced) = match Situation::of(board) {
            Situation::Decided(score) => return score.is_win().then_some(Plan::ENDING),
            Situation::FacingFour(blocks) => (blocks.into_iter().collect(), true),
            Situation::FacingThree => {
                (making(Threats::THREE) & three_defences(board) | making(Threats::FOUR), false)
            }
            Situation::Free => (making(Threats::THREE | Threats::FOUR), false),
        };
        match self.known.get(&key) {
            Some(&Known::Won(plan)) => return Some(plan),
            Some(Known::Refuted) => return None,
            Some(&Known::Deeper(tried)) if tried >= depth => {
                self.cuts += 1;
                return None;
            }
            _ => {}
        }
        let (cuts, mut ranked) = (self.cuts, Vec::new());
        for point in moves {
            match if is_forced { 0 } else { self.cost(point, last) } {
                cost if cost <= depth => ranked.push((!self.winners.contains(point), cost, point)),
                _ => self.cuts += 1,
            }
        }
        ranked.sort_unstable();
        let found = ranked.into_iter().find_map(|(_, cost, point)| {
            let last = if is_forced { last } else { Some(point) };
            let mut answers = self.after(point, |this| this.defend(depth - cost, last))?;
            answers.sort_unstable_by_key(|answer| answer.defence);
            self.winners.insert(point);
            Some(self.plans.push(&Node { attack: Some(point), default: Plan::ENDING, answers }))
        });
        let failure = if self.cuts == cuts { Known::Refuted } else { Known::Deeper(depth) };
        self.known.insert(key, found.map_or(failure, Known::Won));
        found
    }

    /// The depth that a threat uses up: none for a double threat, and most for a bare three that
    /// has nothing to do with the `last` one.
    fn cost(&self, point: Point, last: Option<Point>) -> u32 {
        let weights = self.board.shapes(self.board.side(), point).map(weight);
        let support = weights.iter().sum::<u32>().saturating_sub(THREAT);
        if support >= THREAT {
            return 0;
        }
        let is_detour = last.is_some_and(|last| !last.is_in_line_with(point));
        BARE_THREAT.saturating_sub(support).max(1) + DETOUR * u32::from(is_detour)
    }

    fn defend(&mut self, depth: u32, last: Option<Point>) -> Option<Vec<Answer>> {
        let board = &*self.board;
        let defences = match Situation::of(board) {
            Situation::Decided(score) => return score.is_loss().then(Vec::new),
            Situation::FacingFour(blocks) => blocks.to_vec(),
            Situation::FacingThree => {
                // A counter-four mostly just delays, so it is tried once all else has lost.
                let stops = board.legal(three_defences(board));
                let fours = board.legal(board.points_making(board.side(), Threats::FOUR) - stops);
                strongest_first(board, stops).into_iter().chain(fours).collect()
            }
            Situation::Free => return None,
        };
        let mut answers = Vec::new();
        for defence in defences {
            let plan = self.after(defence, |this| this.attack(depth, last))?;
            answers.extend((plan != Plan::ENDING).then_some(Answer {
                defence,
                plan,
                is_ghost: false,
            }));
        }
        Some(answers)
    }

    fn after<T>(&mut self, point: Point, search: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.nodes >= MAX_NODES || !self.board.is_legal(point) {
            return None;
        }
        self.nodes += 1;
        self.board.play(point);
        let found = search(self);
        self.board.undo();
        found
    }
}
