//! All that the server has: its stored tables, a room for each that is in use, and its engines.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::clock::now;
use super::engines::Engines;
use super::room::Room;
use super::site::Site;
use super::store::Store;
use crate::play::Refusal;

pub struct Registry {
    pub site: Arc<Site>,
    pub store: Arc<Store>,
    pub engines: Arc<Engines>,
    rooms: Mutex<HashMap<String, Weak<Room>>>,
}

impl Registry {
    pub fn new(site: Arc<Site>, store: Store, engines: Engines) -> Self {
        Self { site, store: store.into(), engines: engines.into(), rooms: Mutex::default() }
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<String, Weak<Room>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The room of a table that is in use.
    pub fn find(&self, token: &str) -> Option<Arc<Room>> {
        self.rooms().get(token)?.upgrade()
    }

    /// The room of any table. It lasts while a page or the computer's search holds it.
    pub fn room(&self, token: &str) -> Result<Arc<Room>, Refusal> {
        if let Some(room) = self.find(token) {
            return Ok(room);
        }
        let room = Arc::new(Room::open(token, Arc::clone(&self.store), Arc::clone(&self.engines))?);
        let mut rooms = self.rooms();
        rooms.retain(|_, room| room.strong_count() > 0);
        rooms.insert(token.into(), Arc::downgrade(&room));
        Ok(room)
    }

    pub async fn sweep_for_ever(self: Arc<Self>) {
        loop {
            // The store has logged any failure, and the next sweep does the same work.
            let _ = self.store.sweep(now());
            tokio::time::sleep(Duration::from_secs(86_400)).await;
        }
    }
}
