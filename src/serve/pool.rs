//! Places for searches, of which one visitor may have half.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::visitor::Visitor;
use crate::play::Refusal;
use crate::study::text::text;

pub struct Pool {
    size: usize,
    all: Arc<Semaphore>,
    /// A search first queues for its visitor's share, so others never queue behind that backlog.
    shares: Mutex<HashMap<Visitor, Arc<Semaphore>>>,
}

/// The right to run one search.
pub struct Permit {
    _places: [OwnedSemaphorePermit; 2],
}

impl Pool {
    pub fn new(size: usize) -> Self {
        Self { size, all: Semaphore::new(size).into(), shares: Mutex::default() }
    }

    fn share(&self, visitor: Visitor) -> Arc<Semaphore> {
        let size = if visitor == Visitor::Local { self.size } else { self.size / 2 };
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        shares.retain(|_, share| Arc::strong_count(share) > 1);
        Arc::clone(shares.entry(visitor).or_insert_with(|| Semaphore::new(size).into()))
    }

    pub async fn wait(&self, visitor: Visitor) -> Permit {
        let take =
            async |places: Arc<Semaphore>| places.acquire_owned().await.expect("no pool is closed");
        Permit { _places: [take(self.share(visitor)).await, take(Arc::clone(&self.all)).await] }
    }

    pub fn take_at_once(&self, visitor: Visitor) -> Result<Permit, Refusal> {
        let all = Arc::clone(&self.all).try_acquire_owned().map_err(|_| {
            text!("The engine is busy with {0} others. Try again in a moment.", self.size)
        })?;
        let share = self.share(visitor).try_acquire_owned().map_err(|_| {
            text!(
                "The engine is busy with {0} of your searches. Try again in a moment.",
                self.size / 2
            )
        })?;
        Ok(Permit { _places: [share, all] })
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn one_visitors_searches_leave_room_for_anothers() {
        let [greedy, other] = [1, 2].map(|host| Visitor::at([192, 0, 2, host].into()));
        let (pool, cx) = (Pool::new(8), &mut Context::from_waker(Waker::noop()));
        let mut waiting: Vec<_> = (0..20).map(|_| Box::pin(pool.wait(greedy))).collect();
        let polls: Vec<_> = waiting.iter_mut().map(|search| search.as_mut().poll(cx)).collect();
        assert_eq!(polls.iter().filter(|poll| poll.is_ready()).count(), 4);
        assert!(Box::pin(pool.wait(other)).as_mut().poll(cx).is_ready());
        assert!(pool.take_at_once(greedy).is_err() && pool.take_at_once(other).is_ok());
    }

    #[test]
    fn the_people_behind_a_tunnel_may_use_every_search() {
        let pool = Pool::new(8);
        let permits: Vec<_> = (0..9).map(|_| pool.take_at_once(Visitor::Local)).collect();
        assert_eq!(permits.iter().flatten().count(), 8);
    }
}
