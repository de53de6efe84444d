//! Finds the value of each position of a game, so that no two of them contradict each other.
//!
//! The searches run from the last position to the first, so that each finds in the transposition
//! table how the game went on. Proofs then carry both ways: a move into a lost position wins, and
//! a lost position stays lost whatever is played.

use crate::game::{Board, Game, Outcome, Point, Score};
use crate::search::{Engine, Limits};
use crate::study::draw::DrawProver;
use crate::study::value::Value;
use crate::study::{Effort, Schedule};
use crate::threat::{Attack, Verdict};

/// The nodes of the first search of each position, which is all that an interrupted review has.
const FIRST_PASS_NODES: u64 = 1000;
/// A search that checks a missed win gets this many times the nodes of the others,
const RECHECK_NODES: u64 = 8;
/// or one of this many parts of the time left.
const RECHECK_PARTS: usize = 4;
/// This close to a limit of stones, which the network does not know, its estimates mean nothing.
const NEAR_STONE_LIMIT: usize = 12;

/// What is known of one position, for the side to move.
#[derive(Clone, Debug)]
pub struct Assessment {
    pub value: Value,
    /// The best line. It is empty if that is not known.
    pub line: Vec<Point>,
    /// The size of the search behind an estimate.
    nodes: u64,
}

impl Assessment {
    fn of(value: impl Into<Value>) -> Self {
        Self { value: value.into(), line: Vec::new(), nodes: 0 }
    }

    fn recommends(&self, step: Option<Point>) -> bool {
        step.is_some() && self.line.first().copied() == step
    }
}

/// Assesses the position before each move of `game`, and the last. `advance` is called for each
/// move.
pub fn assess(
    engine: &mut Engine,
    game: &Game,
    effort: &Effort,
    mut advance: impl FnMut(),
) -> Vec<Assessment> {
    let (schedule, count) = (effort.start(), game.moves().len());
    let mut timeline =
        Timeline { engine, game, known: vec![Assessment::of(Value::EVEN); count + 1] };
    if let Some(outcome) = game.outcome() {
        timeline.known[count].value = match outcome.winner() {
            Some(winner) if winner == game.side() => Score::win_in(0).into(),
            Some(_) => Score::loss_in(0).into(),
            None => Value::Draw,
        };
    }
    log::info!("reviewing {count} moves of {} {}", game.rule(), game.size());
    let open = 0..count + usize::from(game.outcome().is_none());

    let (first_pass, mut prover) =
        (Effort::of_nodes(FIRST_PASS_NODES).start(), DrawProver::default());
    for ply in open.clone().rev() {
        timeline.examine(ply, first_pass.limits(1));
        if !timeline.known[ply].value.is_certain() && prover.is_draw(&board_at(game, ply)) {
            timeline.known[ply].value = Value::Draw;
        }
    }
    // A quarter of the time is kept for the rechecks.
    let reserve = count.div_ceil(3);
    for ply in open.rev().take_while(|_| !schedule.is_stopped()) {
        timeline.examine(ply, schedule.limits(ply + 1 + reserve));
        if ply < count {
            advance();
        }
    }
    (0..count).rev().for_each(|ply| timeline.carry_win_back(ply));
    (0..count).for_each(|ply| timeline.carry_proof_forward(ply, &schedule));
    (0..count).rev().for_each(|ply| timeline.carry_estimate_back(ply));
    timeline.known
}

/// The position after the first `ply` moves of `game`.
pub fn board_at(game: &Game, ply: usize) -> Board {
    let mut board = game.board().clone();
    game.moves()[ply..].iter().rev().for_each(|&step| board.unstep(step));
    board
}

struct Timeline<'a> {
    engine: &'a mut Engine,
    game: &'a Game,
    /// By the number of moves played.
    known: Vec<Assessment>,
}

