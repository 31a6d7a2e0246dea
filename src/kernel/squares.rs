//! Hashlife's base case for the rules that have a [`Method`]: the leaves of a square give those of its centre.
//!
//! Leaves come and go in the order of a walk down the tree, whose index interleaves the bits of x and y.

use super::bitmap::Bitmap;
use super::circuit::{VectorTask, WINDOW_SIDE};
use super::form::Form;
use super::method::{Method, Scratch};
use super::planes::{PlanePass, PlaneRule};
use super::shape::TileShape;
use super::vector::Vector;
use crate::layout::Layout;
use crate::leaf::Leaf;
use bytemuck::cast;
use std::{array, mem};

/// The column and row of the leaf with this index.
#[inline(always)]
fn place(index: usize) -> (usize, usize) {
    let even_bits = |bits: usize| {
        let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
        steps.iter().fold(bits & 0x5555_5555, |bits, (by, mask)| (bits | bits >> by) & mask)
    };
    (even_bits(index), even_bits(index >> 1))
}

/// The inverse of [`place`], for up to eight leaves across.
#[inline(always)]
fn index(x: usize, y: usize) -> usize {
    const SPACED: [usize; 8] = [0, 1, 4, 5, 16, 17, 20, 21];
    SPACED[x] + 2 * SPACED[y]
}

pub(super) struct Squares<'a> {
    pub form: &'a Form,
    pub method: &'a Method,
    pub layout: Layout,
    pub shape: TileShape,
    pub scratch: &'a mut Scratch,
    /// The leaves along the side of a square.
    pub across: usize,
    pub leaves: &'a [Leaf],
    pub generations: u8,
    pub centres: &'a mut Vec<Leaf>,
}

impl VectorTask for Squares<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self, cpu: V::Cpu) {
        let side = self.across * self.layout.leaf_side();
        match self.method {
            Method::Walk(walker) => {
                assert_eq!(self.across, 2);
                walker.advance_blocks(self.leaves.as_chunks().0, self.generations, self.centres);
            }
            Method::Planes(rule) => self.side_by_side::<V>(cpu, *rule),
            Method::Sums { sums, is_corner_odd } => {
                let rim = self.shape.reach(self.generations);
                for square in self.leaves.chunks(self.across * self.across) {
                    let Scratch { window, next, sums: scratch } = self.scratch;
                    window.reset(side / 2 + 2 * rim, self.shape.planes);
                    read(self.layout, square, side / 4 - rim, 0, window);
                    for _ in 0..self.generations {
                        sums.advance::<V>(cpu, window, *is_corner_odd, next, scratch);
                        mem::swap(window, next);
                    }
                    write(self.layout, window, (0, 0), square.len() / 4, self.centres);
                }
            }
        }
    }
}

impl Squares<'_> {
    /// Advances as many squares at once as fit across a window. None can reach the centre of the next.
    #[inline(always)]
    fn side_by_side<V: Vector>(&mut self, cpu: V::Cpu, rule: PlaneRule) {
        let (layout, across, window) = (self.layout, self.across, &mut self.scratch.window);
        let (side, len) = (across * layout.leaf_side(), across * across);
        let (form, generations) = (self.form, self.generations);
        let pass = PlanePass { form, kept: side / 4..side / 4 * 3, generations, wall: None };
        for squares in self.leaves.chunks(WINDOW_SIDE / side * len) {
            let lefts = (0..squares.len() / len).map(|square| square * side);
            if layout == Layout::Planes {
                window.resize(WINDOW_SIDE, 4);
                read_planes(squares, across, window);
            } else {
                window.reset(WINDOW_SIDE, self.shape.planes);
                for (square, left) in squares.chunks(len).zip(lefts.clone()) {
                    read(layout, square, 0, left, window);
                }
            }
            rule.advance::<V>(cpu, window, &pass);
            if layout == Layout::Planes {
                write_planes(window, across, squares.len() / 4, self.centres);
            } else {
                for left in lefts {
                    write(layout, window, (left + side / 4, side / 4), len / 4, self.centres);
                }
            }
        }
    }
}

