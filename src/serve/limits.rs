//! Every limit of the server. `docs/serve.md` lists them.

use std::time::Duration;

pub const TABLES: usize = 1000;
/// Below the 1,024 open files that most systems allow.
pub const CONNECTIONS: usize = 900;
/// Its players can always come back, however many watch.
pub const WATCHERS_AT_A_TABLE: usize = 50;
pub const PAGES_OF_A_PLAYER: usize = 8;
pub const MESSAGE_BYTES: usize = 1024;
pub const NAME_LETTERS: usize = 24;

/// A table ends when nobody has done anything at it for this long.
pub const IDLE_TABLE: Duration = Duration::from_secs(2 * 60 * 60);
/// The same for one that is deserted, and has seen no move and no invitation.
pub const UNUSED_TABLE: Duration = Duration::from_secs(5 * 60);
/// A connection that has sent nothing for this long is closed. Pages answer a ping three times as often.
pub const SILENCE: Duration = Duration::from_secs(60);

/// Long searches at once, and the table of each.
pub const LONG_SEARCHES: usize = 8;
pub const SEARCH_MEMORY: usize = 64 << 20;
pub const FULL_STRENGTH_TIME: Duration = Duration::from_secs(3);
pub const ADVICE_TIME: Duration = Duration::from_millis(700);
pub const REVIEW_TIME: Duration = Duration::from_secs(3);
