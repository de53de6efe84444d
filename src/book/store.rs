//! Reading and writing positions.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, MAIN_DB, Transaction, TransactionBehavior};

use super::batch::Batch;
use super::block::Cursor;
use super::encoding::{decode, encode};
use super::entry::Entry;
use super::error::Error;
use super::file;
use super::ledger::{self, Played};
use super::position::{Orientation, Position};
use super::table::{Rewriter, block_of, next_block};
use crate::game::Point;

/// An open book. Other programs may have the same file open: readers never wait, and writers take
/// turns. What has been written survives a kill.
///
/// Threads may share one, and then take turns at everything. To read at once, each opens its own.
pub struct Book {
    connection: Mutex<Connection>,
    is_read_only: bool,
}

impl Book {
    /// Opens the book at `path`, and makes it if the file is missing or empty. A book that may not
    /// be written opens for reading. Any other file is refused untouched.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::new(file::open(path, &file::BOOK, false)?, false)
    }

    /// Opens a book that exists, and refuses to change it.
    pub fn open_read_only(path: &Path) -> Result<Self, Error> {
        Self::new(file::open(path, &file::BOOK, true)?, true)
    }

    /// An empty book that is gone when it is dropped. It moves to a temporary file as it grows.
    pub fn temporary() -> Result<Self, Error> {
        Self::new(file::open_temporary()?, false)
    }

    fn new(connection: Connection, is_read_only: bool) -> Result<Self, Error> {
        let is_read_only = is_read_only || connection.is_readonly(MAIN_DB)?;
        Ok(Self { connection: connection.into(), is_read_only })
    }

    /// Whether every write would fail.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// The same book, but it refuses every write.
    #[cfg(feature = "tools")]
    pub(super) fn into_read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// Runs `work` as one transaction: no other program writes meanwhile, and a failure or a kill
    /// undoes all of it. No other thread may be using this `Book`.
    #[cfg(feature = "tools")]
    pub(super) fn exclusively<E: From<Error>>(
        &self,
        work: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let run = |sql| self.connection().execute_batch(sql).map_err(Error::from);
        run("BEGIN IMMEDIATE")?;
        work().and_then(|()| Ok(run("COMMIT")?)).inspect_err(|_| _ = run("ROLLBACK"))
    }

    /// The database, for tables beside that of the positions. Nothing else works while it is held.
    pub(super) fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work`, in which a write fails as [`Error::Busy`] rather than wait for another's.
    pub fn without_waiting<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.connection().busy_timeout(Duration::ZERO)?;
        let result = work();
        self.connection().busy_timeout(file::PATIENCE)?;
        result
    }

    /// The number of positions.
    pub fn count(&self) -> Result<u64, Error> {
        let sql = "SELECT positions FROM totals";
        Ok(self.connection().query_row(sql, [], |row| row.get::<_, i64>(0))? as u64)
    }

    /// What is known of `position`, if it is in the book.
    pub fn get(&self, position: &Position) -> Result<Option<Entry>, Error> {
        let mut key = Vec::with_capacity(64);
        let orientation = position.write_key(&mut key);
        find(&mut block_of(&self.connection(), &key)?.1, &key, orientation)
    }

    /// Each move that leads to a position in the book, with that position's entry, row by row.
    /// Mirror images of a move are all there. So are fouls, and a pass is not.
    pub fn children(&self, position: &Position) -> Result<Vec<(Point, Entry)>, Error> {
        let mut connection = self.connection();
        let snapshot = connection.savepoint()?;
        let child = |point| {
            let mut key = Vec::with_capacity(64);
            let orientation = position.after(point).write_key(&mut key);
            (key, orientation, point)
        };
        let points = position.size().points().filter(|&point| position.is_empty(point));
        let mut wanted: Vec<_> = points.map(child).collect();
        // In the order of their keys, most of them are in the same block as the last.
        wanted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (mut cursor, mut end, mut children) = (Cursor::default(), Some(Vec::new()), Vec::new());
        for (key, orientation, point) in wanted {
            if end.as_ref().is_some_and(|end| *end <= key) {
                (cursor, end) = (block_of(&snapshot, &key)?.1, next_block(&snapshot, &key)?);
            }
            children.extend(find(&mut cursor, &key, orientation)?.map(|entry| (point, entry)));
        }
        children.sort_unstable_by_key(|&(point, _)| point);
        Ok(children)
    }

    /// Visits every position, each in one of its mirror images, in the order of their
    /// [keys](Position::key). The visitor may use the book.
    pub fn for_each<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Position, Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        self.for_each_stored(|key, value| {
            let position = Position::from_key(key).ok_or(Error::Damaged)?;
            visit(position, decode_stored(key, value)?.0)
        })
    }

    fn for_each_stored<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let read_block = |key: &[u8]| -> Result<_, Error> {
            let mut connection = self.connection();
            let snapshot = connection.savepoint()?;
            Ok((block_of(&snapshot, key)?.1, next_block(&snapshot, key)?))
        };
        let mut next = Some(Vec::new());
        while let Some(start) = next {
            let mut cursor;
            (cursor, next) = read_block(&start)?;
            while let Some((key, value)) = cursor.pair() {
                // Blocks may have been joined since the last one was read.
                if *key >= *start {
                    visit(key, value)?;
                }
                cursor.advance()?;
            }
        }
        Ok(())
    }

    /// Makes the changes of `batch`, all or none.
    pub fn write(&self, batch: Batch) -> Result<(), Error> {
        self.write_with_games(batch, Vec::new())
    }

    /// The same for a batch that counts `games`.
    pub(super) fn write_with_games(&self, batch: Batch, games: Vec<Played>) -> Result<(), Error> {
        if batch.is_empty() {
            return Ok(());
        }
        self.rewrite(|table| {
            ledger::enter(table.connection, games)?;
            // The key whose changes are being gathered, and its value if it `is_present`.
            let (mut open, mut value, mut is_present) = (Vec::new(), Vec::new(), false);
            batch.drain(|key, entry| {
                if key != open {
                    if is_present {
                        table.put(&open, &value)?;
                    }
                    key.clone_into(&mut open);
                    is_present = table.take(key, &mut value)?;
                }
                if !std::mem::replace(&mut is_present, entry.is_some()) {
                    value.clear();
                }
                entry.map_or(Ok(()), |entry| merge_stored(key, &mut value, entry))
            })?;
            if is_present { table.put(&open, &value) } else { Ok(()) }
        })
    }

    /// Lets `change` do as it likes with a position's entry, which is `None` if it is not in the
    /// book. No other write comes between the reading and the writing, so it must not use the book.
    pub fn edit<T>(
        &self,
        position: &Position,
        change: impl FnOnce(&mut Option<Entry>) -> T,
    ) -> Result<T, Error> {
        let (mut key, mut value) = (Vec::new(), Vec::new());
        let orientation = position.write_key(&mut key);
        self.rewrite(|table| {
            let is_present = table.take(&key, &mut value)?;
            let old = is_present.then(|| decode(&value, orientation).ok_or(Error::Damaged));
            let mut entry = old.transpose()?;
            let answer = change(&mut entry);
            if let Some(entry) = entry {
                value.clear();
                encode(&entry, orientation, &mut value);
                table.put(&key, &value)?;
            }
            Ok(answer)
        })
    }

    /// [Merges](Entry::merge) every position of `other` into this book, all or none. A game
    /// that both have imported counts once.
    pub fn merge(&self, other: &Self) -> Result<(), Error> {
        let ((new, shared), mut batch) = (ledger::compare(self, other)?, Batch::default());
        match shared {
            None => other.for_each_stored(|key, value| batch.add_stored(key, value))?,
            Some(shared) => other.for_each(|position, mut entry| {
                if entry.games.count() > 0
                    && let Some(twice) = shared.get(&position)?
                {
                    entry.games = entry.games.without(twice.games);
                }
                batch.add(&position, &entry)
            })?,
        }
        self.write_with_games(batch, new)?;
        self.merge_strategies(other)
    }

    fn rewrite<T>(&self, work: impl FnOnce(&mut Rewriter) -> Result<T, Error>) -> Result<T, Error> {
        if self.is_read_only {
            return Err(Error::ReadOnly);
        }
        let connection = self.connection();
        // Within `exclusively` one is open already.
        let begin = || Transaction::new_unchecked(&connection, TransactionBehavior::Immediate);
        let transaction = connection.is_autocommit().then(begin).transpose()?;
        let mut table = Rewriter::new(&connection);
        let answer = work(&mut table)?;
        table.finish()?;
        transaction.map(Transaction::commit).transpose()?;
        Ok(answer)
    }
}

/// Moves `cursor` on to `key`, and reads its entry if it is there.
fn find(cursor: &mut Cursor, key: &[u8], orientation: Orientation) -> Result<Option<Entry>, Error> {
    while cursor.key().is_some_and(|other| other < key) {
        cursor.advance()?;
    }
    let found = cursor.pair().filter(|&(other, _)| other == key);
    found.map(|(_, value)| decode(value, orientation).ok_or(Error::Damaged)).transpose()
}

fn decode_stored(key: &[u8], value: &[u8]) -> Result<(Entry, Orientation), Error> {
    let orientation = Orientation::of_key(key).ok_or(Error::Damaged)?;
    Ok((decode(value, orientation).ok_or(Error::Damaged)?, orientation))
}

/// [`Entry::merge`] for entries as they are stored.
fn merge_stored(key: &[u8], old: &mut Vec<u8>, new: &[u8]) -> Result<(), Error> {
    if old.is_empty() || new.is_empty() {
        old.extend(new);
        return Ok(());
    }
    let (mut entry, orientation) = decode_stored(key, old)?;
    entry.merge(decode_stored(key, new)?.0);
    old.clear();
    encode(&entry, orientation, old);
    Ok(())
}
