//! The brain's flags, read from a file beside it, for managers that pass none.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::protocol::quote;
use crate::record::{files, text};

/// A text file, so that Notepad keeps the name as it is typed.
pub const NAME: &str = "kaya-settings.txt";
/// The file may state this as `format`. Its other keys are flags, which keep their meaning.
const FORMAT: &str = "1";
const LARGEST: u64 = 64 << 10;

/// One `key = value`.
#[derive(Debug, PartialEq, Eq)]
pub struct Setting {
    pub line: usize,
    /// In lower case, with hyphens and without the flag's dashes.
    pub key: String,
    pub value: String,
}

/// The executable's folder. The working directory is the manager's choice, and often a new one.
pub fn folder() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.into())
}

/// The settings in `folder`, or for each line that is none, why not. The file is optional.
pub fn read(folder: &Path) -> Vec<Result<Setting, String>> {
    match files::read(&folder.join(NAME), LARGEST) {
        Ok(bytes) => parse(&decode(&bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => vec![Err(error.to_string())],
    }
}

/// UTF-8 or UTF-16, as Notepad saves them, with any line ends made `\n`. A decoder of `encoding_rs`
/// would bring the tables of all its encodings, and make the brain's archive a sixth larger.
fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    text::tidy(&match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    })
}

fn parse(text: &str) -> Vec<Result<Setting, String>> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with(['#', ';']));
    lines.filter_map(|(line, text)| setting(line, text).transpose()).collect()
}

fn setting(line: usize, text: &str) -> Result<Option<Setting>, String> {
    let mistake = |cause: &str| Err(format!("line {line}: {cause}"));
    let Some((key, value)) = text.split_once('=') else {
        return mistake(&format!("expected name = value, found {}", quote(text)));
    };
    let key = key.trim().trim_start_matches('-').to_ascii_lowercase().replace('_', "-");
    let value = value.trim();
    // Explorer's "Copy as path" adds quotes. Outside them, a spaced # begins a comment.
    let value = match value.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some((quoted, _)) => quoted,
        None => value.split(" #").next().unwrap_or(value).trim_end(),
    };
    match key.as_str() {
        _ if value.contains(char::REPLACEMENT_CHARACTER) => mistake("save the file as UTF-8"),
        "format" if value == FORMAT => Ok(None),
        "format" => mistake(&format!("this version knows format {FORMAT}, not {}", quote(value))),
        _ => Ok(Some(Setting { line, key, value: value.into() })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_values_as_people_write_them() {
        let text = "# mine\nformat=1\n\n Threads = 2 # both\n--log=\"C:\\a #1=b.txt\"\n; end";
        let setting = |line, key: &str, value: &str| {
            Ok(Setting { line, key: key.into(), value: value.into() })
        };
        assert_eq!(parse(text), [setting(4, "threads", "2"), setting(5, "log", "C:\\a #1=b.txt")]);
    }

    #[test]
    fn names_the_line_and_the_cause() {
        let expected = [
            "line 1: expected name = value, found \"threads 2\"",
            "line 2: save the file as UTF-8",
            "line 3: this version knows format 1, not \"2\"",
        ];
        let found = parse(&decode(b"threads 2\nlog = caf\xe9.txt\nformat = 2"));
        assert_eq!(found, expected.map(|cause| Err(cause.to_owned())));
    }
}
