//! The files of self-play games. `docs/training.md` gives the layout.

mod game;
mod record;

use std::fmt;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use self::game::{Game, LINES, SideLine, Turn};
pub use self::record::{LONGEST_SIDE_LINE, MOST_SIDE_LINES};

const MAGIC: &[u8; 8] = b"KAYAGAME";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 32;
pub const EXTENSION: &str = "games";

/// What decides a file's games, and so must match when it is resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub seed: u64,
    pub nodes: u64,
    /// The checksum of the weights that played.
    pub weights: u32,
}

fn header(origin: Origin) -> Vec<u8> {
    let Origin { seed, nodes, weights } = origin;
    [
        &MAGIC[..],
        &VERSION.to_le_bytes(),
        &weights.to_le_bytes(),
        &seed.to_le_bytes(),
        &nodes.to_le_bytes(),
    ]
    .concat()
}

impl Origin {
    /// The origin that a file's header states.
    fn of(bytes: &[u8]) -> Result<Self> {
        let is_games = bytes.starts_with(MAGIC) && bytes.len() >= HEADER_BYTES;
        ensure!(is_games, "not a file of Kaya's games");
        let version = u32::from_le_bytes(bytes[8..12].try_into()?);
        ensure!((1..=VERSION).contains(&version), "written in a format newer than {VERSION}");
        Ok(Self {
            weights: u32::from_le_bytes(bytes[12..16].try_into()?),
            seed: u64::from_le_bytes(bytes[16..24].try_into()?),
            nodes: u64::from_le_bytes(bytes[24..32].try_into()?),
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}, nodes {}, weights {:08x}", self.seed, self.nodes, self.weights)
    }
}

/// Passes each game of a file to `visit`. Returns their origin, and the bytes that they and the
/// header fill: a torn last record is left out.
fn scan(bytes: &[u8], mut visit: impl FnMut(Game)) -> Result<(Origin, usize)> {
    let origin = Origin::of(bytes)?;
    let mut rest = &bytes[HEADER_BYTES..];
    while let Some((game, next)) = Game::decode(rest) {
        visit(game);
        rest = next;
    }
    let whole = bytes.len() - rest.len();
    if (1..rest.len()).any(|skip| Game::decode(&rest[skip..]).is_some()) {
        bail!("the record at byte {whole} is damaged, and whole ones follow it");
    }
    Ok((origin, whole))
}

/// Passes each game of `file` to `visit`, and returns their origin.
pub fn read(file: &Path, visit: impl FnMut(Game)) -> Result<Origin> {
    let read = || scan(&fs::read(file)?, visit);
    Ok(read().with_context(|| format!("cannot read {}", file.display()))?.0)
}

/// The files of games in `folder`, by name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut files = list().with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    // A shard that is just starting, or was killed then, has no header yet.
    files.retain(|file| !file.metadata().is_ok_and(|file| file.len() == 0));
    files.sort();
    Ok(files)
}

/// The games of the given files, and of those in the given folders, each game once.
pub fn load(paths: &[PathBuf]) -> Result<Vec<Game>> {
    let mut runs: Vec<(Origin, Vec<Game>)> = Vec::new();
    for path in paths {
        let files = if path.is_dir() { files_in(path)? } else { vec![path.clone()] };
        ensure!(!files.is_empty(), "{} holds no .{EXTENSION} file", path.display());
        for file in files {
            let mut games = Vec::new();
            let origin = read(&file, |game| games.push(game))?;
            match runs.iter_mut().find(|run| run.0 == origin) {
                Some(run) => run.1.append(&mut games),
                None => runs.push((origin, games)),
            }
        }
    }
    for (origin, games) in &mut runs {
        // Training must not depend on the shards, or on the order in which threads finished. Two
        // builds may play different games for one index, and then both count.
        games.sort_by_cached_key(|game| (game.index, game.encode()));
        let stored = games.len();
        games.dedup();
        log::info!("{} games of {origin}; {} copies left out", games.len(), stored - games.len());
    }
    Ok(runs.into_iter().flat_map(|run| run.1).collect())
}

/// Adds games to a file, each in one write.
pub struct Writer(File);

impl Writer {
    /// Opens or creates `path`, which must be locked, and passes its games to `visit`.
    pub fn open(path: &Path, origin: Origin, visit: impl FnMut(Game)) -> Result<Self> {
        let open = || {
            let mut options = File::options();
            let mut file =
                options.create(true).truncate(false).read(true).write(true).open(path)?;
            let (mut bytes, header) = (Vec::new(), header(origin));
            file.read_to_end(&mut bytes)?;
            if header.starts_with(&bytes) {
                file.write_all(&header[bytes.len()..])?;
            } else {
                let (begun, whole) = scan(&bytes, visit)?;
                ensure!(
                    begun == origin,
                    "it was begun with another seed, nodes or weights ({begun})"
                );
                file.set_len(whole as u64)?;
                // The records of version 1 are valid in version 2, so only the header changes.
                file.rewind()?;
                file.write_all(&header)?;
                file.seek(SeekFrom::End(0))?;
            }
            Ok(Self(file))
        };
        open().with_context(|| format!("cannot add games to {}", path.display()))
    }

