//! Writes SGF.

use std::fmt::Write;

use crate::game::{Color, Point, Tree};
use crate::record::{Forfeit, Record};

pub fn write(game: &Record) -> String {
    write_tree(game, &game.points().into_iter().flatten().collect())
}

/// Writes `tree` in place of the game's moves, whose comments go on its main line.
pub fn write_tree(game: &Record, tree: &Tree) -> String {
    let (mut text, steps) = (root(game), tree.steps());
    // The plies of the variations that are open.
    let mut open: Vec<usize> = Vec::new();
    for (place, (step, has_next)) in steps.iter().zip(have_alternatives(tree)).enumerate() {
        let mut has_previous = false;
        while open.pop_if(|ply| *ply >= step.ply).is_some() {
            text.push(')');
            has_previous = true;
        }
        if has_previous || has_next {
            open.push(step.ply);
            text.push_str("\n(");
        }
        let comment = game.moves.get(place).map(|step| property("C", &step.comment));
        let (color, point) =
            (letter(game.mover(step.ply)), step.point.map(letters).unwrap_or_default());
        let _ = write!(text, ";{color}[{point}]{}", comment.unwrap_or_default());
    }
    text + &")".repeat(open.len() + 1) + "\n"
}

/// For each step, whether another move follows in its place.
fn have_alternatives(tree: &Tree) -> Vec<bool> {
    let (mut found, mut path) = (vec![false; tree.steps().len()], Vec::<usize>::new());
    for (place, step) in tree.steps().iter().enumerate() {
        if let Some(&earlier) = path.get(step.ply) {
            found[earlier] = true;
        }
        path.truncate(step.ply);
        path.push(place);
    }
    found
}

fn root(game: &Record) -> String {
    let (width, height) = (game.size.width(), game.size.height());
    let result = game.result.map(|result| {
        let how = match result.forfeit {
            None => "",
            Some(Forfeit::Time) => "T",
            Some(Forfeit::Resignation) => "R",
            Some(Forfeit::Other) => "F",
        };
        result.winner.map_or("0".into(), |winner| format!("{}+{how}", letter(winner)))
    });
    let list = |stones: &[Point]| stones.iter().map(|&p| letters(p)).collect::<Vec<_>>().join("][");
    let properties = [
        format!("(;FF[4]GM[4]CA[UTF-8]AP[Kaya:{}]", env!("CARGO_PKG_VERSION")),
        if width == height { format!("SZ[{width}]") } else { format!("SZ[{width}:{height}]") },
        property("RU", game.rule.map_or("", |rule| rule.name())),
        property("GN", &game.title),
        property("DT", &game.date),
        property("PB", &game.names[0]),
        property("PW", &game.names[1]),
        property("RE", &result.unwrap_or_default()),
        property("GC", &game.comment),
        raw_property("AB", &list(&game.stones[0])),
        raw_property("AW", &list(&game.stones[1])),
        property("PL", if game.is_plain() { "" } else { letter(game.first) }),
    ];
    properties.concat()
}

fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

fn letters(point: Point) -> String {
    [point.x(), point.y()].map(|place| char::from(b'a' + place as u8)).iter().collect()
}

fn property(name: &str, text: &str) -> String {
    raw_property(name, &text.replace('\\', "\\\\").replace(']', "\\]"))
}

/// Nothing, if the value is empty.
fn raw_property(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{name}[{value}]") }
}
