//! Proving a win, and playing by the proof against any defence.

use serde_json::json;

use super::{Answer, Job, open_board};
use crate::game::{Board, Point};
use crate::proof::Strategy;
use crate::proof::prover::{Outcome, Task, prove};
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};

impl Job<'_> {
    pub(super) fn prove(&mut self, game: &Sheet) -> Answer {
        let board = open_board(game)?;
        let proved =
            |winner, plies: usize| Ok(json!({ "winner": winner, "moves": plies.div_ceil(2) }));
        if let Some((_, plies)) = self.by_known_proof(&board) {
            return proved(board.side(), plies);
        }
        if let Some(plies) = self.after_known_move(&board) {
            return proved(!board.side(), plies);
        }
        // The prover's searches have tables of their own.
        self.engine.clear_hash();
        let task = Task {
            board: &board,
            winner: None,
            archive: self.archive,
            takes: &|_| true,
            threads: self.resources.threads,
            table_bytes: self.resources.table_bytes,
            time: None,
            stopwatch: self.stopwatch.clone(),
            nodes: None,
            stop_signal: &self.stop_signal,
        };
        let outcome = prove(&task, |status| {
            (self.emit)(json!({
                "winner": status.winner,
                "attack": status.attack,
                "beaten": Vec::from_iter(status.beaten),
                "defences": status.defences.len(),
                "positions": status.positions,
            }));
        });
        match outcome.map_err(Text::plain)? {
            Outcome::Proved(strategy) => {
                let strategy = self.proof.insert(*strategy);
                proved(strategy.winner(), strategy.plies)
            }
            Outcome::GaveUp => Err(text!("No move was found that may win.")),
            _ => Err(text!("The time ran out before a win was proved.")),
        }
    }

    pub(super) fn follow_proof(&self, game: &Sheet) -> Answer {
        let known = self.by_known_proof(&open_board(game)?);
        let (point, plies) = known.ok_or(text!("This position is not part of the proof."))?;
        Ok(json!({ "point": point, "moves": plies.div_ceil(2) }))
    }

    /// The winning move for `board`, and the most plies to the five.
    fn by_known_proof(&self, board: &Board) -> Option<(Point, usize)> {
        let built_in = Strategy::built_in(board.rule());
        self.proof.iter().chain(&built_in).find_map(|proof| proof.advise(board, board.moves()))
    }

    /// The most plies to the five, if the last move on `board` is that of a proof.
    fn after_known_move(&self, board: &Board) -> Option<usize> {
        let mut before = board.clone();
        let &last =
            board.moves().last().filter(|&&last| board.cell(last) == (!board.side()).into())?;
        before.undo();
        let (point, plies) = self.by_known_proof(&before)?;
        before.images(point).contains(last).then(|| plies - 1)
    }
}
