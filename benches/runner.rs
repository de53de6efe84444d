//! What `kaya match` itself costs: plays quick games between mocks that answer at once, and prints
//! the time a move and, on Linux, the runner's memory as the games go by.

#[path = "../tests/arena/mock.rs"]
mod mock;

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const GAMES: usize = 20_000;

fn main() -> io::Result<()> {
    mock::take_over_if_asked();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("runner-bench");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("book.txt"), "h8i9\n")?;
    let program = env::current_exe()?;
    let engine = |habit| ["--engine".into(), format!("'{}' mock {habit}", program.display())];

    let start = Instant::now();
    let mut runner = Command::new(env!("CARGO_BIN_EXE_kaya"))
        .args(["match", "--openings", "book.txt", "--out", "m", "--games", &GAMES.to_string()])
        .args([engine("rows"), engine("scatter")].concat())
        .current_dir(&folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut milestones =
        [1, 2, 4, 6, 8, 9].map(|tenths| GAMES * tenths / 10).into_iter().peekable();
    while runner.try_wait()?.is_none() {
        let is_played = |game: &usize| folder.join(format!("m/psq/{game:06}.psq")).exists();
        if let Some(game) = milestones.next_if(is_played) {
            let peak =
                peak_kilobytes(runner.id()).map_or("unknown".into(), |kb| format!("{kb} kB"));
            println!("peak memory at game {game}: {peak}");
        }
        thread::sleep(Duration::from_millis(10));
    }
    let time = start.elapsed();

    let mut moves = 0;
    for line in BufReader::new(fs::File::open(folder.join("m/games.jsonl"))?).lines() {
        let game: serde_json::Value = serde_json::from_str(&line?)?;
        moves += game["moves"].as_array().map_or(0, Vec::len);
    }
    let each = 1e3 * time.as_secs_f64() / moves as f64;
    println!("{moves} moves in {time:.1?}: {each:.3} ms a move, mocks and saving included");
    fs::remove_dir_all(folder)
}

#[cfg(target_os = "linux")]
fn peak_kilobytes(pid: u32) -> Option<u64> {
    procfs::process::Process::new(pid as i32).ok()?.status().ok()?.vmhwm
}

#[cfg(not(target_os = "linux"))]
fn peak_kilobytes(_pid: u32) -> Option<u64> {
    None
}
