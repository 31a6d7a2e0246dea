//! Hashlife's base case: a 32×32 block gives its central leaf.

use super::vector::Vector;
use super::{Circuit, Pass, Task};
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
    fn run<V: Vector>(self, circuit: &impl Circuit<V>) {
        for leaves in self.blocks {
            let mut rows = V::load_block(leaves.each_ref());
            for odd in self.pass.parities() {
                circuit.advance_square(&mut rows, odd);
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
    fn run<V: Vector>(self, circuit: &impl Circuit<V>) {
        for square in self.squares {
            let leaves: &[[u16; 16]; 16] = bytemuck::cast_ref(square);
            let mut window = [0; 64];
            for (n, leaf) in leaves.iter().enumerate() {
                let (x, y) = (n / 4 % 2 * 32 + n % 2 * 16, n / 8 * 32 + n / 2 % 2 * 16);
                for (row, &cells) in window[y..].iter_mut().zip(leaf) {
                    *row |= u64::from(cells) << x;
                }
            }
            circuit.advance_window(&mut window, None, self.pass);
            for (x, y) in [(16, 16), (32, 16), (16, 32), (32, 32)] {
                let rows: [u16; 16] = std::array::from_fn(|row| (window[y + row] >> x) as u16);
                self.centres.push(bytemuck::cast(rows));
            }
        }
    }
}
