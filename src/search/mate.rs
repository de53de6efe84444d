//! Wins that are already proven: finding them again without a search, and reading out their lines.
//!
//! Every step of a proof by the main search is in the transposition table, or follows from the
//! threats on the board. So a win that was announced is known at once on the next move, two plies
//! shorter, whatever time that move is given.

use std::cmp::Reverse;

use super::worker::Worker;
use crate::game::{Board, Point, Score, Threats};
use crate::resources::Entry;
use crate::threat::{self, Situation, sensible_moves};

/// A win that the engine has announced.
#[derive(Clone, Copy, Debug)]
pub struct Announcement {
    /// The position after the move that came with it.
    key: u64,
    pub plies: usize,
}

impl Announcement {
    /// What playing `point` with `score` announces, if anything.
    pub fn new(board: &Board, point: Point, score: Score) -> Option<Self> {
        let plies = score.plies().filter(|_| score.is_win())?;
        Some(Self { key: board.key_after(point), plies })
    }

    /// Whether `board` is the position right after the move, on which the engine may ponder.
    pub fn is_at(&self, board: &Board) -> bool {
        board.key() == self.key
    }

    /// The plies that the win may still take, if `board` is one reply further in the same game.
    pub fn plies_left(&self, board: &Board) -> Option<usize> {
        let mut replies = board.stones(!board.side()).into_iter();
        self.plies.checked_sub(2).filter(|_| replies.any(|last| board.key_before(last) == self.key))
    }
}

impl Worker<'_> {
    /// The plies and the first move of the win that the table has for the side to move.
    pub fn stored_win(&self) -> Option<(usize, Point)> {
        let entry: Entry = self.shared.table.probe(self.board.key())?;
        let plies = entry.proof().filter(|score| score.is_win())?.plies()?;
        Some((plies, entry.best.filter(|&point| self.board.is_legal(point))?))
    }

    /// The same for the shortest win that is known, from the table or from the board.
    pub fn known_win(&mut self) -> Option<(usize, Point)> {
        let stored = self.stored_win();
        let (board, table) = (&mut self.board, self.shared.table);
        let found = match Situation::of(board) {
            Situation::Decided(score) => {
                score.plies().filter(|_| score.is_win()).zip(threat::winning_move(board))
            }
            Situation::FacingFour(blocks) => {
                let through = |block| Some((self.after(block, Self::known_loss)? + 1, block));
                blocks.into_iter().filter_map(through).min()
            }
            _ => threat::double_threat(board).map(|point| (5, point)).or_else(|| {
                // Asked again after the first four, that search might take a longer way.
                let keep = |key, four, plies| table.store_win(key, four, plies);
                let (first, plies) = threat::trace_quick_win(board, &mut self.meter, keep)?;
                Some((plies, first))
            }),
        };
        stored.into_iter().chain(found).min()
    }

    /// The plies within which the side to move is known to lose.
    fn known_loss(&mut self) -> Option<usize> {
        let score = match Situation::of(&self.board) {
            Situation::Decided(score) => score,
            Situation::FacingFour(blocks) => {
                return blocks.into_iter().try_fold(0, |longest, block| {
                    Some((self.after(block, Self::known_win)?.0 + 1).max(longest))
                });
            }
            _ => self.shared.table.probe::<Entry>(self.board.key())?.proof()?,
        };
        score.plies().filter(|_| score.is_loss())
    }

    /// The line from `first`, a move with a proven `score`, to the five. Unless it `must_finish`,
    /// it gives up rather than be late.
    pub fn mating_line(
        &mut self,
        first: Point,
        score: Score,
        must_finish: bool,
    ) -> Option<Vec<Point>> {
        let (start, side) = (self.board.moves().len(), self.board.side());
        let winner = if score.is_win() { side } else { !side };
        let (mut next, mut line) = (Some(first), None);
        while let Some(point) = next.filter(|_| must_finish || !self.shared.budget.is_out_of_time())
        {
            let ends = self.board.winner_after(point).is_some();
            self.play(point);
            if ends {
                line = Some(self.board.moves()[start..].to_vec());
                break;
            }
            next = match self.board.side() == winner {
                true => self.known_win().map(|(_, point)| point),
                false => self.longest_defence(point),
            };
        }
        self.board.rewind_to(start);
        line
    }

    /// Of equally long defences against `attack`, the nearest looks the most natural.
    fn longest_defence(&mut self, attack: Point) -> Option<Point> {
        let defences = sensible_moves(&self.board).into_iter();
        let rank = |point: Point| {
            let is_block = self.board.threats(!self.board.side(), point).has(Threats::FIVE);
            let (plies, _) = self.after(point, Self::known_win)?;
            Some((plies, is_block, Reverse(point.distance(attack)), point))
        };
        defences.filter_map(rank).max().map(|(.., point)| point)
    }

    fn after<T>(&mut self, point: Point, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.play(point);
        let answer = ask(self);
        self.board.undo();
        answer
    }
}
