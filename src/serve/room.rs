//! A table that several connections share, with the computer's part in it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;
use tokio::sync::watch;

use super::advice::Advice;
use super::engines::Engines;
use super::limits::*;
use super::table::{Refusal, Seat, Table, require};
use super::view;
use crate::budget::Interrupt;
use crate::search::{Level, Report};
use crate::study::{Effort, page, review};

/// A stone that lands at once is hard to notice.
const PAUSE_BEFORE_A_MOVE: Duration = Duration::from_millis(250);

pub struct Room {
    state: Mutex<State>,
    /// Ticks at every change. It holds false once the table has expired.
    changes: watch::Sender<bool>,
    engines: Arc<Engines>,
    /// Held by the one hint, analysis or review that a table may have under way, until its
    /// search ends, even if the asker has left.
    helper: Arc<tokio::sync::Mutex<()>>,
}

struct State {
    table: Table,
    /// The key of each open page. A watcher's is empty.
    visitors: Vec<String>,
    touched: Instant,
    /// Ends the thinking about the table's current version.
    thinking: Interrupt,
}

impl Room {
    pub fn new(table: Table, engines: Arc<Engines>) -> Self {
        let (visitors, touched, thinking) = (Vec::new(), Instant::now(), Interrupt::default());
        let state = Mutex::new(State { table, visitors, touched, thinking });
        Self { state, changes: watch::Sender::new(true), engines, helper: Default::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self) {
        self.changes.send_modify(|_| {});
    }

    pub fn read<T>(&self, read: impl FnOnce(&Table) -> T) -> T {
        read(&self.state().table)
    }

    /// Changes the table, tells every page, and lets the computer move if it is its turn.
    pub fn change(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Table) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut state = self.state();
        let before = state.table.version;
        change(&mut state.table)?;
        state.touched = Instant::now();
        if state.table.version != before {
            std::mem::take(&mut state.thinking).limit_to(Duration::ZERO);
            if let Some(&Seat::Computer(level)) =
                state.table.turn().map(|seat| &state.table.seats[seat])
            {
                tokio::spawn(Arc::clone(self).answer(level, state.table.version));
            }
        }
        self.announce();
        Ok(())
    }

    async fn answer(self: Arc<Self>, level: Level, version: u64) -> Option<()> {
        let pause = tokio::time::sleep(PAUSE_BEFORE_A_MOVE);
        let turn = self.engines.for_move(level).await?;
        let (board, interrupt) = {
            let state = Some(self.state()).filter(|state| state.table.version == version)?;
            (state.table.board.clone(), state.thinking.clone())
        };
        let fallback = Report::guess(&board);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(getrandom::u64().unwrap_or(version));
        let search = turn.run(FULL_STRENGTH_TIME, interrupt, move |engine, limits| {
            engine.play(level, &board, &limits, &mut random)
        });
        let point = search.await.or(fallback)?.best();
        pause.await;
        let play =
            |table: &mut Table| require(table.version == version, "").map(|()| table.place(point));
        self.change(play).ok()
    }

    pub async fn advise(&self, key: &str, advice: Advice) -> Result<Value, Refusal> {
        self.read(|table| table.may_have_help(key))?;
        let helper = Arc::clone(&self.helper).lock_owned().await;
        let (board, version, interrupt) = {
            let state = self.state();
            state.table.may_move(key)?;
            (state.table.board.clone(), state.table.version, state.thinking.clone())
        };
        let search = self.engines.for_help()?.run(ADVICE_TIME, interrupt, move |engine, limits| {
            let _helper = helper;
            advice.give(engine, &board, limits, version)
        });
        search.await.ok_or_else(|| "The engine has no advice.".into())
    }

    /// The review page of the finished game.
    pub async fn review(&self) -> Result<String, Refusal> {
        let game = self.read(Table::record)?;
        require(!game.moves.is_empty(), "There are no moves to review.")?;
        let helper = Arc::clone(&self.helper).lock_owned().await;
        let effort = Effort { time: REVIEW_TIME, nodes: None, interrupt: Interrupt::default() };
        let search =
            self.engines.for_help()?.run(REVIEW_TIME, Interrupt::default(), move |engine, _| {
                let _helper = helper;
                Some(page::html(&game, &review::review(engine, &game, &effort, || {})))
            });
        search.await.ok_or_else(|| "The review failed.".into())
    }

    pub fn view(&self, key: &str) -> Value {
        let State { table, visitors, .. } = &*self.state();
        let is_present = |seat: &Seat| visitors.iter().any(|visitor| seat.key() == Some(visitor));
        view::of(table, key, table.seats.each_ref().map(is_present))
    }

    /// Lets a page in. A key that holds no seat makes it a watcher.
    pub fn enter(self: &Arc<Self>, key: &str) -> Result<Visit, Refusal> {
        let mut state = self.state();
        let key = if state.table.seats.iter().any(|seat| seat.is_held_by(key)) { key } else { "" };
        let (limit, who) = match key {
            "" => (WATCHERS_AT_A_TABLE, "watchers"),
            _ => (PAGES_OF_A_PLAYER, "pages for one player"),
        };
        let count = state.visitors.iter().filter(|visitor| *visitor == key).count();
        require(count < limit, &format!("A table has room for {limit} {who}."))?;
        state.visitors.push(key.into());
        let changes = self.changes.subscribe();
        self.announce();
        Ok(Visit { room: Arc::clone(self), key: key.into(), changes })
    }

    /// Ends the table if it has been idle for too long at `now`, and says whether it did.
    pub fn expire(&self, now: Instant) -> bool {
        let state = self.state();
        let is_unused =
            state.visitors.is_empty() && state.table.version == 0 && !state.table.is_remote();
        let has_expired = now >= state.touched + if is_unused { UNUSED_TABLE } else { IDLE_TABLE };
        self.changes.send_if_modified(|is_open| {
            *is_open = !has_expired;
            has_expired
        })
    }
}

/// One open page.
pub struct Visit {
    pub room: Arc<Room>,
    pub key: String,
    pub changes: watch::Receiver<bool>,
}

impl Drop for Visit {
    fn drop(&mut self) {
        let State { visitors, touched, .. } = &mut *self.room.state();
        // A player's reload must not find the table gone.
        if !self.key.is_empty() {
            *touched = Instant::now();
        }
        visitors.iter().position(|key| *key == self.key).map(|place| visitors.swap_remove(place));
        self.room.announce();
    }
}
