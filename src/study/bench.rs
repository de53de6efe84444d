//! The benchmark: fixed positions under every rule, searched to a fixed depth.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::game::{Board, Rule, Simd, Size, parse_points};
use crate::nnue::Network;
use crate::resources::Stopwatch;
use crate::search::{Engine, Limits, Resources};
use crate::threat::Attack;

/// The depth behind the signature that commits quote.
pub const DEPTH: u32 = 13;
const TABLE_BYTES: usize = 32 << 20;

const POSITIONS: [(Rule, i64, &str); 12] = [
    (Rule::Freestyle, 15, "m8j6m10j7n7n10j5"),
    (Rule::Freestyle, 15, "g7g4i6i5g2h4"),
    (Rule::Freestyle, 15, "e14d9d7c7"),
    (Rule::Freestyle, 20, "n4n5o4k8h5o5"),
    (Rule::Freestyle, 20, "d6d5e6e5f7"),
    (Rule::Freestyle, 11, "c3d4e3c5"),
    (Rule::Standard, 15, "h12g9h8k6j5"),
    (Rule::Standard, 15, "n7j10j6k6g4m7"),
    (Rule::Renju, 15, "h8i7j10g7j7j8h6h9"),
    (Rule::Renju, 15, "h8i7h10j7k7"),
    (Rule::Caro, 15, "h8h7h9i10k6"),
    (Rule::ExactCaro, 15, "a12a15d15d12"),
];

/// Renju problems for the threat search. They count in the signature, but not in the speed.
const PROBLEMS: [(Attack, &str); 2] = [
    (Attack::Fours, "g9f10j9j10g8f9h8h9i8i9i7f8f5g7"),
    (Attack::Quiet, "h10h9j10i9g9j9h8f8g7j8j7h7k7l6j6k5k6"),
];

/// Prints a line for each position, then the nodes, the speed and the signature. On one thread the
/// signature depends on nothing but the search: not on the run, the CPU or `simd`.
pub fn run(
    network: Arc<Network>,
    depth: u32,
    threads: usize,
    simd: Simd,
    clock: &Stopwatch,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut engine = Engine::new(network, Resources { table_bytes: TABLE_BYTES, threads });
    let (mut nodes, mut time, mut signature) = (0, Duration::ZERO, 0u64);
    let mut sign = |term| signature = signature.wrapping_mul(0x100_0000_01b3).wrapping_add(term);
    for (rule, side, moves) in POSITIONS {
        let size = Size::new(side, side).map_err(io::Error::other)?;
        let points = parse_points(moves, size).map_err(io::Error::other)?;
        let board = Board::from_moves(rule, size, &points).with_simd(simd);
        let limits = Limits { stopwatch: clock.lap(), ..Limits::none().depth(depth) };
        let report =
            engine.search_board(&board, &limits, |_| {}).ok_or(io::ErrorKind::InvalidData)?;
        let (best, score) = (report.best(), report.score());
        writeln!(out, "{rule:<10} {size} {moves:<20} {best} ev {score} n {}", report.nodes)?;
        nodes += report.nodes;
        time += report.elapsed;
        [report.nodes, score.to_bits().into(), best.index() as u64].into_iter().for_each(&mut sign);
    }
    for (attack, moves) in PROBLEMS {
        let points = parse_points(moves, Size::FIFTEEN).map_err(io::Error::other)?;
        let board = Board::from_moves(Rule::Renju, Size::FIFTEEN, &points).with_simd(simd);
        let (verdict, searched) = engine.solve_board(&board, attack.into(), &Limits::none());
        writeln!(out, "{attack:?} {moves} {verdict:?} n {searched}")?;
        sign(searched);
    }
    writeln!(out, "simd {}", simd.name())?;
    writeln!(out, "threads {threads}")?;
    writeln!(out, "nodes {nodes}")?;
    writeln!(out, "nodes/s {:.0}", nodes as f64 / time.as_secs_f64())?;
    writeln!(out, "signature {signature:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A refactor or a speed-up leaves it as it is. A change to the search or to the weights
    /// brings a new one, with its match result in the commit message.
    const SIGNATURE: &str = "6e48b468fa10e95f";

    #[test]
    fn the_signature_is_the_pinned_one() {
        let mut output = Vec::new();
        run(Network::built_in(), DEPTH, 1, Simd::detect(), &Stopwatch::NONE, &mut output).unwrap();
        let output = String::from_utf8(output).unwrap();
        assert_eq!(output.lines().last(), Some(&*format!("signature {SIGNATURE}")));
    }
}
