//! A game session that several connections share. It tells them of changes, and starts the
//! computer's searches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::date::today;
use super::engines::Engines;
use super::limits::*;
use super::share::{self, Claim, Usage};
use super::visitor::Visitor;
use crate::play::{Advice, GameSession, Refusal, Seat, perfect_move, require, view};
use crate::record::Record;
use crate::resources::StopSignal;
use crate::search::{Level, Report};
use crate::study::{Effort, page, review};

pub const NO_TABLE: &str = "This table has expired, or the server has been restarted.";
/// A stone that lands at once is hard to notice.
const PAUSE_BEFORE_A_MOVE: Duration = Duration::from_millis(250);

pub struct Room {
    /// Whom the table and the computer's moves are counted against.
    host: Visitor,
    state: Mutex<State>,
    /// Ticks at every change. It holds false once the table has expired.
    changes: watch::Sender<bool>,
    engines: Arc<Engines>,
    /// Held by the one hint, analysis or review that a table may have under way, until its
    /// search ends, even if the asker has left. It keeps the last review and its version.
    helper: Arc<tokio::sync::Mutex<Option<(u64, String)>>>,
}

struct State {
    session: GameSession,
    pages: Vec<Arc<Page>>,
    touched: Instant,
    /// Ends the thinking about the table's current version.
    thinking: StopSignal,
    /// The task that makes the computer's move, which may still be queueing for an engine.
    answer: Option<JoinHandle<Option<()>>>,
}

/// An open page.
struct Page {
    /// A watcher's is empty.
    key: String,
    claim: Claim,
}

impl State {
    fn stop_thinking(&mut self) {
        std::mem::take(&mut self.thinking).stop();
        self.answer.take().inspect(|task| task.abort());
    }
}

