//! For tests: a slow, direct reading of the rules that shares no logic with [`Board`], and
//! positions to try it on.

use std::fmt;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{Board, Cell, Color, Foul, Point, Rule, Size, Threats, parse_points};

pub type Random = Xoshiro256PlusPlus;
type Place = (i64, i64);

const LINES: [Place; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone)]
pub struct SlowBoard {
    rule: Rule,
    size: Size,
    cells: Vec<Cell>,
}

impl SlowBoard {
    pub fn of(board: &Board) -> Self {
        let cells = board.size().points().map(|point| board.cell(point)).collect();
        Self { rule: board.rule(), size: board.size(), cells }
    }

    pub fn empty_points(&self) -> Vec<Point> {
        self.size.points().filter(|&point| self.cell(place(point)) == Cell::Empty).collect()
    }

    pub fn with(&self, point: Point, color: Color) -> Self {
        self.with_at(place(point), color)
    }

    /// Whether a `color` stone on `point` wins.
    pub fn wins(&self, point: Point, color: Color) -> bool {
        self.wins_at(place(point), color)
    }

    pub fn foul(&self, point: Point, color: Color) -> Option<Foul> {
        (self.rule == Rule::Renju && color == Color::Black).then(|| self.foul_at(place(point)))?
    }

    fn cell(&self, (x, y): Place) -> Cell {
        let point = self.size.point(x, y);
        point.map_or(Cell::Dead, |point| self.cells[point.y() * self.size.width() + point.x()])
    }

    fn with_at(&self, (x, y): Place, color: Color) -> Self {
        let mut next = self.clone();
        next.cells[y as usize * self.size.width() + x as usize] = color.into();
        next
    }

    /// The steps from `at` to the first and last stone of its unbroken line.
    fn run(&self, at: Place, line: Place, color: Color) -> (i64, i64) {
        let reach = |sign: i64| {
            (1..).take_while(|n| self.cell(step(at, line, sign * n)) == color.into()).count() as i64
        };
        (-reach(-1), reach(1))
    }

    fn wins_at(&self, at: Place, color: Color) -> bool {
        LINES.into_iter().any(|line| {
            let (first, last) = self.run(at, line, color);
            let length = last - first + 1;
            let blocks = |n| self.cell(step(at, line, n)) == (!color).into();
            let open_five = length == 5 && !(blocks(first - 1) && blocks(last + 1));
            match self.rule {
                Rule::Freestyle => length >= 5,
                Rule::Standard => length == 5,
                Rule::Renju => length == 5 || (length > 5 && color == Color::White),
                Rule::Caro => open_five || length > 5,
                Rule::ExactCaro => open_five,
            }
        })
    }

    fn foul_at(&self, at: Place) -> Option<Foul> {
        let lengths = LINES.map(|line| self.run(at, line, Color::Black)).map(|(a, b)| b - a + 1);
        if lengths.contains(&5) {
            return None;
        }
        if lengths.iter().any(|&length| length > 5) {
            return Some(Foul::Overline);
        }
        let next = self.with_at(at, Color::Black);
        if LINES.into_iter().map(|line| next.fours(at, line)).sum::<usize>() > 1 {
            return Some(Foul::DoubleFour);
        }
        // Counting apparent threes first keeps the recursion affordable.
        let ways = LINES.map(|line| next.ways_to_straight_four(at, line));
        let usable = |&at: &Place| !next.wins_at(at, Color::Black) && next.foul_at(at).is_none();
        let is_double = ways.iter().filter(|ways| !ways.is_empty()).count() > 1
            && ways.iter().filter(|ways| ways.iter().any(usable)).count() > 1;
        is_double.then_some(Foul::DoubleThree)
    }

