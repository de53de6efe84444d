//! Weaker play, for people. No level reads the clock, so each is as strong on any machine.

use std::fmt;
use std::str::FromStr;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::engine::{Engine, choices};
use super::limits::Limits;
use super::report::Report;
use crate::game::{Board, Cell, Direction, Point, PointSet, Shape, Threats};
use crate::nnue::{Evaluator, ScoredMove, ScoredMoves};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// No handicap.
    #[default]
    Full,
    Easy,
    Normal,
    Strong,
    Master,
}

/// How a level chooses its move.
enum Strategy {
    /// By the policy alone. The higher this temperature, the less it minds which move is best.
    Policy(f64),
    /// By a search of this many nodes.
    Search(u64),
}

impl Level {
    /// In the order of the numbers of `INFO level`.
    pub const ALL: [Self; 5] = [Self::Full, Self::Easy, Self::Normal, Self::Strong, Self::Master];

    pub fn name(self) -> &'static str {
        ["full", "easy", "normal", "strong", "master"][self as usize]
    }

    /// With the chance to overlook a new open three that runs straight and has no gap.
    fn handicap(self) -> Option<(Strategy, f64)> {
        match self {
            Self::Full => None,
            Self::Easy => Some((Strategy::Policy(1.8), 0.15)),
            Self::Normal => Some((Strategy::Policy(0.7), 0.02)),
            Self::Strong => Some((Strategy::Search(150), 0.0)),
            Self::Master => Some((Strategy::Search(5000), 0.0)),
        }
    }
}

crate::game::as_text::serde_as_text!(Level);

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Level {
    type Err = &'static str;

    /// Reads a level's name or its number.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let fits = |level: &Self| {
            text.eq_ignore_ascii_case(level.name()) || text.parse() == Ok(*level as u8)
        };
        let expected = "expected easy (1), normal (2), strong (3), master (4) or full (0)";
        Self::ALL.into_iter().find(fits).ok_or(expected)
    }
}

impl Engine {
    /// A move at `level`. Only a search that a level makes is bound by the `limits`.
    pub(crate) fn play(
        &mut self,
        level: Level,
        board: &Board,
        limits: &Limits,
        random: &mut impl Rng,
    ) -> Option<Report> {
        let variety = Some(random.random());
        match level.handicap() {
            None => self.search_board(board, &Limits { variety, ..limits.clone() }, |_| {}),
            Some((Strategy::Search(nodes), _)) => {
                // A level must not gain from what the table remembers, but it keeps its word.
                let mut excluded = limits.excluded;
                if self.announced(board).is_none() {
                    self.clear_hash();
                    excluded = board.empty_points() - natural_moves(board, excluded);
                }
                let limits = Limits { variety, nodes: Some(nodes), excluded, ..limits.clone() };
                // Nor from a book, which has no use for its results either.
                #[cfg(feature = "tools")]
                self.memory.take();
                self.search_board(board, &limits, |_| {})
            }
            Some((Strategy::Policy(temperature), carelessness)) => {
                let seen = as_seen(board, carelessness, random);
                let (mut evaluator, mut scored) =
                    (Evaluator::new(&self.network, &seen), ScoredMoves::new());
                evaluator.fast_policy(&seen, natural_moves(&seen, limits.excluded), &mut scored);
                let weight =
                    |scored: &ScoredMove| (f64::from(scored.logit()) / 16.0 / temperature).exp();
                let point = scored.choose_weighted(random, weight).ok()?.point();
                Some(Report::unsearched(vec![point], evaluator.evaluate(&seen).value))
            }
        }
    }
}

/// The moves to choose from that lie near the stones, or else all of them. A far move may be good,
/// but to a person it looks like a fault.
fn natural_moves(board: &Board, excluded: PointSet) -> PointSet {
    let points = choices(board, excluded).0;
    let near = board.legal(points & board.points_near_stones());
    if near.is_empty() { points } else { near }
}

