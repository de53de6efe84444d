//! The thread that reads the manager's commands, and acts on those that cannot wait.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::command::Command;
use super::parser::Parser;
use crate::budget::Interrupt;
use crate::line_reader;

/// The commands that may wait for their turn. A sender of more is made to wait.
const QUEUE: usize = 1024;
/// The thought that each move gets once the input has ended.
const LAST_THOUGHT: Duration = Duration::from_millis(900);

pub struct Request {
    pub command: Command,
    pub received: Instant,
    /// Set off by the next stop, so that a stop ends the searches asked for before it and no other.
    pub interrupt: Interrupt,
    /// Set off by whatever comes next, to end the pondering after this request.
    pub followed: Interrupt,
}

pub struct Inbox {
    pub requests: Receiver<Request>,
    ended: Arc<AtomicBool>,
}

impl Inbox {
    /// Whether `END` has been read, though requests may still be waiting before it.
    pub fn has_ended(&self) -> bool {
        self.ended.load(SeqCst)
    }
}

/// Starts the thread. It is never joined: it may be blocked in a read when the process exits.
pub fn listen(input: impl Read + Send + 'static) -> io::Result<Inbox> {
    let (sender, requests) = mpsc::sync_channel(QUEUE);
    let ended = Arc::<AtomicBool>::default();
    let inbox = Inbox { requests, ended: Arc::clone(&ended) };
    thread::Builder::new().name("input".into()).spawn(move || read(input, &sender, &ended))?;
    Ok(inbox)
}

fn read(input: impl Read, requests: &SyncSender<Request>, ended: &AtomicBool) {
    let mut parser = Parser::default();
    let mut interrupt = Interrupt::default();
    let mut followed = EndOnDrop::default();
    let mut send = |command, interrupt: &Interrupt| {
        let (received, interrupt) = (Instant::now(), interrupt.clone());
        followed = EndOnDrop::default();
        requests
            .send(Request { command, received, interrupt, followed: followed.0.clone() })
            .is_ok()
    };
    for line in line_reader::lines(input) {
        log::debug!("< {}", line.text.chars().take(200).collect::<String>());
        let Some(command) = parser.feed(&line) else { continue };
        let stops = match &command {
            Command::End => {
                ended.store(true, SeqCst);
                return interrupt.limit_to(Duration::ZERO);
            }
            // Piskvork's stop button.
            Command::Info(key, value) => key == "timeout_turn" && *value == 0,
            command => *command == Command::Stop,
        };
        if stops {
            std::mem::take(&mut interrupt).limit_to(Duration::ZERO);
        }
        if !send(command, &interrupt) {
            return;
        }
    }
    interrupt.limit_to(LAST_THOUGHT);
    if let Some(command) = parser.finish() {
        send(command, &interrupt);
    }
}

#[derive(Default)]
struct EndOnDrop(Interrupt);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        self.0.limit_to(Duration::ZERO);
    }
}
