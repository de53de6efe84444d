//! The tables and their finished games, in SQLite. A change is written before anybody is told of
//! it, and starts from what the file has, so a second server on the file can undo nothing.

use std::fs::DirBuilder;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, anyhow};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::limits::*;
use super::visitor::Visitor;
use crate::book::{self, file};
use crate::play::{GameSession, Refusal};
use crate::study::sheet::Sheet;
use crate::study::text::{Text, text};

const FILE: &str = "tables.sqlite";
/// `host` and `guest` are the seats' keys, `time` is that of the last change in seconds since 1970,
/// and `session` and `sheet` are JSON.
const FORMAT: file::Format = file::Format {
    magic: *b"KayT",
    version: 1,
    schema: "
        CREATE TABLE tables (token TEXT PRIMARY KEY, host TEXT, guest TEXT, visitor INTEGER,
            is_used INTEGER, time INTEGER, session TEXT);
        CREATE TABLE games (token TEXT, round INTEGER, host TEXT, guest TEXT, visitor INTEGER,
            time INTEGER, sheet TEXT, UNIQUE (token, round));
        CREATE TABLE owner (key TEXT);
        CREATE INDEX tables_of_host ON tables (host);
        CREATE INDEX tables_of_guest ON tables (guest);
        CREATE INDEX games_of_host ON games (host);
        CREATE INDEX games_of_guest ON games (guest);",
};
/// How long a move waits for another server's.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Store {
    connection: Mutex<Connection>,
    /// The secret in the owner's link. It lasts as long as the file.
    pub owner_key: String,
    /// The most tables, and the most games.
    capacity: [usize; 2],
}

#[derive(serde::Serialize)]
pub struct Finished {
    id: i64,
    time: i64,
    game: Sheet,
}

pub fn no_table() -> Refusal {
    text!("This table has ended, or never was.")
}

/// The details go to the log, since they may name the server's files.
impl From<rusqlite::Error> for Text {
    fn from(error: rusqlite::Error) -> Self {
        log::error!("cannot use {FILE}: {error}");
        text!("The server cannot read or save its tables.")
    }
}

