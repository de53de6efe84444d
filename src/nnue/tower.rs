//! The tower, in integers: a graph network over the likeliest points and the links between them.
//!
//! It follows a threat through several moves, and corrects both the value and the policy. Apart
//! from its dense layers, the compiler vectorises it for each instruction set.

use std::array::from_fn;

use super::links::{
    GATES, Graph, LAST_MOVE_INPUTS, LINK_KINDS, Links, last_move_inputs, link_gates,
};
use super::model::{self, Model};
use super::network::{LINE_BITS, LOGIT_BITS};
use super::perspective::Context;
use super::quantised::*;
use super::scored::{ScoredMoves, keep_likeliest};
use super::shape::*;
use super::units::{dot, each, gated, greater, pair, sum};
use crate::game::Point;

/// A point's state counts in 1,024ths.
const STATE_BITS: i32 = 10;
/// A message counts in 8,192ths. Its gate's scale makes the high half of their product a state's.
const MESSAGE_BITS: i32 = 13;
/// The refinement's messages are smaller, which leaves their gates more room.
const CROSSING_BITS: i32 = 14;
/// The rows of a list of points. A power of two spares each link its bounds checks.
const ROWS: usize = TOWER_POINTS.next_power_of_two();
const _: () = assert!(TOWER_POINTS <= 32, "the sum over the points must fit 16 bits");

/// Aligned, since a vector that straddles two cache lines costs double.
#[repr(C, align(64))]
struct Table<T, const N: usize>([T; N]);

/// Room for the tower's work on one position.
pub struct Scratch {
    graph: Graph,
    states: Table<Units, ROWS>,
    /// Each point's message. Before the blocks, its features in the channels of the fast policy.
    messages: Table<Units, ROWS>,
    /// For each point and direction, the sum of its three other lines.
    crossings: Table<Units, { 4 * ROWS }>,
    /// The input of the next dense layer.
    bytes: Table<Bytes, ROWS>,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            graph: Graph::default(),
            states: Table([[0; _]; _]),
            messages: Table([[0; _]; _]),
            crossings: Table([[0; _]; _]),
            bytes: Table([[0; _]; _]),
        }
    }

    /// Links `points`, and fills their rows from their lines.
    #[inline(always)]
    fn read(&mut self, context: &Context, points: &[Point]) {
        let Context { board, codebook, lines, rows, .. } = context;
        self.graph.link(points, lines, |point, direction| {
            board.shape_pair(point, direction).seen_by(board.side())
        });
        for (row, point) in points.iter().enumerate() {
            let line = |n: usize| codebook.row(rows[point.index()][n]).as_chunks().0;
            let (a, b, c, d) = (line(0), line(1), line(2), line(3));
            let (ab, cd) = (line_sum(a[0], &b[0]), line_sum(c[0], &d[0]));
            self.messages.0[row] = widen::<STATE_BITS>(ab, &cd);
            let (a, b, c, d) = (a[1], b[1], c[1], d[1]);
            let (ab, cd) = (line_sum(a, &b), line_sum(c, &d));
            self.states.0[row] = widen::<STATE_BITS>(ab, &cd);
            self.crossings.0.as_chunks_mut::<4>().0[row] = [
                widen::<CROSSING_BITS>(b, &cd),
                widen::<CROSSING_BITS>(a, &cd),
                widen::<CROSSING_BITS>(d, &ab),
                widen::<CROSSING_BITS>(c, &ab),
            ];
        }
    }
}

/// Half of a line's channels: those of the fast policy, or of the refinement.
type Half = [i8; TOWER];
const _: () = assert!(POLICY == TOWER && REFINEMENT == TOWER);

/// Two lines cannot overflow a byte.
#[inline(always)]
fn line_sum(line: Half, other: &Half) -> Half {
    pair(line, other, i8::wrapping_add)
}

/// The clipped sum of up to four lines, with so many `BITS` after the point.
#[inline(always)]
fn widen<const BITS: i32>(lines: Half, more: &Half) -> Units {
    let mut units = [0; TOWER];
    for n in 0..TOWER {
        units[n] = i16::from(lines[n].saturating_add(more[n]).max(0)) << (BITS - LINE_BITS);
    }
    units
}