/// Adds a square's cells to `window`, less a `margin` at the top and left, and moved `right`.
fn read(layout: Layout, square: &[Leaf], margin: usize, right: usize, window: &mut Bitmap) {
    let (side, end) = (layout.leaf_side(), margin + window.side());
    for (index, leaf) in square.iter().enumerate().filter(|(_, leaf)| !leaf.is_empty()) {
        let (left, top) = (place(index).0 * side, place(index).1 * side);
        let columns = left.max(margin)..(left + side).min(end);
        for y in (top.max(margin)..(top + side).min(end)).filter(|_| !columns.is_empty()) {
            for plane in 0..window.planes() {
                let cells = layout.row(leaf, plane, y - top) >> (columns.start - left);
                let x = columns.start - margin + right;
                window.set_bits(plane, x, y - margin, cells & ((1 << columns.len()) - 1));
            }
        }
    }
}

/// Appends the `count` leaves of the square that has this corner in `window`.
fn write(
    layout: Layout,
    window: &Bitmap,
    corner: (usize, usize),
    count: usize,
    leaves: &mut Vec<Leaf>,
) {
    leaves.extend((0..count).map(place).map(|(x, y)| {
        let (left, top) = (corner.0 + x * layout.leaf_side(), corner.1 + y * layout.leaf_side());
        layout.leaf_of_rows(window.planes(), |plane, y| window.bits(plane, left, top + y))
    }));
}

/// For each of four planes, exchanges the rows and columns of eight words of eight bytes.
#[inline(always)]
fn transposed(mut words: [[u64; 4]; 8]) -> [[u64; 4]; 8] {
    for (step, mask) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0xffff_ffff)] {
        for pair in 0..4 {
            let first = pair / step * 2 * step + pair % step;
            let (low, high) = (words[first], words[first + step]);
            let swapped: [u64; 4] = array::from_fn(|p| (low[p] >> (8 * step) ^ high[p]) & mask);
            words[first] = array::from_fn(|p| low[p] ^ swapped[p] << (8 * step));
            words[first + step] = array::from_fn(|p| high[p] ^ swapped[p]);
        }
    }
    words
}

/// [`read`] for squares side by side in [`Layout::Planes`], eight leaves at a time.
#[inline(always)]
fn read_planes(squares: &[Leaf], across: usize, window: &mut Bitmap) {
    let planes = &mut window.windows_mut()[..4];
    for band in 0..across {
        let rows = transposed(array::from_fn(|x| {
            let (square, x) = (x >> across.ilog2(), x & (across - 1));
            let leaf = squares.get(square * across * across + index(x, band));
            cast::<_, [u64; 4]>(*leaf.unwrap_or(&Leaf::EMPTY)).map(u64::from_le)
        }));
        for (p, plane) in planes.iter_mut().enumerate() {
            plane.as_chunks_mut::<8>().0[band] = rows.map(|row| row[p]);
        }
    }
}

/// [`write()`] for the centres of those squares, which have `count` leaves in all.
#[inline(always)]
fn write_planes(window: &Bitmap, across: usize, count: usize, leaves: &mut Vec<Leaf>) {
    let (planes, first, rim, half) = (&window.windows()[..4], leaves.len(), 2 * across, across / 2);
    leaves.resize(first + count, Leaf::EMPTY);
    for band in 0..half {
        let row = |y: usize| array::from_fn(|p| planes[p][rim + 8 * band + y] >> rim);
        for (x, words) in transposed(array::from_fn(row)).into_iter().enumerate() {
            let (square, x) = (x >> across.ilog2(), x & (across - 1));
            let leaf = leaves.get_mut(first + square * half * half + index(x, band));
            if let Some(leaf) = leaf.filter(|_| x < half) {
                *leaf = cast(words.map(u64::to_le));
            }
        }
    }
}
