//! The quiescence search: a VCF search that runs at the leaves. It is sound and quick, but not
//! complete: it tries only fours that prepare another, each in line with the one before.

use super::situation::{Situation, wins_in_five};
use crate::game::{Board, Point, Threats};
use crate::resources::Meter;

/// The fours that one search may try in all. Longer wins are left to the main search.
const MAX_FOURS: u32 = 48;

/// The first move and the plies of a win by fours for the side to move, if one is found. The
/// position must be undecided, with no four to block.
#[inline]
pub fn quick_win(board: &mut Board, meter: &mut Meter) -> Option<(Point, usize)> {
    trace_quick_win(board, meter, |_, _, _| {})
}

/// The same, and tells `trace` each winning four, with its position's key and its plies.
#[inline]
pub fn trace_quick_win(
    board: &mut Board,
    meter: &mut Meter,
    trace: impl FnMut(u64, Point, usize),
) -> Option<(Point, usize)> {
    let (own, rule) = (board.side(), board.rule());
    // A bare four wins too if its block is a foul.
    let promising = if rule.has_fouls(!own) { Threats::FOUR } else { Threats::FOUR_PLUS };
    if !board.can_make(own, promising) {
        return None;
    }
    Fours { board, meter, promising, fours_left: MAX_FOURS, trace }.choose(None)
}

struct Fours<'a, 'b, T> {
    board: &'a mut Board,
    meter: &'a mut Meter<'b>,
    promising: Threats,
    fours_left: u32,
    trace: T,
}

impl<T: FnMut(u64, Point, usize)> Fours<'_, '_, T> {
    /// Tries the attacker's fours, four-threes first.
    fn choose(&mut self, previous: Option<Point>) -> Option<(Point, usize)> {
        let own = self.board.side();
        let mut fours = self.board.points_making(own, self.promising);
        if self.board.can_make(own, Threats::FOUR_THREE) {
            for four in self.board.points_making(own, Threats::FOUR_THREE) {
                fours.remove(four);
                if let Some(plies) = self.attack(four) {
                    return Some((four, plies));
                }
            }
        }
        let follows = |four: &Point| previous.is_none_or(|last| last.is_in_line_with(*four));
        fours.into_iter().filter(follows).find_map(|four| Some((four, self.attack(four)?)))
    }

    /// Plays `four`, and needs a win against each block.
    fn attack(&mut self, four: Point) -> Option<usize> {
        if self.fours_left == 0 || !self.board.is_legal(four) {
            return None;
        }
        self.fours_left -= 1;
        let plies = self.after(four, |this| match Situation::of(this.board) {
            Situation::Decided(score) if score.is_loss() => score.plies(),
            Situation::FacingFour(blocks) => blocks.into_iter().try_fold(0, |longest, block| {
                this.after(block, |this| this.resume(four)).map(|plies| plies.max(longest))
            }),
            _ => None,
        })?;
        (self.trace)(self.board.key(), four, plies);
        Some(plies)
    }

    /// Goes on with the attack once `previous` has been blocked.
    fn resume(&mut self, previous: Point) -> Option<usize> {
        let own = self.board.side();
        match Situation::of(self.board) {
            Situation::Decided(score) => score.plies().filter(|_| score.is_win()),
            // The block made a four. The attack survives only if stopping that makes one too.
            Situation::FacingFour(blocks) => blocks.into_iter().find_map(|block| {
                let is_four = self.board.threats(own, block).has(Threats::FOUR);
                is_four.then(|| self.attack(block)).flatten()
            }),
            _ if wins_in_five(self.board) => Some(5),
            _ if self.board.can_make(own, self.promising) => Some(self.choose(Some(previous))?.1),
            _ => None,
        }
    }

    /// The result of `search` after a move on `point`, counting that move.
    fn after(
        &mut self,
        point: Point,
        search: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> Option<usize> {
        self.meter.tick();
        self.board.play(point);
        let plies = search(self);
        self.board.undo();
        Some(plies? + 1)
    }
}
