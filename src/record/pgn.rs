//! Results in chess's notation, with no moves, for rating programs such as Ordo and BayesElo.

use super::{Forfeit, Game};
use crate::game::Color;

pub fn write(game: &Game) -> String {
    let [black, white] = game.names.map(|name| name.replace('\\', "\\\\").replace('"', "\\\""));
    let result = match game.winner {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    };
    let termination = match game.forfeit {
        None => "normal",
        Some(Forfeit::Time) => "time forfeit",
        Some(Forfeit::Other) => "rules infraction",
    };
    let (Game { rule, size, number, .. }, date) = (game, game.date.strftime("%Y.%m.%d"));
    format!(
        "[Event \"{rule} {size}\"]\n[Site \"?\"]\n[Date \"{date}\"]\n[Round \"{number}\"]\n\
         [White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\
         [Termination \"{termination}\"]\n\n{result}\n\n"
    )
}