impl Timeline<'_> {
    /// The move played at `ply` and its value, by what is known of the next position.
    fn played(&self, ply: usize) -> Option<(Option<Point>, Value)> {
        Some((*self.game.moves().get(ply)?, self.known[ply + 1].value.for_last_move()))
    }

    /// Searches a position, unless what is proven of the move played makes that needless.
    fn examine(&mut self, ply: usize, limits: Limits) {
        match self.played(ply) {
            Some((_, value)) if value.is_win() => self.carry_win_back(ply),
            _ if self.known[ply].value.is_loss() => {}
            Some((step, _))
                if self.known[ply].value.is_win() && self.known[ply].recommends(step) => {}
            // The position is lost only if every other move loses too.
            Some((Some(point), value)) if value.is_loss() => {
                let board = board_at(self.game, ply);
                if board.legal(board.empty_points()).into_iter().eq([point]) {
                    self.known[ply] = Assessment::of(value);
                } else {
                    self.search(ply, &limits.excluding([point]));
                }
                let known = &mut self.known[ply].value;
                if known.score() < value.score() {
                    *known = value;
                }
            }
            _ => self.search(ply, &limits),
        }
    }

    fn search(&mut self, ply: usize, limits: &Limits) {
        let board = board_at(self.game, ply);
        let Some(report) = self.engine.search_board(&board, limits, |_| {}) else { return };
        let played = self.game.moves().get(ply).copied().flatten();
        let mirrored = played.filter(|point| report.lines[0].mirrors.contains(point));
        let line = mirrored.map_or_else(|| report.line().into(), |point| vec![point]);
        self.learn(ply, report.score(), line, report.nodes);
    }

    /// Takes a search's result. A proof outranks an estimate, and a larger search a smaller one.
    fn learn(&mut self, ply: usize, score: Score, line: Vec<Point>, nodes: u64) {
        let (value, known) = (self.in_this_game(ply, score), &mut self.known[ply]);
        if value.score().is_proven() {
            *known = Assessment { value, line, nodes };
        } else if !known.value.score().is_proven() && nodes >= known.nodes {
            let value = if known.value == Value::Draw { Value::Draw } else { value };
            *known = Assessment { value, line, nodes };
        }
    }

    /// What a search's score means here. The searches play on to a full board, and know nothing of
    /// a draw by two passes or at a limit of stones.
    fn in_this_game(&self, ply: usize, score: Score) -> Value {
        let rest = &self.game.moves()[ply..];
        match self.game.outcome() {
            Some(Outcome::Passes) if rest.len() == 1 => score.max(Score::DRAW).into(),
            Some(Outcome::StoneLimit) => within(rest.iter().flatten().count(), score),
            _ => score.into(),
        }
    }

    /// A move into a lost position wins.
    fn carry_win_back(&mut self, ply: usize) {
        let Some((step, value)) = self.played(ply) else { return };
        if value.is_win() && value.score() > self.known[ply].value.score() {
            self.known[ply] = Assessment { line: Vec::from_iter(step), ..Assessment::of(value) };
        }
    }

    /// A proven result lasts through any move of the loser, and through a winning move.
    fn carry_proof_forward(&mut self, ply: usize, schedule: &Schedule) {
        let step = self.game.moves()[ply];
        let keeps_win = |timeline: &Self| timeline.known[ply].recommends(step);
        let is_open = |timeline: &Self| !timeline.known[ply + 1].value.is_certain();
        let recheck = || {
            let limits = schedule.limits(RECHECK_PARTS);
            Limits {
                nodes: limits.nodes.map(|nodes| nodes.saturating_mul(RECHECK_NODES)),
                ..limits
            }
        };
        let is_won = self.known[ply].value.is_win();
        let is_in_doubt = |timeline: &Self| {
            is_won && !timeline.known[ply + 1].value.is_loss() && !schedule.is_stopped()
        };
        // Before a move is called a missed win: which move wins, and does this one win too?
        if is_in_doubt(self) && self.known[ply].line.is_empty() {
            self.search(ply, &recheck());
        }
        if is_in_doubt(self) && is_open(self) && !keeps_win(self) {
            log::info!("move {} may miss a win: searching again", ply + 1);
            self.search(ply + 1, &recheck());
        }
        if is_in_doubt(self) && is_open(self) && !keeps_win(self) {
            self.refute_every_move(ply + 1, recheck());
        }

        let value = self.known[ply].value;
        // A loss in one ply is a position with only fouls to play, which a pass escapes.
        let is_lost = value.is_loss() && value.score() != Score::loss_in(1);
        if is_open(self) && (is_lost || (is_won && keeps_win(self))) {
            self.known[ply + 1] = Assessment::of(value.after_move());
        }
    }

    /// Tries to prove a position lost with the threat solver, which sees further than the search.
    fn refute_every_move(&mut self, ply: usize, mut limits: Limits) {
        let (mut board, mut longest) = (board_at(self.game, ply), 0);
        let likeliest = self.known[ply].line.first().copied();
        for point in likeliest.into_iter().chain(board.legal(board.empty_points())) {
            if board.winner_after(point).is_some() {
                return;
            }
            board.play(point);
            let (verdict, nodes) = self.engine.solve_board(&board, Attack::Quiet.into(), &limits);
            board.undo();
            let Verdict::Win { plies, .. } = verdict else { return };
            longest = longest.max(plies);
            limits.nodes = limits.nodes.map(|left| left.saturating_sub(nodes));
        }
        self.learn(ply, Score::loss_in(longest + 1), Vec::new(), 0);
    }

    /// Of two estimates of one move, that of the next position has seen further.
    fn carry_estimate_back(&mut self, ply: usize) {
        let Some((step, value)) = self.played(ply) else { return };
        let known = &mut self.known[ply];
        // That the best move found loses does not prove that the others do.
        let is_best = known.recommends(step) && !value.is_loss();
        if !known.value.is_certain() && (is_best || value.score() >= known.value.score()) {
            (known.value, known.line) = (value.score().into(), Vec::from_iter(step));
        }
    }
}

/// What `score` is worth if the game is drawn after `plies_left`.
fn within(plies_left: usize, score: Score) -> Value {
    match score.plies() {
        Some(plies) if plies <= plies_left => score.into(),
        None if plies_left > NEAR_STONE_LIMIT => score.into(),
        // No search misses a five within three plies.
        _ if plies_left <= 3 => Value::Draw,
        _ => Value::EVEN,
    }
}
