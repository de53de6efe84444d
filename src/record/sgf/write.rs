//! Writes SGF.

use std::fmt::{Display, Write};

use super::parser::{Node, Property};
use super::rows;
use crate::game::{Color, Point, Size, Tree};
use crate::record::model::{Forfeit, Record, Rows};

/// Writes one game. Other programs show it the way round that [`Record::rows`] draws it, and
/// [`read`](crate::record::read) gives its points the same names.
pub fn write(record: &Record) -> String {
    write_tree(record, &record.main_line())
}

/// Writes `tree` in place of the record's moves, whose comments go on its main line.
pub fn write_tree(record: &Record, tree: &Tree) -> String {
    let moves = tree.steps().iter().enumerate().map(|(index, step)| {
        let point = step.point.map(|point| letters(record, point)).unwrap_or_default();
        let comment = record.moves.get(index).filter(|main| !main.comment.is_empty());
        let mut properties = vec![Property::new(letter(record.mover(step.ply)), [point])];
        properties.extend(comment.map(|main| Property::new("C", [&main.comment])));
        Node { properties, ..Node::default() }
    });
    let depths: Vec<_> =
        [0].into_iter().chain(tree.steps().iter().map(|step| step.ply + 1)).collect();
    write_nodes(&depths, [root(record)].into_iter().chain(moves))
}

/// A game of `nodes`, each before its children, with brackets wherever their `depths` show a fork.
pub(super) fn write_nodes(depths: &[usize], nodes: impl Iterator<Item = impl Display>) -> String {
    // The depths of the variations that are open.
    let (mut text, mut open) = (String::from("("), Vec::<usize>::new());
    for ((node, &depth), has_next) in nodes.zip(depths).zip(have_next_sibling(depths)) {
        let mut has_previous = false;
        while open.pop_if(|open| *open >= depth).is_some() {
            text.push(')');
            has_previous = true;
        }
        if has_previous || has_next {
            open.push(depth);
            text.push_str("\n(");
        }
        // Writing to a string cannot fail.
        let _ = write!(text, "{node}");
    }
    text + &")".repeat(open.len() + 1) + "\n"
}

fn have_next_sibling(depths: &[usize]) -> Vec<bool> {
    let (mut found, mut path) = (vec![false; depths.len()], Vec::<usize>::new());
    for (index, &depth) in depths.iter().enumerate() {
        if let Some(&earlier) = path.get(depth) {
            found[earlier] = true;
        }
        path.truncate(depth);
        path.push(index);
    }
    found
}

fn root(record: &Record) -> Node<'static> {
    let result = record.result.map(|result| {
        let how = match result.forfeit {
            None => "",
            Some(Forfeit::Time) => "T",
            Some(Forfeit::Resignation) => "R",
            Some(Forfeit::Other) => "F",
        };
        result.winner.map_or("0".into(), |winner| format!("{}+{how}", letter(winner)))
    });
    let texts = [
        ("FF", "4"),
        ("GM", "4"),
        ("CA", "UTF-8"),
        ("AP", concat!("Kaya:", env!("CARGO_PKG_VERSION"))),
        (rows::PROPERTY, record.rows.filter(|&rows| rows == Rows::Top).map_or("", rows::value)),
        ("SZ", &size_value(record.size)),
        ("RU", record.rule_name().unwrap_or("")),
        ("GN", &record.title),
        ("DT", &record.date),
        ("PB", &record.names[0]),
        ("PW", &record.names[1]),
        ("RE", &result.unwrap_or_default()),
        ("GC", &record.comment),
    ];
    let texts = texts.into_iter().filter(|(_, text)| !text.is_empty());
    let stones = ["AB", "AW"].into_iter().zip(&record.stones).filter(|(_, all)| !all.is_empty());
    let properties = texts
        .map(|(name, text)| Property::new(name, [text]))
        .chain(
            stones.map(|(name, all)| Property::new(name, all.iter().map(|&p| letters(record, p)))),
        )
        .chain((!record.is_plain()).then(|| Property::new("PL", [letter(record.first)])));
    Node { properties: properties.collect(), ..Node::default() }
}

pub(super) fn size_value(size: Size) -> String {
    let (width, height) = (size.width(), size.height());
    if width == height { width.to_string() } else { format!("{width}:{height}") }
}

fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

fn letters(record: &Record, point: Point) -> String {
    let place = record.drawn_at(point, Rows::Bottom);
    place.iter().map(|&line| char::from(b'a' + line as u8)).collect()
}
