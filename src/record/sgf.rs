//! The Smart Game Format. Games written one after another make a collection.

use super::{Forfeit, Game};
use crate::game::{Color, Point};

pub fn write(game: &Game) -> String {
    let (width, height) = (game.size.width(), game.size.height());
    let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let how = game.forfeit.map_or("", |forfeit| if forfeit == Forfeit::Time { "T" } else { "F" });
    let result = game.winner.map_or("0".into(), |winner| format!("{}+{how}", letter(winner)));
    let [black, white, comment] = [game.names[0], game.names[1], &game.comment].map(escape);
    let moves: String =
        game.moves.iter().enumerate().map(|(n, &(point, _))| node(n, point)).collect();
    let (version, Game { rule, number, date, .. }) = (env!("CARGO_PKG_VERSION"), game);
    format!(
        "(;FF[4]GM[4]CA[UTF-8]AP[Kaya:{version}]SZ[{size}]RU[{rule}]GN[{number}]DT[{date}]\
         PB[{black}]PW[{white}]RE[{result}]GC[{comment}]{moves})\n"
    )
}

fn letter(color: Color) -> char {
    if color == Color::Black { 'B' } else { 'W' }
}

fn node(moves_before: usize, point: Point) -> String {
    let [x, y] = [point.x(), point.y()].map(|place| char::from(b'a' + place as u8));
    format!(";{}[{x}{y}]", letter(Color::after(moves_before)))
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}
