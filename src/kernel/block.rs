//! Hashlife's base case: a 32×32 block gives its central leaf.

use super::vector::Vector;
use super::{Circuit, Pass, Task};
use crate::geometry::Quad;
use crate::leaf::Leaf;

pub(super) struct Blocks<'a, I> {
    pub blocks: I,
    pub pass: Pass,
    pub centres: &'a mut Vec<Leaf>,
}

impl<'a, I: Iterator<Item = Quad<&'a Leaf>>> Task for Blocks<'_, I> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, circuit: &impl Circuit<V>) {
        for leaves in self.blocks {
            let mut rows = V::load_block(leaves);
            for odd in self.pass.parities() {
                circuit.advance_square(&mut rows, odd);
            }
            self.centres.push(V::block_centre(rows));
        }
    }
}
