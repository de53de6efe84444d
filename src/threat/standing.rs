//! How far the threat search has come with a position.

use crate::game::Point;
use crate::table::Record;

/// Whose goal a number measures: the attacker wants a proof, and the defender a refutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

impl Role {
    pub fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// For each [`Role`], a guess at the work that its goal still needs. These are the proof and
/// disproof numbers, in floating point so that the network can weigh them.
pub type Work = [f32; 2];

/// Sums over many lines stop here, well short of infinity.
pub const MOST_WORK: f32 = 1e30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// The attacker makes a five within `plies`. `best` is the winning move or the longest defence.
    Won {
        best: Option<Point>,
        plies: usize,
    },
    Refuted,
    Open(Work),
}

impl Standing {
    pub fn work(self, role: Role) -> f32 {
        let work = match self {
            Self::Won { .. } => [0.0, f32::INFINITY],
            Self::Refuted => [f32::INFINITY, 0.0],
            Self::Open(work) => work,
        };
        work[role as usize]
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// The standing one ply earlier, where `point` was the only move.
    pub fn before(self, point: Point) -> Self {
        match self {
            Self::Won { plies, .. } => Self::Won { best: Some(point), plies: plies + 1 },
            other => other,
        }
    }
}

/// A standing in the table.
#[derive(Clone, Copy)]
pub struct Finding {
    pub standing: Standing,
    /// What it cost to find, which decides what is replaced first.
    pub worth: u16,
}

/// A positive float keeps this many bits, of which nine are its fraction.
const FIELD: u32 = 17;

/// Two fields of work. A field of 0 says that this goal is reached, and a win keeps its plies and
/// its move in the bits above.
impl Record for Finding {
    fn pack(self) -> (u64, u16) {
        let field = |work: f32| u64::from(work.to_bits() >> (31 - FIELD));
        let bits = match self.standing {
            Standing::Won { best, plies } => {
                ((best.map_or(0, Point::index) as u64) << FIELD | plies as u64) << FIELD
            }
            Standing::Refuted => 1,
            Standing::Open([proof, refutation]) => field(proof) | field(refutation) << FIELD,
        };
        (bits, self.worth)
    }

    fn unpack(bits: u64, worth: u16) -> Self {
        let field = |place: u32| (bits >> (place * FIELD)) as u32 % (1 << FIELD);
        let standing = match [field(0), field(1)] {
            [0, plies] => Standing::Won {
                best: (field(2) != 0).then(|| Point::from_index(field(2) as usize)),
                plies: plies as usize,
            },
            [_, 0] => Standing::Refuted,
            fields => Standing::Open(fields.map(|field| f32::from_bits(field << (31 - FIELD)))),
        };
        Self { standing, worth }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survives_the_table() {
        let won = |best| Standing::Won { best, plies: 483 };
        let open = Standing::Open([1.0 / 1024.0, 768.0]);
        for standing in [won(None), won(Some(Point::new(21, 21))), Standing::Refuted, open] {
            let (bits, worth) = Finding { standing, worth: 7 }.pack();
            assert!(bits < 1 << Finding::BITS);
            assert_eq!(Finding::unpack(bits, worth).standing, standing);
        }
    }
}