pub struct Tower {
    refinement: Gates,
    last_moves: Table<Units, LAST_MOVE_INPUTS>,
    blocks: [Block; TOWER_BLOCKS],
    last: ByteDense,
    policy: Units,
    hidden: Dense<{ (2 * TOWER + HIDDEN) / 2 }>,
    value: Output,
    uncertainty: Output,
}

impl Tower {
    pub fn new(model: &Model) -> Self {
        let Model { refinement, blocks, tower, .. } = model;
        Self {
            refinement: Gates::new(&refinement.gates, CROSSING_BITS),
            last_moves: Table(refinement.last_moves.map(|row| row.map(|x| fixed(x, STATE_BITS)))),
            blocks: blocks.each_ref().map(Block::new),
            last: ByteDense::new(&tower.last),
            policy: tower.policy.map(|[weight]| fixed(weight, STATE_BITS)),
            hidden: Dense::new(&tower.hidden, 0),
            value: Output::new(&tower.value),
            uncertainty: Output::new(&tower.uncertainty),
        }
    }

    /// Keeps the likeliest of `moves` and corrects their logits. Returns the corrections of the
    /// value and of the uncertainty.
    #[inline(always)]
    pub fn run(
        &self,
        (kernel, byte_kernel): (impl Kernel, impl ByteKernel),
        context: &Context,
        scratch: &mut Scratch,
        moves: &mut ScoredMoves,
    ) -> [i32; 2] {
        keep_likeliest(moves, TOWER_POINTS);
        let (mut points, count) = ([Point::new(0, 0); TOWER_POINTS], moves.len().min(TOWER_POINTS));
        points.iter_mut().zip(&*moves).for_each(|(point, scored)| *point = scored.point());
        scratch.read(context, &points[..count]);

        // The refinement: a move's own lines do not show what it prepares, but those that cross
        // them do.
        self.refinement.hear(&scratch.graph, &scratch.crossings, &mut scratch.states);
        let Context { board, head, hidden, .. } = context;
        let query = head.refinement_query.run(kernel, *hidden, UNCLIPPED);
        let summary = head.summary.run(kernel, *hidden, UNCLIPPED);
        let summary = each(summary, |unit| unit << (STATE_BITS - VALUE_BITS));
        let mut logits = [0; TOWER_POINTS];
        for (row, state) in scratch.states.0[..count].iter_mut().enumerate() {
            let mut refined = *state;
            for last_move in last_move_inputs(board.moves(), points[row]) {
                refined = sum(refined, &self.last_moves.0[last_move]);
            }
            let limit = (REFINEMENT_LIMIT as i16) << STATE_BITS;
            logits[row] = dot(&each(refined, |unit| unit.clamp(0, limit)), &query);
            *state = sum(sum(*state, &summary), &scratch.messages.0[row]);
        }
        for block in &self.blocks {
            block.run(byte_kernel, count, scratch);
        }

        let (mut total, mut greatest) = ([0; TOWER], [0; TOWER]);
        narrow::<STATE_BITS>(&scratch.states.0[..count], &mut scratch.bytes.0);
        for ((scored, bytes), logit) in moves.iter_mut().zip(&scratch.bytes.0).zip(logits) {
            let last = clipped(byte_kernel(&self.last, bytes));
            let last = each(last, |unit| unit >> (BYTE_SUM_BITS - VALUE_BITS));
            (total, greatest) = (sum(total, &last), greater(greatest, &last));
            let logit = logit.wrapping_add(dot(&last, &self.policy));
            *scored = scored.raised(logit >> (STATE_BITS + VALUE_BITS - LOGIT_BITS));
        }
        let pooled = [each(total, |unit| unit / POOL_DIVISOR as i16), greatest, **hidden];
        let hidden = self.hidden.run(kernel, pooled.as_flattened(), CLIPPED);
        [self.value.points(&hidden), self.uncertainty.points(&hidden)]
    }
}

