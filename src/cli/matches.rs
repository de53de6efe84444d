//! `kaya match`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::interrupt::INTERRUPTED;
use super::league::League;
use super::openings::generate_with_progress;
use super::terminal::note;
use crate::arena::contestant::{Contestant, Defaults};
use crate::arena::manifest::{FORMAT, Manifest};
use crate::arena::plan::Plan;
use crate::arena::progress::Progress;
use crate::arena::referee::Referee;
use crate::arena::shard::Shard;
use crate::arena::statistics::Sprt;
use crate::arena::time_control::{TimeControl, milliseconds};
use crate::arena::{folder, report, runner};
use crate::record;

const ENGINE_HELP: &str = "\
An engine's own settings go before its command:
  --engine \"name=old tc=5/1 info.thread_num=2 wine 'My Brains/pbrain-x.exe'\"
  name=TEXT       its name in the results
  tc= nodes= depth= memory=   its own limits
  info.KEY=VALUE  one more INFO line before each game
  dir=PATH        its working directory
  delay=SECONDS   time to run on after its move, if it drops commands sent at once
The command `kaya` is Kaya's own brain, and takes its flags: --engine 'kaya --level easy'";

/// Plays Gomocup brains against each other. The same command resumes a match that was stopped
#[derive(clap::Args)]
#[command(after_help = ENGINE_HELP)]
pub struct Match {
    /// A brain's command, once for each engine. Kaya's own brain fills in if there are fewer than
    /// two
    #[arg(long = "engine", value_name = "CMD")]
    engines: Vec<String>,
    /// Only the first engine meets the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    league: League,
    /// Games for each two engines; even, as each opening is played with both colours [default: 20,
    /// or 2000 at most with --sprt]. Raise it to extend a match
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=10_000_000))]
    games: Option<u64>,
    /// Seconds a game / a move, and added for each move; 0 is no limit [default: 10/1+0.05, or 0/60
    /// under --nodes or --depth]
    #[arg(long, value_name = "GAME[/MOVE][+INC]")]
    tc: Option<TimeControl>,
    /// Nodes a move, sent as INFO max_node
    #[arg(long, value_name = "N")]
    nodes: Option<NonZero<u64>>,
    /// Depth a move, sent as INFO max_depth
    #[arg(long, value_name = "N")]
    depth: Option<NonZero<u64>>,
    /// Each engine's memory; 0 is no limit
    #[arg(long, value_name = "MB", default_value_t = 350)]
    memory: u64,
    /// The grace past a time limit
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = milliseconds)]
    tolerance: u64,
    /// A draw at this many stones
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(9..))]
    draw_after: Option<u16>,
    /// Openings in pos notation or Piskvork's offsets [default: those of kaya openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The seed of generated openings
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "openings")]
    seed: u64,
    /// The engines lay the opening and choose colours by swap2, each opening one game of a pair
    #[arg(long, conflicts_with_all = ["openings", "seed"])]
    swap2: bool,
    /// Stops once it is clear whether the first engine leads by ELO1 or only by ELO0
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    sprt: Option<Sprt>,
    /// Starts the engines anew for every game, so that none remembers the one before
    #[arg(long)]
    fresh: bool,
    /// Lets engines think on their opponent's time. Without it a waiting engine is suspended
    #[arg(long)]
    ponder: bool,
    /// Games at once
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZero<u16>,
    /// Plays only part K of N; kaya report merges the parts' folders
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// The folder for the games [default: match-ID, the same for any number of --games]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Match {
    pub fn run(&self) -> Result<ExitCode> {
        let mut manifest = Manifest { format: FORMAT, shard: self.shard, plan: self.plan()? };
        let path = self.out.clone().map_or_else(|| folder::default_path(&manifest), Ok)?;
        let saved = folder::check(&path, &manifest)?;
        if let Some(saved) = &saved {
            // Its saved games may be by another build, so a missing checksum stays missing.
            manifest.plan.engines.clone_from(&saved.engines);
        }
        runner::try_engines(&manifest.plan)?;
        if manifest.plan.seed.is_some() {
            manifest.plan.openings = self.generated_openings(&manifest.plan, saved)?;
        }
        self.warn(&manifest.plan);
        note(format_args!("Saving games in {}", path.display()));

        let [stop, signalled] = [(); 2].map(|()| Arc::<AtomicBool>::default());
        for (signal, flag) in
            [SIGINT, SIGTERM].into_iter().flat_map(|s| [(s, &signalled), (s, &stop)])
        {
            signal_hook::flag::register(signal, Arc::clone(flag))?;
        }
        let tally = runner::run(&manifest, &path, self.concurrency.get().into(), &stop)?;
        write!(io::stdout(), "{}", report::full(&[&manifest.plan], &tally))?;
        if signalled.load(Relaxed) {
            note("Stopped. The same command goes on from here.");
            return Ok(INTERRUPTED.into());
        }
        Ok(ExitCode::SUCCESS)
    }

    /// The plan, without any openings that are still to be generated.
    fn plan(&self) -> Result<Plan> {
        let (nodes, depth) = (self.nodes.map(NonZero::get), self.depth.map(NonZero::get));
        let defaults =
            Defaults { time: self.tc, nodes, depth, memory_mb: self.memory, ponder: self.ponder };
        let engines = Contestant::field(&self.engines, defaults)?;
        ensure!(
            self.sprt.is_none() || engines.len() == 2,
            "--sprt compares two engines, not {}",
            engines.len()
        );
        let games = self.games.unwrap_or(if self.sprt.is_some() { 2000 } else { 20 });
        ensure!(
            games.is_multiple_of(2),
            "--games must be even: each opening is played with both colours"
        );
        let read = |file: &PathBuf| {
            self.read_openings(file)
                .with_context(|| format!("cannot use the openings {}", file.display()))
        };
        Ok(Plan {
            engines,
            gauntlet: self.gauntlet,
            rule: self.league.rule,
            size: self.league.size,
            games,
            draw_after: self.draw_after.map(usize::from),
            tolerance_ms: self.tolerance,
            fresh: self.fresh,
            sprt: self.sprt,
            swap2: self.swap2,
            seed: (self.openings.is_none() && !self.swap2).then_some(self.seed),
            openings: self.openings.as_ref().map(read).transpose()?.unwrap_or_default(),
        })
    }

    fn read_openings(&self, file: &Path) -> Result<Vec<String>> {
        /// Room for some two million openings.
        const LARGEST: u64 = 64 << 20;
        let bytes = record::files::read(file, LARGEST)?;
        let League { rule, size } = self.league;
        let referee = || Referee::new(rule, size, self.draw_after.map(usize::from));
        let openings =
            record::openings::read(&bytes, size, |moves| referee().open(moves).map(drop))?;
        Ok(openings.iter().map(|moves| record::pos::join(moves)).collect())
    }

    /// A resumed match keeps its openings, even if this version would generate others.
    fn generated_openings(&self, plan: &Plan, saved: Option<Plan>) -> Result<Vec<String>> {
        let (mut openings, wanted) = (Vec::new(), plan.games / 2);
        if let Some(saved) = saved {
            // If the saved match already reused its openings, more would change its schedule.
            if saved.games >= plan.games || (saved.openings.len() as u64) < saved.games / 2 {
                return Ok(saved.openings);
            }
            openings = saved.openings;
        }
        let progress = Progress::new("openings", 0, wanted);
        let known: HashSet<_> = openings.iter().cloned().collect();
        let new = generate_with_progress(&self.league, self.seed, wanted, &progress);
        openings.extend(new.filter(|opening| !known.contains(opening)));
        openings.truncate(wanted as usize);
        ensure!(
            !openings.is_empty(),
            "no balanced opening was found on this board; give --openings"
        );
        Ok(openings)
    }

    fn warn(&self, plan: &Plan) {
        let (openings, pairs) = (report::distinct_openings(&[plan]), plan.games / 2);
        if openings < pairs && !plan.swap2 {
            note(format_args!("warning: {pairs} pairs will share {openings} openings"));
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let each_game = if plan.engines.iter().any(Contestant::ponders) { 2 } else { 1 };
        if each_game * usize::from(self.concurrency.get()) > cores {
            note(format_args!(
                "warning: more engines think at once than the {cores} cores; they may lose on time"
            ));
        }
    }
}
