//! Checks a proof of a forced win. It uses the rules in [`crate::game`], and nothing of the solver.
//!
//! A proof is read as a strategy: in each position that it reaches, by any order of moves, it names
//! the attacker's move. Every legal defence is then played against that strategy. A defence that is
//! not listed must lose to a five, to a four after which nothing prevents one, or to the moves that
//! the proof gives for a pass. Only defences outside a pass's relevance [`Zone`] are not played.

use ahash::AHashMap;

use super::zone::Zone;
use crate::game::{Board, Color, Direction, Point, PointSet, Threats, Tree};
use crate::resources::StopSignal;

/// Why a proof was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// It does not hold.
    #[error("{flaw}")]
    Refuted {
        /// From the proof's position to the flaw. `None` is a pass.
        line: Vec<Option<Point>>,
        flaw: Flaw,
    },
    /// It may hold or not.
    #[error("the check needs more than {0} nodes")]
    NodeLimit(u64),
    /// It may hold or not.
    #[error("the check was stopped")]
    Interrupted,
}

/// What is wrong with a proof.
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
}

/// The nodes that checking `proof` may take by default. Each move is allowed several times the
/// largest board, so that in practice only nested passes reach the limit.
pub fn default_node_limit(proof: &Tree) -> u64 {
    2_000_000 + 2000 * proof.steps().len() as u64
}

/// Checks that `proof` wins for the side to move. Returns the positions that were checked.
pub fn verify(
    board: &Board,
    proof: &Tree,
    node_limit: u64,
    stop_signal: &StopSignal,
) -> Result<usize, VerifyError> {
    let stones = Color::BOTH.map(|color| board.stones(color));
    let mut checker = Checker {
        board: board.clone(),
        stones,
        line: Vec::new(),
        strategy: AHashMap::default(),
        won: AHashMap::default(),
        positions: 0,
        nodes: 0,
        node_limit,
        stop_signal,
    };
    checker.read_strategy(proof)?;
    let result = checker.attack(&stones, &mut Zone::default());
    log::info!("checked a proof of {} moves with {} nodes", proof.steps().len(), checker.nodes);
    result.map(|()| checker.positions.max(1))
}

type Checked<T = ()> = Result<T, VerifyError>;

/// Black's and White's stones. Positions are compared in full, so no hash collision can pass a
/// false proof.
type Stones = [PointSet; 2];

fn with(mut stones: Stones, color: Color, point: Point) -> Stones {
    stones[color as usize].insert(point);
    stones
}

