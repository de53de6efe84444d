//! The prover's own tables: the strategies that it has found, and the moves that it is trying.
//!
//! They are made when the prover first writes, so most books lack them.

use rusqlite::{Connection, TransactionBehavior};

#[cfg(feature = "tools")]
use rusqlite::{OptionalExtension, Params};

use super::error::Error;
use super::store::Book;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS strategies (
        position BLOB NOT NULL UNIQUE, ghosts INTEGER NOT NULL, strategy BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS attempts (
        hash INTEGER PRIMARY KEY, nodes INTEGER NOT NULL, attack TEXT NOT NULL);";

/// A strategy with fewer ghosts serves more of the ways into its position.
const STORE_STRATEGY: &str = "INSERT INTO strategies VALUES (?, ?, ?) ON CONFLICT DO UPDATE
    SET ghosts = excluded.ghosts, strategy = excluded.strategy WHERE excluded.ghosts <= ghosts";
const STORE_ATTEMPT: &str = "INSERT INTO attempts VALUES (?, ?, ?) ON CONFLICT DO UPDATE
    SET nodes = excluded.nodes, attack = excluded.attack WHERE excluded.nodes >= nodes";

impl Book {
    /// Adds the prover's tables of `other` to this book's, all or none.
    pub(super) fn merge_strategies(&self, other: &Self) -> Result<(), Error> {
        use rusqlite::types::Value;
        if std::ptr::eq(self, other) || !has_tables(&other.connection())? {
            return Ok(());
        }
        let (source, mut target) = (other.connection(), self.connection());
        let transaction = target.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(SCHEMA)?;
        for (table, store) in [("strategies", STORE_STRATEGY), ("attempts", STORE_ATTEMPT)] {
            let mut query = source.prepare(&format!("SELECT * FROM {table}"))?;
            for row in query.query_map([], |row| <(Value, Value, Value)>::try_from(row))? {
                transaction.prepare_cached(store)?.execute(row?)?;
            }
        }
        Ok(transaction.commit()?)
    }
}

#[cfg(feature = "tools")]
impl Book {
    /// Makes the tables, unless the book is read-only. Returns whether it has them.
    pub(super) fn prepare_strategies(&self) -> Result<bool, Error> {
        if !self.is_read_only() {
            self.connection().execute_batch(SCHEMA)?;
        }
        has_tables(&self.connection())
    }

    /// The file of the strategy for the position with this [key](super::Position::key).
    pub(super) fn strategy_file(&self, key: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let connection = self.connection();
        let mut query =
            connection.prepare_cached("SELECT strategy FROM strategies WHERE position = ?")?;
        Ok(query.query_row([key], |row| row.get(0)).optional()?)
    }

    pub(super) fn store_strategy(
        &self,
        key: &[u8],
        ghosts: usize,
        file: &[u8],
    ) -> Result<(), Error> {
        self.store(STORE_STRATEGY, (key, ghosts as i64, file))
    }

    /// The nodes of the last search of the position with this hash, and the move chosen.
    pub(super) fn attempt_row(&self, hash: u64) -> Result<Option<(u64, String)>, Error> {
        let connection = self.connection();
        let mut query =
            connection.prepare_cached("SELECT nodes, attack FROM attempts WHERE hash = ?")?;
        let row =
            query.query_row([hash as i64], |row| <(i64, String)>::try_from(row)).optional()?;
        Ok(row.map(|(nodes, attack)| (nodes.max(1) as u64, attack)))
    }

    pub(super) fn store_attempt(&self, hash: u64, nodes: u64, attack: &str) -> Result<(), Error> {
        self.store(STORE_ATTEMPT, (hash as i64, nodes as i64, attack))
    }

    fn store(&self, sql: &str, row: impl Params) -> Result<(), Error> {
        self.connection().prepare_cached(sql)?.execute(row)?;
        Ok(())
    }
}

fn has_tables(connection: &Connection) -> Result<bool, Error> {
    Ok(connection.table_exists(None, "attempts")?)
}
