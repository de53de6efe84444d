//! The engine: it owns the transposition table and the threads, and runs a search from start to
//! finish.

use std::sync::Arc;
use std::time::Duration;

use super::busy::Busy;
use super::deepening::{deepen_iteratively, help};
use super::deepest::Deepest;
use super::eval_cache::EvalCache;
use super::limits::{Limits, Resources};
use super::mate::Announcement;
use super::params::Params;
use super::report::{Event, Report};
use super::root::Root;
use super::root_move::root_moves;
use super::sizing::table_bytes;
use super::worker::{Shared, Worker};
use crate::game::{Board, Game, GameOver, Outcome, PointSet, Score};
use crate::nnue::Network;
use crate::resources::{Budget, ThreadPool, TranspositionTable, safe_size};
use crate::threat::{self, Attack, Goal, Situation, SolverContext, Verdict, sensible_moves};

/// Chooses moves. Its transposition table carries over from one search to the next, under any rule
/// and size.
///
/// ```
/// use kaya::{Engine, Event, Game, Limits, Rule, Size, StopSignal};
///
/// let mut game = Game::new(Rule::Standard, Size::FIFTEEN);
/// game.play("h8".parse()?)?;
///
/// // Any thread can stop a search. Here its own progress does.
/// let signal = StopSignal::default();
/// let limits = Limits::none().multi_pv(2).stop_signal(&signal);
/// let report = Engine::default().search(&game, &limits, |event| {
///     if let Event::Iteration(report) = event {
///         println!("depth {}: {} {:?}", report.depth, report.score(), report.line());
///         if report.depth == 5 {
///             signal.stop();
///         }
///     }
/// })?;
/// assert_eq!(report.lines.len(), 2);
/// game.play(report.best())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(super) resources: Resources,
    pub(super) table: TranspositionTable,
    /// The size that the table and the evaluation cache were asked to have together.
    pub(super) table_bytes: usize,
    eval_cache: EvalCache,
    pool: ThreadPool,
    pub(super) network: Arc<Network>,
    /// The last win that a search has reported.
    announcement: Option<Announcement>,
    params: Params,
    #[cfg(feature = "training")]
    pub(super) leaves: Option<super::leaves::Leaves>,
    #[cfg(feature = "tools")]
    pub(super) memory: Option<Arc<dyn super::Memory>>,
}

impl Default for Engine {
    /// The built-in network, with the default [`Resources`].
    fn default() -> Self {
        Self::new(Network::built_in(), Resources::default())
    }
}

impl Engine {
    /// An engine that plays with `network`. It takes no memory for its table until it searches.
    pub fn new(network: Arc<Network>, resources: Resources) -> Self {
        Self {
            resources,
            table: TranspositionTable::new(0),
            table_bytes: 0,
            eval_cache: EvalCache::new(0),
            pool: ThreadPool::new(resources.threads),
            network,
            announcement: None,
            params: Params::default(),
            #[cfg(feature = "training")]
            leaves: None,
            #[cfg(feature = "tools")]
            memory: None,
        }
    }

    /// Adopts new resources, from the next search on.
    pub fn resize(&mut self, resources: Resources) {
        if resources.threads != self.resources.threads {
            self.pool = ThreadPool::new(resources.threads);
        }
        self.resources = resources;
    }

    /// Searches with other parameters than the built-in ones.
    #[cfg(feature = "training")]
    pub fn set_params(&mut self, params: Params) {
        self.params = params;
    }

    /// Empties the transposition table, and the evaluation cache with it.
    pub fn clear_hash(&mut self) {
        (self.table, self.eval_cache) = (TranspositionTable::new(0), EvalCache::new(0));
        self.table_bytes = 0;
    }

    /// Shares `bytes` between a new table and a new evaluation cache.
    pub(super) fn allocate(&mut self, bytes: usize) {
        // The old ones go first, so that the process never holds both.
        self.clear_hash();
        let quarter = safe_size(bytes) / 4;
        (self.table, self.eval_cache) =
            (TranspositionTable::new(3 * quarter), EvalCache::new(quarter));
        self.table_bytes = bytes;
    }

    /// The plies within which `board` must be won, if the last move announced a win.
    pub(super) fn announced(&self, board: &Board) -> Option<usize> {
        self.announcement?.plies_left(board)
    }

    /// Readies the table for a search of at most `time`. A change of size empties it.
    pub(super) fn prepare_table(&mut self, limits: &Limits, time: Duration) {
        let bytes = table_bytes(self.table_bytes, self.resources, limits, time);
        if bytes != self.table_bytes {
            self.allocate(bytes);
        }
        self.table.age();
    }

