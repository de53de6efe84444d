//! `pbrain-kaya`: the brain that managers load.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::eval::Network;
use crate::search::MAX_DEPTH;
use crate::simd::Simd;
use crate::{bench, protocol};

const EXAMPLE: &str = "\
Example session (type the lines on the left; points are x,y, counted from 0):
  START 15        answers OK: an empty 15x15 board
  TURN 7,7        you play the centre; Kaya prints MESSAGE lines, then its move
  END             exits at once, so wait for the move first
Or from a shell:  printf 'START 15\\nTURN 7,7\\n' | pbrain-kaya";

/// Kaya, a five-in-a-row engine. It speaks the Gomocup (Piskvork) protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "pbrain-kaya", version, after_help = EXAMPLE)]
struct Arguments {
    /// Search threads, at most one a core, until INFO thread_num says otherwise
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    /// Plays with these weights in place of the built-in ones
    #[arg(long, global = true, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Makes the variety of play after INFO game_type 0 repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Appends the dialogue and any warnings to FILE; RUST_LOG sets the level
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(subcommand)]
    task: Option<Task>,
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

pub fn serve_with_defaults() -> io::Result<()> {
    run(Arguments::parse_from(["pbrain-kaya"]))
}

fn run(arguments: Arguments) -> io::Result<()> {
    if let Some(path) = &arguments.log {
        log_to(path)?;
    }
    let network =
        arguments.weights.as_deref().map_or_else(|| Ok(Network::built_in()), Network::load);
    let network = network.map_err(io::Error::other)?;
    let threads = protocol::usable_threads(arguments.threads.into());
    if let Some(Task::Bench { depth, portable }) = arguments.task {
        let simd = if portable { Simd::Portable } else { Simd::detect() };
        return bench::run(network, depth, threads, simd, &mut io::stdout());
    }
    // Piskvork reads stderr as part of stdout, and any stray line there loses the game.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    protocol::serve(io::stdin(), io::stdout(), protocol::Options { network, threads, seed })
}

fn log_to(path: &Path) -> io::Result<()> {
    let file = File::options().create(true).append(true).open(path).map_err(|error| {
        io::Error::other(format!("cannot open the log file {}: {error}", path.display()))
    })?;
    // `env_logger` complains of a bad filter on stderr, so only a plain level is passed on.
    let level = std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok());
    env_logger::Builder::new()
        .filter_level(level.unwrap_or(log::LevelFilter::Debug))
        .format_timestamp_millis()
        .target(env_logger::Target::Pipe(Box::new(file)))
        .init();
    Ok(())
}
