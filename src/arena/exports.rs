//! A match's games in the formats of other programs: a psq file each, one SGF and one PGN.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::record::{Record, files, pgn, psq, sgf};

const SGF: &str = "games.sgf";
const PGN: &str = "results.pgn";
const PSQ: &str = "psq";

/// All that is written in the match's folder.
pub const NAMES: [&str; 3] = [SGF, PGN, PSQ];

/// The files, ready for more games.
pub struct Exports {
    folder: PathBuf,
    sgf: File,
    pgn: File,
    /// The new names of files that differed from the record, and were moved out of the way.
    pub kept: Vec<PathBuf>,
}

impl Exports {
    pub fn add(&mut self, number: u64, game: &Record) -> io::Result<()> {
        let path = psq_path(&self.folder, number);
        if path.exists() {
            self.kept.push(move_aside(&path)?);
        }
        files::replace(&path, psq::write(game).map_err(io::Error::other)?.as_bytes())?;
        self.sgf.write_all(sgf::write(game).as_bytes())?;
        self.pgn.write_all(pgn::write(game).as_bytes())
    }
}

/// Brings the files into line with the saved games, and loses nothing that the user put in them.
pub struct Restoration {
    folder: PathBuf,
    sgf: String,
    pgn: String,
}

impl Restoration {
    pub fn begin(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder.join(PSQ))?;
        remove_drafts(&folder.join(PSQ))?;
        Ok(Self { folder: folder.into(), sgf: String::new(), pgn: String::new() })
    }

    /// Takes the next saved game. Its psq file is written only if it is missing or cut short, as
    /// one without the rule's line is.
    pub fn add(&mut self, number: u64, game: &Record) -> io::Result<()> {
        self.sgf += &sgf::write(game);
        self.pgn += &pgn::write(game);
        let (path, text) =
            (psq_path(&self.folder, number), psq::write(game).map_err(io::Error::other)?);
        let old = read_if_present(&path)?;
        if old.len() < text.len() && text.as_bytes().starts_with(&old) {
            files::replace(&path, text.as_bytes())?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<Exports> {
        let mut kept = Vec::new();
        let mut restore = |name, text: String| {
            let path = self.folder.join(name);
            let old = read_if_present(&path)?;
            if !holds_all_of(&text, &old) {
                kept.push(move_aside(&path)?);
            }
            if old != text.as_bytes() {
                files::replace(&path, text.as_bytes())?;
            }
            File::options().append(true).create(true).open(path)
        };
        let (sgf, pgn) = (restore(SGF, self.sgf)?, restore(PGN, self.pgn)?);
        Ok(Exports { folder: self.folder, sgf, pgn, kept })
    }
}

/// Whether `old` is `text` or a beginning of it, as this or another version of Kaya writes it.
fn holds_all_of(text: &str, old: &[u8]) -> bool {
    text.as_bytes().starts_with(old)
        || str::from_utf8(old).is_ok_and(|old| unversioned(text).starts_with(&unversioned(old)))
}

/// SGF without Kaya's version, and without the order of rows, which 0.1.0 did not state.
fn unversioned(sgf: &str) -> String {
    let is_version = |c: char| c.is_ascii_digit() || c == '.';
    let parts = sgf.split("AP[Kaya:").map(|part| part.trim_start_matches(is_version));
    parts.collect::<String>().replace("KR[top]", "")
}

fn psq_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(PSQ).join(format!("{number:06}.psq"))
}

/// Removes the unfinished files that a kill has left in `folder`.
fn remove_drafts(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(files::DRAFT_PREFIX) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn read_if_present(path: &Path) -> io::Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => read,
    }
}

/// Renames a file to the first free name `kept-N-NAME`, and returns that.
fn move_aside(path: &Path) -> io::Result<PathBuf> {
    let name = path.file_name().unwrap_or_default().display();
    let mut paths = (1..u32::MAX).map(|n| path.with_file_name(format!("kept-{n}-{name}")));
    let free = paths.find(|path| path.symlink_metadata().is_err());
    let free = free.ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(path, &free)?;
    Ok(free)
}
