//! The proof status of a position: won, refuted, or open with its proof and disproof numbers.

use crate::game::Point;
use crate::resources::Record;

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

/// The proof number and the disproof number: for each [`Role`], an estimate of the work that its
/// goal still needs. They are in floating point, so that the network can weigh them.
pub type ProofNumbers = [f32; 2];

/// Sums over many lines stop here, well short of infinity.
pub const MAX_PROOF_NUMBER: f32 = 1e30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProofStatus {
    /// The attacker makes a five within `plies`. `best` is the winning move or the longest defence.
    Won {
        best: Option<Point>,
        plies: usize,
    },
    Refuted,
    Open(ProofNumbers),
}

impl ProofStatus {
    pub fn number(self, role: Role) -> f32 {
        let numbers = match self {
            Self::Won { .. } => [0.0, f32::INFINITY],
            Self::Refuted => [f32::INFINITY, 0.0],
            Self::Open(numbers) => numbers,
        };
        numbers[role as usize]
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    /// The status one ply earlier, where `point` was the only move.
    pub fn before(self, point: Point) -> Self {
        match self {
            Self::Won { plies, .. } => Self::Won { best: Some(point), plies: plies + 1 },
            other => other,
        }
    }
}

/// A status in the table.
#[derive(Clone, Copy)]
pub struct ProofEntry {
    pub status: ProofStatus,
    /// What it cost to find, which decides what is replaced first.
    pub priority: u16,
}

/// A positive float keeps this many bits, of which nine are its fraction.
const FIELD: u32 = 17;

/// A field for each number. A field of 0 says that this goal is reached, and a win keeps its plies
/// and its move in the bits above.
impl Record for ProofEntry {
    fn pack(self) -> (u64, u16) {
        let field = |number: f32| u64::from(number.to_bits() >> (31 - FIELD));
        let bits = match self.status {
            ProofStatus::Won { best, plies } => {
                ((best.map_or(0, Point::index) as u64) << FIELD | plies as u64) << FIELD
            }
            ProofStatus::Refuted => 1,
            ProofStatus::Open([proof, refutation]) => field(proof) | field(refutation) << FIELD,
        };
        (bits, self.priority)
    }

    fn unpack(bits: u64, priority: u16) -> Self {
        let field = |place: u32| (bits >> (place * FIELD)) as u32 % (1 << FIELD);
        let status = match [field(0), field(1)] {
            [0, plies] => ProofStatus::Won {
                best: (field(2) != 0).then(|| Point::from_index(field(2) as usize)),
                plies: plies as usize,
            },
            [_, 0] => ProofStatus::Refuted,
            fields => ProofStatus::Open(fields.map(|field| f32::from_bits(field << (31 - FIELD)))),
        };
        Self { status, priority }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn survives_the_table() {
        let won = |best| ProofStatus::Won { best, plies: 483 };
        let open = ProofStatus::Open([1.0 / 1024.0, 768.0]);
        for status in [won(None), won(Some(Point::new(21, 21))), ProofStatus::Refuted, open] {
            let (bits, priority) = ProofEntry { status, priority: 7 }.pack();
            assert!(bits < 1 << ProofEntry::BITS);
            assert_eq!(ProofEntry::unpack(bits, priority).status, status);
        }
    }
}
