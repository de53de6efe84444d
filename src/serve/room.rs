//! A table while it is in use. It tells the pages there of changes, and starts the computer's
//! searches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::caller::Caller;
use super::clock::now;
use super::engines::Engines;
use super::limits::{PAGES_OF_A_PLAYER, WATCHER_SHARE, WATCHERS_AT_A_TABLE};
use super::share::{self, Claim, Usage};
use super::store::Store;
use crate::play::{Action, GameSession, Presence, Refusal, view};
use crate::study::text::text;

/// A stone that lands at once is hard to notice.
const PAUSE_BEFORE_A_MOVE: Duration = Duration::from_millis(250);
/// The computer tries again after this long, if its move could not be saved.
const RETRY: Duration = Duration::from_secs(5);

pub struct Room {
    token: String,
    store: Arc<Store>,
    engines: Arc<Engines>,
    state: Mutex<State>,
    /// Ticks at every change.
    changes: watch::Sender<()>,
}

struct State {
    /// As it was last read or written.
    session: GameSession,
    /// Oldest first.
    pages: Vec<Arc<Page>>,
    /// Whether each seat's holder has said that they are leaving, and has not come back.
    has_left: [bool; 2],
    /// The task that makes the computer's move in a version of the table.
    answer: Option<(u64, JoinHandle<()>)>,
}

/// An open page.
struct Page {
    key: String,
    claim: Claim,
}

impl State {
    fn presence(&self) -> [Presence; 2] {
        [0, 1].map(|seat| match &self.session.seats[seat] {
            holder if self.pages.iter().any(|page| holder.is_held_by(&page.key)) => Presence::Here,
            _ if self.has_left[seat] => Presence::Left,
            _ => Presence::Away,
        })
    }

    fn set_left(&mut self, key: &str, has_left: bool) {
        if let Ok(seat) = self.session.seat_for(key) {
            self.has_left[seat] = has_left;
        }
    }

    /// The page that must go before `newcomer` comes in, if one must.
    fn displaced_by(&self, newcomer: &Page) -> Result<Option<usize>, Refusal> {
        let (pages, is_player) =
            (self.pages.iter().enumerate(), |page: &Page| self.session.seat_for(&page.key).is_ok());
        if is_player(newcomer) {
            // The oldest is most likely the far end of a dead connection.
            let mut own = pages.filter(|(_, page)| page.key == newcomer.key).rev();
            return Ok(own.nth(PAGES_OF_A_PLAYER - 1).map(|(place, _)| place));
        }
        let watchers = pages.filter(|(_, page)| !is_player(page));
        if watchers.clone().count() < WATCHERS_AT_A_TABLE {
            return Ok(None);
        }
        let claims = watchers.map(|(place, page)| (place, page.claim));
        share::gives_way(claims, newcomer.claim.visitor, WATCHER_SHARE)
            .map(Some)
            .ok_or_else(no_place)
    }
}

impl Room {
    pub fn open(token: &str, store: Arc<Store>, engines: Arc<Engines>) -> Result<Self, Refusal> {
        let session = store.table(token)?;
        let state = State { session, pages: Vec::new(), has_left: [false; 2], answer: None }.into();
        Ok(Self { token: token.into(), store, engines, state, changes: watch::Sender::new(()) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn act(self: &Arc<Self>, caller: &Caller, action: &Action) -> Result<(), Refusal> {
        let [_, guest] = self.state().presence();
        self.change(caller, |session| session.act(&caller.key, action, guest))
    }

    /// Notes that `key` is going to another table, for the other player to see.
    pub fn leave(&self, key: &str) {
        self.state().set_left(key, true);
        self.changes.send_replace(());
    }

    fn change(
        self: &Arc<Self>,
        caller: &Caller,
        change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.adopt(self.store.change(&self.token, now(), change)?, caller);
        Ok(())
    }

    /// Tells every page of `session`, and lets the computer move on `caller`'s share of the engine.
    fn adopt(self: &Arc<Self>, session: GameSession, caller: &Caller) {
        let mut state = self.state();
        if let Some((_, task)) = state.answer.take_if(|(version, _)| *version != session.version) {
            task.abort();
        }
        if state.answer.is_none() && session.computer_to_move().is_some() {
            let answer = Arc::clone(self).answer(session.clone(), caller.clone());
            state.answer = Some((session.version, tokio::spawn(answer)));
        }
        for seat in [0, 1] {
            state.has_left[seat] &= state.session.seats[seat] == session.seats[seat];
        }
        state.session = session;
        self.changes.send_replace(());
    }

    async fn answer(self: Arc<Self>, session: GameSession, caller: Caller) {
        let (pause, version) = (tokio::time::sleep(PAUSE_BEFORE_A_MOVE), session.version);
        let Some(point) = self.engines.computer_move(session, &caller).await else { return };
        pause.await;
        let play = |session: &mut GameSession| session.play_for_computer(point, version);
        while self.change(&caller, play).is_err() && !self.state().pages.is_empty() {
            tokio::time::sleep(RETRY).await;
        }
    }

    pub fn view(&self, key: &str) -> Value {
        let state = self.state();
        view::of(&state.session, key, state.presence())
    }

    /// Lets a page in. A key that holds no seat makes it a watcher.
    pub fn enter(self: &Arc<Self>, caller: &Caller) -> Result<Visit, Refusal> {
        let claim = Claim { visitor: caller.visitor, usage: Usage::Active, since: Instant::now() };
        let page = Arc::new(Page { key: caller.key.clone(), claim });
        let (session, changes) = (self.store.table(&self.token)?, self.changes.subscribe());
        let mut state = self.state();
        if let Some(place) = state.displaced_by(&page)? {
            state.pages.remove(place);
        }
        state.pages.push(Arc::clone(&page));
        state.set_left(&caller.key, false);
        drop(state);
        self.adopt(session, caller);
        Ok(Visit { room: Arc::clone(self), page, changes })
    }
}

fn no_place() -> Refusal {
    text!("A table has room for {0} watchers.", WATCHERS_AT_A_TABLE)
}

/// A page's stay at a table.
pub struct Visit {
    room: Arc<Room>,
    changes: watch::Receiver<()>,
    page: Arc<Page>,
}

impl Visit {
    /// The table, once it has changed. Changes that a slow page misses are merged. It fails once
    /// the page has given way to another.
    pub async fn next_view(&mut self) -> Result<Value, Refusal> {
        // The room outlives its visits, so this cannot fail.
        let _ = self.changes.changed().await;
        let state = self.room.state();
        match state.pages.iter().any(|page| Arc::ptr_eq(page, &self.page)) {
            true => Ok(view::of(&state.session, &self.page.key, state.presence())),
            false if state.session.seat_for(&self.page.key).is_err() => Err(no_place()),
            false => Err(text!("You have this table open in {0} other pages.", PAGES_OF_A_PLAYER)),
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.room.state().pages.retain(|page| !Arc::ptr_eq(page, &self.page));
        self.room.changes.send_replace(());
    }
}
