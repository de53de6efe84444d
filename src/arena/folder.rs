//! A match's folder. `match.json` and `games.jsonl` are the record; the other files are made from
//! them, and made again whenever the match is resumed, so a kill between two writes loses nothing.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outcome::{Ending, Outcome};
use super::plan::{Fixture, Plan, as_text};
use super::shard::Shard;
use crate::record::{pgn, psq, sgf};

/// The version of `match.json` and of each line of `games.jsonl`.
pub const FORMAT: u32 = 1;

const MANIFEST: &str = "match.json";
const GAMES: &str = "games.jsonl";
const SGF: &str = "games.sgf";
const PGN: &str = "results.pgn";
const PSQ: &str = "psq";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    #[serde(with = "as_text")]
    pub shard: Shard,
    #[serde(flatten)]
    pub plan: Plan,
}

/// Reads one of our JSON objects, and refuses a later format before it can be misread.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let value: Value =
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let format = &value["format"];
    ensure!(*format == FORMAT, "its format is {format}, and this Kaya reads format {FORMAT}");
    Ok(serde_json::from_value(value)?)
}

pub fn holds_match(path: &Path) -> bool {
    path.join(MANIFEST).exists()
}

pub fn read_manifest(path: &Path) -> Result<Manifest> {
    ensure!(holds_match(path), "{} holds no match: it has no {MANIFEST}", path.display());
    let file = path.join(MANIFEST);
    let read = || parse(&fs::read(&file)?);
    read().with_context(|| format!("cannot read {}", file.display()))
}

/// Passes each saved game to `visit`. Returns the bytes that they fill: a last line that a kill
/// has torn is left out.
pub fn read_games(
    path: &Path,
    plan: &Plan,
    mut visit: impl FnMut(Fixture, &Outcome) -> Result<()>,
) -> Result<u64> {
    let file = path.join(GAMES);
    let mut lines = match File::open(&file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        opened => {
            BufReader::new(opened.with_context(|| format!("cannot read {}", file.display()))?)
        }
    };
    let (mut line, mut whole) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        let length = lines.read_until(b'\n', &mut line)?;
        if is_torn(&line) {
            break;
        }
        let mut take = || {
            let outcome: Outcome = parse(&line)?;
            let Ending { winner, reason, .. } = outcome.ending;
            ensure!(
                winner.is_none() == reason.is_draw(),
                "its winner does not fit its reason, {reason}"
            );
            let fixture = plan.fixture(outcome.game).filter(|fixture| {
                let names = fixture.engines.map(|n| &plan.engines[n].name);
                names == [&outcome.black, &outcome.white]
                    || (plan.swap2 && names == [&outcome.white, &outcome.black])
            });
            visit(fixture.context("this game is not in the match's schedule")?, &outcome)
        };
        if !line.trim_ascii().is_empty() {
            take().with_context(|| format!("{}, line {number}", file.display()))?;
        }
        whole += length as u64;
    }
    Ok(whole)
}

/// Whether a line is the mere beginning of one, perhaps with the zeros that a power cut leaves.
/// Any other damage must be reported, since a torn line is cut off.
fn is_torn(line: &[u8]) -> bool {
    let written = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let ends_early = serde_json::from_slice::<Value>(written).is_err_and(|error| error.is_eof());
    !line.ends_with(b"\n") && ends_early
}

/// A folder that this process alone is adding games to.
pub struct Folder {
    path: PathBuf,
    games: File,
    sgf: File,
    pgn: File,
    _lock: File,
}

