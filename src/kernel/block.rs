//! Hashlife's base cases: a 32×32 block gives its central leaf, and a 64×64 square its central four.

use super::circuit::{Buffer, Circuit, Pass, Task};
use super::vector::{Vector, unrolled};
use crate::geometry::Quad;
use crate::leaf::Leaf;

pub(super) struct Blocks<'a> {
    pub blocks: &'a [Quad<Leaf>],
    pub pass: Pass,
    pub centres: &'a mut Vec<Leaf>,
}

impl Task for Blocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu, circuit: &impl Circuit<V>) {
        let count = 16 / V::LANES;
        for block in self.blocks {
            let mut rows = [V::splat(cpu, 0); 6];
            V::load_block(cpu, block, &mut rows[..count]);
            for odd in self.pass.parities() {
                let before = rows;
                rows[0] = before[count - 1].previous_block_rows();
                rows[1..=count].copy_from_slice(&before[..count]);
                rows[count + 1] = before[0].next_block_rows();
                circuit.advance_block(&mut rows, odd);
            }
            self.centres.push(V::block_centre(&rows[..count]));
        }
    }
}

pub(super) struct Squares<'a> {
    pub squares: &'a [Quad<Quad<Leaf>>],
    pub pass: Pass,
    pub centres: &'a mut Vec<Leaf>,
}

impl Task for Squares<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu, circuit: &impl Circuit<V>) {
        let mut window = Buffer::EMPTY;
        for square in self.squares {
            unrolled!(for band in 0..4 {
                let (west, east, first) = (&square[band & 2], &square[band | 1], band % 2 * 2);
                let leaves = [&west[first], &west[first + 1], &east[first], &east[first + 1]];
                V::join_leaves(cpu, leaves, &mut window.0.as_chunks_mut().0[band]);
            });
            circuit.advance_window::<32>(cpu, &mut window, None, self.pass);
            let bands = window.0.as_chunks().0;
            let centre = [V::middle_leaves(cpu, &bands[1]), V::middle_leaves(cpu, &bands[2])];
            self.centres.extend_from_slice(centre.as_flattened());
        }
    }
}
