//! Answers the commands, one at a time.

use std::fmt;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::command::{Command, Coordinates, Owner};
use super::fault::Fault;
use super::game::Game;
use super::input::{Inbox, Request};
use super::settings::Settings;
use crate::budget::Interrupt;
use crate::eval::Network;
use crate::game::{Board, Point};
use crate::search::{Engine, Limits, Report, Resources};

const ABOUT: &str = concat!(
    "name=\"Kaya\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Kaya authors\""
);

/// What the command line decides.
pub struct Options {
    pub network: Arc<Network>,
    pub threads: usize,
    /// Seeds the variety of play against people.
    pub seed: u64,
    /// Something to tell the user. It waits for the first reply, which managers take on trust.
    pub notice: Option<String>,
}

/// What a command calls for.
enum Response {
    Silence,
    Line(String),
    /// A move, in this game, which then becomes the current one.
    Move(Game),
}

pub struct Session<W> {
    output: W,
    settings: Settings,
    game: Option<Game>,
    /// It starts with no table: the memory limit arrives after START.
    engine: Engine,
    random: Xoshiro256PlusPlus,
    /// When the last move was sent. A request that waited for it is timed from then.
    last_move: Option<Instant>,
    notice: Option<String>,
}

impl<W: Write> Session<W> {
    pub fn new(output: W, options: Options) -> Self {
        Self {
            output,
            settings: Settings::new(options.threads),
            game: None,
            engine: Engine::new(options.network, Resources { table_bytes: 0, threads: 1 }),
            random: Xoshiro256PlusPlus::seed_from_u64(options.seed),
            last_move: None,
            notice: options.notice,
        }
    }

    pub fn run(mut self, inbox: Inbox) -> io::Result<()> {
        for Request { command, received, interrupt } in &inbox.requests {
            match self.respond(command) {
                Ok(Response::Silence) => continue,
                Ok(Response::Line(line)) => say(&mut self.output, line)?,
                Err(fault) => say(&mut self.output, format_args!("ERROR {fault}"))?,
                Ok(Response::Move(mut game)) => {
                    let limits = self.limits(received, interrupt);
                    let board = game.board(self.settings.rule, Owner::Engine);
                    let Some(report) = self.think(&board, &limits, &inbox) else { break };
                    let best = Coordinates::from(report.best());
                    say(&mut self.output, message(&report))?;
                    say(&mut self.output, best)?;
                    game.place(best, Owner::Engine).map_err(io::Error::other)?;
                    self.game = Some(game);
                    self.settings.charge_move(limits.start.elapsed());
                    self.last_move = Some(Instant::now());
                }
            }
            if let Some(notice) = self.notice.take() {
                let printable = notice.replace(|c: char| c != ' ' && !c.is_ascii_graphic(), "?");
                say(&mut self.output, format_args!("MESSAGE {printable}"))?;
            }
        }
        Ok(())
    }

    fn limits(&mut self, received: Instant, interrupt: Interrupt) -> Limits {
        Limits {
            start: self.last_move.map_or(received, |last| last.max(received)),
            clock: self.settings.clock(self.last_move.is_none()),
            nodes: self.settings.nodes,
            depth: self.settings.depth,
            interrupt,
            variety: self.settings.against_human.then(|| self.random.random()),
        }
    }

    /// Searches a board that is not full, and prints the progress. `None` means that END came.
    fn think(&mut self, board: &Board, limits: &Limits, inbox: &Inbox) -> Option<Report> {
        let search = AssertUnwindSafe(|| {
            self.engine.resize(self.settings.resources());
            self.engine.search(board, limits, |report| {
                if !inbox.has_ended() && say(&mut self.output, message(report)).is_err() {
                    limits.interrupt.limit_to(Duration::ZERO);
                }
            })
        });
        // A bug in the search must cost one move's quality, not the game.
        let report = panic::catch_unwind(search).unwrap_or_else(|_| Report::guess(board));
        report.filter(|_| !inbox.has_ended())
    }

    /// Carries out everything but a search. A command that fails changes nothing.
    fn respond(&mut self, command: Command) -> Result<Response, Fault> {
        let game = self.game.as_mut().ok_or(Fault::NoBoard);
        let ok = || Response::Line("OK".into());
        let move_in = |game: Game| match game.is_full() {
            true => Err(Fault::BoardFull),
            false => Ok(Response::Move(game)),
        };
        Ok(match command {
            Command::Start(size) => {
                self.game = Some(Game::new(size));
                self.settings.begin_game();
                ok()
            }
            Command::Restart => {
                let size = game?.size();
                self.respond(Command::Start(size))?
            }
            Command::Begin => move_in(game?.clone())?,
            Command::Turn(at) => move_in(game?.after_turn(at)?)?,
            Command::Board { stones, and_move: true } => move_in(game?.replaced(&stones)?)?,
            Command::Board { stones, and_move: false } => {
                self.game = Some(game?.replaced(&stones)?);
                Response::Silence
            }
            Command::TakeBack(at) => {
                game?.take_back(at)?;
                ok()
            }
            Command::Play(at) => {
                game?.place(at, Owner::Engine)?;
                Response::Line(at.to_string())
            }
            Command::Info(key, value) => {
                self.settings.set(&key, value);
                Response::Silence
            }
            Command::About => Response::Line(ABOUT.into()),
            Command::ShowForbidden => {
                let game = game?;
                Response::Line(forbidden(&game.board(self.settings.rule, game.next_mover())))
            }
            // The input thread has acted on these.
            Command::Stop | Command::End => Response::Silence,
            Command::Unknown(word) => Response::Line(format!("UNKNOWN command {word}")),
            Command::Refused(fault) => return Err(fault),
        })
    }
}

/// Writes one whole line at once: some managers misread a line that arrives in pieces.
fn say(output: &mut impl Write, line: impl fmt::Display) -> io::Result<()> {
    log::debug!("> {line}");
    output.write_all(format!("{line}\n").as_bytes())?;
    output.flush()
}

fn message(report: &Report) -> String {
    let Report { depth, selective_depth, score, nodes, .. } = report;
    let time = report.elapsed.as_millis();
    let speed = u128::from(*nodes) / time.max(1);
    let line: Vec<_> = report.line.iter().map(Point::to_string).collect();
    let line = line.join(" ");
    format!(
        "MESSAGE depth {depth}-{selective_depth} ev {score} n {nodes} n/ms {speed} tm {time} pv {line}"
    )
}

/// The reply to YXSHOWFORBID. Yixin-Board overruns its buffer without the full stop.
fn forbidden(board: &Board) -> String {
    let fouls = board.empty_points().into_iter().filter(|&point| !board.is_legal(point));
    let digits: Vec<_> = fouls.map(|point| format!("{:02}{:02}", point.x(), point.y())).collect();
    format!("FORBID {}.", digits.concat())
}
