//! Proves that a position is a draw: that neither side can force a five.
//!
//! It is an exact AND-OR search over the points that still lie in a possible five, cut off by the
//! Erdős–Selfridge criterion. As in [`crate::game::Game`], a side may pass.

use std::cmp::Reverse;

use ahash::AHashMap;

use crate::game::{Board, Cell, Color, Direction, Point, PointSet, Threats};

/// The nodes that one prover may expand, over all the positions that it is asked about.
const NODES: u32 = 30_000;
/// With more possible fives for one side, a search would not finish.
const MAX_FIVES: usize = 48;
/// The weight of a complete five. Each stone that it lacks halves that.
const COMPLETE: u32 = 32;

/// Remembers what it has proved, so ask about the later positions of a game first.
pub struct DrawProver {
    /// For each attacker, whether the defender holds the position with this Zobrist key.
    held: [AHashMap<u64, bool>; 2],
    nodes_left: u32,
}

impl Default for DrawProver {
    fn default() -> Self {
        Self { held: Default::default(), nodes_left: NODES }
    }
}

impl DrawProver {
    /// Whether a position without a five on the board is proved a draw.
    pub fn is_draw(&mut self, board: &Board) -> bool {
        let fives = Color::BOTH.map(|color| Five::all(board, color));
        let mut holds = |attacker| self.holds(&mut board.clone(), attacker, &fives) == Some(true);
        fives.iter().all(|fives| fives.len() <= MAX_FIVES)
            && holds(board.side())
            && holds(!board.side())
    }

    /// Whether `attacker` cannot force a five. `None` if the nodes ran out.
    fn holds(
        &mut self,
        board: &mut Board,
        attacker: Color,
        fives: &[Vec<Five>; 2],
    ) -> Option<bool> {
        let (side, key) = (board.side(), board.key());
        let defends = side != attacker;
        if board.can_make(side, Threats::FIVE) {
            return Some(defends);
        }
        if let Some(&held) = self.held[attacker as usize].get(&key) {
            return Some(held);
        }
        // Erdős–Selfridge: below this potential, always taking the heaviest point blocks every
        // five. That needs a defender who may play anywhere.
        let potential: u32 = fives[attacker as usize].iter().map(|five| five.weight(board)).sum();
        let safe = if defends { COMPLETE } else { COMPLETE / 2 };
        if potential == 0 || (potential < safe && !board.rule().has_fouls(!attacker)) {
            return Some(true);
        }
        self.nodes_left = self.nodes_left.checked_sub(1)?;

        let mut steps: Vec<_> = candidates(board, fives, !defends).into_iter().map(Some).collect();
        steps.extend((defends && steps.is_empty()).then_some(None));
        // One move that holds is enough for the defender, and one that wins for the attacker.
        let mut held = !defends;
        for step in steps {
            board.step(step);
            let child = self.holds(board, attacker, fives);
            board.unstep(step);
            if child? == defends {
                held = defends;
                break;
            }
        }
        self.held[attacker as usize].insert(key, held);
        Some(held)
    }
}

/// The legal points of the possible fives, heaviest first. An `exhaustive` list adds the others
/// where they can matter: in caro a stone there may enclose a five, and in renju change a foul.
fn candidates(board: &Board, fives: &[Vec<Five>; 2], exhaustive: bool) -> Vec<Point> {
    let mut weights = [0; Point::COUNT];
    for five in fives.iter().flatten() {
        let weight = five.weight(board);
        five.points().for_each(|point| weights[point.index()] += weight);
    }
    let all_matter = exhaustive && (board.rule().is_caro() || board.rule().has_fouls(Color::Black));
    let matters = |point: &Point| all_matter || weights[point.index()] > 0;
    let points: PointSet = board.empty_points().into_iter().filter(matters).collect();
    let mut points: Vec<_> = board.legal(points).into_iter().collect();
    points.sort_by_key(|point| Reverse(weights[point.index()]));
    points
}

/// Five points in a row, where one colour might make a five.
#[derive(Clone, Copy)]
struct Five {
    color: Color,
    first: Point,
    direction: Direction,
}

impl Five {
    /// Those that are still possible for `color`.
    fn all(board: &Board, color: Color) -> Vec<Self> {
        let from = |first| Direction::ALL.map(|direction| Self { color, first, direction });
        board.size().points().flat_map(from).filter(|five| five.weight(board) > 0).collect()
    }

    fn points(self) -> impl Iterator<Item = Point> {
        (0..5).map(move |steps| self.first.step(self.direction, steps))
    }

    /// 0 if it is blocked, or could only become a line that does not win.
    fn weight(self, board: &Board) -> u32 {
        let (own, opposing) = (Cell::from(self.color), Cell::from(!self.color));
        let mut weight = COMPLETE;
        for point in self.points() {
            match board.cell(point) {
                Cell::Empty => weight /= 2,
                cell if cell == own => {}
                _ => return 0,
            }
        }
        let ends = [-1, 5].map(|steps| board.cell(self.first.step(self.direction, steps)));
        let length = 5 + ends.iter().filter(|&&end| end == own).count();
        if board.rule().wins(self.color, length, ends == [opposing; 2]) { weight } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::*;
    use crate::game::{Rule, Size};
    use crate::threat::referee::{loses_within, wins_within};

    fn is_draw(board: &Board) -> bool {
        DrawProver::default().is_draw(board)
    }

    #[test]
    fn the_smallest_board_is_a_draw_and_the_usual_one_is_not() {
        let empty = |side| Board::from_moves(Rule::Freestyle, Size::new(side, side).unwrap(), &[]);
        assert!(is_draw(&empty(5)) && !is_draw(&empty(15)));
    }

    #[test]
    fn agrees_with_exhaustive_play() {
        let (mut random, size, mut verdicts) = (random(5), Size::new(7, 6).unwrap(), [0; 2]);
        for round in 0..1500 {
            let (rule, stones) = (Rule::ALL[round % 5], 36 + round % 3);
            let board = tense(rule, size, stones, Threats::FIVE, &mut random);
            let (slow, side, plies) = (SlowBoard::of(&board), board.side(), 7);
            let loses = loses_within(&slow, side, plies);
            let is_decided = wins_within(&slow, side, plies) || loses;
            // The referee knows no pass, without which Black can be left with nothing but fouls.
            let mut empty = board.empty_points().into_iter();
            if empty.all(|point| board.foul(Color::Black, point).is_none()) {
                assert_eq!(is_draw(&board), !is_decided, "round {round}");
                verdicts[usize::from(is_decided)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }
}
