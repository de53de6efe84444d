//! A board in plain text.

use crate::game::{Board, Cell, Point};
use crate::record::Rows;

/// `X` is Black and `O` White; `*` is a point that the side to move may not play. The last move
/// stands in brackets.
pub fn draw(board: &Board, rows: Rows) -> String {
    let (size, last) = (board.size(), board.moves().last().copied());
    let letters = (b'a'..).take(size.width()).map(|letter| format!(" {}", char::from(letter)));
    let mut text = format!("  {}\n", letters.collect::<String>());
    for line in 0..size.height() {
        let y = if rows == Rows::Top { line } else { size.height() - 1 - line };
        let (mut row, mut gap) = (format!("{:2}", y + 1), ' ');
        for point in (0..size.width()).map(|x| Point::new(x, y)) {
            row.push(if Some(point) == last { '(' } else { gap });
            row.push(match board.cell(point) {
                Cell::Black => 'X',
                Cell::White => 'O',
                Cell::Dead => '#',
                Cell::Empty if board.is_legal(point) => '.',
                Cell::Empty => '*',
            });
            gap = if Some(point) == last { ')' } else { ' ' };
        }
        row.push(gap);
        text += row.trim_end();
        text.push('\n');
    }
    text
}