impl Room {
    pub fn new(session: GameSession, host: Visitor, engines: Arc<Engines>) -> Self {
        let (pages, touched, thinking) = (Vec::new(), Instant::now(), StopSignal::default());
        let state = Mutex::new(State { session, pages, touched, thinking, answer: None });
        Self { host, state, changes: watch::Sender::new(true), engines, helper: Default::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self) {
        self.changes.send_modify(|_| {});
    }

    fn read<T>(&self, read: impl FnOnce(&GameSession) -> T) -> T {
        read(&self.state().session)
    }

    /// Changes the table, tells every page, and lets the computer move if it is its turn.
    pub fn change(
        self: &Arc<Self>,
        change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut state = self.state();
        let before = state.session.version;
        change(&mut state.session)?;
        state.touched = Instant::now();
        if state.session.version != before {
            state.stop_thinking();
            if let Some(&Seat::Computer(level)) =
                state.session.turn().map(|seat| &state.session.seats[seat])
            {
                state.answer =
                    Some(tokio::spawn(Arc::clone(self).answer(level, state.session.version)));
            }
        }
        self.announce();
        Ok(())
    }

    async fn answer(self: Arc<Self>, level: Level, version: u64) -> Option<()> {
        let pause = tokio::time::sleep(PAUSE_BEFORE_A_MOVE);
        let permit = self.engines.for_move(self.host, level).await?;
        let (board, stop_signal) = {
            let state = Some(self.state()).filter(|state| state.session.version == version)?;
            (state.session.game.board().clone(), state.thinking.clone())
        };
        let fallback = Report::guess(&board);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(getrandom::u64().unwrap_or(version));
        let search = permit.search(FULL_STRENGTH_TIME, stop_signal, move |engine, limits| {
            let perfect = (level == Level::Full)
                .then(|| perfect_move(&board, board.moves(), limits.excluded));
            perfect.flatten().or_else(|| engine.play(level, &board, &limits, &mut random))
        });
        let point = search.await.or(fallback)?.best();
        pause.await;
        self.change(|session| session.play_for_computer(point, version)).ok()
    }

    pub async fn advise(
        &self,
        key: &str,
        asker: Visitor,
        advice: Advice,
    ) -> Result<Value, Refusal> {
        self.read(|session| session.may_have_help(key))?;
        let helper = Arc::clone(&self.helper).lock_owned().await;
        let (board, version, stop_signal) = {
            let state = self.state();
            state.session.may_move(key)?;
            (state.session.game.board().clone(), state.session.version, state.thinking.clone())
        };
        let search = self.engines.for_help(asker)?.search(
            ADVICE_TIME,
            stop_signal,
            move |engine, limits| {
                let _helper = helper;
                advice.give(engine, &board, limits, version)
            },
        );
        search.await.ok_or_else(|| "The engine has no advice.".into())
    }

    /// The finished game, and the version of the table that has it.
    pub fn record(&self) -> Result<(Record, u64), Refusal> {
        self.read(|session| Ok((session.record(today().to_string())?, session.version)))
    }

    /// The review page of the finished game. It is made once, however many ask.
    pub async fn review(&self, asker: Visitor) -> Result<String, Refusal> {
        let (game, version) = self.record()?;
        require(!game.moves.is_empty(), "There are no moves to review.")?;
        let mut helper = Arc::clone(&self.helper).lock_owned().await;
        if let Some((_, page)) = helper.as_ref().filter(|review| review.0 == version) {
            return Ok(page.clone());
        }
        let effort = Effort {
            time: REVIEW_TIME,
            nodes: None,
            stop_signal: StopSignal::default(),
            clock: Instant::now().into(),
        };
        let search = self.engines.for_help(asker)?.search(
            REVIEW_TIME,
            StopSignal::default(),
            move |engine, _| {
                let page = page::html(&game, &review::review(engine, &game, &effort, || {}).ok()?);
                *helper = Some((version, page.clone()));
                Some(page)
            },
        );
        search.await.ok_or_else(|| "The review failed.".into())
    }

    pub fn view(&self, key: &str) -> Value {
        let State { session, pages, .. } = &*self.state();
        let is_present = |seat: &Seat| pages.iter().any(|page| seat.key() == Some(&page.key));
        view::of(session, key, session.seats.each_ref().map(is_present))
    }

    /// Lets a page in. A key that holds no seat makes it a watcher.
    pub fn enter(self: &Arc<Self>, key: &str, visitor: Visitor) -> Result<Visit, Refusal> {
        let mut state = self.state();
        let key =
            if state.session.seats.iter().any(|seat| seat.is_held_by(key)) { key } else { "" };
        let peers = || state.pages.iter().enumerate().filter(|(_, page)| page.key == key);
        if !key.is_empty() {
            let full = format!("A table has room for {PAGES_OF_A_PLAYER} pages for one player.");
            require(peers().count() < PAGES_OF_A_PLAYER, &full)?;
        } else if peers().count() >= WATCHERS_AT_A_TABLE {
            let claims = peers().map(|(place, page)| (place, page.claim));
            let loser = share::gives_way(claims, visitor, WATCHER_SHARE).ok_or_else(no_place)?;
            state.pages.swap_remove(loser);
        }
        let claim = Claim { visitor, usage: Usage::Active, since: Instant::now() };
        let page = Arc::new(Page { key: key.into(), claim });
        state.pages.push(Arc::clone(&page));
        let changes = self.changes.subscribe();
        self.announce();
        Ok(Visit { room: Arc::clone(self), page, changes })
    }

    pub fn claim(&self) -> Claim {
        let state = self.state();
        let usage = match state.session.version {
            _ if !state.pages.is_empty() => Usage::Active,
            0 => Usage::Unused,
            _ => Usage::Paused,
        };
        Claim { visitor: self.host, usage, since: state.touched }
    }

    /// When the table is to end, unless someone acts at it.
    pub fn expiry(&self) -> Instant {
        let Claim { usage, since, .. } = self.claim();
        let is_unwanted = usage == Usage::Unused && !self.read(GameSession::is_remote);
        since + if is_unwanted { UNUSED_TABLE } else { IDLE_TABLE }
    }

    /// Ends the table, and tells its pages.
    pub fn close(&self) {
        self.state().stop_thinking();
        self.changes.send_replace(false);
    }
}

fn no_place() -> Refusal {
    format!("A table has room for {WATCHERS_AT_A_TABLE} watchers.")
}

/// A page's stay at a table.
pub struct Visit {
    pub room: Arc<Room>,
    pub changes: watch::Receiver<bool>,
    page: Arc<Page>,
}

impl Visit {
    pub fn key(&self) -> &str {
        &self.page.key
    }

    pub fn visitor(&self) -> Visitor {
        self.page.claim.visitor
    }

    /// Fails once the table has ended, or the page has given way to another watcher.
    pub fn check(&self) -> Result<(), Refusal> {
        require(*self.changes.borrow(), NO_TABLE)?;
        let is_in = self.room.state().pages.iter().any(|page| Arc::ptr_eq(page, &self.page));
        is_in.then_some(()).ok_or_else(no_place)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let State { pages, touched, .. } = &mut *self.room.state();
        // A player's reload must not find the table gone.
        if !self.key().is_empty() {
            *touched = Instant::now();
        }
        pages.retain(|page| !Arc::ptr_eq(page, &self.page));
        self.room.announce();
    }
}
