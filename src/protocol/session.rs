//! Answers the commands, one at a time.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::{Command, Coordinates, Owner};
use super::fault::Fault;
use super::game::Game;
use super::input::{Inbox, Request};
use super::settings::Settings;
use super::thinker::{Task, Thinker};
use super::voice::{self, say};
use crate::budget::Interrupt;
use crate::eval::Network;
use crate::game::{PointSet, Size};
use crate::search::{Level, Limits};

const ABOUT: &str = concat!(
    "name=\"Kaya\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Kaya authors\""
);

/// What the command line decides.
pub struct Options {
    pub network: Arc<Network>,
    pub threads: usize,
    pub level: Level,
    /// Seeds the variety of play against people.
    pub seed: u64,
    /// Something to tell the user. It waits for the first reply, which managers take on trust.
    pub notice: Option<String>,
}

/// What a command calls for.
enum Response {
    Lines(Vec<String>),
    /// A search in this game, with the engine to move. The game then becomes the current one.
    Think(Game, Task),
}

pub struct Session<W> {
    output: W,
    settings: Settings,
    game: Option<Game>,
    thinker: Thinker,
    /// The points that the engine must not choose. They outlive the game.
    barred: PointSet,
    /// When the last move was sent. A request that waited for it is timed from then.
    last_move: Option<Instant>,
    /// Whether the engine has made its move in a game, and waits for the opponent's.
    awaits_reply: bool,
    notice: Option<String>,
}

impl<W: Write> Session<W> {
    pub fn new(output: W, options: Options) -> Self {
        let mut settings = Settings::new(options.threads);
        settings.level = options.level;
        Self {
            output,
            settings,
            game: None,
            thinker: Thinker::new(options.network, options.seed),
            barred: PointSet::default(),
            last_move: None,
            awaits_reply: false,
            notice: options.notice,
        }
    }

    pub fn run(mut self, inbox: Inbox) -> io::Result<()> {
        for Request { command, received, interrupt, followed } in &inbox.requests {
            self.awaits_reply &=
                matches!(command, Command::Info(..) | Command::ShowForbidden | Command::Nothing);
            let lines = match self.respond(command) {
                Ok(Response::Lines(lines)) => lines,
                Err(fault) => vec![format!("ERROR {fault}")],
                Ok(Response::Think(game, task)) => {
                    let limits = self.limits(received, interrupt);
                    let Some(lines) = self.think(&game, task, limits, &inbox) else { break };
                    lines
                }
            };
            lines.iter().try_for_each(|line| say(&mut self.output, line))?;
            if let Some(notice) = self.notice.take_if(|_| !lines.is_empty()) {
                let printable = notice.replace(|c: char| c != ' ' && !c.is_ascii_graphic(), "?");
                say(&mut self.output, format_args!("MESSAGE {printable}"))?;
            }
            self.ponder(followed);
        }
        Ok(())
    }

    fn limits(&self, received: Instant, interrupt: Interrupt) -> Limits {
        Limits {
            start: self.last_move.map_or(received, |last| last.max(received)),
            clock: self.settings.clock(self.last_move.is_none()),
            nodes: self.settings.nodes,
            depth: self.settings.depth,
            barred: self.barred,
            interrupt,
            ..Limits::none()
        }
    }

    /// Searches, and prints the progress. Returns the last lines, or `None` if END came.
    fn think(
        &mut self,
        game: &Game,
        task: Task,
        limits: Limits,
        inbox: &Inbox,
    ) -> Option<Vec<String>> {
        let (start, interrupt) = (limits.start, limits.interrupt.clone());
        let tell = |lines: Vec<String>| {
            let mut lines = lines.iter().filter(|_| !inbox.has_ended());
            if lines.try_for_each(|line| say(&mut self.output, line)).is_err() {
                interrupt.limit_to(Duration::ZERO);
            }
        };
        let board = game.board(self.settings.rule(), Owner::Engine);
        let answer = self.thinker.perform(task, &board, &self.settings, limits, tell)?;
        let stones: Vec<_> = answer.stones.into_iter().map(Coordinates::from).collect();
        // Whatever colour the opponent takes in swap2, a TURN will be for the side to move.
        self.game = Some(game.after(Owner::Engine, &stones).ok()?.with_to_move(Owner::Opponent));
        self.settings.charge_move(start.elapsed());
        (self.last_move, self.awaits_reply) = (Some(Instant::now()), task == Task::Move);
        Some(answer.lines).filter(|_| !inbox.has_ended())
    }