    pub fn add(&mut self, game: &Game) -> Result<()> {
        self.0.write_all(&game.encode()).context("cannot save a game")
    }
}

#[cfg(test)]
mod tests {
    use kaya::{Color, Point, Rule, Score, Size};

    use super::*;

    fn game(index: u64) -> Game {
        let turn = Turn::new(Point::new(19, 4), Point::new(0, 0), Score::win_in(9));
        let (size, opening) = (Size::new(20, 5).unwrap(), vec![Point::new(3, 2)]);
        let (turns, side_lines) = (vec![turn], Vec::new());
        Game { index, rule: Rule::ExactCaro, size, opening, turns, side_lines }
    }

    fn file(games: u64) -> Vec<u8> {
        let header = header(Origin { seed: 1, nodes: 2, weights: 3 });
        header.into_iter().chain((0..games).flat_map(|index| game(index).encode())).collect()
    }

    fn read(bytes: &[u8]) -> Result<Vec<Game>, String> {
        let mut games = Vec::new();
        scan(bytes, |game| games.push(game)).map(|_| games).map_err(|error| error.to_string())
    }

    #[test]
    fn format_1_has_these_bytes() {
        let header = b"KAYAGAME\x01\0\0\0\x03\0\0\0\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0";
        let body = [7, 0, 0, 0, 0, 0, 0, 0, 9, 20, 5, 1, 3, 2, 19, 4, 0, 0, 0x27, 0x75];
        let bytes = [&header[..], &[20, 0], &body, &crc32fast::hash(&body).to_le_bytes()].concat();
        assert_eq!(read(&bytes), Ok(vec![game(7)]));
        assert_eq!(game(7).winner(), Some(Color::White));
    }

    #[test]
    fn format_2_has_these_bytes() {
        let mut game = game(7);
        game.turns[0].add_rival(Point::new(1, 2), Score::estimate(-2));
        let moves = vec![Point::new(5, 1), Point::new(6, 1)];
        game.side_lines.push(SideLine { fork: 0, moves, turns: game.turns.clone() });
        let header = b"KAYAGAME\x02\0\0\0\x03\0\0\0\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0";
        let start = [7, 0, 0, 0, 0, 0, 0, 0, 9, 20, 5, 1, 3, 2];
        let turn = [19, 4, 0, 0, 0x27, 0x75, 255, 255, 1, 2, 0xfe, 0xff];
        let side_line = [254, 254, 5, 1, 0, 0, 254, 254, 6, 1, 0, 0];
        let body = [&start[..], &turn, &side_line, &turn].concat();
        let bytes = [&header[..], &[50, 0], &body, &crc32fast::hash(&body).to_le_bytes()].concat();
        assert_eq!([file(0), game.encode()].concat(), bytes);
        assert_eq!(read(&bytes), Ok(vec![game]));
    }

    #[test]
    fn only_copies_of_a_game_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let other = Game { rule: Rule::Renju, ..game(1) };
        for (name, bytes) in
            [("a", file(2)), ("b", [file(1), other.encode()].concat()), ("c", file(3))]
        {
            fs::write(folder.path().join(name).with_extension(EXTENSION), bytes).unwrap();
        }
        assert_eq!(load(&[folder.path().into()]).unwrap(), [game(0), other, game(1), game(2)]);
    }

    #[test]
    fn a_released_file_has_these_games() {
        let mut games = Vec::new();
        let bytes = include_bytes!("../../tests/commands/files/1-of-1.games");
        let found = scan(bytes, |game| games.push(game)).unwrap();
        assert_eq!(found, (Origin { seed: 7, nodes: 100, weights: 0x058b_47ec }, bytes.len()));
        assert!(games.iter().map(|game| game.index).eq(0..40));
        let Game { rule, size, opening, turns, .. } = &games[0];
        assert_eq!((*rule, *size), (Rule::Caro, Size::new(15, 15).unwrap()));
        assert_eq!((opening.len(), opening[0], turns.len()), (7, Point::new(5, 9), 110));
        let (played, best) = (Point::new(6, 7), Point::new(4, 6));
        assert_eq!(turns[1], Turn::new(played, best, Score::estimate(-8)));
    }

    #[test]
    fn a_torn_last_record_loses_only_itself() {
        for length in file(2).len()..file(3).len() {
            assert_eq!(read(&file(3)[..length]), Ok(vec![game(0), game(1)]));
        }
    }

    #[test]
    fn other_damage_is_named() {
        let damaged = |at: usize| {
            let mut bytes = file(3);
            bytes[at] ^= 2;
            read(&bytes).unwrap_err()
        };
        assert_eq!(damaged(0), "not a file of Kaya's games");
        assert_eq!(damaged(8), "written in a format newer than 2");
        assert_eq!(damaged(60), "the record at byte 58 is damaged, and whole ones follow it");
    }
}