struct Block {
    send: ByteDense,
    gates: Gates,
    update: ByteDense,
    pool: ByteDense,
}

impl Block {
    fn new(block: &model::Block) -> Self {
        Self {
            send: ByteDense::new(&block.send),
            gates: Gates::new(&block.gates, MESSAGE_BITS),
            update: ByteDense::new(&block.update),
            pool: ByteDense::new(&block.pool),
        }
    }

    #[inline(always)]
    fn run(&self, kernel: impl ByteKernel, count: usize, scratch: &mut Scratch) {
        let Scratch { graph, states, messages, bytes: Table(bytes), .. } = scratch;
        narrow::<STATE_BITS>(&states.0[..count], bytes);
        for (message, bytes) in messages.0[..count].iter_mut().zip(&*bytes) {
            let sent = clipped(kernel(&self.send, bytes));
            *message = each(sent, |unit| unit << (MESSAGE_BITS - BYTE_SUM_BITS));
        }
        narrow::<MESSAGE_BITS>(&messages.0[..count], bytes);
        let mut greatest = [0; TOWER];
        for bytes in &bytes[..count] {
            greatest = greater(greatest, bytes);
        }
        let pooled = kernel(&self.pool, &greatest);
        for (state, bytes) in states.0[..count].iter_mut().zip(&*bytes) {
            let change = sum(kernel(&self.update, bytes), &pooled);
            *state = sum(*state, &each(change, |unit| unit >> (BYTE_SUM_BITS - STATE_BITS)));
        }
        self.gates.hear(graph, messages, states);
    }
}

/// For each kind of link, the sum of both sides' gates.
struct Gates(Box<Table<Units, LINK_KINDS>>);

impl Gates {
    fn new(gates: &[[f32; TOWER]; GATES], message_bits: i32) -> Self {
        let (mut sums, bits) = (Box::new(Table([[0; _]; _])), STATE_BITS + 16 - message_bits);
        for (kind, [own, other]) in link_gates() {
            sums.0[kind] = from_fn(|n| fixed(gates[own][n] + gates[other][n], bits));
        }
        Self(sums)
    }

    /// What the `n`th of `links` carries. A point has one message, or one for each direction.
    #[inline(always)]
    fn message<const N: usize>(&self, links: &Links, n: usize, all: &Table<Units, N>) -> Units {
        let sender = usize::from(links.senders[n]) / (4 * ROWS / N) % N;
        // A mask in place of this bounds check makes the compiler put the indices into vectors.
        gated(&all.0[sender], &self.0.0[usize::from(links.kinds[n])])
    }

    /// Adds to `states` what each point hears.
    #[inline(always)]
    fn hear<const N: usize>(
        &self,
        graph: &Graph,
        messages: &Table<Units, N>,
        states: &mut Table<Units, ROWS>,
    ) {
        for links in graph.links() {
            // Written out, since the compiler keeps a loop of four.
            let heard = sum(
                sum(self.message(links, 0, messages), &self.message(links, 1, messages)),
                &sum(self.message(links, 2, messages), &self.message(links, 3, messages)),
            );
            let state = &mut states.0[usize::from(links.hearer) % ROWS];
            *state = sum(heard, state);
        }
    }
}

/// Turns `rows` of numbers with so many `BITS` after the point into a dense layer's inputs.
#[inline(always)]
fn narrow<const BITS: i32>(rows: &[Units], bytes: &mut [Bytes; ROWS]) {
    let shift = BITS - BYTE_VALUE_BITS;
    for (byte, unit) in bytes.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        *byte = (unit.saturating_add(1 << (shift - 1)) >> shift).clamp(0, i8::MAX.into()) as u8;
    }
}

/// A dense layer's sums, kept between 0 and [`TOWER_LIMIT`].
#[inline(always)]
fn clipped(sums: Units) -> Units {
    each(sums, |unit| unit.clamp(0, (TOWER_LIMIT * (1 << BYTE_SUM_BITS) as f32) as i16))
}
