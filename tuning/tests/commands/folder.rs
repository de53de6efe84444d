//! A scratch folder in which the real commands run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

pub struct Folder(TempDir);

/// A command at work. It is killed when this is dropped.
pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

impl Folder {
    /// It has the released `weights.net` and `1-of-1.games`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("weights.net", &released("weights.net"));
        folder.write("1-of-1.games", &released("1-of-1.games"));
        folder
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kaya-tuning"));
        command.args(line.split(' ')).current_dir(&self.0).env_remove("RUST_LOG");
        command
    }

    /// The output of a command that must succeed, and its log.
    pub fn run(&self, line: &str) -> [String; 2] {
        let output = self.command(line).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(output.status.success(), "{line}: {}", texts[1]);
        texts
    }

    /// Checks that a command fails for `reason`, and changes no file.
    pub fn refuses(&self, line: &str, reason: &str) {
        let before = contents(self.0.path());
        self.fails(line, reason);
        assert!(contents(self.0.path()) == before, "{line} changed a file");
    }

    pub fn fails(&self, line: &str, reason: &str) {
        let output = self.command(line).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && log.contains(reason), "{line}: {log}");
    }

    /// Starts a command, and waits until `file` holds more than `bytes`.
    pub fn start(&self, line: &str, file: &str, bytes: u64) -> Running {
        let child = self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut running = Running(child.unwrap());
        loop {
            let has_ended = running.0.try_wait().unwrap().is_some();
            if fs::metadata(self.path(file)).is_ok_and(|file| file.len() > bytes) {
                return running;
            }
            assert!(!has_ended, "{line} ended without {file}");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        fs::read(self.path(file)).unwrap()
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8_lossy(&self.read(file)).into()
    }

    pub fn write(&self, file: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }
}

/// A file that release 0.1.0 wrote.
pub fn released(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/commands/files").join(name)).unwrap()
}

/// Every file under `folder`, but for the empty ones that serve as locks.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(contents(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files.retain(|path, bytes| !bytes.is_empty() || path.extension() != Some("lock".as_ref()));
    files
}
