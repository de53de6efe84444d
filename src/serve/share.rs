//! Fair shares of connections and watchers' places.
//!
//! While there is room a visitor may take any number, since one address can be a whole school. When
//! there is none, the visitor that holds the most gives one up.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Instant;

use super::visitor::Visitor;

/// How much would be lost with a place, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// A connection that waits for a request.
    Unused,
    Active,
}

/// One place that a visitor holds.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub visitor: Visitor,
    pub usage: Usage,
    /// When it was last used.
    pub since: Instant,
}

/// The place that gives way to `newcomer`, if any does. Nobody gives way to a visitor that holds
/// more, and a visitor that holds no more than `share` loses only unused places.
pub fn gives_way<T>(
    places: impl Iterator<Item = (T, Claim)>,
    newcomer: Visitor,
    share: usize,
) -> Option<T> {
    let places: Vec<_> = places.collect();
    let mut counts = HashMap::<_, usize>::new();
    places.iter().for_each(|(_, claim)| *counts.entry(claim.visitor).or_default() += 1);
    let own = counts.get(&newcomer).copied().unwrap_or(0);
    let can_go = |claim: &Claim| {
        let held = counts[&claim.visitor];
        match claim.usage {
            Usage::Unused => held >= own,
            // With a lead of only one, two visitors would take a place from each other for ever.
            Usage::Active => held > own + 1 && held > share && claim.visitor != Visitor::Local,
        }
    };
    let order = |claim: &Claim| {
        (Reverse(counts[&claim.visitor].saturating_sub(share)), claim.usage, claim.since)
    };
    let candidates = places.into_iter().filter(|(_, claim)| can_go(claim));
    candidates.min_by_key(|(_, claim)| order(claim)).map(|(place, _)| place)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// `places` has a visitor's letter and a usage's for each, oldest first. The share is 2.
    fn loser(places: &str, newcomer: u8) -> Option<usize> {
        let visitor = |name| match name {
            b'L' => Visitor::Local,
            _ => Visitor::at([192, 0, 2, name].into()),
        };
        let start = Instant::now();
        let claim = |(place, text): (usize, &str)| {
            let usage = if &text[1..] == "u" { Usage::Unused } else { Usage::Active };
            let since = start + Duration::from_secs(place as u64);
            (place, Claim { visitor: visitor(text.as_bytes()[0]), usage, since })
        };
        gives_way(places.split(' ').enumerate().map(claim), visitor(newcomer), 2)
    }

    #[test]
    fn the_largest_holder_gives_up_what_it_uses_least() {
        assert_eq!(loser("Bu Aa Aa Au Au", b'C'), Some(3));
        assert_eq!(loser("Bu Aa Aa Aa", b'B'), Some(1));
    }

    #[test]
    fn a_share_is_safe_while_it_is_used() {
        assert_eq!(loser("Aa Aa Ba Ba", b'C'), None);
        assert_eq!(loser("Aa Aa Ba Bu", b'C'), Some(3));
    }

    #[test]
    fn a_large_holder_displaces_only_itself() {
        assert_eq!(loser("Bu Aa Aa Au", b'A'), Some(3));
        assert_eq!(loser("Bu Aa Aa Aa", b'A'), None);
        assert_eq!(loser("Ba Ba Aa Aa Aa", b'B'), None);
    }

    #[test]
    fn the_people_behind_a_tunnel_keep_their_games() {
        assert_eq!(loser("La La La La", b'A'), None);
        assert_eq!(loser("La La La Lu", b'L'), Some(3));
    }
}
