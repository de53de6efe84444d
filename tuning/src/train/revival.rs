//! Gives dead units a new start.
//!
//! A unit that is never active gets no gradient and stays so; left alone, half of the network ends
//! that way. A dead unit becomes a copy of a living one with no outgoing weights, which leaves the
//! network's function as it was. Only a channel's new values reach the tower, whose states begin as
//! the features themselves.

use kaya::tools::Random;
use kaya::training::{CHANNELS, FIRST, HIDDEN, Head, MAPPING, Model, POLICY, TOWER};
use rand::seq::IndexedRandom;

/// `variance` holds each weight's recent squared gradients.
pub fn revive(model: &mut Model, variance: &Model, random: &mut Random) {
    let Model { mapping, blocks, tower, head, variants, .. } = model;
    let mut heads: Vec<&mut Head> = variants.iter_mut().chain([head]).collect();
    for (dead, donor) in donors(&variance.mapping.hidden[..MAPPING], random) {
        copy_column(&mut mapping.embedding, donor, dead);
        mapping.hidden[dead].fill(0.0);
    }
    for (dead, donor) in donors(&variance.mapping.straight[..MAPPING], random) {
        copy_column(&mut mapping.hidden, donor, dead);
        mapping.straight[dead].fill(0.0);
        mapping.diagonal[dead].fill(0.0);
    }
    for (dead, donor) in donors(&variance.head.first[..CHANNELS], random) {
        copy_column(&mut mapping.straight, donor, dead);
        copy_column(&mut mapping.diagonal, donor, dead);
        for head in &mut heads {
            head.first[dead].fill(0.0);
            clear_column(&mut head.query, dead);
            clear_column(&mut head.refinement_query, dead.wrapping_sub(POLICY));
        }
    }
    for (dead, donor) in donors(&variance.head.second[..FIRST], random) {
        for head in &mut heads {
            copy_column(&mut head.first, donor, dead);
            copy_column(&mut head.room, donor, dead);
            head.second[dead].fill(0.0);
        }
    }
    for (dead, donor) in donors(&variance.head.query[..HIDDEN], random) {
        tower.hidden[2 * TOWER + dead].fill(0.0);
        for Head { second, query, refinement_query, summary, value, uncertainty, draw, .. } in
            heads.iter_mut().map(|head| &mut **head)
        {
            copy_column(second, donor, dead);
            [query, refinement_query, summary].into_iter().for_each(|rows| rows[dead].fill(0.0));
            [value, uncertainty, draw].into_iter().for_each(|rows| rows[dead].fill(0.0));
        }
    }
    for (block, variance) in blocks.iter_mut().zip(&variance.blocks) {
        for (dead, donor) in donors(&variance.update, random) {
            copy_column(&mut block.send, donor, dead);
            block.pool[dead].fill(0.0);
            clear_column(&mut block.gates, dead);
            block.update[dead].fill(0.0);
        }
    }
    for (dead, donor) in donors(&variance.tower.policy, random) {
        copy_column(&mut tower.last, donor, dead);
        tower.policy[dead].fill(0.0);
        [dead, TOWER + dead].into_iter().for_each(|row| tower.hidden[row].fill(0.0));
    }
    for (dead, donor) in donors(&variance.tower.value[..HIDDEN], random) {
        copy_column(&mut tower.hidden, donor, dead);
        tower.value[dead].fill(0.0);
        tower.uncertainty[dead].fill(0.0);
    }
}

/// Each dead unit with a living one. `outgoing` has a row of squared gradients for each unit.
fn donors<const O: usize>(outgoing: &[[f32; O]], random: &mut Random) -> Vec<(usize, usize)> {
    /// The share of a busy unit's activity below which a unit counts as dead.
    const FAINT: f32 = 1e-4;
    let activity: Vec<f32> = outgoing.iter().map(|row| row.iter().sum()).collect();
    let mut sorted = activity.clone();
    sorted.sort_by(f32::total_cmp);
    let least = FAINT * sorted[sorted.len() * 3 / 4];
    let (dead, living): (Vec<_>, Vec<_>) =
        (0..activity.len()).partition(|&unit| activity[unit] <= least);
    dead.into_iter().filter_map(|unit| Some((unit, *living.choose(random)?))).collect()
}

fn copy_column<const O: usize>(rows: &mut [[f32; O]], from: usize, to: usize) {
    rows.iter_mut().for_each(|row| row[to] = row[from]);
}

/// Clears `column`, if the rows have it.
fn clear_column<const O: usize>(rows: &mut [[f32; O]], column: usize) {
    rows.iter_mut().filter_map(|row| row.get_mut(column)).for_each(|weight| *weight = 0.0);
}
