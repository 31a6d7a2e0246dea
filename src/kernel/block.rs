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
        for block in self.blocks {
            let rows = &mut [V::splat(cpu, 0); 4][..16 / V::LANES];
            V::load_block(cpu, block, rows);
            for odd in self.pass.parities() {
                circuit.advance_blocks::<1>(rows, odd);
            }
            self.centres.push(V::block_centre(rows));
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
