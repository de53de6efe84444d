//! The sweeps in plain Rust: the definition that the vector code must match.

use super::{Plane, Planes, ShapeWeights};
use crate::game::point::{Direction, Point, Size};
use crate::game::point_set::PointSet;
use crate::game::threats::{Grader, Threats};

/// A colour's three best shapes at a point, best first.
fn rank(planes: &Planes, point: Point, color: usize) -> [usize; 3] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|line| planes.shapes[line][point] >> (4 * color) & 15);
    let (high, low) = (a.max(b).min(c.max(d)), a.min(b).max(c.min(d)));
    [a.max(b).max(c.max(d)), high.max(low), high.min(low)].map(usize::from)
}

fn weigh(planes: &Planes, point: Point, color: usize, weights: &ShapeWeights) -> u8 {
    let ranked = rank(planes, point, color).into_iter().zip(&weights.0);
    let sum = ranked.fold(0u8, |sum, (shape, table)| sum.saturating_add(table[color][shape]));
    sum & planes.vacant[point]
}

pub fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
    for direction in Direction::ALL {
        for step in -(reach as isize)..=reach as isize {
            let point = centre.step(direction, step);
            for color in 0..2 {
                let [best, second, _] = rank(planes, point, color);
                planes.threats[color][point] =
                    grader.best[color][best] & grader.second[color][second] & planes.vacant[point];
            }
        }
    }
}

pub fn summarise(planes: &Planes, _: Size) -> [Threats; 2] {
    planes.threats.each_ref().map(|plane| Threats(plane.0.iter().fold(0, |all, one| all | one)))
}

pub fn select(plane: &Plane, size: Size, mask: u8) -> PointSet {
    size.points().filter(|&point| plane[point] & mask != 0).collect()
}

pub fn weigh_board(planes: &Planes, size: Size, weights: &ShapeWeights) -> [i32; 2] {
    [0, 1].map(|color| size.points().map(|p| i32::from(weigh(planes, p, color, weights))).sum())
}

pub fn weigh_points(planes: &Planes, size: Size, weights: &ShapeWeights, out: &mut Plane) {
    for point in size.points() {
        let [black, white] = [0, 1].map(|color| weigh(planes, point, color, weights));
        out[point] = black.saturating_add(white);
    }
}

#[inline]
pub fn argmax(keys: &[i32]) -> usize {
    let largest = keys.iter().copied().fold(i32::MIN, i32::max);
    keys.iter().position(|&key| key == largest).unwrap_or(0)
}
