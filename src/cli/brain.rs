//! `pbrain-kaya`: the brain that managers load.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use rand::TryRng;
use rand::rngs::SysRng;

use super::book::option::failure;
use super::settings_file::{self, Setting};
use super::weights::load_network;
use crate::game::Simd;
use crate::nnue::Network;
use crate::protocol::{self, Source, quote};
use crate::search::{Level, MAX_DEPTH};
use crate::study::bench;

const EXAMPLE: &str = "\
The options can also stand in kaya-settings.txt beside this program, as in `threads = 2`.

Example session (type the lines on the left; points are x,y, counted from 0):
  START 15        answers OK: an empty 15x15 board
  TURN 7,7        you play the centre; Kaya prints MESSAGE lines, then its move
  END             exits at once, so wait for the move first
Or from a shell:  printf 'START 15\\nTURN 7,7\\n' | pbrain-kaya";

/// Kaya, a five-in-a-row engine. It speaks the Gomocup (Piskvork) protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "pbrain-kaya", version, after_help = EXAMPLE)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Changes nothing: the output is always UTF-8. Yixin-Board passes it
    #[arg(long)]
    force_utf8: bool,
    #[command(subcommand)]
    task: Option<Task>,
}

// What both the command line and the settings file can set.
#[derive(Parser, Default)]
pub struct Flags {
    /// Search threads, at most one a core, until INFO thread_num says otherwise [default: 1]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Plays weaker, for people: easy, normal, strong or master, until INFO level says otherwise
    #[arg(long, value_name = "LEVEL")]
    level: Option<Level>,
    /// Plays with these weights in place of the built-in ones
    #[arg(long, global = true, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Reads earlier results from this book or .db, and adds to it. It is made if it is missing
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Makes varied play repeatable: the levels, swap2, and after INFO game_type 0
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Appends the dialogue and any warnings to FILE; RUST_LOG sets the level
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Task {
    /// Searches fixed positions, and prints nodes, nodes/s and a signature
    Bench {
        /// The depth in plies
        #[arg(long, value_name = "N", default_value_t = bench::DEPTH)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
        depth: u32,
        /// Uses no vector instructions
        #[arg(long)]
        portable: bool,
    },
}

/// Runs the brain with the process's arguments, stdin and stdout.
pub fn brain_main() -> ExitCode {
    match run(Arguments::parse()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Runs the brain with `flags` and no settings file.
pub fn serve_with(flags: Flags) -> io::Result<()> {
    let mut setup = Setup::default();
    setup.fill(flags, Path::new(""))?;
    setup.serve(None)
}

fn run(arguments: Arguments) -> io::Result<()> {
    let mut setup = Setup::default();
    setup.fill(arguments.flags, Path::new(""))?;
    if let Some(Task::Bench { depth, portable }) = arguments.task {
        let simd = if portable { Simd::Portable } else { Simd::detect() };
        let protocol::Options { network, threads, .. } = setup.finish(None);
        return bench::run(
            network,
            depth,
            threads,
            simd,
            &Instant::now().into(),
            &mut io::stdout(),
        );
    }
    let notice = settings_file::folder().and_then(|folder| setup.fill_from_file(&folder));
    setup.serve(notice)
}

/// The flags so far, with their files opened. The first value given for each one stands.
#[derive(Default)]
struct Setup {
    threads: Option<u16>,
    level: Option<Level>,
    network: Option<Arc<Network>>,
    book: Option<Source>,
    seed: Option<u64>,
    log: Option<File>,
}

impl Setup {
    /// Takes what is not set yet from `flags`, whose paths start at `folder`.
    fn fill(&mut self, flags: Flags, folder: &Path) -> io::Result<()> {
        let Flags { threads, level, weights, book, seed, log } = flags;
        self.threads = self.threads.or(threads);
        self.level = self.level.or(level);
        self.seed = self.seed.or(seed);
        if let (None, Some(path)) = (&self.network, weights) {
            self.network = Some(load_network(&folder.join(path))?);
        }
        if let (None, Some(path)) = (&self.book, book.map(|path| folder.join(path))) {
            let refusal = |error| io::Error::other(format!("{}: {error}", failure(&path)));
            self.book = Some(Source::open(&path).map_err(refusal)?);
        }
        if let (None, Some(path)) = (&self.log, log) {
            self.log = Some(open_log(&folder.join(path))?);
        }
        Ok(())
    }

    /// The same from the settings file. Returns a report of its mistakes, which cost only their
    /// own lines.
    fn fill_from_file(&mut self, folder: &Path) -> Option<String> {
        let mut seen = Vec::new();
        let mut apply = |setting: Setting| {
            let mistake = |cause| format!("line {}: {cause}", setting.line);
            if seen.contains(&setting.key) {
                return Err(mistake(format!("{} is already set", quote(&setting.key))));
            }
            let flags = flags_of(&setting).map_err(mistake)?;
            self.fill(flags, folder).map_err(|error| mistake(error.to_string()))?;
            seen.push(setting.key);
            Ok(())
        };
        let mistakes = settings_file::read(folder).into_iter();
        let mistakes: Vec<_> =
            mistakes.filter_map(|line| line.and_then(&mut apply).err()).collect();
        let (first, others) = mistakes.split_first()?;
        let more = match others.len() {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        Some(format!("{}, {first}{more}. Defaults stand in.", settings_file::NAME))
    }

    fn finish(self, notice: Option<String>) -> protocol::Options {
        if let Some(file) = self.log {
            log_to(file);
        }
        protocol::Options {
            network: self.network.unwrap_or_else(Network::built_in),
            threads: protocol::usable_threads(self.threads.map_or(1, usize::from)),
            level: self.level.unwrap_or_default(),
            book: self.book,
            seed: self.seed.unwrap_or_else(|| SysRng.try_next_u64().unwrap_or_default()),
            notice,
        }
    }

    fn serve(self, notice: Option<String>) -> io::Result<()> {
        // Piskvork reads stderr as part of stdout, and any stray line there loses the game.
        std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
        protocol::serve(io::stdin(), io::stdout(), self.finish(notice))
    }
}

/// Reads a setting as the flag of the same name.
fn flags_of(Setting { key, value, .. }: &Setting) -> Result<Flags, String> {
    Flags::try_parse_from(["", &format!("--{key}={value}")]).map_err(|error| {
        let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
        match error.kind() {
            ErrorKind::ValueValidation | ErrorKind::InvalidValue => {
                format!("{key} cannot be {}{}", quote(value), cause.unwrap_or_default())
            }
            _ => format!("there is no setting {}", quote(key)),
        }
    })
}

fn open_log(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path).map_err(|error| {
        io::Error::other(format!("cannot open the log file {}: {error}", path.display()))
    })
}

fn log_to(file: File) {
    // `env_logger` complains of a bad filter on stderr, so only a plain level is passed on.
    let level = std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok());
    env_logger::Builder::new()
        .filter_level(level.unwrap_or(log::LevelFilter::Debug))
        .format_timestamp_millis()
        .target(env_logger::Target::Pipe(Box::new(file)))
        .init();
}