fn parse<T: DeserializeOwned>(json: String) -> rusqlite::Result<T> {
    serde_json::from_str(&json)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

impl Store {
    /// Opens the store in `folder`, and makes both if they are missing.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let (mut builder, path) = (DirBuilder::new(), folder.join(FILE));
        // The file has the players' keys.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let mut options = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.append(true).create(true).open(&path).context(FILE)?;
        let connection = file::open(&path, &FORMAT, false).map_err(|error| match error {
            book::Error::Foreign | book::Error::Damaged => {
                anyhow!("{FILE} is damaged, or not Kaya's")
            }
            book::Error::Newer(version) => {
                anyhow!("{FILE} is of version {version}, which needs a newer Kaya")
            }
            other => anyhow!(other).context(FILE),
        })?;
        connection.busy_timeout(PATIENCE)?;

        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("no random bytes: {error}"))?;
        let sql = "INSERT INTO owner SELECT ? WHERE NOT EXISTS (SELECT 1 FROM owner)";
        connection.execute(sql, [format!("{:032x}", u128::from_le_bytes(secret))]).context(FILE)?;
        let owner_key = connection.query_row("SELECT key FROM owner", [], |row| row.get(0))?;
        Ok(Self { connection: connection.into(), owner_key, capacity: [TABLES, GAMES] })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a table, unless there is one with this token.
    pub fn add(
        &self,
        token: &str,
        session: &GameSession,
        host: Visitor,
        now: i64,
    ) -> Result<(), Refusal> {
        // Sixteen bits tell visitors apart well enough, and keep their addresses off the disk.
        let visitor = crc32fast::hash(host.to_string().as_bytes()) as u16;
        let ([host, guest], connection) = (keys(session), self.connection());
        // An invitation may wait an hour for its guest before it counts as unused.
        let worth = format!("(is_used OR time > {}) DESC, time DESC", now - 3600);
        make_room(&connection, "tables", &worth, self.capacity[0])?;
        let sql = "INSERT OR IGNORE INTO tables VALUES (?, ?, ?, ?, 0, ?, ?)";
        let row = params![token, host, guest, visitor, now, json!(session).to_string()];
        connection.prepare_cached(sql)?.execute(row)?;
        Ok(())
    }

    pub fn table(&self, token: &str) -> Result<GameSession, Refusal> {
        load(&self.connection(), token)
    }

    /// Changes a table, and returns it. A round is among the games while it has a result.
    pub fn change(
        &self,
        token: &str,
        now: i64,
        change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>,
    ) -> Result<GameSession, Refusal> {
        let mut connection = self.connection();
        let whole = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut session = load(&whole, token)?;
        let (old, was_over, round) = (json!(session), session.result().is_some(), session.round);
        change(&mut session)?;
        let ([host, guest], json) = (keys(&session), json!(session));
        if json == old {
            return Ok(session);
        }
        // Naming an indexed column would write its index at every move.
        let sql = "UPDATE tables SET guest = ?2 WHERE token = ?1 AND guest IS NOT ?2";
        whole.prepare_cached(sql)?.execute(params![token, guest])?;
        let sql = "UPDATE tables SET is_used = 1, time = ?, session = ? WHERE token = ?";
        whole.prepare_cached(sql)?.execute(params![now, json.to_string(), token])?;
        match (was_over, session.result().is_some()) {
            (false, true) if !session.game.moves().is_empty() => {
                make_room(&whole, "games", "time DESC", self.capacity[1])?;
                let sql = "INSERT OR REPLACE INTO games
                    SELECT token, ?, ?, ?, visitor, time, ? FROM tables WHERE token = ?";
                let sheet = json!(session.sheet()).to_string();
                whole.execute(sql, params![round as i64, host, guest, sheet, token])?;
            }
            (true, false) if session.round == round => {
                let sql = "DELETE FROM games WHERE token = ? AND round = ?";
                whole.execute(sql, params![token, round as i64])?;
            }
            _ => {}
        }
        whole.commit()?;
        Ok(session)
    }

    /// The tables at which `key` has played or invited somebody, with their tokens, latest first.
    pub fn tables_of(&self, key: &str) -> Result<Vec<(String, GameSession)>, Refusal> {
        let sql = "SELECT token, session FROM tables WHERE (host = ?1 OR guest = ?1)
            AND (is_used OR session -> '$.seats[1]' = '\"empty\"') ORDER BY time DESC LIMIT ?2";
        let connection = self.connection();
        let mut query = connection.prepare_cached(sql)?;
        let rows = query
            .query_map(params![key, LISTED as i64], |row| Ok((row.get(0)?, parse(row.get(1)?)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The finished games of `key`, latest first, from the one before the game with this id.
    pub fn games_of(&self, key: &str, before: Option<i64>) -> Result<Vec<Finished>, Refusal> {
        let sql = "SELECT rowid, time, sheet FROM games WHERE host = ?1 AND rowid < ?2
            UNION SELECT rowid, time, sheet FROM games WHERE guest = ?1 AND rowid < ?2
            ORDER BY 1 DESC LIMIT ?3";
        let connection = self.connection();
        let mut query = connection.prepare_cached(sql)?;
        let rows = query
            .query_map(params![key, before.unwrap_or(i64::MAX), LISTED as i64], |row| {
                Ok(Finished { id: row.get(0)?, time: row.get(1)?, game: parse(row.get(2)?)? })
            })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Deletes what has been kept for its time.
    pub fn sweep(&self, now: i64) -> Result<(), Refusal> {
        let [unused, idle, old] =
            [UNUSED_TABLE_DAYS, TABLE_DAYS, GAME_DAYS].map(|days| now - days * 86_400);
        let connection = self.connection();
        connection
            .execute("DELETE FROM tables WHERE time <= iif(is_used, ?, ?)", [idle, unused])?;
        connection.execute("DELETE FROM games WHERE time <= ?", [old])?;
        Ok(())
    }
}

fn keys(session: &GameSession) -> [Option<&str>; 2] {
    session.seats.each_ref().map(|seat| seat.key())
}

fn load(connection: &Connection, token: &str) -> Result<GameSession, Refusal> {
    let mut query = connection.prepare_cached("SELECT session FROM tables WHERE token = ?")?;
    query.query_row([token], |row| parse(row.get(0)?)).optional()?.ok_or_else(no_table)
}

/// A table of the database that is at its `capacity` loses a hundredth of its rows: those that come
/// last by `worth` of the visitors that have the most. So nobody's flood pushes out another's games.
fn make_room(
    connection: &Connection,
    name: &str,
    worth: &str,
    capacity: usize,
) -> rusqlite::Result<()> {
    let count = format!("SELECT count(*) FROM {name}");
    if connection.query_row(&count, [], |row| row.get::<_, i64>(0))? as usize >= capacity {
        let rank = format!("row_number() OVER (PARTITION BY visitor ORDER BY {worth}, rowid DESC)");
        let last = format!("SELECT rowid FROM {name} ORDER BY {rank} DESC, time LIMIT ?");
        let sql = format!("DELETE FROM {name} WHERE rowid IN ({last})");
        connection.execute(&sql, [capacity.div_ceil(100) as i64])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::{Action, Presence, Wish};

    const DAY: i64 = 86_400;

    fn add(store: &Store, token: &str, host: u8) {
        add_at(store, token, host, 0);
    }

    fn add_at(store: &Store, token: &str, host: u8, now: i64) {
        let wish =
            json!({ "rule": "renju", "size": "15", "opponent": "friend", "names": ["Ann", "Bo"] });
        let session = serde_json::from_value::<Wish>(wish).unwrap().grant("a").unwrap();
        store.add(token, &session, Visitor::at([192, 0, 2, host].into()), now).unwrap();
    }

    /// Plays a round of one move.
    fn finish_round(store: &Store, token: &str) {
        let GameSession { version, round, .. } = store.table(token).unwrap();
        let point = "h8".parse().unwrap();
        for action in
            [Action::Move { point, version }, Action::Resign { round }, Action::Next { round }]
        {
            store.change(token, 0, |session| session.act("a", &action, Presence::Here)).unwrap();
        }
    }

    #[test]
    fn tables_and_games_are_kept_for_their_days() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        ["unused", "used"].into_iter().for_each(|token| add(&store, token, 1));
        finish_round(&store, "used");
        let kept_after = |days: i64, seconds: i64| {
            store.sweep(days * DAY + seconds).unwrap();
            let [unused, used] = ["unused", "used"].map(|token| store.table(token).is_ok());
            [unused, used, store.games_of("a", None).unwrap().len() == 1]
        };
        for (gone, days) in [UNUSED_TABLE_DAYS, TABLE_DAYS, GAME_DAYS].into_iter().enumerate() {
            assert_eq!(kept_after(days, -1), [0, 1, 2].map(|place| place >= gone));
            assert_eq!(kept_after(days, 0), [0, 1, 2].map(|place| place > gone));
        }
    }

    #[test]
    fn a_flood_pushes_out_only_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { capacity: [4, 4], ..Store::open(folder.path()).unwrap() };
        add(&store, "quiet", 1);
        finish_round(&store, "quiet");
        add(&store, "played", 2);
        (0..9).for_each(|_| finish_round(&store, "played"));
        (0..9).for_each(|number| add_at(&store, &number.to_string(), 2, number * DAY));
        let kept = ["quiet", "played", "6", "7", "8"].map(|token| store.table(token).is_ok());
        assert_eq!(kept, [true, true, false, true, true]);
        let sql = "SELECT count(*), count(DISTINCT visitor) FROM games";
        let counts =
            store.connection().query_row(sql, [], |row| Ok([row.get::<_, u8>(0)?, row.get(1)?]));
        assert_eq!(counts, Ok([4, 2]));
    }

    #[test]
    fn a_new_table_finds_room_among_used_ones() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { capacity: [3, 9], ..Store::open(folder.path()).unwrap() };
        for token in ["1", "2", "3"] {
            add(&store, token, 1);
            finish_round(&store, token);
        }
        ["4", "5"].into_iter().for_each(|token| add_at(&store, token, 1, DAY));
        let kept = ["1", "2", "3", "4", "5"].map(|token| store.table(token).is_ok());
        assert_eq!(kept, [false, false, true, true, true]);
    }

    #[test]
    fn games_are_listed_a_page_at_a_time_and_an_undo_takes_one_back() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        add(&store, "t", 1);
        (0..LISTED + 1).for_each(|_| finish_round(&store, "t"));
        let GameSession { version, round, .. } = store.table("t").unwrap();
        let (point, undo) = ("h8".parse().unwrap(), Action::Undo { version: version + 2 });
        for action in [Action::Move { point, version }, Action::Resign { round }, undo] {
            store.change("t", 0, |session| session.act("a", &action, Presence::Here)).unwrap();
        }
        let first = store.games_of("a", None).unwrap();
        let rest = store.games_of("a", first.last().map(|game| game.id)).unwrap();
        assert_eq!([first.len(), rest.len()], [LISTED, 1]);
    }

    #[test]
    fn a_foreign_or_newer_file_is_refused_untouched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        Store::open(folder.path())
            .unwrap()
            .connection()
            .pragma_update(None, "user_version", 2)
            .unwrap();
        for (bytes, cause) in
            [(std::fs::read(&path).unwrap(), "newer Kaya"), (b"notes".into(), "not Kaya's")]
        {
            std::fs::write(&path, &bytes).unwrap();
            let error = Store::open(folder.path()).err().unwrap().to_string();
            assert!(error.contains(cause) && std::fs::read(&path).unwrap() == bytes, "{error}");
        }
    }
}
