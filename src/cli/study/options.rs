//! The position and the effort that the study commands share.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::arena::progress::Progress;
use crate::arena::time_control::milliseconds;
use crate::cli::interrupt;
use crate::game::{Board, Outcome};
use crate::nnue::Network;
use crate::protocol::usable_threads;
use crate::record::Record;
use crate::resources::ThreadPool;
use crate::search::{Engine, Resources};
use crate::study::Effort;

/// The position at the end of `record`, if play can go on there.
pub fn open_position(record: &Record) -> Result<Board> {
    let game = record.to_game()?;
    let (count, rule) = (game.moves().len(), game.rule());
    let Some(outcome) = game.outcome() else { return Ok(game.board().clone()) };
    let end = match outcome.winner() {
        Some(winner) if count == 0 => bail!("{winner} already has five"),
        Some(winner) => format!("{winner} won"),
        None if outcome == Outcome::BoardFull => bail!("the game is drawn: the board is full"),
        None => "the game was drawn".into(),
    };
    bail!("{end} on move {count} under the {rule} rule; --move {} stops before it", count - 1)
}

pub fn heading(board: &Board) -> String {
    format!("{} {}, {} to move", board.rule(), board.size(), board.side())
}

/// How hard to think, and how to answer.
#[derive(clap::Args)]
pub struct Work {
    /// Seconds for a position, or for a whole review
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    pub time: Duration,
    /// Nodes for each search, in place of a time. On one thread the result is then repeatable
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub nodes: Option<NonZero<u64>>,
    /// [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Prints JSON in place of text
    #[arg(long)]
    pub json: bool,
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    match milliseconds(text.strip_suffix('s').unwrap_or(text))? {
        0 => Err("the time must be more than 0".into()),
        time => Ok(Duration::from_millis(time)),
    }
}

impl Work {
    /// The table of one command, shared out if it runs several engines.
    pub const MEMORY: usize = 512 << 20;

    pub fn threads(&self) -> usize {
        usable_threads(self.threads.map_or(usize::MAX, NonZero::get))
    }

    pub fn engine(&self) -> Engine {
        let resources = Resources { table_bytes: Self::MEMORY, threads: self.threads() };
        Engine::new(Network::built_in(), resources)
    }

    /// Does `work` for each of `games`, one to a thread, with that thread's engine and the game's
    /// name: its title, or else its number.
    pub fn for_each<T: Send>(
        &self,
        games: &[Record],
        work: impl Fn(&mut Engine, String, &Record) -> T + Sync,
    ) -> Vec<T> {
        let (threads, next, done) = (self.threads(), AtomicUsize::new(0), Mutex::new(Vec::new()));
        let progress = Progress::new("positions", 0, games.len() as u64);
        let run = || {
            let resources = Resources { table_bytes: Self::MEMORY / threads, threads: 1 };
            let mut engine = Engine::new(Network::built_in(), resources);
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for (place, game) in places.map_while(|place| Some((place, games.get(place)?))) {
                let id = Some(game.title.clone()).filter(|title| !title.is_empty());
                let result = work(&mut engine, id.unwrap_or_else(|| (place + 1).to_string()), game);
                done.lock().unwrap_or_else(PoisonError::into_inner).push((place, result));
                progress.advance(String::new);
            }
        };
        ThreadPool::new(threads).run(run, |_| run());
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_by_key(|&(place, _)| place);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// From here on Ctrl-C ends the searches, and not the process.
    pub fn effort(&self) -> Result<Effort> {
        let nodes = self.nodes.map(NonZero::get);
        Ok(Effort {
            time: self.time,
            nodes,
            stop_signal: interrupt::on_ctrl_c()?,
            clock: Instant::now().into(),
        })
    }

    /// Runs `work`, and shows the time going by.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.nodes {
            Some(_) => work(),
            None => crate::arena::progress::timed(self.time, work),
        }
    }
}