impl Folder {
    /// Begins the match in `path`, or resumes it there and passes its saved games to `visit`.
    pub fn open(
        path: &Path,
        manifest: &Manifest,
        mut visit: impl FnMut(Fixture, &Outcome),
    ) -> Result<Self> {
        let mut open = || {
            fs::create_dir_all(path)?;
            let lock = File::create(path.join("lock"))?;
            // Some network file systems have no locks, and that is no reason to refuse them.
            if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                bail!("another kaya match is running in it");
            }
            claim(path, manifest)?;
            // A damaged record must be found before anything is overwritten.
            let whole = read_games(path, &manifest.plan, |_, outcome| {
                outcome.record(&manifest.plan).map(drop)
            })?;
            fs::create_dir_all(path.join(PSQ))?;
            let (sgf, pgn) = (File::create(path.join(SGF))?, File::create(path.join(PGN))?);
            let games = open_for_appending(&path.join(GAMES), whole)?;
            let mut folder = Self { path: path.into(), games, sgf, pgn, _lock: lock };
            read_games(path, &manifest.plan, |fixture, outcome| {
                visit(fixture, outcome);
                folder.export(&manifest.plan, outcome)
            })?;
            anyhow::Ok(folder)
        };
        open().with_context(|| format!("cannot use the folder {}", path.display()))
    }

    pub fn save(&mut self, plan: &Plan, outcome: &Outcome) -> Result<()> {
        let mut save = || {
            self.games.write_all((serde_json::to_string(outcome)? + "\n").as_bytes())?;
            self.games.sync_data()?;
            self.export(plan, outcome)
        };
        save().with_context(|| {
            format!("cannot save game {} in {}", outcome.game, self.path.display())
        })
    }

    fn export(&mut self, plan: &Plan, outcome: &Outcome) -> Result<()> {
        let game = outcome.record(plan)?;
        fs::write(self.path.join(PSQ).join(format!("{:06}.psq", outcome.game)), psq::write(&game))?;
        self.sgf.write_all(sgf::write(&game).as_bytes())?;
        Ok(self.pgn.write_all(pgn::write(&game).as_bytes())?)
    }
}

/// Writes the manifest, into a folder that holds no match, or this one, or a shorter form of it.
fn claim(path: &Path, manifest: &Manifest) -> Result<()> {
    if holds_match(path) {
        let saved = read_manifest(path)?;
        let [there, here] = [&saved, manifest].map(|manifest| {
            serde_json::to_value(Manifest {
                plan: manifest.plan.shortened(saved.plan.games),
                ..*manifest
            })
        });
        if let Some(difference) = difference("", &there?, &here?) {
            bail!("it holds a different match ({difference}); choose another --out");
        }
    } else if let Some(name) =
        [GAMES, SGF, PGN, PSQ].into_iter().find(|name| path.join(name).exists())
    {
        bail!("it has no {MANIFEST}, and its {name} would be overwritten; choose another --out");
    }
    let draft = path.join("match.draft");
    let mut file = File::create(&draft)?;
    file.write_all((serde_json::to_string_pretty(manifest)? + "\n").as_bytes())?;
    file.sync_data()?;
    Ok(fs::rename(draft, path.join(MANIFEST))?)
}

/// The first place, at or below `place`, where two JSON values differ.
pub fn difference(place: &str, there: &Value, here: &Value) -> Option<String> {
    match (there, here) {
        (Value::Object(there), Value::Object(here)) => there
            .iter()
            .find_map(|(key, there)| difference(&format!("{place}.{key}"), there, here.get(key)?)),
        (Value::Array(there), Value::Array(here)) if there.len() == here.len() => {
            (there.iter().zip(here))
                .enumerate()
                .find_map(|(n, (there, here))| difference(&format!("{place}[{n}]"), there, here))
        }
        (Value::Array(there), Value::Array(here)) => {
            difference(&format!("{place}.length"), &there.len().into(), &here.len().into())
        }
        _ => (there != here).then(|| format!("{} is {there} there and {here} here", &place[1..])),
    }
}

/// Cuts the file to `length`, and leaves it ready for a new line.
fn open_for_appending(path: &Path, length: u64) -> io::Result<File> {
    use io::{Read, Seek};
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.set_len(length)?;
    file.seek(io::SeekFrom::Start(length.saturating_sub(1)))?;
    let mut last = Vec::new();
    file.read_to_end(&mut last)?;
    if !matches!(last[..], [] | [b'\n']) {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
