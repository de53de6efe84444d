//! Checks a proof of a forced win. It uses the rules in [`crate::game`], and nothing of the solver.
//!
//! A proof is read as a strategy: in each position that it reaches, by any order of moves, it names
//! the attacker's move. Every legal defence is then played against that strategy. A defence that is
//! not listed must lose to a five, to a four after which nothing prevents one, or to the moves that
//! the proof gives for a pass.

use std::collections::{HashMap, HashSet};

use crate::budget::Interrupt;
use crate::game::{Board, Color, Direction, Point, PointSet, Threats, Tree};

/// Why a proof does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// From the proof's position to the flaw. `None` is a pass.
    pub line: Vec<Option<Point>>,
    pub flaw: Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the proof has no moves")]
    Empty,
    #[error("the last move is on an occupied point")]
    Occupied,
    #[error("the last move is forbidden")]
    Forbidden,
    #[error("the attacker passes")]
    Pass,
    #[error("the game is already over")]
    GameOver,
    #[error("the proof gives the attacker two different moves here")]
    Ambiguous,
    #[error("the proof's line ends without a five")]
    Unfinished,
    #[error("the defender makes five")]
    DefenderWins,
    #[error("the game is drawn")]
    Drawn,
    #[error("the proof has no answer to this defence")]
    Unanswered,
    #[error("the check was stopped")]
    Stopped,
}

/// Checks that `proof` wins for the side to move. Returns the positions that were checked.
pub fn verify(board: &Board, proof: &Tree, interrupt: &Interrupt) -> Result<usize, Refutation> {
    let stones = Color::BOTH.map(|color| board.stones(color));
    let (strategy, won) = (HashMap::new(), HashSet::new());
    let mut checker =
        Checker { board: board.clone(), stones, line: Vec::new(), strategy, won, interrupt };
    match checker.learn(proof).and_then(|()| checker.attack(stones)) {
        Ok(()) => Ok(checker.won.len().max(1)),
        // A failure undoes no move.
        Err(flaw) => Err(Refutation { line: checker.line, flaw }),
    }
}

/// A position with the attacker to move, exactly: no hash stands in for it.
type Stones = [PointSet; 2];

fn with(mut stones: Stones, color: Color, point: Point) -> Stones {
    stones[color as usize].insert(point);
    stones
}

struct Checker<'a> {
    board: Board,
    stones: Stones,
    line: Vec<Option<Point>>,
    strategy: HashMap<Stones, Point>,
    won: HashSet<Stones>,
    interrupt: &'a Interrupt,
}

