//! The threat-space search: wins by continuous fours (VCF), or by threes and fours (VCT).
//!
//! The attacker plays only threats, the defender every real defence and every counter-four. The
//! search deepens by *reach*, which each of the attacker's freely chosen threats uses up. Threads
//! share out the first moves, and share their findings through the table.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::defence::three_defences;
use super::situation::{Situation, winning_move};
use crate::budget::{Budget, Meter};
use crate::game::{Board, Point, PointSet, Size, Threats};
use crate::score::Score;
use crate::table::{Bound, Entry, Table};
use crate::team::Team;

/// The threats that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    Fours,
    ThreesAndFours,
}

/// The answer for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// `first` makes a five within `plies`, against any defence.
    Win { first: Point, plies: usize },
    /// No win of the kind asked for exists.
    NoWin,
    /// The budget ran out.
    Unknown,
}

/// The reach that a four uses up.
const FOUR_COST: i32 = 1;
/// The reach that a three uses up. It allows several answers where a four allows one.
const THREE_COST: i32 = 2;
/// The reach stored with a failure that no greater reach can mend.
const UNLIMITED: i32 = Entry::MAX_DEPTH;
/// Deeper lines count as unknown. This bounds the stack.
const MAX_PLY: usize = 160;

/// Searches for a forced win by the side to move. It ends the `budget` when it finds one.
pub fn solve(
    board: &Board,
    attack: Attack,
    table: &Table,
    team: &Team,
    budget: &Budget,
) -> Verdict {
    let moves = match Situation::of(board) {
        Situation::Decided(score) => {
            let win = score.plies().filter(|_| score.is_win()).zip(winning_move(board));
            return win.map_or(Verdict::NoWin, |(plies, first)| Verdict::Win { first, plies });
        }
        situation => threats(board, situation, attack),
    };
    for reach in 1..UNLIMITED {
        let next = AtomicUsize::new(0);
        let (win, open, spent) = (OnceLock::new(), AtomicBool::new(false), AtomicBool::new(false));
        let work = || {
            let mut solver = Solver::new(board.clone(), attack, table, budget.meter());
            while let Some(&(first, cost)) = moves.get(next.fetch_add(1, Relaxed)) {
                match solver.threaten(first, reach - cost, 0) {
                    Verdict::NoWin => {}
                    Verdict::Unknown => open.store(true, Relaxed),
                    found @ Verdict::Win { .. } => {
                        win.get_or_init(|| found);
                        return budget.end();
                    }
                }
                if solver.meter.is_spent() {
                    return spent.store(true, Relaxed);
                }
            }
        };
        team.run(work, |_| work());
        match win.into_inner() {
            Some(win) => return win,
            None if spent.into_inner() => break,
            None if !open.into_inner() => return Verdict::NoWin,
            None => {}
        }
    }
    Verdict::Unknown
}

/// The attacker's legal moves in an undecided position, strongest first, each with its cost.
fn threats(
    board: &Board,
    situation: Situation,
    attack: Attack,
) -> ArrayVec<(Point, i32), { Size::MAX_AREA }> {
    let own = board.side();
    let threes = || match attack {
        Attack::Fours => PointSet::default(),
        Attack::ThreesAndFours => board.points_making(own, Threats::THREE),
    };
    let threes = match situation {
        // A forced block is free, but the defender will check that a threat still stands.
        Situation::FacingFour(blocks) => return blocks.into_iter().map(|b| (b, 0)).collect(),
        Situation::FacingThree => threes() & three_defences(board),
        _ => threes(),
    };
    let fours = board.points_making(own, Threats::FOUR).into_iter().map(|four| (four, FOUR_COST));
    let all = fours.chain(threes.into_iter().map(|three| (three, THREE_COST)));
    let mut moves: ArrayVec<_, _> = all.filter(|&(point, _)| board.is_legal(point)).collect();
    moves.sort_unstable_by_key(|&(point, _)| {
        let promise: i32 = board.shapes(own, point).map(|shape| (shape as i32).pow(2)).iter().sum();
        (-promise, point)
    });
    moves
}

