//! Who is asking.

use std::sync::Arc;

use super::visitor::Visitor;
use crate::proof::Strategy;
use crate::search::Engine;

/// One page.
#[derive(Clone)]
pub struct Caller {
    pub visitor: Visitor,
    /// Its browser's secret, which holds its seats.
    pub key: String,
    pub is_owner: bool,
    /// Held by the one long job that a page may have under way, until its search has really ended.
    pub desk: Arc<tokio::sync::Mutex<Desk>>,
}

/// What a page's jobs leave for the next.
#[derive(Default)]
pub struct Desk {
    /// Only the owner's is kept, with its transposition table.
    pub engine: Option<Engine>,
    pub proof: Option<Strategy>,
}

impl Caller {
    /// One with no seat.
    pub fn anonymous(visitor: Visitor) -> Self {
        Self { visitor, key: String::new(), is_owner: false, desk: Arc::default() }
    }
}
