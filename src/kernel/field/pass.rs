//! Advances the tiles of a field that are awake, and finds those that the next pass needs.

use super::plane::{BLOCK_WORDS, HALO_WORDS, STACK_WORDS};
use super::tile_set::{BAND_ROWS, BANDS, take_stack};
use super::{COLUMNS, PASS, Plane, SIDE, Stack, TileSet};
use crate::bits::set_bits;
use crate::kernel::circuit::{Circuit, Task};
use crate::kernel::vector::{Vector, unrolled};
use std::mem::take;

const fn in_both_rows(cells: u32) -> u64 {
    cells as u64 * (1 << 32 | 1)
}

const WEST_HALO: u64 = in_both_rows((1 << PASS) - 1);
const EAST_HALO: u64 = WEST_HALO << (PASS + SIDE);

/// The cells of a block that are its stack's.
const OWN: [u64; BLOCK_WORDS] = {
    let mut words = [!(WEST_HALO | EAST_HALO); BLOCK_WORDS];
    [words[0], words[1], words[BLOCK_WORDS - 2], words[BLOCK_WORDS - 1]] = [0; 4];
    words
};

/// Two blocks, in as many of the vectors as they need. They keep the CPU busier than one.
type Pair<V> = [V; 8];

/// One pass over some tiles, from an even generation. It gives the number of stacks that it took.
pub(crate) struct FieldPass<'a> {
    pub now: &'a Plane,
    pub next: &'a mut Plane,
    /// Gains every cell of those stacks that lives at any time in the pass.
    pub envelope: Option<&'a mut Plane>,
    /// The tiles to advance, none on the rim. It is left empty.
    pub awake: &'a mut TileSet,
    /// Gains those tiles.
    pub used: &'a mut TileSet,
    /// Gains the tiles within [`PASS`] cells of a change.
    pub woken: &'a mut TileSet,
}

impl Task for FieldPass<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<V: Vector>(mut self, cpu: V::Cpu, circuit: &impl Circuit<V>) -> u32 {
        let mut count = 0;
        for band in 0..BANDS {
            // The loop is compiled twice, so that a pass with no envelope pays nothing for one.
            count += match (self.awake.0[band].columns, &self.envelope) {
                (0, _) => 0,
                (_, None) => self.advance_band::<false, V>(cpu, circuit, band),
                (_, Some(_)) => self.advance_band::<true, V>(cpu, circuit, band),
            };
        }
        count
    }
}

impl FieldPass<'_> {
    #[inline(always)]
    fn advance_band<const IS_TRACED: bool, V: Vector>(
        &mut self,
        cpu: V::Cpu,
        circuit: &impl Circuit<V>,
        band: usize,
    ) -> u32 {
        let (awake, used) = (&mut self.awake.0[band], &mut self.used.0[band]);
        let (mut columns, mut count, mut woken_columns, mut woken_rows) =
            (take(&mut awake.columns), 0, 0, 0);
        used.columns |= columns;
        used.rows |= take(&mut awake.rows);
        // This has no branch, since none could be predicted.
        let mut take_next = |columns: &mut u64| {
            let column = columns.trailing_zeros() as usize % COLUMNS;
            used.by_column[column] |= awake.by_column[column];
            let row = band * BAND_ROWS + take_stack(&mut awake.by_column[column]);
            *columns &= *columns - u64::from(awake.by_column[column] == 0);
            count += 1;
            Stack { column, row }
        };
        let vectors = BLOCK_WORDS / V::LANES;
        while columns != 0 {
            let first = take_next(&mut columns);
            let stacks = [first, if columns != 0 { take_next(&mut columns) } else { first }];
            let before = gather::<V>(cpu, self.now, stacks);
            let (mut after, mut seen) = (before, before);
            for done in 0..PASS {
                circuit.advance_blocks::<2>(&mut after[..2 * vectors], done % 2 == 1);
                unrolled!(for v in 0..{ 2 * BLOCK_WORDS / V::LANES } {
                    seen[v] = seen[v].or(after[v]);
                });
            }
            let changed = changed_bytes(before, after);
            V::blocks_to_rows(&mut after[..2 * vectors]);
            V::blocks_to_rows(&mut seen[..2 * vectors]);
            unrolled!(for n in 0..2 {
                let stack = stacks[n];
                self.next.stack_mut(stack).copy_from_slice(&own_words(&after[n * vectors..]));
                if IS_TRACED && let Some(envelope) = &mut self.envelope {
                    let words = envelope.stack_mut(stack).iter_mut();
                    words
                        .zip(own_words(&seen[n * vectors..]))
                        .for_each(|(word, seen)| *word |= seen);
                }
                let reached = tiles_reached::<V>(changed >> (4 * V::LANES * n));
                let above = (stack.row - 1) % BAND_ROWS;
                if above + Stack::TILES + 2 <= BAND_ROWS {
                    unrolled!(for at in 0..3 {
                        let column = (stack.column - 1 + at) % COLUMNS;
                        self.woken.0[band].by_column[column] |= reached[at] << above;
                        woken_columns |= u64::from(reached[at] != 0) << column;
                    });
                    woken_rows |= reached[1] << above;
                } else {
                    wake_across_bands(self.woken, stack, reached);
                }
            });
        }
        self.woken.0[band].columns |= woken_columns;
        self.woken.0[band].rows |= woken_rows;
        count
    }
}

