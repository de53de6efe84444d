//! Text files as editors save them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's bytes. One of more than `largest` is refused without being read to its end.
pub fn read(path: &Path, largest: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(largest + 1).read_to_end(&mut bytes)? as u64 > largest {
        let (shift, unit) = if largest < 1 << 20 { (10, "KB") } else { (20, "MB") };
        return Err(io::Error::other(format!("it is larger than {} {unit}", largest >> shift)));
    }
    Ok(bytes)
}

/// UTF-8 with or without a byte order mark, or UTF-16 with one, with any line ends made `\n`.
/// Bytes of another encoding are replaced: they can be harmless, in a comment.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    // Files joined end to end have a mark in the middle, and DOS editors add a Ctrl-Z.
    text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n")
}
