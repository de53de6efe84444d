//! Sets of points as bits.

use std::ops::{BitAnd, BitOr, Sub};

use super::point::{MARGIN, Point, STRIDE, Size};

/// Each word holds two rows of the grid, beginning with the board's first.
pub(super) const WORDS: usize = Size::MAX_SIDE / 2;
/// The grid index of the first bit.
pub(super) const FIRST: usize = MARGIN * STRIDE;

/// A set of points of a board. It iterates row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointSet(pub(super) [u64; WORDS]);

impl PointSet {
    fn locate(point: Point) -> (usize, u64) {
        let bit = point.index() - FIRST;
        (bit / 64, 1 << (bit % 64))
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        let (word, bit) = Self::locate(point);
        self.0[word] & bit != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn insert(&mut self, point: Point) {
        let (word, bit) = Self::locate(point);
        self.0[word] |= bit;
    }

    pub fn remove(&mut self, point: Point) {
        let (word, bit) = Self::locate(point);
        self.0[word] &= !bit;
    }

    /// The points at most two steps from any of these, some of which may be off the board.
    #[inline]
    pub fn surroundings(self) -> Self {
        self.spread().spread()
    }

    /// The points and their eight neighbours.
    #[inline]
    fn spread(self) -> Self {
        let wide = self.0.map(|word| word | word << 1 | word >> 1);
        let at = |word: usize| wide.get(word).copied().unwrap_or(0);
        Self(std::array::from_fn(|word| {
            let outside = at(word.wrapping_sub(1)) >> STRIDE | at(word + 1) << STRIDE;
            wide[word] | wide[word].rotate_left(STRIDE as u32) | outside
        }))
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

impl BitAnd for PointSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for PointSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl Sub for PointSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl IntoIterator for PointSet {
    type Item = Point;
    type IntoIter = Points;

    #[inline]
    fn into_iter(self) -> Points {
        let live = (0..WORDS).fold(0, |live, word| live | u32::from(self.0[word] != 0) << word);
        Points { words: self.0, live }
    }
}

/// The points of a [`PointSet`].
#[derive(Clone, Debug)]
pub struct Points {
    words: [u64; WORDS],
    /// A bit for each word that is not zero. It makes the end of the set the only branch.
    live: u32,
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        let place = self.live.trailing_zeros() as usize;
        let word = self.words.get_mut(place)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        self.live ^= u32::from(*word == 0) << place;
        Some(Point::from_index(FIRST + place * 64 + bit))
    }
}