/// The board as a careless player sees it: a stone of a threat that goes unnoticed counts for
/// nobody. A diagonal and a gap each make that likelier, and a four is seldom missed.
fn as_seen(board: &Board, carelessness: f64, random: &mut impl Rng) -> Board {
    let opponent = !board.side();
    let lines = [(Threats::FIVE, Shape::Five, 0.2), (Threats::WINNING_FOUR, Shape::OpenFour, 1.0)];
    let threat = lines.into_iter().find_map(|(threats, shape, stealth)| {
        let point = board.points_making(opponent, threats).into_iter().next()?;
        let shapes = board.shapes(opponent, point);
        let direction =
            Direction::ALL.into_iter().max_by_key(|&d| shapes[d as usize].min(shape))?;
        Some((point, direction, stealth))
    });
    let Some((point, direction, stealth)) = threat else { return board.clone() };
    if board.can_make(board.side(), Threats::FIVE) {
        return board.clone();
    }

    let is_theirs = |stone: &Point| board.cell(*stone) == opponent.into();
    let beside: Vec<_> =
        [-1, 1].map(|step| point.step(direction, step)).into_iter().filter(is_theirs).collect();
    let is_diagonal = matches!(direction, Direction::Diagonal | Direction::AntiDiagonal);
    let disguises = u8::from(is_diagonal) + u8::from(beside.len() == 2);
    let chance = carelessness * stealth * f64::from(1 + disguises);
    let Some(&hidden) = beside.first().filter(|_| random.random_bool(chance.min(1.0))) else {
        return board.clone();
    };
    let cell = |stone| (stone, if stone == hidden { Cell::Dead } else { board.cell(stone) });
    let cells = board.size().points().filter(|&stone| !board.is_empty(stone)).map(cell);
    Board::set_up(board.rule(), board.size(), cells, board.side())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::Rule;
    use crate::game::testing::*;
    use crate::nnue::Network;
    use crate::search::Resources;

    fn replies(level: Level, rule: Rule, moves: &str, count: usize) -> Vec<Point> {
        let mut engine =
            Engine::new(Network::built_in(), Resources { table_bytes: 1 << 20, threads: 1 });
        let (board, mut random) = (position(rule, moves), random(1));
        let mut reply = || engine.play(level, &board, &Limits::none(), &mut random).unwrap().best();
        (0..count).map(|_| reply()).collect()
    }

    #[test]
    fn weak_levels_miss_threes_and_more_so_when_disguised() {
        // Straight, diagonal, broken, and both. White has nothing better to do than to stop them.
        let threes = ["h8h9i8j6j8", "h8h9i9j6j10", "h8h9i8j6k8", "h8h9i9j6k11"];
        let missed = |level, count| {
            threes.map(|moves| {
                let stops = crate::threat::three_defences(&position(Rule::Freestyle, moves));
                let replies = replies(level, Rule::Freestyle, moves, count);
                100 * replies.into_iter().filter(|&reply| !stops.contains(reply)).count() / count
            })
        };
        let (easy, normal) = (missed(Level::Easy, 1000), missed(Level::Normal, 1000));
        println!("percent missed: easy {easy:?}, normal {normal:?}");
        assert!((8..20).contains(&easy[0]) && easy[0] < easy[1].min(easy[2]) && easy[1] < easy[3]);
        assert!(normal.iter().all(|&percent| percent < 8) && normal[3] > 0);
        assert_eq!(missed(Level::Strong, 20), [0; 4]);
    }

    #[test]
    fn every_level_varies_and_keeps_near_the_stones() {
        for level in &Level::ALL[1..] {
            let replies = replies(*level, Rule::Freestyle, "h8", 30);
            assert!(replies.iter().collect::<HashSet<_>>().len() > 2, "{level}");
            assert!(replies.iter().all(|reply| reply.distance(point("h8")) <= 2), "{level}");
        }
    }

    #[test]
    fn even_easy_takes_a_five_and_plays_no_foul() {
        let fives = replies(Level::Easy, Rule::Freestyle, "h8g8i8a1j8a2k8a3o15a4", 200);
        assert!(fives.iter().all(|&reply| reply == point("l8")));
        assert!(!replies(Level::Easy, Rule::Renju, "f8a1g8c1h6e1h7g1", 200).contains(&point("h8")));
    }
}