struct Solver<'a> {
    board: Board,
    attack: Attack,
    table: &'a Table,
    meter: Meter<'a>,
    /// Keeps this search's entries apart from the main search's and the other attack's.
    salt: u64,
}

impl<'a> Solver<'a> {
    fn new(board: Board, attack: Attack, table: &'a Table, meter: Meter<'a>) -> Self {
        Self { board, attack, table, meter, salt: 1 + attack as u64 }
    }

    /// The attacker's turn, in an undecided position.
    fn attack(&mut self, situation: Situation, reach: i32, ply: usize) -> Verdict {
        let key = self.board.key() ^ self.salt;
        if let Some(verdict) = self.table.probe(key).and_then(|entry| recall(entry, reach)) {
            return verdict;
        }
        let mut verdict = Verdict::NoWin;
        for (point, cost) in threats(&self.board, situation, self.attack) {
            match self.threaten(point, reach - cost, ply) {
                Verdict::NoWin => {}
                Verdict::Unknown => verdict = Verdict::Unknown,
                win @ Verdict::Win { .. } => {
                    verdict = win;
                    break;
                }
            }
        }
        if !self.meter.is_spent() {
            self.table.store(key, record(verdict, reach));
        }
        verdict
    }

    /// Plays the attacker's `first`, and needs a win against every answer.
    fn threaten(&mut self, first: Point, reach: i32, ply: usize) -> Verdict {
        if reach < 0 || ply >= MAX_PLY || self.meter.is_spent() {
            return Verdict::Unknown;
        }
        self.meter.tick();
        self.board.play(first);
        let result = self.defend(reach, ply + 1);
        self.board.undo();
        result.map_or_else(|failure| failure, |plies| Verdict::Win { first, plies: plies + 1 })
    }

    /// The defender's turn: the plies that the best defence lasts, or why the attack fails.
    fn defend(&mut self, reach: i32, ply: usize) -> Result<usize, Verdict> {
        let own = self.board.side();
        let (defences, counters, mut longest) = match Situation::of(&self.board) {
            Situation::Decided(score) if score.is_loss() => return Ok(2),
            Situation::FacingFour(blocks) => (blocks.into_iter().collect(), PointSet::default(), 2),
            Situation::FacingThree if self.attack == Attack::ThreesAndFours => {
                (three_defences(&self.board), self.board.points_making(own, Threats::FOUR), 4)
            }
            _ => return Err(Verdict::NoWin),
        };
        for point in defences.into_iter().chain(counters - defences) {
            if self.board.is_legal(point) {
                longest = longest.max(1 + self.answer(point, reach, ply)?);
            }
        }
        Ok(longest)
    }

    /// Plays the defender's `point`: the plies in which the attacker then wins, or why not.
    fn answer(&mut self, point: Point, reach: i32, ply: usize) -> Result<usize, Verdict> {
        self.table.prefetch(self.board.key_after(point) ^ self.salt);
        self.meter.tick();
        self.board.play(point);
        let result = match Situation::of(&self.board) {
            Situation::Decided(score) => {
                score.plies().filter(|_| score.is_win()).ok_or(Verdict::NoWin)
            }
            situation => match self.attack(situation, reach, ply + 1) {
                Verdict::Win { plies, .. } => Ok(plies),
                failure => Err(failure),
            },
        };
        self.board.undo();
        result
    }
}

fn record(verdict: Verdict, reach: i32) -> Entry {
    let failure = |depth| Entry { best: None, score: Score::DRAW, bound: Bound::Upper, depth };
    match verdict {
        Verdict::Win { first, plies } => Entry {
            best: Some(first),
            score: Score::win_in(plies),
            bound: Bound::Lower,
            depth: reach,
        },
        Verdict::NoWin => failure(UNLIMITED),
        Verdict::Unknown => failure(reach),
    }
}

/// The verdict of a stored search, if it is as good as a new one with `reach`.
fn recall(entry: Entry, reach: i32) -> Option<Verdict> {
    match entry.best.zip(entry.score.plies()) {
        Some((first, plies)) => Some(Verdict::Win { first, plies }),
        None if entry.depth == UNLIMITED => Some(Verdict::NoWin),
        None => (entry.depth >= reach).then_some(Verdict::Unknown),
    }
}
