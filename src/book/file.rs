//! Opening a book's file, or another database of Kaya's: a new one, one that others have open, and one that may only be read.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, MAIN_DB, OpenFlags, TransactionBehavior};

use super::error::Error;
use super::table::SCHEMA;

/// A kind of database.
pub struct Format {
    /// SQLite's `application_id`.
    pub magic: [u8; 4],
    /// SQLite's `user_version`.
    pub version: i32,
    pub schema: &'static str,
}

pub const BOOK: Format = Format { magic: *b"Kaya", version: 1, schema: SCHEMA };
/// How long a write waits for another's. The largest imports take less.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Opens the database at `path`. Unless `is_read_only`, it makes one if there is none.
pub fn open(path: &Path, format: &Format, is_read_only: bool) -> Result<Connection, Error> {
    let old = match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !is_read_only => None,
        found => Some(found?),
    };
    let Some(old) = old.filter(|old| is_read_only || !old.is_file() || old.len() > 0) else {
        return prepare(connect(path, "mode=rwc")?, format);
    };
    if !old.is_file() {
        return Err(if old.is_dir() {
            io::Error::from(ErrorKind::IsADirectory).into()
        } else {
            Error::Foreign
        });
    }
    // An immutable connection takes no lock and makes no file, so a refusal leaves no trace. With a
    // writable schema SQLite reads the header even in the middle of another's checkpoint.
    let peek = connect(path, "immutable=1")?;
    peek.pragma_update(None, "writable_schema", true)?;
    check_header(&peek, format)?;

    let connection = connect(path, "mode=rw")?;
    if old.permissions().readonly() || connection.is_readonly(MAIN_DB)? {
        return open_unwritable(path, format);
    }
    match prepare(connection, format) {
        Err(Error::ReadOnly) => open_unwritable(path, format),
        opened => {
            let connection = opened?;
            connection.pragma_update(None, "query_only", is_read_only)?;
            Ok(connection)
        }
    }
}

/// A book that is gone when it is closed.
pub fn open_temporary() -> Result<Connection, Error> {
    prepare(Connection::open("")?, &BOOK)
}

/// A reader that may not write can follow a log that is there, but can neither make nor remove one.
fn open_unwritable(path: &Path, format: &Format) -> Result<Connection, Error> {
    let mut log = path.canonicalize()?.into_os_string();
    log.push("-wal");
    let has_log = Path::new(&log).exists();
    let connection = connect(path, if has_log { "mode=ro" } else { "mode=ro&immutable=1" })?;
    check_header(&connection, format)?;
    Ok(connection)
}

fn connect(path: &Path, options: &str) -> Result<Connection, Error> {
    // Escaping every byte keeps names such as `a?b` and `:memory:` the names of files.
    let path = std::path::absolute(path)?;
    let name: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    // SQLite does not say why it cannot open a file.
    let explain = |error: rusqlite::Error| {
        let file = if path.exists() { File::open(&path) } else { File::create_new(&path) };
        file.map_or_else(Error::from, |_| error.into())
    };
    let uri = format!("file:{name}?{options}");
    let connection = Connection::open_with_flags(uri, OpenFlags::default()).map_err(explain)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

fn header(connection: &Connection, field: &str) -> Result<i32, Error> {
    Ok(connection.pragma_query_value(None, field, |row| row.get(0))?)
}

fn check_header(connection: &Connection, format: &Format) -> Result<(), Error> {
    let is_ours = header(connection, "application_id")?.to_be_bytes() == format.magic;
    match header(connection, "user_version")? {
        version if is_ours && version == format.version => Ok(()),
        version if is_ours && version > format.version => Err(Error::Newer(version)),
        _ => Err(Error::Foreign),
    }
}

/// Makes the tables if the database is empty, and sets it up for several programs at once.
fn prepare(mut connection: Connection, format: &Format) -> Result<Connection, Error> {
    if header(&connection, "schema_version")? == 0 {
        // This comes before the log is turned on, so that the header is in the file itself.
        let creation = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if header(&creation, "schema_version")? == 0 {
            creation.pragma_update(None, "application_id", i32::from_be_bytes(format.magic))?;
            creation.pragma_update(None, "user_version", format.version)?;
            creation.execute_batch(format.schema)?;
        }
        creation.commit()?;
    }
    check_header(&connection, format)?;
    match connection.pragma_update(None, "journal_mode", "wal").map_err(Error::from) {
        // Another program is opening the same new book, and does it for both.
        Ok(()) | Err(Error::Busy) => {}
        Err(error) => return Err(error),
    }
    connection.execute_batch(
        "PRAGMA synchronous = normal; PRAGMA journal_size_limit = 16000000;
         PRAGMA trusted_schema = off",
    )?;
    Ok(connection)
}
