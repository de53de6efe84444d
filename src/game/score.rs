//! What a position is worth to the side to move.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// An estimate, or a proven win or loss with its distance in plies.
///
/// It prints as the protocol's `ev`: `35`, `+M9` for a five on the ninth ply, or `-M4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    /// Level, or drawn.
    pub const DRAW: Self = Self(0);
    /// Above every score, and still within 16 bits.
    pub(crate) const INFINITE: Self = Self(Self::WIN + 1);

    const WIN: i32 = 30_000;
    /// The worst of the wins. No game has this many plies.
    const SLOWEST_WIN: i32 = Self::WIN - 1000;
    const LARGEST_ESTIMATE: i32 = 10_000;

    /// An estimate of `value` points, kept short of the proven scores.
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    /// A five for the side to move within `plies`.
    pub const fn win_in(plies: usize) -> Self {
        Self(Self::WIN - plies as i32)
    }

    /// A five for the opponent within `plies`.
    pub const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - Self::WIN)
    }

    /// Whether it is a proven win.
    pub const fn is_win(self) -> bool {
        self.0 >= Self::SLOWEST_WIN
    }

    /// Whether it is a proven loss.
    pub const fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_WIN
    }

    /// Whether it is a proven win or loss.
    pub const fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The plies to the end of a proven game.
    pub fn plies(self) -> Option<usize> {
        self.is_proven().then(|| (Self::WIN - self.0.abs()).max(0) as usize)
    }

    /// A score of a node, as the root `ply` moves above it sees the distance.
    pub(crate) fn seen_from_root(self, ply: usize) -> Self {
        self.delayed(ply as i32)
    }

    /// The reverse of [`Score::seen_from_root`].
    pub(crate) fn seen_from_node(self, ply: usize) -> Self {
        self.delayed(-(ply as i32))
    }

    fn delayed(self, plies: i32) -> Self {
        if self.is_proven() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// An estimate moved by `bonus`. Proven scores stay as they are.
    pub(crate) fn nudged(self, bonus: i32) -> Self {
        if self.is_proven() { self } else { self + bonus }
    }

    /// The points that the side to move can expect, from 0 to 1.
    pub fn expected_score(self) -> f64 {
        match self {
            _ if self.is_proven() => f64::from(u8::from(self.is_win())),
            Self(value) => 1.0 / (1.0 + (f64::from(-value) / 400.0).exp()),
        }
    }

    /// The points of an estimate: 400 times the logit of the expected score. A proven score is
    /// 30,000 less its plies, or the negative of that.
    pub const fn value(self) -> i32 {
        self.0
    }

    /// The [value](Score::value) in 16 bits.
    pub const fn to_bits(self) -> u16 {
        self.0 as u16
    }

    /// The reverse of [`Score::to_bits`].
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits as i16 as i32)
    }
}

impl Neg for Score {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies() {
            Some(plies) if self.is_win() => write!(f, "+M{plies}"),
            Some(plies) => write!(f, "-M{plies}"),
            None => write!(f, "{}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_the_protocol_does() {
        let scores = [Score::estimate(-35), Score::win_in(9), Score::loss_in(4)];
        assert_eq!(scores.map(|score| score.to_string()), ["-35", "+M9", "-M4"]);
    }

    #[test]
    fn only_proven_scores_have_a_distance() {
        assert_eq!(Score::win_in(3).seen_from_root(4), Score::win_in(7));
        assert_eq!(Score::loss_in(6).seen_from_node(4), Score::loss_in(2));
        assert_eq!(Score::estimate(50).seen_from_root(4), Score::estimate(50));
        assert!(!Score::estimate(i32::MAX).is_proven());
        assert_eq!(Score::from_bits(Score::loss_in(2).to_bits()), Score::loss_in(2));
    }
}
