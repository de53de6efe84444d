//! One page's connection to its table.

use std::error::Error;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at};

use super::lease::Lease;
use super::limits::{MESSAGE_BYTES, SILENCE};
use super::registry::{Registry, token};
use super::room::{NO_TABLE, Visit};
use crate::game::{Point, Size, parse_points};
use crate::play::{Advice, Refusal, Seat, require};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Request {
    /// The first message. The key is empty for someone who has no seat.
    Hello {
        key: String,
    },
    Join {
        name: String,
    },
    SeatComputer {
        level: String,
    },
    Move {
        point: String,
        number: usize,
    },
    Undo,
    Resign,
    Next,
    Hint,
    Analysis,
}

/// Why a connection ends: a refusal for the page, or `None` if the connection itself has failed.
type Parting = Option<Refusal>;

pub async fn attend(mut socket: WebSocket, lease: Lease, registry: Arc<Registry>, table: String) {
    if let Err(Some(text)) = converse(&mut socket, &lease, &registry, &table).await {
        log::info!("dismissed {}: {text:?}", lease.claim().visitor);
        let _ =
            send(&mut socket, json!({ "type": "closed", "gone": text == NO_TABLE, "text": text }))
                .await;
        let _ = socket.send(Message::Close(None)).await;
    }
}

async fn converse(
    socket: &mut WebSocket,
    lease: &Lease,
    registry: &Registry,
    table: &str,
) -> Result<(), Parting> {
    let Ok(Request::Hello { key }) = receive(socket, || {}).await? else {
        return Err(Some("The first message must be a hello.".into()));
    };
    let mut visit =
        registry.find(table).ok_or(Some(NO_TABLE.into()))?.enter(&key, lease.claim().visitor)?;
    lease.keep_alive();
    let (url, is_local) = (format!("{}/t/{table}", registry.site.url()), registry.site.is_local());
    send(socket, json!({ "type": "invite", "url": url, "local": is_local })).await?;

    let mut pings = interval_at(Instant::now() + SILENCE / 3, SILENCE / 3);
    let mut advice = JoinSet::new();
    loop {
        let reply = tokio::select! {
            // Changes that a slow page misses are merged, so nothing queues up for it.
            _ = visit.changes.changed() => {
                visit.check()?;
                Ok(Some(visit.room.view(visit.key())))
            }
            request = receive(socket, || lease.keep_alive()) => request?.and_then(|request| act(request, &mut visit, &mut advice)),
            Some(Ok(given)) = advice.join_next() => given.map(Some),
            _ = pings.tick() => {
                socket.send(Message::Ping(Default::default())).await.map_err(|_| None)?;
                // A page cannot see a ping, and needs to know that the connection is alive.
                Ok(Some(json!({ "type": "alive" })))
            }
        };
        let refuse = |text| {
            log::info!("refused {}: {text:?}", visit.visitor());
            Some(json!({ "type": "refused", "text": text }))
        };
        if let Some(reply) = reply.unwrap_or_else(refuse) {
            send(socket, reply).await?;
        }
    }
}

/// Carries out a request, and returns what only its sender is told.
fn act(
    request: Request,
    visit: &mut Visit,
    advice: &mut JoinSet<Result<Value, Refusal>>,
) -> Result<Option<Value>, Refusal> {
    let (room, key, visitor) = (Arc::clone(&visit.room), visit.key().to_owned(), visit.visitor());
    match request {
        Request::Hello { .. } => return Err("You have already said hello.".into()),
        Request::Join { name } => {
            require(key.is_empty(), "You already have a seat.")?;
            let key = token()?;
            room.change(|session| session.fill_seat(Seat::person(&name, &key)?))?;
            *visit = room.enter(&key, visitor)?;
            return Ok(Some(json!({ "type": "seated", "key": key })));
        }
        Request::SeatComputer { level } => {
            room.change(|session| session.seat_computer(&key, level.parse()?))?
        }
        Request::Move { point, number } => room.change(|session| {
            session.play(&key, one_point(&point, session.game.size())?, number)
        })?,
        Request::Undo => room.change(|session| session.undo(&key))?,
        Request::Resign => room.change(|session| session.resign(&key))?,
        Request::Next => room.change(|session| session.go_on(&key))?,
        Request::Hint | Request::Analysis => {
            require(advice.len() < 3, "The engine is still working on your last questions.")?;
            let kind =
                if matches!(request, Request::Hint) { Advice::Hint } else { Advice::Analysis };
            advice.spawn(async move { room.advise(&key, visitor, kind).await });
        }
    }
    Ok(None)
}

pub fn one_point(text: &str, size: Size) -> Result<Point, Refusal> {
    match parse_points(text, size).map_err(|bad| bad.to_string())?[..] {
        [point] => Ok(point),
        _ => Err("expected one point, such as h8".into()),
    }
}

/// The next request, or why a message is none. `on_message` also hears of pings and pongs.
async fn receive(
    socket: &mut WebSocket,
    on_message: impl Fn(),
) -> Result<Result<Request, Refusal>, Parting> {
    loop {
        // Pages take turns, so that a flood of messages holds up no other table.
        tokio::task::yield_now().await;
        let message = socket.recv().await.ok_or(None)?.map_err(broken)?;
        on_message();
        match message {
            Message::Close(_) => return Err(None),
            Message::Ping(_) | Message::Pong(_) => {}
            message => {
                let request = serde_json::from_slice(&message.into_data());
                return Ok(request.map_err(|error| format!("That is no request: {error}")));
            }
        }
    }
}

/// A bad message is refused for good. After an I/O error the page is told nothing, and reconnects.
fn broken(error: axum::Error) -> Parting {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let refusal = format!("A message must be well formed, and {MESSAGE_BYTES} bytes at most.");
    (!causes.any(|cause| cause.is::<std::io::Error>())).then_some(refusal)
}

async fn send(socket: &mut WebSocket, message: Value) -> Result<(), Parting> {
    socket.send(Message::text(message.to_string())).await.map_err(|_| None)
}
