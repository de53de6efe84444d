//! Which attack to try. A position is searched again, and deeper, each time the work on its proof
//! has outgrown the last search, so that no costly move rests on a glance.

use super::shared::Shared;
use crate::game::{Board, Point, PointSet, Score};
use crate::nnue::Network;
use crate::search::{Engine, Limits, Resources};
use crate::threat::{Attack, Verdict, sensible_moves};

/// A node of the main search takes as long as this many of the checker's.
pub const SEARCH_NODE: u64 = 4;
/// The nodes of a position's first search.
const FIRST_NODES: u64 = 4000;
/// The least nodes for the search for a win by threats, which mostly ends long before.
const THREAT_NODES: u64 = 20_000;
/// An attack may take this many times the work of the search that chose it.
const PATIENCE: u64 = 16;
/// Each search of a position has this many times the nodes of the last.
const GROWTH: u64 = 4;
/// A search that ends at once however many nodes it has, without a win, has seen all there is.
const MOST_NODES: u64 = 1 << 40;
/// The lead that another move needs before the work on the present one is given up.
const SWITCH_MARGIN: i32 = 100;
/// The least score at which a move is tried.
const PROMISING: i32 = 200;
/// The times that a move may lead into doubt before it is given up, whatever its score.
const MOST_DOUBTS: u8 = 4;

/// The attack that is being tried in one position.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub attack: Point,
    /// Those of the search that chose it.
    pub nodes: u64,
    /// Whether it is worth trying without a deeper search.
    pub is_ripe: bool,
    /// Whether that search scored it too low to try.
    pub looks_level: bool,
    doubts: u8,
    given_up: PointSet,
}

/// Why a position is searched again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The attack has taken much work, or its score asks for a deeper search.
    Effort,
    /// It leads to a position that looks too level.
    Doubt,
    /// It leads to a position with no win.
    Failure,
}

impl Attempt {
    pub fn new(attack: Point, nodes: u64) -> Self {
        let given_up = PointSet::default();
        Self { attack, nodes, is_ripe: true, looks_level: false, doubts: 0, given_up }
    }

    /// An attack that has won in a similar position.
    pub fn borrowed(attack: Point) -> Self {
        Self::new(attack, FIRST_NODES / GROWTH)
    }

    /// The same, but to be searched again before it is tried.
    pub fn unripe(self) -> Self {
        Self { is_ripe: false, ..self }
    }

    /// Whether more than a glance says that it may win, be it ripe or not.
    pub fn is_promising(&self) -> bool {
        self.nodes > FIRST_NODES && !self.looks_level
    }

    /// Whether more than a glance says that the position is too level to be won.
    pub fn is_doubtful(&self) -> bool {
        self.nodes > FIRST_NODES && self.looks_level
    }

    /// The work after which the position is searched again.
    pub fn allowance(&self) -> u64 {
        self.nodes.saturating_mul(PATIENCE * SEARCH_NODE)
    }
}

pub struct Chooser {
    engine: Engine,
    limits: Limits,
    /// Of all searches so far.
    pub nodes: u64,
    most_nodes: u64,
}

impl Chooser {
    pub fn new(table_bytes: usize, most_nodes: u64, shared: &Shared) -> Self {
        let engine = Engine::new(Network::built_in(), Resources { table_bytes, threads: 1 });
        let limits = Limits::none().stop_signal(&shared.stop_signal);
        let limits = Limits { stopwatch: shared.stopwatch.clone(), ..limits };
        Self { engine, limits, nodes: 0, most_nodes }
    }

    /// Whether the side to move stands better.
    pub fn favours_mover(&mut self, board: &Board) -> bool {
        self.search(board, 1 << 18, PointSet::default())
            .is_none_or(|(_, score)| score >= Score::DRAW)
    }

    /// The attack to try after `last`, or `None` if there is no hope.
    pub fn choose(
        &mut self,
        board: &Board,
        last: Option<Attempt>,
        cause: Cause,
    ) -> Option<Attempt> {
        let nodes = last.map_or(0, |last| last.nodes.saturating_mul(GROWTH)).max(FIRST_NODES);
        let (mut given_up, mut doubts) =
            last.map(|last| (last.given_up, last.doubts)).unwrap_or_default();
        doubts += u8::from(cause == Cause::Doubt);
        if let Some(last) = last.filter(|_| cause == Cause::Failure || doubts >= MOST_DOUBTS) {
            given_up.insert(last.attack);
        }
        let moves = board.legal(sensible_moves(board)) - given_up;
        if moves.is_empty() || nodes > MOST_NODES {
            return None;
        }
        // A win by threats alone leaves the defender few moves, and so has a small proof.
        if let Some(attack) = self.win_by_threats(board, nodes).filter(|&p| moves.contains(p)) {
            return Some(Attempt { given_up, ..Attempt::new(attack, nodes) });
        }
        let begun = last.filter(|last| cause == Cause::Effort && last.is_ripe);
        let (attack, score, is_ripe) =
            self.compare(board, nodes, given_up, begun.map(|begun| begun.attack))?;
        let doubts = if last.is_some_and(|last| last.attack == attack) { doubts } else { 0 };
        let looks_level = score.value() < PROMISING;
        (!score.is_loss()).then_some(Attempt {
            attack,
            nodes,
            is_ripe,
            looks_level,
            doubts,
            given_up,
        })
    }

    /// The best attack, its score, and whether that is sure enough to act on. One that is `begun`
    /// gives way only to one that is both sure and clearly better.
    fn compare(
        &mut self,
        board: &Board,
        nodes: u64,
        excluded: PointSet,
        begun: Option<Point>,
    ) -> Option<(Point, Score, bool)> {
        let (best, score) = self.search(board, nodes, excluded)?;
        let is_ripe = nodes >= nodes_for(score);
        let Some(begun) = begun else { return Some((best, score, is_ripe)) };
        let others = board.empty_points() - PointSet::from_iter([begun]);
        let own = if begun == best { score } else { self.search(board, nodes / 2, others)?.1 };
        let stays = own.value() >= PROMISING && (!is_ripe || own + SWITCH_MARGIN >= score);
        Some(if stays { (begun, own, true) } else { (best, score, is_ripe) })
    }

    fn win_by_threats(&mut self, board: &Board, nodes: u64) -> Option<Point> {
        let (goal, limits) = (Attack::ThreesAndFours.into(), self.limits(nodes.max(THREAT_NODES)));
        let (verdict, nodes) = self.engine.solve_board(board, goal, &limits);
        self.nodes += nodes;
        if let Verdict::Win { first, .. } = verdict { Some(first) } else { None }
    }

    fn search(&mut self, board: &Board, nodes: u64, excluded: PointSet) -> Option<(Point, Score)> {
        let limits = Limits { excluded, is_analysis: true, ..self.limits(nodes) };
        let report = self.engine.search_board(board, &limits, |_| {})?;
        self.nodes += report.nodes;
        Some((report.best(), report.score()))
    }

    fn limits(&self, nodes: u64) -> Limits {
        self.limits.clone().nodes(nodes.min(self.most_nodes.saturating_sub(self.nodes)).max(1))
    }
}

/// The nodes that a search needs before a move with its `score` is tried. The lower the score, the
/// larger the proof, and the more a better move saves.
fn nodes_for(score: Score) -> u64 {
    match score.value() {
        _ if score.is_win() => 0,
        1200.. => 64_000,
        800.. => 256_000,
        PROMISING.. => 1_000_000,
        _ => u64::MAX,
    }
}