struct Checker<'a> {
    board: Board,
    stones: Stones,
    line: Vec<Option<Point>>,
    strategy: AHashMap<Stones, Point>,
    /// The positions of the strategy that have been checked.
    won: AHashMap<Stones, Box<Zone>>,
    positions: usize,
    nodes: u64,
    node_limit: u64,
    stop_signal: &'a StopSignal,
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

    /// Takes back moves until the line has `plies`.
    fn rewind_to(&mut self, plies: usize) {
        (plies..self.line.len()).for_each(|_| self.undo());
    }

    fn refuted(&self, flaw: Flaw) -> VerifyError {
        VerifyError::Refuted { line: self.line.clone(), flaw }
    }

    /// Ends the line with a move that cannot be played, or need not be.
    fn refuted_by(&self, step: Option<Point>, flaw: Flaw) -> VerifyError {
        VerifyError::Refuted { line: [&self.line[..], &[step]].concat(), flaw }
    }

    fn count_node(&mut self) -> Checked {
        self.nodes += 1;
        if self.stop_signal.is_stopped() {
            return Err(VerifyError::Interrupted);
        }
        (self.nodes <= self.node_limit).then_some(()).ok_or(VerifyError::NodeLimit(self.node_limit))
    }

    fn fives(&self, color: Color) -> PointSet {
        self.board.points_making(color, Threats::FIVE)
    }

    /// Takes the strategy from the tree, whose lines must all be legal.
    fn read_strategy(&mut self, proof: &Tree) -> Checked {
        let steps = proof.steps();
        if steps.is_empty() || self.board.winner().is_some() {
            return Err(self.refuted(if steps.is_empty() { Flaw::Empty } else { Flaw::GameOver }));
        }
        for (place, step) in steps.iter().enumerate() {
            self.rewind_to(step.ply);
            let is_last = steps.get(place + 1).is_none_or(|next| next.ply <= step.ply);
            if let Some(flaw) = self.read_move(step.point, step.ply % 2 == 0, is_last) {
                return Err(self.refuted_by(step.point, flaw));
            }
            self.play(step.point);
        }
        self.rewind_to(0);
        Ok(())
    }

    fn read_move(&mut self, step: Option<Point>, is_attack: bool, is_last: bool) -> Option<Flaw> {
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

    /// The attacker's turn. `model` is the position as the proof knows it: without the unlisted
    /// defences, which it treats as passes. What the win depends on is added to `zone`.
    fn attack(&mut self, model: &Stones, zone: &mut Zone) -> Checked {
        self.count_node()?;
        if self.board.moves_left() == 0 {
            return Err(self.refuted(Flaw::Drawn));
        }
        let side = self.board.side();
        let (listed, fives) = (self.strategy.get(&self.stones).copied(), self.fives(side));
        // A listed move must win, even where a five would.
        if let Some(five) = listed.or(fives.into_iter().next()).filter(|&p| fives.contains(p)) {
            zone.add(self.spoilers(five));
            return Ok(());
        }
        if listed.is_none() {
            return if self.has_winning_four(zone)? { Ok(()) } else { self.follow(model, zone) };
        }
        let stones = self.stones;
        if !self.won.contains_key(&stones) {
            let mut own = Box::default();
            self.follow(&stones, &mut own)?;
            self.won.insert(stones, own);
        }
        zone.merge(&self.won[&stones]);
        Ok(())
    }

    /// Plays the move that the strategy has for `model`.
    fn follow(&mut self, model: &Stones, zone: &mut Zone) -> Checked {
        let point = self.strategy.get(model).filter(|&&point| self.board.is_legal(point));
        let &point = point.ok_or_else(|| self.refuted(Flaw::Unanswered))?;
        let model = with(*model, self.board.side(), point);
        self.positions += 1;
        zone.add(PointSet::from_iter([point]));
        self.play(Some(point));
        self.defend(&model, zone)?;
        self.undo();
        Ok(())
    }

    /// The defender's turn.
    fn defend(&mut self, model: &Stones, zone: &mut Zone) -> Checked {
        let side = self.board.side();
        if self.board.moves_left() < 2 {
            return Err(self.refuted(Flaw::Drawn));
        }
        if let Some(five) = self.fives(side).into_iter().next() {
            return Err(self.refuted_by(Some(five), Flaw::DefenderWins));
        }
        let is_model = self.stones == *model;
        // If the proof lists a pass here, its answer to that must win too.
        let lists_pass = is_model && self.strategy.contains_key(model);
        let has_zone = Zone::applies_to(&self.board);
        let (mut relevant, mut failed_pass) = (self.board.empty_points(), None);
        if lists_pass || has_zone {
            match self.pass(model, zone) {
                Ok(first_order) if has_zone => relevant = first_order,
                Ok(_) => {}
                // A real defence makes the better refutation, so those are tried first.
                Err(error @ VerifyError::Refuted { .. }) => {
                    failed_pass = lists_pass.then_some(error)
                }
                Err(error) => return Err(error),
            }
        }
        for defence in self.defences(zone) {
            let listed = (is_model || relevant.contains(defence))
                .then(|| with(*model, side, defence))
                .filter(|listed| self.strategy.contains_key(listed));
            if listed.is_some() || relevant.contains(defence) {
                self.play(Some(defence));
                self.attack(listed.as_ref().unwrap_or(model), zone)?;
                self.undo();
            }
        }
        failed_pass.map_or(Ok(()), Err)
    }

    /// Checks the win after a pass. Returns the points where a defence could do better.
    fn pass(&mut self, model: &Stones, zone: &mut Zone) -> Checked<PointSet> {
        let (plies, mut passed) = (self.line.len(), Box::<Zone>::default());
        self.play(None);
        let result = self.attack(model, &mut passed);
        self.rewind_to(plies);
        result?;
        zone.merge_pass(&passed);
        Ok(passed.first_order())
    }

    /// Every legal move, less those that plainly leave the attacker a five. A foul loses by itself.
    /// What extra stones could change about that is added to `zone`.
    fn defences(&self, zone: &mut Zone) -> PointSet {
        if Zone::applies_to(&self.board) {
            zone.add_counterplay(&self.board);
        }
        let blocks =
            self.fives(!self.board.side()).into_iter().next().map(|five| self.spoilers(five));
        zone.add(blocks.unwrap_or_default());
        self.board.legal(blocks.unwrap_or_else(|| self.board.empty_points()))
    }

    /// The empty points where a stone could spoil a five: its own point and, in caro, those as far
    /// as just beyond its ends.
    fn spoilers(&self, five: Point) -> PointSet {
        let reach = if self.board.rule().is_caro() { 5 } else { 0 };
        let line = |direction| (-reach..=reach).map(move |steps| five.step(direction, steps));
        Direction::ALL.into_iter().flat_map(line).filter(|&p| self.board.is_empty(p)).collect()
    }

    /// Whether some four leaves the attacker a five, whatever the answer. The board's flags only
    /// say where to look: each claim is played out.
    fn has_winning_four(&mut self, zone: &mut Zone) -> Checked<bool> {
        let board = &self.board;
        let making = |threats| board.legal(board.points_making(board.side(), threats));
        let (likely, all) = (making(Threats::WINNING_FOUR), making(Threats::FOUR));
        if board.moves_left() < 3 {
            return Ok(false);
        }
        for four in likely.into_iter().chain(all - likely) {
            self.count_node()?;
            let mut own = Zone::default();
            self.board.play(four);
            let wins = self.loses_to_five(&mut own);
            self.board.undo();
            if wins {
                own.add(PointSet::from_iter([four]));
                zone.merge(&own);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the attacker makes five next, whatever the defender plays now.
    fn loses_to_five(&mut self, zone: &mut Zone) -> bool {
        let attacker = !self.board.side();
        self.board.can_make(attacker, Threats::FIVE)
            && !self.board.can_make(!attacker, Threats::FIVE)
            && self.defences(zone).into_iter().all(|answer| {
                self.board.play(answer);
                let five = self.fives(attacker).into_iter().next();
                five.into_iter().for_each(|five| zone.add(self.spoilers(five)));
                self.board.undo();
                five.is_some()
            })
    }
}
