//! The tables and their finished games, in SQLite. A change is written before anybody is told of
//! it, and the file is the only copy that counts, so several servers can share one.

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
        CREATE TABLE games (host TEXT, guest TEXT, visitor INTEGER, time INTEGER, sheet TEXT);
        CREATE TABLE owner (key TEXT);
        CREATE INDEX tables_of_host ON tables (host);
        CREATE INDEX tables_of_guest ON tables (guest);
        CREATE INDEX tables_of_visitor ON tables (visitor);
        CREATE INDEX games_of_host ON games (host);
        CREATE INDEX games_of_guest ON games (guest);
        CREATE INDEX games_of_visitor ON games (visitor);",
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
        let sql = "INSERT OR IGNORE INTO tables VALUES (?, ?, ?, ?, 0, ?, ?)";
        let row = params![token, host, guest, visitor, now, json!(session).to_string()];
        connection.prepare_cached(sql)?.execute(row)?;
        Ok(trim(&connection, "tables", "is_used, time", self.capacity[0])?)
    }

    pub fn table(&self, token: &str) -> Result<GameSession, Refusal> {
        load(&self.connection(), token)
    }

    /// Changes a table, keeps its game if that ends, and returns the table.
    pub fn change(
        &self,
        token: &str,
        now: i64,
        change: impl FnOnce(&mut GameSession) -> Result<(), Refusal>,
    ) -> Result<GameSession, Refusal> {
        let mut connection = self.connection();
        let whole = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut session = load(&whole, token)?;
        let finished = session.change(change)?;
        let ([host, guest], json) = (keys(&session), json!(session).to_string());
        // Naming an indexed column would write its index at every move.
        let sql = "UPDATE tables SET guest = ?2 WHERE token = ?1 AND guest IS NOT ?2";
        whole.prepare_cached(sql)?.execute(params![token, guest])?;
        let sql = "UPDATE tables SET is_used = 1, time = ?, session = ? WHERE token = ?";
        whole.prepare_cached(sql)?.execute(params![now, json, token])?;
        if let Some(sheet) = finished {
            let sql = "INSERT INTO games SELECT ?, ?, visitor, ?, ? FROM tables WHERE token = ?";
            whole.execute(sql, params![host, guest, now, json!(sheet).to_string(), token])?;
            trim(&whole, "games", "time", self.capacity[1])?;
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

    /// The finished games of `key` with their times, latest first, after the first `skipped`.
    pub fn games_of(&self, key: &str, skipped: u32) -> Result<Vec<(i64, Sheet)>, Refusal> {
        let sql = "SELECT time, sheet FROM games WHERE rowid IN (SELECT rowid FROM games
            WHERE host = ?1 UNION SELECT rowid FROM games WHERE guest = ?1
            ORDER BY rowid DESC LIMIT ?2 OFFSET ?3) ORDER BY rowid DESC";
        let connection = self.connection();
        let mut query = connection.prepare_cached(sql)?;
        let rows = query.query_map(params![key, LISTED as i64, skipped], |row| {
            Ok((row.get(0)?, parse(row.get(1)?)?))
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

/// Past its `capacity`, a table of the database loses the first row, in `order`, of the visitor
/// that has the most. So nobody's flood pushes out another's games.
fn trim(connection: &Connection, name: &str, order: &str, capacity: usize) -> rusqlite::Result<()> {
    let count: i64 =
        connection.query_row(&format!("SELECT count(*) FROM {name}"), [], |row| row.get(0))?;
    if count as usize > capacity {
        let greediest =
            format!("SELECT visitor FROM {name} GROUP BY 1 ORDER BY count(*) DESC, min(rowid)");
        let first = format!(
            "SELECT rowid FROM {name} WHERE visitor = ({greediest} LIMIT 1) ORDER BY {order}, rowid"
        );
        connection.execute(&format!("DELETE FROM {name} WHERE rowid = ({first} LIMIT 1)"), [])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::{Action, Presence, Wish};

    const DAY: i64 = 86_400;

    fn add(store: &Store, token: &str, host: u8) {
        let wish =
            json!({ "rule": "renju", "size": "15", "opponent": "friend", "names": ["Ann", "Bo"] });
        let session = serde_json::from_value::<Wish>(wish).unwrap().grant("a").unwrap();
        store.add(token, &session, Visitor::at([192, 0, 2, host].into()), 0).unwrap();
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
            [unused, used, store.games_of("a", 0).unwrap().len() == 1]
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
        (0..9).for_each(|number| add(&store, &number.to_string(), 2));
        let kept = ["quiet", "played", "6", "7", "8"].map(|token| store.table(token).is_ok());
        assert_eq!(kept, [true, true, false, true, true]);
        let sql = "SELECT count(*), count(DISTINCT visitor) FROM games";
        let counts =
            store.connection().query_row(sql, [], |row| Ok([row.get::<_, u8>(0)?, row.get(1)?]));
        assert_eq!(counts, Ok([4, 2]));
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
