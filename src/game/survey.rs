//! Questions about the whole board, which referees and tools ask and the search does not.

use super::{Board, Color, Point, PointSet, Shape, Threats};

impl Board {
    fn taken_points(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| !self.is_empty(point))
    }

    /// The points that are not empty.
    pub fn stone_count(&self) -> usize {
        self.size().area() - self.empty_points().len()
    }

    /// The same stones as a new set-up, with `side` to move.
    pub fn with_side(&self, side: Color) -> Self {
        let cells = self.taken_points().map(|p| (p, self.cell(p)));
        Self::set_up(self.rule(), self.size(), cells, side)
    }

    /// Who has won after a move on the empty `point`: the mover by a five, or the other by a foul.
    pub fn winner_after(&self, point: Point) -> Option<Color> {
        let is_five = self.threats(self.side(), point).has(Threats::FIVE);
        is_five.then_some(self.side()).or(self.foul(self.side(), point).map(|_| !self.side()))
    }

    /// Who has a five on the board.
    pub fn winner(&self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| !self.five(color).is_empty())
    }

    /// The stones in `color`'s winning lines.
    pub fn five(&self, color: Color) -> PointSet {
        let wins = |&stone: &Point| self.shapes(color, stone).contains(&Shape::Five);
        self.stones(color).into_iter().filter(wins).collect()
    }

    /// The stones of one colour.
    pub fn stones(&self, color: Color) -> PointSet {
        let taken = self.taken_points();
        taken.filter(|&point| self.cell(point) == color.into()).collect()
    }
}
