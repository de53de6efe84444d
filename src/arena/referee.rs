//! Judges moves by the rules.

use super::outcome::{Ending, Reason};
use crate::game::{Board, Color, Foul, Point, Rule, Size, Threats};

pub struct Referee {
    board: Board,
    /// The stones at which the game is drawn, beside the rule's own limit.
    draw_after: Option<usize>,
}

impl Referee {
    pub fn new(rule: Rule, size: Size, draw_after: Option<usize>) -> Self {
        Self { board: Board::from_moves(rule, size, &[]), draw_after }
    }

    /// Plays an opening. It is refused if the game would not go on after it.
    pub fn open(mut self, opening: &[Point]) -> Result<Self, String> {
        for point in opening {
            if let Some(Ending { reason, detail, .. }) =
                self.play(point.x() as i64, point.y() as i64)
            {
                let ends = || format!("{point} ends the game ({reason})");
                return Err(if reason == Reason::IllegalMove { detail } else { ends() });
            }
        }
        Ok(self)
    }

    pub fn side(&self) -> Color {
        self.board.side()
    }

    /// The stones on the board, in order.
    pub fn moves(&self) -> &[Point] {
        self.board.moves()
    }

    /// Takes the move of the side to move, and says if it ends the game. A foul is put on the
    /// board; a move that has no empty point is not.
    pub fn play(&mut self, x: i64, y: i64) -> Option<Ending> {
        let side = self.side();
        let loss = |reason, detail| Some(Ending { winner: Some(!side), reason, detail });
        let Some(point) = self.board.size().point(x, y) else {
            return loss(Reason::IllegalMove, format!("{x},{y} is off the board"));
        };
        if !self.board.is_empty(point) {
            return loss(Reason::IllegalMove, format!("{point} is already occupied"));
        }
        let wins = self.board.threats(side, point).has(Threats::FIVE);
        let foul = self.board.foul(side, point);
        self.board.play(point);

        let stones = self.moves().len();
        let (winner, reason) = match foul {
            _ if wins => (Some(side), Reason::Five),
            Some(foul) => {
                let article = if foul == Foul::Overline { "an" } else { "a" };
                return loss(Reason::Foul, format!("{point} is {article} {}", foul.name()));
            }
            None if stones == self.board.size().area() => (None, Reason::BoardFull),
            None if self.board.moves_left() == 0 || Some(stones) == self.draw_after => {
                (None, Reason::MoveLimit)
            }
            None => return None,
        };
        Some(Ending { winner, reason, detail: String::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::parse_points;

    fn ending(
        rule: Rule,
        draw_after: Option<usize>,
        moves: &str,
    ) -> Option<(Option<Color>, Reason)> {
        let mut moves = parse_points(moves, Size::FIFTEEN).unwrap();
        let last = moves.pop().unwrap();
        let mut referee = Referee::new(rule, Size::FIFTEEN, draw_after).open(&moves).unwrap();
        referee.play(last.x() as i64, last.y() as i64).map(|ending| (ending.winner, ending.reason))
    }

    #[test]
    fn judges_by_the_rule() {
        let (black, white) = (Some(Color::Black), Some(Color::White));
        let six = "c8a1d8c1e8e1g8g1h8o15f8";
        assert_eq!(ending(Rule::Freestyle, None, six), Some((black, Reason::Five)));
        assert_eq!(ending(Rule::Standard, None, six), None);
        assert_eq!(ending(Rule::Renju, None, six), Some((white, Reason::Foul)));
        let five_and_six = "d8a1e8c1f8e1g8g1h5i1h6k1h7m1h9o1h10a15h8";
        assert_eq!(ending(Rule::Renju, None, five_and_six), Some((black, Reason::Five)));
        assert_eq!(ending(Rule::Caro, None, "h8g8i8m8j8a1k8c1l8"), None);
        assert_eq!(ending(Rule::Caro, None, "h8h8"), Some((black, Reason::IllegalMove)));
    }

    #[test]
    fn a_five_on_the_last_stone_still_wins() {
        assert_eq!(ending(Rule::Freestyle, Some(3), "h8a1i8"), Some((None, Reason::MoveLimit)));
        let five = ending(Rule::Freestyle, Some(9), "h8a1i8c1j8e1k8g1l8");
        assert_eq!(five, Some((Some(Color::Black), Reason::Five)));
    }
}
