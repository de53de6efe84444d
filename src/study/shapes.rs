//! The threats on a board, by the names that players use.

use std::fmt;

use super::text::{Text, text};
use crate::game::{Board, Color, Direction, Point, Shape, Threats};

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    BrokenThree,
    OpenThree,
    Four,
    DoubleThree,
    FourThree,
    DoubleFour,
    OpenFour,
    Five,
}

impl Name {
    /// As it follows "makes".
    pub fn with_article(self) -> Text {
        match self {
            Self::BrokenThree => text!("a broken three"),
            Self::OpenThree => text!("an open three"),
            Self::Four => text!("a four"),
            Self::DoubleThree => text!("a double three"),
            Self::FourThree => text!("a four-three"),
            Self::DoubleFour => text!("a double four"),
            Self::OpenFour => text!("an open four"),
            Self::Five => text!("five"),
        }
    }

    pub fn is_three(self) -> bool {
        self <= Self::OpenThree
    }

    /// What two lines make together, if that has a name of its own.
    fn joined(self, other: Self) -> Option<Self> {
        match (self.max(other), self.min(other)) {
            (Self::Four, Self::Four) => Some(Self::DoubleFour),
            (Self::Four, _) => Some(Self::FourThree),
            (best, _) => best.is_three().then_some(Self::DoubleThree),
        }
    }
}

