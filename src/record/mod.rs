//! Notations and game files.

pub mod openings;
pub mod pgn;
pub mod psq;
pub mod sgf;
pub mod text;

use crate::game::{Color, Point, Rule, Size};

/// A finished game, as the file formats tell it.
pub struct Game<'a> {
    /// Its place in its match, from 1.
    pub number: u64,
    pub date: jiff::civil::Date,
    pub rule: Rule,
    pub size: Size,
    /// Black's and White's.
    pub names: [&'a str; 2],
    /// Each stone from the first, with its milliseconds of thought.
    pub moves: Vec<(Point, u64)>,
    /// `None` for a draw.
    pub winner: Option<Color>,
    pub forfeit: Option<Forfeit>,
    /// How it ended, in words.
    pub comment: String,
}

/// The kinds of loss off the board that the formats tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Time,
    Other,
}

/// The moves in pos notation.
pub fn pos(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game() -> Game<'static> {
        Game {
            number: 7,
            date: jiff::civil::date(2027, 1, 2),
            rule: Rule::Renju,
            size: Size::new(20, 15).unwrap(),
            names: ["3,4", r#"a]b\"c"#],
            moves: vec![(Point::new(0, 0), 0), (Point::new(19, 14), 250)],
            winner: Some(Color::White),
            forfeit: Some(Forfeit::Time),
            comment: "time: [late]".into(),
        }
    }

    #[test]
    fn a_name_is_never_a_psq_move() {
        let lines =
            ["Piskvorky 20x15, 11:11, 0", "1,1,0", "20,15,250", "_3,4", r#"a]b\"c"#, "15", ""];
        assert_eq!(psq::write(&game()), lines.join("\r\n"));
    }

    #[test]
    fn text_stays_text_in_sgf() {
        let expected = r#"SZ[20:15]RU[renju]GN[7]DT[2027-01-02]PB[3,4]PW[a\]b\\"c]RE[W+T]GC[time: [late\]];B[aa];W[to])"#;
        assert!(sgf::write(&game()).ends_with(&format!("{expected}\n")));
    }

    #[test]
    fn text_stays_text_in_pgn() {
        let expected = "[White \"a]b\\\\\\\"c\"]\n[Black \"3,4\"]\n[Result \"1-0\"]\n[Termination \"time forfeit\"]\n\n1-0\n\n";
        assert!(pgn::write(&game()).ends_with(expected));
    }
}
