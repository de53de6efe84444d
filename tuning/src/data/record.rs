//! A game's bytes in a file.

use kaya::{Point, Rule, Score, Size};

use super::game::{Game, SideLine, Turn};

/// What stands in the place of the played move: in the entry of a rival, and in that of a move that
/// leads to a side line.
const RIVAL: [u8; 2] = [255; 2];
const FORK: [u8; 2] = [254; 2];
/// A record's length has 16 bits. That leaves room for this many side lines, each of two turns and
/// this many moves from its game.
pub const MOST_SIDE_LINES: u8 = 250;
pub const LONGEST_SIDE_LINE: usize = 32;

fn pair(point: Point) -> [u8; 2] {
    [point.x() as u8, point.y() as u8]
}

fn encode_turns(turns: &[Turn], body: &mut Vec<u8>) {
    for turn in turns {
        for (rank, (point, score)) in turn.lines().enumerate() {
            let played = if rank == 0 { pair(turn.played) } else { RIVAL };
            body.extend([played, pair(point), score.to_bits().to_le_bytes()].as_flattened());
        }
    }
}

impl Game {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut body = Vec::from(self.index.to_le_bytes());
        body.extend([self.rule.code(), self.size.width() as u8, self.size.height() as u8]);
        body.push(self.opening.len() as u8);
        body.extend(self.opening.iter().copied().flat_map(pair));
        encode_turns(&self.turns, &mut body);
        for SideLine { fork, moves, turns } in &self.side_lines {
            for &point in moves {
                body.extend([FORK, pair(point), fork.to_le_bytes()].as_flattened());
            }
            encode_turns(turns, &mut body);
        }
        [&(body.len() as u16).to_le_bytes()[..], &body, &crc32fast::hash(&body).to_le_bytes()]
            .concat()
    }

    /// The game at the start of `bytes`, and what follows it.
    pub(super) fn decode(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        let (_, rest) = rest
            .split_first_chunk()
            .filter(|(sum, _)| u32::from_le_bytes(**sum) == crc32fast::hash(body))?;
        let (index, body) = body.split_first_chunk()?;
        let (&[rule, width, height, opening], body) = body.split_first_chunk()?;
        let size = Size::new(width.into(), height.into()).ok()?;
        let (opening, entries) = body.split_at_checked(2 * usize::from(opening))?;
        let opening = opening.as_chunks().0.iter().map(|&bytes| point(size, bytes));

        let mut entries = entries.as_chunks().0.as_chunks().0;
        let (turns, mut side_lines) = (decode_turns(size, &mut entries)?, Vec::new());
        while let Some(&[_, _, fork]) = entries.first() {
            let fork = Some(u16::from_le_bytes(fork)).filter(|&n| usize::from(n) < turns.len())?;
            let moves = take_while(&mut entries, |played| played == FORK);
            let moves = moves.iter().map(|entry| point(size, entry[1])).collect::<Option<_>>()?;
            side_lines.push(SideLine { fork, moves, turns: decode_turns(size, &mut entries)? });
        }
        let (index, rule) = (u64::from_le_bytes(*index), Rule::from_code(rule));
        let opening = opening.collect::<Option<_>>()?;
        Some((Self { index, rule, size, opening, turns, side_lines }, rest))
    }
}

/// The played move or a mark, another move, and a number.
type Entry = [[u8; 2]; 3];

fn point(size: Size, [x, y]: [u8; 2]) -> Option<Point> {
    size.point(x.into(), y.into())
}

/// Takes off the first entries, as long as what stands for their played move `fits`.
fn take_while<'a>(entries: &mut &'a [Entry], fits: impl Fn([u8; 2]) -> bool) -> &'a [Entry] {
    let (taken, rest) = entries.split_at(entries.iter().take_while(|entry| fits(entry[0])).count());
    *entries = rest;
    taken
}

/// Takes off the turns before the next side line.
fn decode_turns(size: Size, entries: &mut &[Entry]) -> Option<Vec<Turn>> {
    let mut turns: Vec<Turn> = Vec::new();
    for &[played, scored, score] in take_while(entries, |played| played != FORK) {
        let (scored, score) = (point(size, scored)?, Score::from_bits(u16::from_le_bytes(score)));
        match played {
            RIVAL => turns.last_mut()?.add_rival(scored, score)?,
            _ => turns.push(Turn::new(point(size, played)?, scored, score)),
        }
    }
    turns.shrink_to_fit();
    Some(turns)
}
