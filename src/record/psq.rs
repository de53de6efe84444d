//! Piskvork's game file.

use super::{Forfeit, Game};

pub fn write(game: &Game) -> String {
    // 11 is the level code of a brain, and Black sits in the first slot.
    let header = format!("Piskvorky {}, 11:11, 0", game.size);
    let moves =
        game.moves.iter().map(|(point, ms)| format!("{},{},{ms}", point.x() + 1, point.y() + 1));
    // Readers take moves until a line is not one, so a name must not begin like a number.
    let names = game.names.map(|name| {
        let mark = if name.starts_with(char::is_alphabetic) { "" } else { "_" };
        format!("{mark}{name}")
    });
    let code = match game.forfeit {
        None => "0",
        Some(Forfeit::Time) => "15",
        Some(Forfeit::Other) => "-2",
    };
    let lines = [header].into_iter().chain(moves).chain(names).chain([code.into()]);
    lines.map(|line| line + "\r\n").collect()
}
