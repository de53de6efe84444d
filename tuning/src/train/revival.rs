//! Gives dead units a new start.
//!
//! A unit that is never active gets no gradient and stays so; left alone, half of the network ends
//! that way. A dead unit becomes a copy of a living one with no outgoing weights, which leaves the
//! network's function as it was.

use kaya::tools::Random;
use kaya::training::{CHANNELS, HIDDEN, MAPPING, Model, REFINEMENT};
use rand::seq::IndexedRandom;

/// `variance` holds each weight's recent squared gradients.
pub fn revive(model: &mut Model, variance: &Model, random: &mut Random) {
    for (dead, donor) in donors(&variance.mapping_hidden[..MAPPING], random) {
        copy_column(&mut model.embedding, donor, dead);
        model.mapping_hidden[dead].fill(0.0);
    }
    for (dead, donor) in donors(&variance.mapping_output[..MAPPING], random) {
        copy_column(&mut model.mapping_hidden, donor, dead);
        model.mapping_output[dead].fill(0.0);
    }
    for (dead, donor) in donors(&variance.first[..CHANNELS], random) {
        copy_column(&mut model.mapping_output, donor, dead);
        copy_column(&mut model.mapping_output, CHANNELS + donor, CHANNELS + dead);
        model.first[dead].fill(0.0);
        clear_column(&mut model.query, dead);
        clear_column(&mut model.refinement_query, dead.wrapping_sub(CHANNELS - REFINEMENT));
    }
    for (dead, donor) in donors(&variance.second[..HIDDEN], random) {
        copy_column(&mut model.first, donor, dead);
        model.second[dead].fill(0.0);
    }
    for (dead, donor) in donors(&variance.query[..HIDDEN], random) {
        copy_column(&mut model.second, donor, dead);
        model.query[dead].fill(0.0);
        model.refinement_query[dead].fill(0.0);
        model.value[dead].fill(0.0);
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