    /// Searches for the best move, and tells `observe` how it goes. The move is legal, unless every
    /// empty point is a foul.
    ///
    /// A search sees the position alone. It takes the game to go on to a full board, whatever its
    /// limit of stones. While an opening rule asks for a choice, the score tells which colour is
    /// better, and the move must wait for that choice.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        observe: impl FnMut(Event),
    ) -> Result<Report, GameOver> {
        self.search_board(&position_of(game)?, limits, observe).ok_or(GameOver(Outcome::BoardFull))
    }

    /// Searches for a forced win by the side to move, with the threats of `attack` alone. That
    /// finds far longer wins than [`Engine::search`]. A limit of depth is the most plies that the
    /// win may take. Multi-PV and excluded moves do not apply.
    ///
    /// ```
    /// use kaya::{Attack, Engine, Game, Limits, Rule, Size, Verdict, parse_points};
    ///
    /// let moves = parse_points("g9f10j9j10g8f9h8h9i8i9i7f8f5g7", Size::FIFTEEN)?;
    /// let game = Game::from_moves(Rule::Renju, Size::FIFTEEN, &moves)?;
    /// let verdict = Engine::default().solve(&game, Attack::Fours, &Limits::none().nodes(1_000_000))?;
    /// assert!(matches!(verdict, Verdict::Win { .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(
        &mut self,
        game: &Game,
        attack: Attack,
        limits: &Limits,
    ) -> Result<Verdict, GameOver> {
        let goal = Goal { attack, within: limits.depth.map(|plies| plies as usize) };
        // The table is sized for the main search's depths, which are far cheaper.
        let limits = Limits { depth: None, ..limits.clone() };
        Ok(self.solve_board(&position_of(game)?, goal, &limits).0)
    }

    /// [`Engine::search`] for any position. Returns `None` only if the board is full.
    pub(crate) fn search_board(
        &mut self,
        board: &Board,
        limits: &Limits,
        mut observe: impl FnMut(Event),
    ) -> Option<Report> {
        #[cfg(feature = "tools")]
        if let Some(memory) = self.memory.take() {
            let report = memory.search(self, board, limits, &mut observe);
            self.memory = Some(memory);
            return report;
        }
        let time_limits = limits.clock.time_limits(board.moves_left());
        let announced = self.announced(board);
        // The table holds the proof of an announced win, and would lose it by growing.
        let holds_proof =
            announced.is_some() || self.announcement.is_some_and(|win| win.is_at(board));
        if !holds_proof || !(1..=self.resources.table_bytes).contains(&self.table_bytes) {
            self.prepare_table(limits, time_limits.hard);
        }
        limits.seeds.iter().for_each(|&(key, entry)| self.table.store_entry(key, entry));
        let budget = limits.budget(time_limits.hard);
        let shared = Shared {
            table: &self.table,
            eval_cache: &self.eval_cache,
            busy: &Busy::new(),
            deepest: &Deepest::default(),
            budget: &budget,
            network: &self.network,
            params: &self.params,
            blocked: &limits.blocked,
            #[cfg(feature = "training")]
            leaves: self.leaves.as_ref(),
        };
        let (points, known) = choices(board, limits.excluded);
        let mut worker = Worker::new(shared, board);
        let moves = root_moves(&mut worker, points, limits.variety);
        moves.first()?;

        let mut root = Root::new(worker, moves.clone(), limits, 0);
        let report = if let Some(score) = known {
            root.settle(score);
            root.report(true)
        } else {
            let main = || {
                let _end = EndOnDrop(&budget);
                if let Some((plies, point)) = root.worker.known_win() {
                    root.prove(point, Score::win_in(plies));
                }
                deepen_iteratively(&mut root, limits, time_limits, announced, &mut observe);
                root.report(limits.is_analysis)
            };
            self.pool.run(main, |helper| {
                let worker = Worker::new(shared, board);
                help(&mut Root::new(worker, moves.clone(), limits, helper), limits);
            })
        };
        drop(root);
        if let Some(win) = Announcement::new(board, report.best(), report.score()) {
            self.table.store_win(board.key(), report.best(), win.plies);
            self.announcement = Some(win);
        }
        Some(Report { nodes: budget.nodes(), ..report })
    }

    /// Searches for a forced win by the side to move. Returns the verdict and the nodes searched.
    pub(crate) fn solve_board(
        &mut self,
        board: &Board,
        goal: Goal,
        limits: &Limits,
    ) -> (Verdict, u64) {
        let time = limits.clock.time_limits(board.moves_left()).hard;
        self.prepare_table(limits, time);
        let budget = limits.budget(time);
        (threat::solve(board, goal, self.context(&budget), &self.pool), budget.nodes())
    }

    /// The proof of a win that [`Engine::solve_board`] has just found. That takes a moment, unless
    /// the table has lost much of it, and cannot be stopped: a win is worth the wait.
    #[cfg(feature = "tools")]
    pub(crate) fn prove(&self, board: &Board, goal: Goal) -> Option<threat::Proof> {
        const MOST_NODES: u64 = 5_000_000;
        threat::prove(board, goal, self.context(&Budget::of_nodes(MOST_NODES)))
    }

    fn context<'a>(&'a self, budget: &'a Budget) -> SolverContext<'a> {
        SolverContext { table: &self.table, network: &self.network, budget }
    }
}

/// The game's stones without their order, which the network would otherwise read.
fn position_of(game: &Game) -> Result<Board, GameOver> {
    game.outcome().map_or_else(|| Ok(game.board().with_side(game.side())), |end| Err(GameOver(end)))
}

/// The moves to choose from, and their score if that needs no search.
pub(super) fn choices(board: &Board, excluded: PointSet) -> (PointSet, Option<Score>) {
    let sensible = sensible_moves(board);
    let (allowed, others) = (sensible - excluded, board.legal(board.empty_points() - excluded));
    if allowed.is_empty() && !others.is_empty() {
        return (others, None);
    }
    let known = match Situation::of(board) {
        Situation::Decided(score) => Some(score),
        _ => board.legal(sensible).is_empty().then_some(Score::loss_in(1)),
    };
    (if allowed.is_empty() { sensible } else { allowed }, known)
}

/// Stops the helpers when the main thread is done, even if it panics.
struct EndOnDrop<'a>(&'a Budget);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.end();
    }
}