    /// The steps from the black stone on `at` to the points that give it exactly five.
    fn completions(&self, at: Place, line: Place) -> Vec<i64> {
        let completes = |&n: &i64| {
            let (first, last) = self.run(step(at, line, n), line, Color::Black);
            last - first == 4 && (first..=last).contains(&-n)
        };
        (-4..=4)
            .filter(|&n| self.cell(step(at, line, n)) == Cell::Empty)
            .filter(completes)
            .collect()
    }

    fn is_straight_four(&self, at: Place, line: Place) -> bool {
        let (first, last) = self.run(at, line, Color::Black);
        last - first == 3 && self.completions(at, line) == [first - 1, last + 1]
    }

    fn fours(&self, at: Place, line: Place) -> usize {
        if self.is_straight_four(at, line) { 1 } else { self.completions(at, line).len() }
    }

    fn ways_to_straight_four(&self, at: Place, line: Place) -> Vec<Place> {
        let near = (-3..=3).map(|n| step(at, line, n)).filter(|&q| self.cell(q) == Cell::Empty);
        let near = near.filter(|_| !self.is_straight_four(at, line));
        near.filter(|&q| self.with_at(q, Color::Black).is_straight_four(at, line)).collect()
    }
}

impl fmt::Display for SlowBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.cells.chunks(self.size.width()) {
            let symbols: Vec<_> =
                row.iter().map(|&cell| [".", "X", "O", "#"][cell as usize]).collect();
            writeln!(f, "{}", symbols.join(" "))?;
        }
        write!(f, "under {}", self.rule)
    }
}

fn place(point: Point) -> Place {
    (point.x() as i64, point.y() as i64)
}

fn step((x, y): Place, (dx, dy): Place, steps: i64) -> Place {
    (x + dx * steps, y + dy * steps)
}

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn point(name: &str) -> Point {
    parse_points(name, Size::FIFTEEN).unwrap()[0]
}

/// A 15x15 position from pos notation.
pub fn position(rule: Rule, moves: &str) -> Board {
    Board::from_moves(rule, Size::FIFTEEN, &parse_points(moves, Size::FIFTEEN).unwrap())
}

/// A position drawn row by row, with `X` for Black, `O` for White and `#` for a dead cell. The
/// drawing is the top left corner of a 15x15 board. Returns it with the points marked `*`.
pub fn diagram(rule: Rule, side: Color, rows: &[&str]) -> (Board, Vec<Point>) {
    let (mut cells, mut marked) = (Vec::new(), Vec::new());
    for (y, row) in rows.iter().enumerate() {
        for (x, symbol) in row.split_whitespace().enumerate() {
            match symbol {
                "X" => cells.push((Point::new(x, y), Cell::Black)),
                "O" => cells.push((Point::new(x, y), Cell::White)),
                "#" => cells.push((Point::new(x, y), Cell::Dead)),
                "*" => marked.push(Point::new(x, y)),
                other => assert_eq!(other, "."),
            }
        }
    }
    (Board::set_up(rule, Size::FIFTEEN, cells, side), marked)
}

/// Each point of `size` takes a cell drawn from `mix`.
pub fn scatter(rule: Rule, size: Size, mix: &[Cell], random: &mut Random) -> Board {
    let side = Color::after(random.random_range(0..2));
    let cells = size.points().map(|point| (point, *mix.choose(random).unwrap()));
    Board::set_up(rule, size, cells.filter(|&(_, cell)| cell != Cell::Empty), side)
}

/// Up to `stones` random moves, of which none makes any of `avoided` or a foul.
pub fn tense(
    rule: Rule,
    size: Size,
    stones: usize,
    avoided: Threats,
    random: &mut Random,
) -> Board {
    let mut board = Board::from_moves(rule, size, &[]);
    let mut points: Vec<_> = size.points().collect();
    for _ in 0..stones {
        points.shuffle(random);
        let calm = |&&p: &&Point| board.is_legal(p) && !board.threats(board.side(), p).has(avoided);
        let Some(&point) = points.iter().find(calm) else { break };
        board.play(point);
    }
    board
}
