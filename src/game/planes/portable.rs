//! The sweeps in plain Rust: the definition that the vector code must match.

use super::layout::{Plane, Planes};
use crate::game::point::{Direction, Point, Size};
use crate::game::point_set::PointSet;
use crate::game::threats::{Grader, Threats};

/// A colour's best and second-best shapes at a point.
fn rank(planes: &Planes, point: Point, color: usize) -> [usize; 2] {
    let [a, b, c, d] = [0, 1, 2, 3].map(|line| planes.shapes[line][point] >> (4 * color) & 15);
    let second = a.max(b).min(c.max(d)).max(a.min(b)).max(c.min(d));
    [a.max(b).max(c.max(d)), second].map(usize::from)
}

pub fn grade(planes: &mut Planes, grader: &Grader, centre: Point, reach: usize) {
    for direction in Direction::ALL {
        for step in -(reach as isize)..=reach as isize {
            let point = centre.step(direction, step);
            for color in 0..2 {
                let [best, second] = rank(planes, point, color);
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