impl From<Name> for Text {
    fn from(name: Name) -> Self {
        match name {
            Name::BrokenThree => text!("broken three"),
            Name::OpenThree => text!("open three"),
            Name::Four => text!("four"),
            Name::DoubleThree => text!("double three"),
            Name::FourThree => text!("four-three"),
            Name::DoubleFour => text!("double four"),
            Name::OpenFour => text!("open four"),
            Name::Five => text!("five"),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Text::from(*self).to_string())
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The stones of a three, a four, or a combination of two.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Threat {
    pub color: Color,
    pub name: Name,
    pub stones: Vec<Point>,
}

/// Every threat that stands on the board, strongest first: each line, and each two that cross.
pub fn threats(board: &Board) -> Vec<Threat> {
    let of = |color| Direction::ALL.map(|direction| lines(board, color, direction)).concat();
    let mut found = Color::BOTH.map(of).concat();
    let mut doubles = Vec::new();
    for (place, first) in found.iter().enumerate() {
        for second in &found[..place] {
            let crosses = first.stones.iter().any(|stone| second.stones.contains(stone));
            if let Some(name) = first.name.joined(second.name).filter(|_| crosses) {
                let mut stones = [&first.stones[..], &second.stones].concat();
                stones.sort_by_key(|stone| (stone.x(), stone.y()));
                stones.dedup();
                doubles.push(Threat { color: first.color, name, stones });
            }
        }
    }
    found.extend(doubles);
    found.sort_by_key(|threat| std::cmp::Reverse(threat.name));
    found
}

/// What a `color` stone on the empty `point` would make. A foul makes nothing.
pub fn made_by(board: &Board, color: Color, point: Point) -> Option<Name> {
    let anything = Threats::FIVE | Threats::FOUR | Threats::THREE;
    if !board.threats(color, point).has(anything) || board.foul(color, point).is_some() {
        return None;
    }
    let mut after = board.with_side(color);
    after.play(point);
    let through_point = |direction: Direction| {
        let mut lines = lines(&after, color, direction).into_iter();
        lines.find(|line| line.stones.contains(&point)).map(|line| line.name)
    };
    let mut names: Vec<_> = Direction::ALL.into_iter().filter_map(through_point).collect();
    names.sort();
    let best = names.pop()?;
    Some(names.pop().and_then(|second| best.joined(second)).unwrap_or(best))
}

/// The opponent's four, or else three, that the side to move leaves as it is by `step`, without
/// making five or forcing an answer first.
pub fn ignored_by(board: &Board, step: Option<Point>) -> Option<Name> {
    let theirs = |board: &Board, color| Direction::ALL.map(|d| lines(board, color, d)).concat();
    let (own, mut after) = (board.side(), board.clone());
    let mut standing = theirs(board, !own);
    let worst = standing.iter().map(|threat| threat.name).max()?;
    standing.retain(|threat| threat.name.is_three() == worst.is_three());
    after.step(step);
    let left = theirs(&after, !own);
    let is_ahead =
        after.winner() == Some(own) || (worst.is_three() && after.can_make(own, Threats::FIVE));
    // A block at a distance changes these points, though the three keeps its name.
    let answers = |board: &Board| match worst.is_three() {
        true => board.points_making(!own, Threats::WINNING_FOUR),
        false => board.points_making(!own, Threats::FIVE),
    };
    let could_answer = !board.legal(answers(board)).is_empty();
    let is_untouched =
        standing.iter().all(|threat| left.contains(threat)) && answers(board) == answers(&after);
    (could_answer && is_untouched && !is_ahead).then_some(worst)
}

/// The lines in which a `color` stone on `point` would be one stone short of an open three.
pub fn open_twos(board: &Board, color: Color, point: Point) -> usize {
    let shapes = board.shapes(color, point).into_iter();
    shapes.filter(|shape| matches!(shape, Shape::OpenTwo | Shape::WideTwo)).count()
}

/// The points where either colour could make a double threat or better, strongest first.
pub fn threat_points(board: &Board) -> Vec<(Color, Point, Name)> {
    let mut found = Vec::new();
    for color in [board.side(), !board.side()] {
        let strong = Threats::FIVE | Threats::WINNING_FOUR;
        for point in
            board.points_making(color, strong | Threats::FOUR_THREE | Threats::DOUBLE_THREE)
        {
            let name = made_by(board, color, point).filter(|&name| name > Name::Four);
            found.extend(name.map(|name| (color, point, name)));
        }
    }
    found.sort_by_key(|&(_, _, name)| std::cmp::Reverse(name));
    found
}

/// The threats of one colour in one direction.
fn lines(board: &Board, color: Color, direction: Direction) -> Vec<Threat> {
    let shape = |stone| match board.shapes(color, stone)[direction as usize] {
        Shape::WideThree => Shape::OpenThree,
        Shape::Overline => Shape::Dead,
        shape => shape,
    };
    let threatens = |&stone: &Point| match shape(stone) {
        Shape::OpenThree => can_become_open_four(board, color, stone, direction),
        shape => shape >= Shape::Four,
    };
    let mut left: Vec<_> = board.stones(color).into_iter().filter(threatens).collect();
    left.sort_by_key(|stone| (stone.x(), stone.y()));
    let mut found = Vec::new();
    while let Some(&first) = left.first() {
        // The next stone of the same threat is at most two empty points on.
        let mut stones = vec![first];
        while let Some(next) = (1..=3)
            .map(|steps| stones[stones.len() - 1].step(direction, steps))
            .find(|&point| !board.is_empty(point))
            .filter(|point| left.contains(point))
        {
            stones.push(next);
        }
        left.retain(|stone| !stones.contains(stone));
        let best = stones.iter().map(|&stone| shape(stone)).max().unwrap_or(Shape::Dead);
        stones.retain(|&stone| {
            shape(stone) >= best || (best < Shape::Five && shape(stone) >= Shape::Four)
        });
        let in_a_row = |count: usize| {
            stones.windows(count).any(|run| run[0].distance(run[count - 1]) == count - 1)
        };
        let name = match best {
            Shape::Five => Name::Five,
            Shape::OpenFour if in_a_row(4) || stones.len() == 4 => Name::OpenFour,
            Shape::OpenFour | Shape::TwoFours => Name::DoubleFour,
            Shape::Four => Name::Four,
            _ if in_a_row(3) => Name::OpenThree,
            _ => Name::BrokenThree,
        };
        found.push(Threat { color, name, stones });
    }
    found
}

/// In renju a three is false if each stone that would make it an open four is a foul.
fn can_become_open_four(board: &Board, color: Color, stone: Point, direction: Direction) -> bool {
    (-4..=4).map(|steps| stone.step(direction, steps)).any(|point| {
        board.is_empty(point)
            && board.shapes(color, point)[direction as usize] == Shape::OpenFour
            && board.foul(color, point).is_none()
    })
}