    /// Thinks in the opponent's time, if the manager allows it, until `interrupt` is set off.
    fn ponder(&mut self, interrupt: Interrupt) {
        let may_ponder = self.awaits_reply && self.settings.ponders && !interrupt.is_set_off();
        if let Some(game) = self.game.as_ref().filter(|_| may_ponder) {
            let board = game.board(self.settings.rule(), Owner::Opponent);
            let limits = Limits { interrupt, thorough: true, ..Limits::none() };
            if board.winner().is_none() && self.settings.level == Level::Full {
                self.thinker.ponder(&board, &self.settings, &limits);
            }
        }
    }

    /// Carries out everything but a search. A command that fails changes nothing.
    fn respond(&mut self, command: Command) -> Result<Response, Fault> {
        let game = self.game.as_mut().ok_or(Fault::NoBoard);
        let (silence, line) = (Response::Lines(Vec::new()), |line| Response::Lines(vec![line]));
        let think = |game: Game, task| match game.is_full() {
            true => Err(Fault::BoardFull),
            false => Ok(Response::Think(game, task)),
        };
        let study = |game: &Game, task| think(game.clone().with_to_move(Owner::Engine), task);
        Ok(match command {
            Command::Start(size) => {
                self.game = Some(Game::new(size));
                self.settings.begin_game();
                line("OK".into())
            }
            Command::Restart => {
                let size = game?.size();
                self.respond(Command::Start(size))?
            }
            Command::Begin => think(game?.clone(), Task::Move)?,
            Command::Turn(at) => think(game?.after_turn(at)?, Task::Move)?,
            Command::Board { stones, and_move: true } => {
                think(game?.replaced(&stones)?, Task::Move)?
            }
            Command::Board { stones, and_move: false } => {
                self.game = Some(game?.replaced(&stones)?);
                silence
            }
            Command::Analyse(lines) => study(game?, Task::Analyse(lines))?,
            Command::Balance { stones, bias } => study(game?, Task::Balance { stones, bias })?,
            Command::Swap2Board(stones) => match stones.len() {
                0 | 3 | 5 => {
                    let opening = Game::new(game?.size()).after(Owner::Engine, &stones)?;
                    study(&opening, Task::Swap2 { for_yixin: false })?
                }
                count => return Err(Fault::Swap2Stones("0, 3 or 5".into(), count)),
            },
            Command::Swap2Step(needed) => {
                let game = game?;
                let opening = if needed == 0 { &Game::new(game.size()) } else { game };
                if opening.stone_count() != needed {
                    return Err(Fault::Swap2Stones(needed.to_string(), opening.stone_count()));
                }
                study(opening, Task::Swap2 { for_yixin: true })?
            }
            Command::TakeBack(at) => {
                game?.take_back(at)?;
                line("OK".into())
            }
            Command::Play(at) => {
                game?.place(at, Owner::Engine)?;
                line(at.to_string())
            }
            Command::Bar { points, barred } => {
                let points = on_board(&points, game?.size())?;
                self.barred = if barred { self.barred | points } else { self.barred - points };
                silence
            }
            Command::UnbarAll => {
                self.barred = PointSet::default();
                silence
            }
            Command::ClearTable => {
                self.thinker.forget();
                silence
            }
            Command::Info(key, value) => {
                self.settings.set(&key, value);
                silence
            }
            Command::About => line(ABOUT.into()),
            Command::ShowForbidden => {
                let game = game?;
                line(voice::forbidden(&game.board(self.settings.rule(), game.next_mover())))
            }
            Command::ShowLimits => {
                self.settings.is_yixin = true;
                Response::Lines(voice::limits())
            }
            // The input thread has acted on the first two.
            Command::Stop | Command::End | Command::Nothing => silence,
            Command::Unknown(word) => line(format!("UNKNOWN command {word}")),
            Command::Refused(fault) => return Err(fault),
        })
    }
}

fn on_board(points: &[Coordinates], size: Size) -> Result<PointSet, Fault> {
    points.iter().map(|&at| size.point(at.0, at.1).ok_or(Fault::OffBoard(at, size))).collect()
}
