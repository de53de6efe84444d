//! Files of openings: one a line, in pos notation or as Piskvork's offsets from the centre.

use super::text;
use crate::game::{Point, Size, parse_points};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadOpenings {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("it holds no opening")]
    Empty,
}

/// Reads every opening, and lets `check` refuse it with a cause. Each line's first character tells
/// its notation, and `empty` is the empty board. `#`, `;` and `//` begin a comment.
pub fn read(
    bytes: &[u8],
    size: Size,
    check: impl Fn(&[Point]) -> Result<(), String>,
) -> Result<Vec<Vec<Point>>, BadOpenings> {
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text::decode(bytes).lines()) {
        let line = without_comment(line);
        let moves = match line.chars().next() {
            None => continue,
            Some(_) if line.eq_ignore_ascii_case("empty") => Ok(Vec::new()),
            Some('0'..='9' | '-' | '+') => offsets(line, size),
            Some(_) => parse_points(line, size).map_err(|bad| bad.to_string()),
        };
        let checked = moves.and_then(|moves| check(&moves).map(|()| moves));
        openings.push(checked.map_err(|cause| BadOpenings::Line(number, cause))?);
    }
    if openings.is_empty() { Err(BadOpenings::Empty) } else { Ok(openings) }
}

fn without_comment(line: &str) -> &str {
    let line = line.trim();
    // After a move a semicolon may be a spreadsheet's separator, which must not hide the rest.
    if line.starts_with(';') {
        return "";
    }
    let end = [line.find('#'), line.find("//")].into_iter().flatten().min();
    line[..end.unwrap_or(line.len())].trim()
}

fn offsets(line: &str, size: Size) -> Result<Vec<Point>, String> {
    let words = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let number = |word: &str| {
        let shown = || word.chars().take(12).collect::<String>();
        word.parse::<i32>().map_err(|_| format!("expected a whole number, found {:?}", shown()))
    };
    let numbers = words.map(number).collect::<Result<Vec<_>, _>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(format!("offsets come in pairs dx,dy, but there are {}", numbers.len()));
    };
    let centre = size.centre();
    let point = |&[dx, dy]: &[i32; 2]| {
        let point =
            size.point(centre.x() as i64 + i64::from(dx), centre.y() as i64 + i64::from(dy));
        point.ok_or_else(|| format!("the offset {dx},{dy} is off the {size} board"))
    };
    pairs.iter().map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::pos;

    fn read_all(bytes: &[u8]) -> Result<Vec<String>, String> {
        let openings = read(bytes, Size::new(20, 15).unwrap(), |_| Ok(()));
        Ok(openings.map_err(|bad| bad.to_string())?.iter().map(|moves| pos(moves)).collect())
    }

    #[test]
    fn reads_both_notations_however_they_were_saved() {
        let text = "\u{feff}# mine\r\n\r\n K8 l9 // even\r; more\n0,0, -10,7,\t+1 -1,\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16, b"k8l9 # caf\xe9\nk8a15l7"] {
            assert_eq!(read_all(bytes).unwrap(), ["k8l9", "k8a15l7"]);
        }
    }

    #[test]
    fn names_the_line_and_the_cause() {
        let cases = [
            ("h8\n\nh8u1", "line 3: u1 is off the 20x15 board"),
            ("0,0, 1", "line 1: offsets come in pairs dx,dy, but there are 3"),
            ("0,0, 0,8", "line 1: the offset 0,8 is off the 20x15 board"),
            ("0,0;1,1", "line 1: expected a whole number, found \"0;1\""),
            ("h8;i9", "line 1: expected a point such as h8, found \";i9\""),
            ("# nothing\n", "it holds no opening"),
        ];
        for (text, expected) in cases {
            assert_eq!(read_all(text.as_bytes()).unwrap_err(), expected);
        }
    }
}
