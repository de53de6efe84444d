//! Arithmetic on a strip of units, in loops that the compiler turns into a few vector instructions.

use super::quantised::{STRIP, Units};

/// Sums that wrap, unlike those that saturate, are the same in any order.
#[inline(always)]
pub fn sum(units: Units, more: &Units) -> Units {
    pair(units, more, i16::wrapping_add)
}

#[inline(always)]
pub fn greater<T: Copy + Ord>(units: [T; STRIP], others: &[T; STRIP]) -> [T; STRIP] {
    pair(units, others, T::max)
}

/// The high half of each product.
#[inline(always)]
pub fn gated(units: &Units, gates: &Units) -> Units {
    pair(*units, gates, |unit, gate| ((i32::from(unit) * i32::from(gate)) >> 16) as i16)
}

#[inline(always)]
pub fn dot(units: &Units, weights: &Units) -> i32 {
    let mut sum = 0_i32;
    for n in 0..STRIP {
        sum = sum.wrapping_add(i32::from(units[n]) * i32::from(weights[n]));
    }
    sum
}

#[inline(always)]
pub fn each(units: Units, change: impl Fn(i16) -> i16) -> Units {
    pair(units, &units, |unit, _| change(unit))
}

#[inline(always)]
pub fn pair<T: Copy>(
    mut units: [T; STRIP],
    others: &[T; STRIP],
    combine: impl Fn(T, T) -> T,
) -> [T; STRIP] {
    for n in 0..STRIP {
        units[n] = combine(units[n], others[n]);
    }
    units
}
