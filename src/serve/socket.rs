//! One page's connection. It carries any number of calls at once, each under the page's own id.
//!
//! The page says hello, and then sends `{id, request}` or `{stop: id}`. A call gets any number of
//! `{id, news}`, and ends with `{id, answer}` or `{id, refusal}`.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{MissedTickBehavior, interval};

use super::caller::Caller;
use super::calls::{self, is_token};
use super::lease::Lease;
use super::limits::{CALLS, HEARTBEAT, MESSAGE_BYTES};
use super::registry::Registry;
use super::visitor::Visitor;
use crate::api::envelope;
use crate::play::Refusal;
use crate::study::text::{Text, text};

#[derive(Deserialize)]
#[serde(untagged)]
enum Incoming {
    Hello { key: String, owner_key: String },
    Call { id: u64, request: Value },
    Stop { stop: u64 },
}

/// Why a connection ends: a refusal for the page, or `None` if the connection itself has failed.
type Parting = Option<Refusal>;

/// The way back to the page, for one call.
pub struct Outbox {
    id: u64,
    messages: mpsc::Sender<Value>,
}

impl Outbox {
    /// Waits while the page is slow to read.
    pub async fn news(&self, news: Value) {
        self.send(json!({ "news": news })).await;
    }

    async fn send(&self, mut message: Value) {
        message["id"] = self.id.into();
        // Without a connection the call is about to be aborted.
        let _ = self.messages.send(message).await;
    }
}

pub async fn attend(mut socket: WebSocket, lease: Lease, registry: Arc<Registry>) {
    if let Err(Some(refusal)) = converse(&mut socket, &lease, &registry).await {
        log::info!("dismissed {}: {:?}", lease.claim().visitor, refusal.to_string());
        let _ = send(&mut socket, json!({ "refusal": refusal })).await;
        let _ = socket.send(Message::Close(None)).await;
    }
}

async fn converse(
    socket: &mut WebSocket,
    lease: &Lease,
    registry: &Arc<Registry>,
) -> Result<(), Parting> {
    let caller = match receive(socket, || {}).await? {
        Incoming::Hello { key, owner_key } if is_token(&key) => {
            let visitor = lease.claim().visitor;
            let is_owner = (registry.site.is_local() && visitor == Visitor::Local)
                || owner_key.as_bytes().ct_eq(registry.store.owner_key.as_bytes()).into();
            Caller { key, is_owner, ..Caller::anonymous(visitor) }
        }
        _ => return Err(Some(Text::plain("The first message must be a hello, with a key."))),
    };
    lease.keep_alive();

    let (messages, mut unsent) = mpsc::channel(1);
    let (mut tasks, mut open) = (JoinSet::new(), HashMap::<u64, AbortHandle>::new());
    let mut heartbeat = interval(HEARTBEAT);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            biased;
            Some(message) = unsent.recv() => send(socket, message).await?,
            Some(_) = tasks.join_next() => open.retain(|_, task| !task.is_finished()),
            _ = heartbeat.tick() => {
                socket.send(Message::Ping(Default::default())).await.map_err(|_| None)?;
                // A page cannot see a ping.
                send(socket, json!({})).await?;
            }
            message = receive(socket, || lease.keep_alive()) => match message? {
                Incoming::Hello { .. } => return Err(Some(Text::plain("You have already said hello."))),
                Incoming::Stop { stop } => open.remove(&stop).iter().for_each(AbortHandle::abort),
                Incoming::Call { id, .. } if tasks.len() >= CALLS => {
                    let busy = text!("The server is still working on your last questions.");
                    send(socket, json!({ "id": id, "refusal": busy })).await?;
                }
                Incoming::Call { id, request } => {
                    let outbox = Outbox { id, messages: messages.clone() };
                    open.insert(id, tasks.spawn(call(request, Arc::clone(registry), caller.clone(), outbox)));
                }
            },
        }
    }
}

async fn call(request: Value, registry: Arc<Registry>, caller: Caller, outbox: Outbox) {
    let answer = calls::answer(request, &registry, &caller, &outbox).await;
    if let Err(refusal) = &answer {
        log::info!("refused {}: {:?}", caller.visitor, refusal.to_string());
    }
    outbox.send(envelope(answer)).await;
}

/// The next message. `on_message` also hears of pings and pongs.
async fn receive(socket: &mut WebSocket, on_message: impl Fn()) -> Result<Incoming, Parting> {
    loop {
        // Pages take turns, so that a flood of messages holds up no other table.
        tokio::task::yield_now().await;
        let message = socket.recv().await.ok_or(None)?.map_err(broken)?;
        on_message();
        match message {
            Message::Close(_) => return Err(None),
            Message::Ping(_) | Message::Pong(_) => {}
            message => {
                return serde_json::from_slice(&message.into_data()).map_err(|_| Some(malformed()));
            }
        }
    }
}

/// A bad message is refused for good. After an I/O error the page is told nothing, and reconnects.
fn broken(error: axum::Error) -> Parting {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    (!causes.any(|cause| cause.is::<std::io::Error>())).then(malformed)
}

fn malformed() -> Refusal {
    text!("A message must be well formed, and {0} KB at most.", MESSAGE_BYTES >> 10)
}

async fn send(socket: &mut WebSocket, message: Value) -> Result<(), Parting> {
    socket.send(Message::text(message.to_string())).await.map_err(|_| None)
}
