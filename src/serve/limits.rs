//! The server's limits. `docs/serve.md` lists them.

use std::time::Duration;

/// The tables and the finished games that are kept on disk.
pub const TABLES: usize = 20_000;
pub const GAMES: usize = 200_000;
/// How long a table is kept after its last change, and one at which nothing has happened.
pub const TABLE_DAYS: i64 = 90;
pub const UNUSED_TABLE_DAYS: i64 = 7;
pub const GAME_DAYS: i64 = 3650;
/// The tables, and the games, that a player's list shows at a time.
pub const LISTED: usize = 24;

/// Below the 1,024 open files that most systems allow.
pub const CONNECTIONS: usize = 900;
/// The open files that are kept for other things than connections.
pub const SPARE_FILES: u64 = 32;
/// Watchers are counted apart from players, who can therefore always come back.
pub const WATCHERS_AT_A_TABLE: usize = 50;
pub const PAGES_OF_A_PLAYER: usize = 8;
/// It holds a full board, or a long note for the book.
pub const MESSAGE_BYTES: usize = 32 << 10;
/// What may wait for a page that does not read. The review of a full board takes half of it.
pub const UNSENT_BYTES: usize = 512 << 10;
/// The requests that a page may have open.
pub const CALLS: usize = 32;

/// What one visitor may keep in use, however many others want a place.
pub const CONNECTION_SHARE: usize = 50;
pub const WATCHER_SHARE: usize = 2;

/// The time for a whole request, with the reading of the last response, or for a page's hello.
pub const REQUEST_TIME: Duration = Duration::from_secs(20);
/// A page hears from the server this often, and so notices a dead connection within seconds.
pub const HEARTBEAT: Duration = Duration::from_millis(1500);
/// A page that has sent nothing for this long, not even the answer to a ping, is dropped.
pub const SILENCE: Duration = Duration::from_secs(30);

/// Long searches at once, and the transposition table of each.
pub const LONG_SEARCHES: usize = 8;
pub const SEARCH_MEMORY: usize = 64 << 20;
pub const OWNER_MEMORY: usize = 256 << 20;
/// Searches of the levels, and other work of milliseconds, at once.
pub const QUICK_SEARCHES: usize = 2;
/// The longest that the engine works on one request of anybody but the owner.
pub const VISITOR_TIME: Duration = Duration::from_secs(30);
