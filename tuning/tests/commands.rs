//! Tiny runs of the real commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const BUILT_IN: &[u8] = include_bytes!("../../weights/kaya.net");

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tuning").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kaya-tuning"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// The output if the command succeeds, and else its complaint.
    fn run(&self, line: &str) -> Result<String, String> {
        let output = self.command(line).output().unwrap();
        let [out, error] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() { Ok(out) } else { Err(error) }
    }

    /// Runs a command, and kills it once `file` holds more than `bytes`.
    fn kill(&self, line: &str, file: &str, bytes: u64) {
        let mut child =
            self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !fs::metadata(self.0.join(file)).is_ok_and(|file| file.len() > bytes) {
            assert!(child.try_wait().unwrap().is_none(), "{line} ended without {file}");
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.0.join(file)).unwrap()
    }
}

#[test]
fn a_generation_killed_twice_ends_as_if_it_had_not_been() {
    let folder = Folder::new("generation");
    let line = "generation --games 80 --nodes 200 --steps 24 --rate 0.001 --pairs 4 --out";
    let report = folder.run(&format!("{line} whole")).unwrap();
    assert!(report.starts_with("Generation 1: 8 games, Elo "), "{report}");
    let trained = folder.read("whole/001/weights.net");
    assert_ne!(trained, BUILT_IN);
    assert_eq!(
        folder.read("whole/best.net"),
        if report.contains("kept") { &trained } else { BUILT_IN }
    );
    assert!(folder.read("whole/001/loss.svg").starts_with(b"<svg"));

    folder.kill(&format!("{line} killed"), "killed/001/1-of-1.games", 2000);
    folder.kill(&format!("{line} killed"), "killed/001/checkpoint", 0);
    assert_eq!(folder.run(&format!("{line} killed")), Ok(report));
    assert_eq!(folder.read("killed/001/weights.net"), trained);
}

#[test]
fn untrained_weights_lose_a_duel() {
    let folder = Folder::new("ruined");
    folder.run("selfplay --games 40 --nodes 100 --out games").unwrap();
    folder.run("train games --steps 1 --out raw").unwrap();
    let report = folder.run("duel --weights raw/weights.net --pairs 12 --nodes 200").unwrap();
    assert!(report.starts_with("24 games, Elo -") && report.contains(" to -"), "{report}");
    assert!(
        folder.run("duel --set four_cost=99").unwrap_err().contains("expected a number in 2..=32")
    );
}

#[test]
fn shards_hold_the_whole_run_between_them() {
    let folder = Folder::new("shards");
    let line = "selfplay --games 7 --nodes 100 --out games";
    for flags in ["", " --shard 1/2", " --shard 2/2"] {
        folder.run(&format!("{line}{flags}")).unwrap();
    }
    let [whole, first, second] =
        ["1-of-1", "1-of-2", "2-of-2"].map(|name| folder.read(&format!("games/{name}.games")));
    // Games finish in any order, so only their bytes are compared.
    let [mut whole, mut parts] = [whole, [&first[..], &second[32..]].concat()];
    whole.sort_unstable();
    parts.sort_unstable();
    assert!(whole == parts && second.len() > 32);
    assert!(folder.run(&format!("{line} --seed 2")).unwrap_err().contains("another seed"));
}

#[test]
fn spsa_moves_the_values_and_resumes() {
    let folder = Folder::new("spsa");
    let line = "spsa --pairs 70 --nodes 150 --rate 0.5 --test-pairs 2 --out";
    let report = folder.run(&format!("{line} whole")).unwrap();
    let moved = report.lines().filter(|line| matches!(line.split([' ', ')']).collect::<Vec<_>>()[..], [_, "=", new, _, old, _] if new != old));
    assert!(moved.count() > 10, "{report}");
    folder.kill(&format!("{line} killed"), "killed", 0);
    assert_eq!(folder.run(&format!("{line} killed")), Ok(report));
    assert!(folder.run(&format!("{line} whole --seed 2")).unwrap_err().contains("another run"));
}
