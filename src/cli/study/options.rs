//! The arguments that the study commands share.

use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::arena::time_control::milliseconds;
use crate::cli::{interrupt, terminal::note};
use crate::eval::Network;
use crate::game::{Board, Color, Outcome, Rule, Size};
use crate::protocol::usable_threads;
use crate::record::{self, LARGEST_FILE, Overrides, Reading, Record};
use crate::search::{Engine, Resources};
use crate::study::Effort;

/// Where the games come from.
#[derive(clap::Args)]
pub struct Source {
    /// Moves such as h8i9j10; or a file in pos notation, psq, SGF or PlayOK's text; - is stdin
    #[arg(value_name = "POSITION|FILE", required_unless_present_any = ["black", "white"])]
    input: Vec<PathBuf>,
    /// Black's stones, in place of a position
    #[arg(long, value_name = "POINTS", conflicts_with = "input")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "input")]
    white: Option<String>,
    /// Who is to move, black or white [default: by the counts of stones]
    #[arg(long, value_name = "COLOUR")]
    side: Option<Color>,
    /// freestyle, standard, renju, caro or exact-caro [default: the file's, else freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board's side, or WIDTHxHEIGHT [default: the file's, else 15]
    #[arg(long)]
    size: Option<Size>,
    /// Takes only this game of a file that has several
    #[arg(long, value_name = "N")]
    game: Option<NonZero<usize>>,
    /// Takes the game only as far as this move
    #[arg(long = "move", value_name = "N")]
    last_move: Option<usize>,
}

impl Source {
    /// Every game that was asked for. There is at least one.
    pub fn all(&self) -> Result<Vec<Reading>> {
        self.read()?.into_iter().map(|reading| self.prepare(reading)).collect()
    }

    /// The game that was asked for, or else the first.
    pub fn one(&self) -> Result<Reading> {
        let mut readings = self.read()?;
        if readings.len() > 1 {
            note(format_args!(
                "Taking the first of {} games; --game picks another",
                readings.len()
            ));
        }
        self.prepare(readings.swap_remove(0))
    }

    /// Applies `--move` and `--side`.
    fn prepare(&self, mut reading: Reading) -> Result<Reading> {
        if let Some(cause) = &reading.cut_short {
            note(format_args!("warning: {cause}; the game is read up to that move"));
        }
        let game = &mut reading.record;
        let (count, wanted) = (game.moves.len(), self.last_move.unwrap_or(game.moves.len()));
        ensure!(wanted <= count, "there is no move {wanted}: the last is move {count}");
        game.result = game.result.filter(|_| wanted == count);
        game.moves.truncate(wanted);
        if let Some(side) = self.side.filter(|&side| side != game.mover(wanted)) {
            let mut board = game.start();
            game.points().into_iter().for_each(|point| board.step(point));
            *game =
                Record { title: game.title.clone(), ..Record::starting_at(&board.with_side(side)) };
        }
        Ok(reading)
    }

    /// The files or words that name the games.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.input
    }

    fn read(&self) -> Result<Vec<Reading>> {
        let overrides =
            Overrides { rule: self.rule, size: self.size, game: self.game.map(NonZero::get) };
        let typed = |text: &str| record::read_typed(text, overrides).map(|reading| vec![reading]);
        match &self.input[..] {
            [] => {
                let list = |list: &Option<String>| list.as_deref().unwrap_or("").replace(' ', ",");
                let side = self.side.map(|side| format!(" side={side}")).unwrap_or_default();
                typed(&format!("black={} white={}{side}", list(&self.black), list(&self.white)))
                    .context("cannot read the stones")
            }
            [path] if path == Path::new("-") => {
                let mut bytes = Vec::new();
                io::stdin().take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
                ensure!(bytes.len() as u64 <= LARGEST_FILE, "the input is larger than 64 MB");
                record::read(&bytes, overrides).context("cannot read the input")
            }
            [path] if path.exists() || looks_like_a_file(path) => {
                let read = || record::read(&record::text::read(path, LARGEST_FILE)?, overrides);
                read().with_context(|| format!("cannot read {}", path.display()))
            }
            words => {
                ensure!(!words.iter().any(|word| word.is_file()), "give one file at a time");
                let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
                typed(&words.join(" ")).context("this is neither a file nor a position")
            }
        }
    }
}

fn looks_like_a_file(path: &Path) -> bool {
    let is_a_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
    path.extension().and_then(|extension| extension.to_str()).is_some_and(is_a_word)
}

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

fn seconds(text: &str) -> Result<Duration, String> {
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

    /// From here on Ctrl-C ends the searches, and not the process.
    pub fn effort(&self) -> io::Result<Effort> {
        let nodes = self.nodes.map(NonZero::get);
        Ok(Effort { time: self.time, nodes, interrupt: interrupt::on_ctrl_c()? })
    }

    /// Runs `work`, and shows the time going by.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.nodes {
            Some(_) => work(),
            None => crate::progress::timed(self.time, work),
        }
    }
}
