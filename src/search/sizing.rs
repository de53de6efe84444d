//! How large a table a search gets.

use std::time::Duration;

use super::limits::{Limits, Resources};
use super::root::MAX_DEPTH;
use crate::resources::HAS_LARGE_PAGES;

/// Room for the entries of several searches. Few nodes are stored.
const BYTES_PER_NODE: u128 = 32;
/// A node takes a microsecond or two. On small pages, room for more than the last search or two
/// costs a tenth of the speed in page faults and TLB misses.
const BYTES_PER_MICROSECOND: u128 = if HAS_LARGE_PAGES { BYTES_PER_NODE } else { 8 };
const SMALLEST: u128 = 1 << 20;

/// The size that a table of `present` bytes should have for a search of at most `time`. The system
/// must clear every page of a new table, so none is larger than its first search can use.
pub fn table_bytes(present: usize, resources: Resources, limits: &Limits, time: Duration) -> usize {
    let by_depth = limits.depth.map(|depth| 1 << (9 + 2 * depth.min(MAX_DEPTH) / 3));
    let by_time = time.as_micros() * resources.threads.max(1) as u128;
    // A search that its nodes or depth will end gets the same table whatever the clock says, and so
    // the same result on every run and every system.
    let useful = match limits.nodes.map(u128::from).into_iter().chain(by_depth).min() {
        Some(nodes) if nodes <= by_time => nodes * BYTES_PER_NODE,
        _ => by_time * BYTES_PER_MICROSECOND,
    };
    let useful = usize::try_from(useful.next_power_of_two().max(SMALLEST)).unwrap_or(usize::MAX);
    let wanted = useful.min(resources.table_bytes);
    if (wanted..=resources.table_bytes).contains(&present) { present } else { wanted }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn megabytes(present: usize, allowed: usize, nodes: Option<u64>, millis: u64) -> usize {
        let resources = Resources { table_bytes: allowed << 20, threads: 1 };
        let limits = Limits { nodes, ..Limits::none() };
        table_bytes(present << 20, resources, &limits, Duration::from_millis(millis)) >> 20
    }

    #[test]
    fn grows_with_the_time_up_to_the_allowance() {
        let second = if HAS_LARGE_PAGES { 32 } else { 8 };
        let sizes = [0, 1_000, u64::MAX].map(|millis| megabytes(0, 300, None, millis));
        assert_eq!(sizes, [1, second, 300]);
    }

    #[test]
    fn a_node_limit_gives_one_size_on_any_ample_clock() {
        let sizes = [1_000, 60_000].map(|millis| megabytes(0, 300, Some(1_000_000), millis));
        assert_eq!(sizes, [32, 32]);
    }

    #[test]
    fn a_short_search_keeps_a_large_table_but_never_waits_for_a_new_one() {
        assert_eq!([300, 40].map(|allowed| megabytes(256, allowed, None, 10)), [256, 1]);
    }
}
