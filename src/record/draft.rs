//! A game as a reader found it, and the checks that all formats share.

use anyhow::{Result, anyhow, bail, ensure};

use super::{Move, Record};
use crate::game::{Color, Point, PointSet, Rule, Size, Tree};

/// What the user says in place of the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    /// The only game that is wanted, from 1. The moves of the others are not checked.
    pub game: Option<usize>,
}

/// A game that was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// With its main line as its moves.
    pub record: Record,
    /// The main line and the variations. Only the main line is known to be on empty points.
    pub tree: Tree,
    /// Why the last move was left out.
    pub cut_short: Option<String>,
    /// Whether the variations had comments, which are not kept.
    pub lost_comments: bool,
}

/// A stone that is not yet known to be on the board.
#[derive(Clone, Debug, Default)]
pub struct Stone {
    pub x: i64,
    pub y: i64,
    /// The line of the file, from 1.
    pub line: usize,
    /// For a move, the moves that lead to it.
    pub ply: usize,
    /// A pass has no point, and may only end the main line or stand in a variation.
    pub is_pass: bool,
    /// Where the format states it.
    pub color: Option<Color>,
    pub milliseconds: u64,
    pub comment: String,
}

impl Stone {
    fn on(&self, size: Size) -> Result<Point, String> {
        size.point(self.x, self.y).ok_or_else(|| {
            let row = self.y.saturating_add(1);
            match u8::try_from(self.x) {
                Ok(x @ ..26) => format!("{}{row} is off the {size} board", char::from(b'a' + x)),
                _ => format!("{},{row} is off the {size} board", self.x.saturating_add(1)),
            }
        })
    }

    /// Its point, which joins those that are `taken`.
    fn place(&self, size: Size, taken: &mut PointSet) -> Result<Point, String> {
        let point = self.on(size)?;
        if taken.contains(point) {
            return Err(format!("{point} is already occupied"));
        }
        taken.insert(point);
        Ok(point)
    }

    fn blame(&self, cause: &str) -> String {
        format!("line {}, move {}: {cause}", self.line, self.ply + 1)
    }
}

#[derive(Clone, Debug)]
pub struct Draft {
    /// All but the size, the stones and the moves.
    pub game: Record,
    pub size: Option<Size>,
    pub stones: [Vec<Stone>; 2],
    /// In the order of a [`Tree`].
    pub moves: Vec<Stone>,
}

impl Draft {
    pub fn new() -> Self {
        let game = Record::new(Size::FIFTEEN);
        Self { game, size: None, stones: Default::default(), moves: Vec::new() }
    }

    /// Adds a move to a game that has no variations.
    pub fn play(&mut self, stone: Stone) -> Result<()> {
        let ply = self.moves.len();
        ensure!(ply <= Size::MAX_AREA, "line {}: no board has room for so many moves", stone.line);
        self.moves.push(Stone { ply, ..stone });
        Ok(())
    }

    pub fn finish(self, overrides: Overrides) -> Result<Reading> {
        let stated = overrides.size.or(self.size);
        let size = stated.unwrap_or(Size::FIFTEEN);
        let mut game = Record { size, rule: overrides.rule.or(self.game.rule), ..self.game };
        let mut taken = PointSet::default();
        for (placed, stones) in game.stones.iter_mut().zip(&self.stones) {
            for stone in stones {
                let point = stone.place(size, &mut taken);
                placed.push(point.map_err(|cause| anyhow!("line {}: {cause}", stone.line))?);
            }
        }

        let (mut tree, mut cut_short, count) = (Tree::default(), None, self.moves.len());
        let has_comment =
            |(place, stone): (usize, &Stone)| stone.ply != place && !stone.comment.is_empty();
        let lost_comments = self.moves.iter().enumerate().any(has_comment);
        for (place, stone) in self.moves.into_iter().enumerate() {
            let (mover, is_main) = (game.mover(stone.ply), stone.ply == place);
            ensure!(stone.color != Some(!mover), stone.blame(&format!("it is {mover}'s turn")));
            ensure!(
                !is_main || stone.is_pass || game.moves.len() == place,
                stone.blame("it follows a pass")
            );
            if stone.is_pass {
                tree.push(stone.ply, None);
                continue;
            }
            match if is_main { stone.place(size, &mut taken) } else { stone.on(size) } {
                Ok(point) => {
                    tree.push(stone.ply, Some(point));
                    let Stone { milliseconds, comment, .. } = stone;
                    game.moves.extend(is_main.then_some(Move {
                        point: Some(point),
                        milliseconds,
                        comment,
                    }));
                }
                // A guessed size is more likely to be wrong than the move.
                Err(cause) if stated.is_none() && stone.on(size).is_err() => {
                    bail!("{}; give --size", stone.blame(&cause))
                }
                Err(cause) if is_main && place + 1 == count => {
                    cut_short = Some(stone.blame(&cause))
                }
                Err(cause) => bail!(stone.blame(&cause)),
            }
        }
        Ok(Reading { record: game, tree, cut_short, lost_comments })
    }
}

/// The rule that a file means by `name`: one of Kaya's names, a league, or an opening rule.
pub fn rule_named(name: &str) -> Option<Rule> {
    const HINTS: [(&str, Rule); 14] = [
        ("renju", Rule::Renju),
        ("rif", Rule::Renju),
        ("soosyrv", Rule::Renju),
        ("taraguchi", Rule::Renju),
        ("yamaguchi", Rule::Renju),
        ("sakata", Rule::Renju),
        ("tarannikov", Rule::Renju),
        ("freestyle", Rule::Freestyle),
        ("fastgame", Rule::Freestyle),
        ("standard", Rule::Standard),
        ("caro8", Rule::Caro),
        ("caro6", Rule::Caro),
        ("caro9", Rule::ExactCaro),
        ("caro5", Rule::ExactCaro),
    ];
    let name = name.trim().to_ascii_lowercase();
    let hint = || HINTS.iter().find(|(start, _)| name.starts_with(start)).map(|hint| hint.1);
    name.parse().ok().or_else(hint)
}

/// The start of a user's text, quoted, for an error message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(20).collect::<String>())
}

/// The most stones in a file, over all its games. This bounds the memory that reading it takes.
pub const MOST_STONES: usize = 8_000_000;

/// A file's games so far.
#[derive(Default)]
pub struct Drafts {
    pub games: Vec<Draft>,
    stones: usize,
}

impl Drafts {
    pub fn add(&mut self, draft: Draft) -> Result<()> {
        const MOST_GAMES: usize = 200_000;
        self.stones += draft.moves.len() + draft.stones[0].len() + draft.stones[1].len();
        ensure!(self.games.len() < MOST_GAMES, "it holds more than {MOST_GAMES} games");
        ensure!(self.stones <= MOST_STONES, "it holds more than {MOST_STONES} stones");
        self.games.push(draft);
        Ok(())
    }
}
