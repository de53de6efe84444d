//! The server's limits. `docs/serve.md` lists them.

use std::time::Duration;

pub const TABLES: usize = 1000;
/// Below the 1,024 open files that most systems allow.
pub const CONNECTIONS: usize = 900;
/// The open files that are kept for other things than connections.
pub const SPARE_FILES: u64 = 32;
/// Watchers are counted apart from players, who can therefore always come back.
pub const WATCHERS_AT_A_TABLE: usize = 50;
pub const PAGES_OF_A_PLAYER: usize = 8;
pub const MESSAGE_BYTES: usize = 1024;
/// What may wait for a page that does not read. A full board takes a quarter of it.
pub const UNSENT_BYTES: usize = 64 << 10;

/// What one visitor may keep in use, however many others want a place.
pub const TABLE_SHARE: usize = 50;
pub const CONNECTION_SHARE: usize = 50;
pub const WATCHER_SHARE: usize = 2;

/// A table ends when nobody has done anything at it for this long.
pub const IDLE_TABLE: Duration = Duration::from_secs(2 * 60 * 60);
/// The same for a table with no open page, no move, and no seat for a friend elsewhere.
pub const UNUSED_TABLE: Duration = Duration::from_secs(5 * 60);
/// The time for a whole request, with the reading of the last response, or for a page's hello.
pub const REQUEST_TIME: Duration = Duration::from_secs(20);
/// A page that has sent nothing for this long is dropped. It is pinged three times as often.
pub const SILENCE: Duration = Duration::from_secs(60);

/// Long searches at once, and the transposition table of each.
pub const LONG_SEARCHES: usize = 8;
pub const SEARCH_MEMORY: usize = 64 << 20;
/// Searches of the levels, and makings of puzzles, at once.
pub const QUICK_SEARCHES: usize = 2;
pub const FULL_STRENGTH_TIME: Duration = Duration::from_secs(3);
pub const ADVICE_TIME: Duration = Duration::from_millis(700);
pub const REVIEW_TIME: Duration = Duration::from_secs(3);