#[cold]
fn wake_across_bands(woken: &mut TileSet, stack: Stack, reached: [u64; 3]) {
    for (column, rows) in (stack.column - 1..).zip(reached) {
        set_bits(rows).for_each(|row| woken.add(column, stack.row - 1 + row as usize));
    }
}

/// The blocks of two stacks, as [`Vector::rows_to_blocks`] lays them out.
#[inline(always)]
fn gather<V: Vector>(cpu: V::Cpu, plane: &Plane, stacks: [Stack; 2]) -> Pair<V> {
    let (mut pair, vectors) = ([V::splat(cpu, 0); _], BLOCK_WORDS / V::LANES);
    unrolled!(for n in 0..2 {
        let [own, west, east] = plane.block_rows(stacks[n]);
        unrolled!(for v in 0..{ BLOCK_WORDS / V::LANES } {
            let at = v * V::LANES;
            let west = V::load(cpu, &west[at..]).shift(-(SIDE as i32)).and(V::splat(cpu, WEST_HALO));
            let east = V::load(cpu, &east[at..]).shift(SIDE as i32).and(V::splat(cpu, EAST_HALO));
            pair[n * vectors + v] = V::load(cpu, &own[at..]).or(west).or(east);
        });
    });
    V::rows_to_blocks(&mut pair[..2 * vectors]);
    pair
}

/// The stack of a block whose rows are in order.
#[inline(always)]
fn own_words<V: Vector>(block: &[V]) -> [u64; STACK_WORDS] {
    let (own_columns, mut words) = (V::splat(block[0].cpu(), OWN[HALO_WORDS]), [0; BLOCK_WORDS]);
    unrolled!(for v in 0..{ BLOCK_WORDS / V::LANES } {
        block[v].and(own_columns).store(&mut words[v * V::LANES..]);
    });
    words[HALO_WORDS..].as_chunks().0[0]
}

/// For each lane of 32 bits, and so for some adjacent rows, a bit for each of its four bytes in which a stack has changed.
#[inline(always)]
fn changed_bytes<V: Vector>(before: Pair<V>, after: Pair<V>) -> u64 {
    let (cpu, vectors) = (before[0].cpu(), BLOCK_WORDS / V::LANES);
    let (mut own, mut halves) = (before, [V::splat(cpu, 0); 2]);
    unrolled!(for v in 0..{ 2 * BLOCK_WORDS / V::LANES } {
        own[v] = V::load(cpu, &OWN[v % vectors * V::LANES..]);
        halves[v / vectors] = halves[v / vectors].or(before[v].xor(after[v]));
    });
    V::rows_to_blocks(&mut own[..2 * vectors]);
    // The halo has the same lanes in all of the first half of the vectors, and in all of the second.
    halves[0].and(own[0]).or(halves[1].and(own[vectors])).occupied_bytes()
}

/// For the columns to the west, of a stack and to the east: a bit for each of five tiles, from the one
/// above it, that is within reach of the [`changed_bytes`] of the first block.
#[inline(always)]
fn tiles_reached<V: Vector>(bytes: u64) -> [u64; 3] {
    // Each eight rows of a block lie across two tiles, reach just those, and have `width` bits.
    let width = V::LANES;
    let spaced = |step: usize| 1 | 1 << step | 1 << (2 * step) | 1 << (3 * step);
    let tiles = |bits: u64| {
        let eights = ((bits & spaced(width)) * spaced(width - 1)) >> (3 * (width - 1)) & 15;
        eights | eights << 1
    };
    // Of a row's four bytes, the outer two hold just the cells that the columns beside it see.
    let bytes = bytes | bytes >> (width - 4);
    let pairs = bytes | bytes >> 1;
    [tiles(bytes), tiles(pairs | pairs >> 2), tiles(bytes >> 3)]
}
