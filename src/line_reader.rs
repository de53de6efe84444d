//! Reads lines from another program without trusting their length or their encoding.

use std::io::{BufRead, BufReader, Read};

/// The bytes of a line that are kept. The rest is skipped without being held.
pub const MAX_LINE: usize = 1 << 16;

/// One line, without the white space around it or a byte order mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Bytes that are not UTF-8 are replaced.
    pub text: String,
    pub too_long: bool,
    pub not_utf8: bool,
}

/// The lines of `input` that are not blank. A read error ends them, like the end of the input.
pub fn lines(input: impl Read) -> impl Iterator<Item = Line> {
    let mut input = BufReader::with_capacity(MAX_LINE, input);
    let mut bytes = Vec::new();
    let read = move || {
        bytes.clear();
        let length = input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes).ok()?;
        let too_long = length > MAX_LINE && !bytes.ends_with(b"\n");
        if too_long {
            input.skip_until(b'\n').ok()?;
        }
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        (length > 0).then(|| Line { text, too_long, not_utf8: str::from_utf8(&bytes).is_err() })
    };
    std::iter::from_fn(read).filter(|line| line.too_long || !line.text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_trims_and_flags_lines() {
        let (longest, too_long) = ("x".repeat(MAX_LINE), "y".repeat(MAX_LINE + 1));
        let text = format!("\u{feff}a b\r\n\n \t\r\n{longest}\n{too_long}\n");
        let found: Vec<_> = lines(text.as_bytes().chain(&b"\xff\nlast"[..]))
            .map(|line| (line.text.chars().take(4).collect(), line.too_long, line.not_utf8))
            .collect();
        let expected = [
            ("a b", false, false),
            ("xxxx", false, false),
            ("yyyy", true, false),
            ("\u{fffd}", false, true),
            ("last", false, false),
        ];
        assert_eq!(found, expected.map(|(text, long, bad)| (text.to_owned(), long, bad)));
    }
}
