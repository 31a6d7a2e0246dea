//! Advances squares of cells by up to sixteen generations.
//!
//! The code is written once over [`vector::Vector`], and the CPU's best form is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bitmap;
mod block;
mod circuit;
mod counting;
mod diagram;
mod fate;
pub(crate) mod field;
mod form;
mod general;
mod interleaved;
mod isotropic;
mod larger;
mod letters;
mod method;
#[cfg(test)]
mod method_tests;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
mod permute;
mod planes;
mod portable;
mod program;
mod shape;
#[cfg(target_arch = "x86_64")]
mod shuffle;
mod squares;
#[cfg(target_arch = "x86_64")]
mod ternary;
#[cfg(test)]
mod tests;
mod tile;
mod units;
mod vector;
mod walk;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Cpu as Avx2Cpu;
pub(crate) use bitmap::Bitmap;
pub(crate) use circuit::{Pass, WINDOW_SIDE};
pub(crate) use shape::TileShape;
pub(crate) use tile::{Border, Summary, TILE_SIDE, Tile};
pub(crate) use units::{Edge, TilePass};

use crate::error::Result;
use crate::geometry::Quad;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::rule::{Counts, Rule};
use form::Form;
use method::{Method, SCRATCH};

/// Runs `work` with AVX2 if the CPU has it, which helps only the code that is inlined into it.
#[inline(always)]
pub(crate) fn with_wide_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = avx2::Cpu::detect() {
        return cpu.enable(work);
    }
    work()
}

/// A rule, compiled for this CPU.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    form: Form,
    method: Option<Method>,
    layout: Layout,
    shape: TileShape,
    is_life: bool,
}

impl Kernel {
    /// The CPU's best form, or the one that `FARLIFE_KERNEL` names.
    pub fn new(rule: &Rule) -> Result<Self> {
        let form = Form::choose(&std::env::var_os("FARLIFE_KERNEL").unwrap_or_default(), rule)?;
        Ok(Self::in_form(form, rule))
    }

    fn in_form(form: Form, rule: &Rule) -> Self {
        let method = Method::of(rule);
        let is_life = method.is_none()
            && rule.tables().iter().all(|table| table.counts() == Some(Counts::LIFE));
        Self { form, method, layout: Layout::of(rule), shape: TileShape::of(rule), is_life }
    }

    pub fn tile_shape(&self) -> TileShape {
        self.shape
    }

    /// About what a thread keeps for the running sums of a window. Other methods keep next to nothing.
    pub fn scratch_bytes(&self) -> usize {
        let has_sums = matches!(self.method, Some(Method::Sums { .. }));
        usize::from(has_sums) * (4 * self.shape.halo).pow(2) * size_of::<u32>()
    }

    /// Whether the rule has two states and the nearest neighbours. The calls that take single
    /// [`Tile`]s or arrays of leaves are for those rules, and the others are for the rest.
    #[inline(always)]
    pub fn is_two_state(&self) -> bool {
        self.method.is_none()
    }

    /// Appends the leaves of the centre of each square, `generations` later, to `centres`.
    ///
    /// A square is `across` × `across` of `leaves`, in the order of a walk down the tree.
    pub fn advance_leaves(
        &self,
        across: usize,
        leaves: &[Leaf],
        generations: u8,
        centres: &mut Vec<Leaf>,
    ) {
        let (&Self { ref form, layout, shape, .. }, method) = (self, self.method());
        SCRATCH.with_borrow_mut(|scratch| {
            form.enable(squares::Squares {
                form,
                method,
                layout,
                shape,
                scratch,
                across,
                leaves,
                generations,
                centres,
            })
        });
    }

    /// [`Self::advance_tile`] for tiles of several units.
    pub fn advance_units(&self, pass: TilePass) -> u16 {
        let (form, method, shape) = (&self.form, self.method(), self.shape);
        SCRATCH.with_borrow_mut(|scratch| {
            form.enable(units::Units { form, method, shape, scratch, pass })
        })
    }

    fn method(&self) -> &Method {
        self.method.as_ref().expect("two-state rules have calls of their own")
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
        self.form.enable(tile::Summarise(tile))
    }

    /// Whether it advances a square of four blocks in about the time that Life takes in hardware vectors.
    /// Other two-state rules take at least twice as long, and planes have a quarter of the cells.
    pub fn is_cheap(&self) -> bool {
        let has_planes =
            matches!(self.method, Some(Method::Planes(_))) && self.layout == Layout::Planes;
        (self.is_life() || has_planes) && self.name() != "portable"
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

    /// Advances the tiles of a soup's field that are awake, and says how many stacks that took.
    #[inline]
    pub fn advance_field(&self, pass: field::FieldPass) -> u32 {
        self.form.run(pass)
    }

    /// Counts births and deaths with the CPU's own instruction, if it has one.
    pub fn count_changes(&self, task: field::CountChanges) {
        self.form.enable(task);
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
