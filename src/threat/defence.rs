//! The moves that stop a four or a three.

use arrayvec::ArrayVec;

use crate::game::{Board, Direction, Point, PointSet, Shape, Threats};

/// The point of the five, and in caro perhaps the open end beyond it.
pub type Blocks = ArrayVec<Point, 2>;

/// The legal moves after which the opponent, who has a four, can make no five.
#[inline]
pub fn four_blocks(board: &Board) -> Blocks {
    let mut fives = board.points_making(!board.side(), Threats::FIVE).into_iter();
    if board.rule().is_caro() {
        return caro_blocks(board, fives);
    }
    match (fives.next(), fives.next()) {
        (Some(five), None) if board.is_legal(five) => Blocks::from_iter([five]),
        _ => Blocks::new(),
    }
}

/// In caro a five can also be spoilt by enclosing it, so one stone may stop several.
fn caro_blocks(board: &Board, fives: impl Iterator<Item = Point>) -> Blocks {
    let attacker = !board.side();
    let mut blocks = board.empty_points();
    for five in fives {
        for (direction, shape) in Direction::ALL.into_iter().zip(board.shapes(attacker, five)) {
            if shape == Shape::Five {
                let blocked = board.shapes_if_blocked(attacker, five, direction);
                let ends = blocked.filter(|&(_, left)| left != Shape::Five).map(|(end, _)| end);
                blocks = blocks & ends.chain([five]).collect();
            }
        }
    }
    blocks.into_iter().collect()
}

/// The empty points on which a stone leaves the opponent without a winning four. Every other move
/// loses unless it makes a four. Some of the points may be fouls.
pub fn three_defences(board: &Board) -> PointSet {
    let attacker = !board.side();
    let mut defences = board.empty_points();
    for threat in board.points_making(attacker, Threats::WINNING_FOUR) {
        let shapes = board.shapes(attacker, threat);
        // Whether two threes are a foul can turn on a stone anywhere, so nothing is ruled out.
        if board.rule().has_fouls(attacker)
            && shapes.iter().filter(|shape| shape.is_open_three()).count() > 1
        {
            continue;
        }
        let total: u32 = shapes.into_iter().map(blocks_needed).sum();
        let mut stoppers = PointSet::from_iter([threat]);
        for (direction, shape) in Direction::ALL.into_iter().zip(shapes) {
            let elsewhere = total - blocks_needed(shape);
            if shape.is_four() && elsewhere < 2 {
                for (point, left) in board.shapes_if_blocked(attacker, threat, direction) {
                    if elsewhere + blocks_needed(left) < 2 {
                        stoppers.insert(point);
                    }
                }
            }
        }
        defences = defences & stoppers;
    }
    defences
}

/// The stones that it takes to stop a shape from becoming five on the next move.
fn blocks_needed(shape: Shape) -> u32 {
    u32::from(shape.is_four()) + u32::from(shape == Shape::OpenFour)
}