impl Checker<'_> {
    fn play(&mut self, step: Option<Point>) {
        step.into_iter().for_each(|point| self.stones[self.board.side() as usize].insert(point));
        self.board.step(step);
        self.line.push(step);
    }

    fn undo(&mut self) {
        if let Some(step) = self.line.pop() {
            self.board.unstep(step);
            step.into_iter()
                .for_each(|point| self.stones[self.board.side() as usize].remove(point));
        }
    }

    /// Ends the line with a move that cannot be played, or need not be.
    fn fail_at(&mut self, step: Option<Point>, flaw: Flaw) -> Result<(), Flaw> {
        self.line.push(step);
        Err(flaw)
    }

    fn fives(&self, color: Color) -> PointSet {
        self.board.points_making(color, Threats::FIVE)
    }

    /// Takes the strategy from the tree, whose lines must all be legal.
    fn learn(&mut self, proof: &Tree) -> Result<(), Flaw> {
        let steps = proof.steps();
        if steps.is_empty() || self.board.winner().is_some() {
            return Err(if steps.is_empty() { Flaw::Empty } else { Flaw::GameOver });
        }
        for (place, step) in steps.iter().enumerate() {
            (step.ply..self.line.len()).for_each(|_| self.undo());
            let is_last = steps.get(place + 1).is_none_or(|next| next.ply <= step.ply);
            if let Some(flaw) = self.learn_move(step.point, step.ply % 2 == 0, is_last) {
                return self.fail_at(step.point, flaw);
            }
            self.play(step.point);
        }
        (0..self.line.len()).for_each(|_| self.undo());
        Ok(())
    }

    fn learn_move(&mut self, step: Option<Point>, is_attack: bool, is_last: bool) -> Option<Flaw> {
        let Some(point) = step else { return is_attack.then_some(Flaw::Pass) };
        match self.fives(self.board.side()).contains(point) {
            _ if !self.board.is_empty(point) => Some(Flaw::Occupied),
            true if !is_attack => Some(Flaw::DefenderWins),
            true if !is_last => Some(Flaw::GameOver),
            // A listed foul by the defender shows why it is no defence.
            _ if !is_attack => None,
            _ if !self.board.is_legal(point) => Some(Flaw::Forbidden),
            false if is_last && self.leaves_a_move(point) => Some(Flaw::Unfinished),
            _ => (*self.strategy.entry(self.stones).or_insert(point) != point)
                .then_some(Flaw::Ambiguous),
        }
    }

    fn leaves_a_move(&mut self, point: Point) -> bool {
        self.board.play(point);
        let has_move = !self.board.legal(self.board.empty_points()).is_empty();
        self.board.undo();
        has_move
    }

    /// The attacker's turn. `model` is the position without the defences that count as passes.
    fn attack(&mut self, model: Stones) -> Result<(), Flaw> {
        let (side, stones) = (self.board.side(), self.stones);
        if self.board.moves_left() == 0 {
            return Err(Flaw::Drawn);
        }
        let is_listed = self.strategy.contains_key(&stones);
        // A listed move must win, even where a five would.
        let takes_five = |listed: &Point| self.fives(side).contains(*listed);
        if (self.board.can_make(side, Threats::FIVE)
            && self.strategy.get(&stones).is_none_or(takes_five))
            || self.won.contains(&stones)
            || (!is_listed && self.has_winning_four())
        {
            return Ok(());
        }
        let model = if is_listed { stones } else { model };
        let point = self.strategy.get(&model).filter(|&&point| self.board.is_legal(point));
        let &point = point.ok_or(Flaw::Unanswered)?;
        self.play(Some(point));
        self.defend(with(model, side, point))?;
        self.undo();
        self.won.insert(stones);
        Ok(())
    }

    /// The defender's turn.
    fn defend(&mut self, model: Stones) -> Result<(), Flaw> {
        let side = self.board.side();
        if self.interrupt.is_set_off() {
            return Err(Flaw::Stopped);
        }
        if self.board.moves_left() < 2 {
            return Err(Flaw::Drawn);
        }
        if let Some(five) = self.fives(side).into_iter().next() {
            return self.fail_at(Some(five), Flaw::DefenderWins);
        }
        // The moves for a pass must at least beat a pass.
        let pass = (self.stones == model && self.strategy.contains_key(&model)).then_some(None);
        for defence in self.defences().into_iter().map(Some).chain(pass) {
            let listed = defence.map(|point| with(model, side, point));
            let next = listed.filter(|listed| self.strategy.contains_key(listed)).unwrap_or(model);
            self.play(defence);
            self.attack(next)?;
            self.undo();
        }
        Ok(())
    }

    /// Every legal move, less those that plainly leave the attacker a five. Under any rule a stone
    /// spoils a five only on its own point or, in caro, just beyond its end. A foul loses by itself.
    fn defences(&self) -> PointSet {
        let Some(five) = self.fives(!self.board.side()).into_iter().next() else {
            return self.board.legal(self.board.empty_points());
        };
        let reach = if self.board.rule().is_caro() { 5 } else { 0 };
        let line = |direction| (-reach..=reach).map(move |steps| five.step(direction, steps));
        Direction::ALL.into_iter().flat_map(line).filter(|&p| self.board.is_legal(p)).collect()
    }

    /// Whether some four leaves the attacker a five, whatever the answer. The board's flags only
    /// say where to look: each claim is played out.
    fn has_winning_four(&mut self) -> bool {
        let (side, board) = (self.board.side(), &self.board);
        let making = |threats| board.legal(board.points_making(side, threats));
        let (likely, all) = (making(Threats::WINNING_FOUR), making(Threats::FOUR));
        let has_time = board.moves_left() >= 3;
        let mut wins = |four| {
            self.board.play(four);
            let is_four = self.board.can_make(side, Threats::FIVE);
            let is_safe = !self.board.can_make(!side, Threats::FIVE);
            let wins = is_four
                && is_safe
                && self.defences().into_iter().all(|answer| {
                    self.board.play(answer);
                    let has_five = self.board.can_make(side, Threats::FIVE);
                    self.board.undo();
                    has_five
                });
            self.board.undo();
            wins
        };
        has_time && likely.into_iter().chain(all - likely).any(&mut wins)
    }
}
