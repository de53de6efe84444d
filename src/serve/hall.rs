//! All the tables, each under a token that cannot be guessed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::civil::Date;

use super::engines::Engines;
use super::limits::TABLES;
use super::room::Room;
use super::site::Site;
use super::table::{Refusal, Table, require};
use crate::study::puzzles::{self, Puzzle};

pub const NO_TABLE: &str = "This table has expired, or the server has been restarted.";

pub struct Hall {
    pub site: Site,
    rooms: Mutex<HashMap<String, Arc<Room>>>,
    engines: Arc<Engines>,
    /// The puzzles last asked for. One day's are made at a time.
    puzzles: tokio::sync::Mutex<(Date, Vec<Puzzle>)>,
}

/// 128 bits from the system's source of secrets, in hexadecimal.
pub fn token() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| format!("The system gave no random bytes: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Hall {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            rooms: Mutex::default(),
            engines: Engines::new().into(),
            puzzles: Default::default(),
        }
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<String, Arc<Room>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the table's token.
    pub fn open(&self, table: Table) -> Result<String, Refusal> {
        let (mut rooms, token) = (self.rooms(), token()?);
        let full =
            format!("The server is full: it keeps {TABLES} tables at most. Try again later.");
        require(rooms.len() < TABLES, &full)?;
        rooms.insert(token.clone(), Room::new(table, Arc::clone(&self.engines)).into());
        Ok(token)
    }

    pub fn find(&self, token: &str) -> Option<Arc<Room>> {
        self.rooms().get(token).cloned()
    }

    pub async fn puzzles(&self, date: Date) -> Vec<Puzzle> {
        let mut known = self.puzzles.lock().await;
        if known.0 != date || known.1.is_empty() {
            let made = tokio::task::spawn_blocking(move || puzzles::of_day(date)).await;
            *known = (date, made.unwrap_or_default());
        }
        known.1.clone()
    }

    fn sweep(&self, now: Instant) {
        self.rooms().retain(|_, room| !room.expire(now));
    }

    pub async fn sweep_for_ever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            self.sweep(Instant::now());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::limits::{IDLE_TABLE, UNUSED_TABLE};
    use super::super::table::Seat;
    use super::*;
    use crate::game::{Rule, Size};
    use crate::search::Level;

    #[test]
    fn idle_tables_expire_and_make_room() {
        let hall = Hall::new(Site::new("127.0.0.1:1".parse().unwrap(), "", None));
        let open = |other| {
            hall.open(Table::new(Rule::Freestyle, Size::ELEVEN, [Seat::person("Ann", "a")?, other]))
        };
        let (invited, watched) =
            (open(Seat::Empty).unwrap(), open(Seat::Computer(Level::Easy)).unwrap());
        let visit = hall.find(&watched).unwrap().enter("a").unwrap();
        (2..TABLES).for_each(|_| _ = open(Seat::Computer(Level::Easy)).unwrap());
        assert!(open(Seat::Empty).unwrap_err().starts_with("The server is full"));

        hall.sweep(Instant::now() + UNUSED_TABLE);
        assert!(
            hall.rooms().len() == 2 && hall.find(&invited).is_some() && *visit.changes.borrow()
        );
        hall.sweep(Instant::now() + IDLE_TABLE);
        assert!(hall.rooms().is_empty() && !*visit.changes.borrow());
    }
}
