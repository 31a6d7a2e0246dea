//! Advances squares of bits by up to sixteen generations.
//!
//! The code is written once over [`vector::Vector`], and the CPU's best form is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
mod circuit;
mod counting;
mod diagram;
mod fate;
mod form;
mod general;
mod interleaved;
mod isotropic;
mod letters;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod permute;
mod portable;
mod program;
#[cfg(target_arch = "x86_64")]
mod shuffle;
#[cfg(target_arch = "x86_64")]
mod ternary;
#[cfg(test)]
mod tests;
mod tile;
mod vector;

pub(crate) use circuit::{Pass, WINDOW_SIDE, Window};
pub(crate) use tile::{Border, HALO, Summary, TILE_SIDE, Tile};

use crate::error::Result;
use crate::geometry::Quad;
use crate::leaf::Leaf;
use crate::rule::{Counts, Rule};
use form::Form;

/// A rule, compiled for this CPU.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    form: Form,
    is_life: bool,
}

impl Kernel {
    /// The CPU's best form, or the one that `FARLIFE_KERNEL` names.
    pub fn new(rule: &Rule) -> Result<Self> {
        let form = Form::choose(&std::env::var_os("FARLIFE_KERNEL").unwrap_or_default(), rule)?;
        let is_life = rule.tables().iter().all(|table| table.counts() == Some(Counts::LIFE));
        Ok(Self { form, is_life })
    }

    /// The form, as `FARLIFE_KERNEL` names it.
    pub fn name(&self) -> &'static str {
        self.form.name()
    }

    /// Appends the four leaves of the central 32×32 of each square, after `pass`, to `centres`.
    pub fn advance_squares(
        &self,
        squares: &[Quad<Quad<Leaf>>],
        pass: Pass,
        centres: &mut Vec<Leaf>,
    ) {
        self.form.run(block::Squares { squares, pass, centres });
    }

    /// How many cells of `tile` live, and where.
    pub fn summarise(&self, tile: &Tile) -> Summary {
        self.form.run(tile::Summarise(tile))
    }

    /// Whether it is Life in hardware vectors. Any other rule or form takes at least twice as long.
    pub fn is_cheap(&self) -> bool {
        self.is_life() && self.name() != "portable"
    }

    /// Whether the cells evolve as in B3/S23.
    pub fn is_life(&self) -> bool {
        self.is_life
    }

    /// Appends the central leaf of each block, after `pass`, to `centres`.
    #[inline]
    pub fn advance_blocks(&self, blocks: &[Quad<Leaf>], pass: Pass, centres: &mut Vec<Leaf>) {
        self.form.run(block::Blocks { blocks, pass, centres });
    }

    /// Writes the middle of nine tiles, after `pass`, to `next`, and returns [`Tile::changes_since`]
    /// what `next` held before, for `reach`.
    pub fn advance_tile(
        &self,
        around: [&Tile; 9],
        border: Option<Border>,
        pass: Pass,
        reach: usize,
        next: &mut Tile,
    ) -> u16 {
        self.form.run(tile::Tiles { around, border, pass, reach, next })
    }
}
