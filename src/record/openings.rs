//! A match's file of openings: one on each line.

use super::draft::{Checked, Draft, Overrides};
use super::error::{Cause, Result};
use super::lines::{self, Line};
use super::text;
use crate::game::{Point, Size};

/// Reads every opening for a board of `size`, and lets `check` refuse it with a cause.
pub fn read(
    bytes: &[u8],
    size: Size,
    check: impl Fn(&[Point]) -> std::result::Result<(), String>,
) -> Result<Vec<Vec<Point>>> {
    let opening = |(line, text): (usize, &str)| {
        let draft = Line::parse(text, line, Some(size))?.add_to(Draft::new())?;
        let Checked { record, cut_short, .. } =
            draft.check(Overrides { size: Some(size), ..Overrides::default() })?;
        cut_short.map_or(Ok(()), Err)?;
        let refuse = |cause: String| Cause::BadOpening(cause).on_line(line);
        let points = record.points().into_iter().collect::<Option<Vec<_>>>();
        let points = points.filter(|_| record.is_plain());
        let points =
            points.ok_or_else(|| refuse("an opening has no passes or set-up stones".into()))?;
        check(&points).map_err(refuse)?;
        Ok(points)
    };
    let openings: Vec<_> =
        lines::numbered(&text::decode(bytes, None)).map(opening).collect::<Result<_>>()?;
    if openings.is_empty() {
        return Err(Cause::BadOpening("it holds no opening".into()).into());
    }
    Ok(openings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::pos;

    fn read_all(bytes: &[u8]) -> std::result::Result<Vec<String>, String> {
        let openings = read(bytes, Size::new(20, 15).unwrap(), |_| Ok(()));
        Ok(openings.map_err(|bad| bad.to_string())?.iter().map(|moves| pos::join(moves)).collect())
    }

    #[test]
    fn reads_every_notation_however_it_was_saved() {
        let text = "\u{feff}# mine\r\n\r\n K8 l9 // even\r; more\n0,0, -10,7,\t+1 -1,\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files: [&[u8]; 5] = [
            text.as_bytes(),
            &utf16,
            b"k8l9 # caf\xe9\nk8a15l7",
            b"k8;l9;\n,,\n0;0;-10;7;1;-1",
            b"size=20x15 pos=k8l9\n1. k8 a15 2. l7",
        ];
        for bytes in files {
            assert_eq!(read_all(bytes).unwrap(), ["k8l9", "k8a15l7"]);
        }
    }

    #[test]
    fn names_the_line_and_the_cause() {
        let cases = [
            ("h8\n\nh8u1", "line 3, move 2: u1 is off the 20x15 board"),
            ("0,0, 1", "line 1: expected offsets in pairs dx,dy, found \"0,0, 1\""),
            (
                "0,0, 0,8",
                "line 1: the offset 0,8 is off the 20x15 board: offsets count from the centre, \
                 and Piskvork's own openings are for 20x20",
            ),
            ("h8 pass i9", "line 1: an opening has no passes or set-up stones"),
            ("# nothing\n", "it holds no opening"),
        ];
        for (text, expected) in cases {
            assert_eq!(read_all(text.as_bytes()).unwrap_err(), expected);
        }
    }
}
