//! Runs searches off the thread that relays the tables.

use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use serde_json::Value;
use tokio::sync::{OwnedMutexGuard, watch};

use super::caller::{Caller, Desk};
use super::limits::*;
use super::pool::{Permit, Pool};
use super::socket::Outbox;
use crate::api::{Answer, Job, Request};
use crate::book::{Book, Learner};
use crate::game::Point;
use crate::nnue::Network;
use crate::play::{FULL_STRENGTH_TIME, GameSession, Refusal};
use crate::protocol::usable_threads;
use crate::resources::StopSignal;
use crate::search::{Engine, Level, Limits, Report, Resources};
use crate::study::text::{Text, text};

/// One book, opened twice.
pub struct Books {
    pub owners: Arc<Learner>,
    /// Read-only.
    pub visitors: Arc<Learner>,
}

/// Long searches share the cores rather than queue for them. The levels and the rules take
/// milliseconds, and have a pool of their own, so that they never wait for a long search.
pub struct Engines {
    pub long: Pool,
    quick: Pool,
    books: Option<Books>,
}

const VISITOR_RESOURCES: Resources = Resources { table_bytes: SEARCH_MEMORY, threads: 1 };

/// Ends a search when nobody waits for it any more.
#[derive(Default)]
struct StopOnDrop(StopSignal);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Engines {
    pub fn new(books: Option<Books>) -> Self {
        Self { long: Pool::new(LONG_SEARCHES), quick: Pool::new(QUICK_SEARCHES), books }
    }

    pub fn book_for(&self, caller: &Caller) -> Option<Arc<Learner>> {
        let Books { owners, visitors } = self.books.as_ref()?;
        Some(Arc::clone(if caller.is_owner { owners } else { visitors }))
    }

    pub async fn with_book(
        &self,
        caller: &Caller,
        work: impl FnOnce(&Book) -> Answer + Send + 'static,
    ) -> Answer {
        let learner = self.book_for(caller).ok_or(Text::plain("There is no book."))?;
        run(self.quick.wait(caller.visitor).await, move || work(&learner.book)).await?
    }

    /// A computer's move must come, so it waits if need be.
    pub async fn computer_move(&self, session: GameSession, caller: &Caller) -> Option<Point> {
        let pool =
            if session.computer_to_move()? == Level::Full { &self.long } else { &self.quick };
        let (permit, learner, stopper) =
            (pool.wait(caller.visitor).await, self.book_for(caller), StopOnDrop::default());
        let fallback = Report::guess(session.game.board()).map(|guess| guess.best());
        let limits =
            Limits::none().move_time(FULL_STRENGTH_TIME, Instant::now()).stop_signal(&stopper.0);
        let search = move || {
            let mut engine = Engine::new(Network::built_in(), VISITOR_RESOURCES);
            let seed = getrandom::u64().unwrap_or(session.version);
            learning(&mut engine, learner, |engine| session.computer_move(engine, &limits, seed))
        };
        run(permit, search).await.ok().flatten().or(fallback)
    }

    /// Answers a request that came through a page's socket, and passes its news on.
    pub async fn answer(&self, request: Request, caller: &Caller, outbox: &Outbox) -> Answer {
        let (desk, permit) = if request.is_quick() {
            (None, self.quick.wait(caller.visitor).await)
        } else {
            let desk = Arc::clone(&caller.desk).lock_owned().await;
            (Some(desk), self.long.take_at_once(caller.visitor)?)
        };
        let (sender, mut news) = watch::channel(Value::Null);
        let mut work = pin!(self.work(request, Bytes::new(), caller, (permit, desk), sender));
        loop {
            tokio::select! {
                answer = &mut work => return answer,
                Ok(()) = news.changed() => {
                    let latest = news.borrow_and_update().clone();
                    outbox.news(latest).await;
                }
            }
        }
    }

    /// Answers a request that came with a `file`.
    pub async fn answer_about(
        &self,
        request: Request,
        file: Bytes,
        caller: &Caller,
        permit: Permit,
    ) -> Answer {
        self.work(request, file, caller, (permit, None), watch::Sender::default()).await
    }

    async fn work(
        &self,
        request: Request,
        file: Bytes,
        caller: &Caller,
        (permit, mut desk): (Permit, Option<OwnedMutexGuard<Desk>>),
        news: watch::Sender<Value>,
    ) -> Answer {
        let (stopper, learner) =
            (StopOnDrop::default(), self.book_for(caller).filter(|_| desk.is_some()));
        let (stop_signal, is_trusted) = (stopper.0.clone(), caller.is_owner && desk.is_some());
        let resources = match is_trusted {
            true => Resources { table_bytes: OWNER_MEMORY, threads: usable_threads(usize::MAX) },
            false => VISITOR_RESOURCES,
        };
        let limit = stop_signal.clone();
        let timer = tokio::spawn(async move {
            tokio::time::sleep(VISITOR_TIME).await;
            (!is_trusted).then(|| limit.stop());
        });
        let job = move || {
            let spare = &mut Desk::default();
            let Desk { engine: kept, proof } = desk.as_deref_mut().unwrap_or(spare);
            let mut engine =
                kept.take().unwrap_or_else(|| Engine::new(Network::built_in(), resources));
            let archive = learner.as_ref().map(|learner| learner.book.archive());
            let archive = archive.transpose().map_err(Text::plain)?.unwrap_or(&());
            let (stopwatch, emit) =
                (Instant::now().into(), &mut |latest| drop(news.send_replace(latest)));
            let answer = learning(&mut engine, learner.clone(), |engine| {
                let file = &file;
                request.answer(Job {
                    engine,
                    resources,
                    archive,
                    proof,
                    file,
                    stopwatch,
                    stop_signal,
                    emit,
                })
            });
            *kept = is_trusted.then_some(engine);
            // The page's next job takes the desk and then a permit, so this one's must be free.
            drop(permit);
            answer
        };
        let answer = run((), job).await;
        timer.abort();
        answer?
    }
}

/// Does `work` on a thread of its own, and keeps `held` until it ends.
async fn run<T: Send + 'static>(
    held: impl Send + 'static,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    let work = move || {
        let _held = held;
        work()
    };
    tokio::task::spawn_blocking(work).await.map_err(|_| text!("The engine has failed."))
}

/// Lets `engine` use the `learner`'s book for `work`.
fn learning<T>(
    engine: &mut Engine,
    learner: Option<Arc<Learner>>,
    work: impl FnOnce(&mut Engine) -> T,
) -> T {
    engine.set_memory(learner.clone());
    let result = work(engine);
    if let Some(Err(error)) = learner.map(|learner| learner.save_unless_busy()) {
        log::error!("cannot use the book: {error}");
    }
    result
}
