//! Advances squares of bits by up to eight generations.
//!
//! The code is written once over [`vector::Vector`], and the CPU's best form is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
mod counting;
mod diagram;
mod general;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod portable;
#[cfg(test)]
mod tests;
mod tile;
mod vector;

pub(crate) use tile::{Border, HALO, Summary, TILE_SIDE, Tile, WINDOW_SIDE, Window};

use crate::error::{Error, Result, quoted};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use crate::rule::{Counts, Rule, Table};
use counting::{Life, Totalistic};
use diagram::Diagram;
use general::{General, Transition};
use vector::Vector;

/// From one to eight generations, or to sixteen for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub generations: u8,
    /// Whether it starts at an odd generation of a rule that alternates.
    pub odd: bool,
}

impl Pass {
    pub const FULL: Self = Self { generations: 8, odd: false };

    #[inline(always)]
    fn parities(self) -> impl Iterator<Item = bool> {
        (0..self.generations).map(move |done| self.odd ^ (done % 2 == 1))
    }
}

/// A rule, as operations on vectors.
trait Circuit<V: Vector> {
    /// One generation of a square of N vectors.
    fn advance_square<const N: usize>(&self, rows: &mut [V; N], odd: bool);

    /// Holds the cells outside `wall` dead. After n generations the outermost n cells are wrong.
    fn advance_window(&self, window: &mut Window, wall: Option<&Window>, pass: Pass);
}

/// Work that is compiled for each pairing of vector and circuit.
trait Task {
    type Output;
    fn run<V: Vector>(self, circuit: &impl Circuit<V>) -> Self::Output;
}

/// The cheapest circuit for a rule.
#[derive(Clone, Debug)]
enum Program<T> {
    Life,
    /// For even and odd generations.
    Totalistic(Box<[Totalistic; 2]>),
    General(Box<General<T>>),
}

impl<T> Program<T> {
    fn new(rule: &Rule, compile: fn(&Table) -> T) -> Self {
        match rule.tables().map(|table| table.counts()) {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => Self::Life,
            [Some(even), Some(odd)] => Self::Totalistic(Box::new([even, odd].map(Totalistic::new))),
            _ => Self::General(Box::new(General::new(rule, compile))),
        }
    }

    #[inline(always)]
    fn run<V: Vector, W: Task>(&self, task: W) -> W::Output
    where
        T: Transition<V>,
    {
        match self {
            Self::Life => task.run::<V>(&Life),
            Self::Totalistic(circuit) => task.run::<V>(&**circuit),
            Self::General(circuit) => task.run::<V>(&**circuit),
        }
    }
}

/// A rule, compiled for this CPU.
#[derive(Clone, Debug)]
pub(crate) struct Kernel(Form);

#[derive(Clone, Debug)]
enum Form {
    Portable(Program<Diagram>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected, Program<lookup::Lookup>),
}

impl Kernel {
    /// The CPU's best form, or the one that `FARLIFE_KERNEL` names.
    pub fn new(rule: &Rule) -> Result<Self> {
        let mut kernels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        if let Some(detected) = avx2::Detected::new() {
            kernels.push(Self(Form::Avx2(detected, Program::new(rule, lookup::Lookup::new))));
        }
        kernels.push(Self(Form::Portable(Program::new(rule, Diagram::new))));
        let wanted = std::env::var_os("FARLIFE_KERNEL").unwrap_or_default();
        let names: Vec<_> = kernels.iter().map(Self::name).collect();
        kernels.into_iter().find(|kernel| wanted.is_empty() || wanted == kernel.name()).ok_or_else(
            || {
                let (wanted, names) = (quoted(wanted.as_encoded_bytes()), names.join(", "));
                Error::invalid(format!("FARLIFE_KERNEL is {wanted}, but this CPU has only {names}"))
            },
        )
    }

    /// The form, as `FARLIFE_KERNEL` names it.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Form::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(..) => "avx2",
        }
    }

    /// Appends the four leaves of the central 32×32 of each square, after `pass`, to `centres`.
    pub fn advance_squares(
        &self,
        squares: &[Quad<Quad<Leaf>>],
        pass: Pass,
        centres: &mut Vec<Leaf>,
    ) {
        self.run(block::Squares { squares, pass, centres });
    }

    /// How many cells of `tile` live, and where.
    pub fn summarise(&self, tile: &Tile) -> Summary {
        let mut summary = Summary { population: 0, columns: 0, rows: 0 };
        for y in 0..TILE_SIDE {
            summary.population += tile.row(y).count_ones();
            summary.columns |= tile.row(y);
            summary.rows |= u64::from(tile.row(y) != 0) << y;
        }
        summary
    }

    /// Whether the cells evolve as in B3/S23.
    pub fn is_life(&self) -> bool {
        match &self.0 {
            Form::Portable(program) => matches!(program, Program::Life),
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(_, program) => matches!(program, Program::Life),
        }
    }

    /// Appends the central leaf of each block, after `pass`, to `centres`.
    #[inline]
    pub fn advance_blocks(&self, blocks: &[Quad<Leaf>], pass: Pass, centres: &mut Vec<Leaf>) {
        self.run(block::Blocks { blocks, pass, centres });
    }

    /// Writes the middle of nine tiles, after `pass`, to `next`, and returns [`Tile::changes_since`]
    /// what `next` held before.
    pub fn advance_tile(
        &self,
        around: [&Tile; 9],
        border: Option<Border>,
        pass: Pass,
        next: &mut Tile,
    ) -> u16 {
        self.run(tile::Tiles { around, border, pass, next })
    }

    #[inline]
    fn run<T: Task>(&self, task: T) -> T::Output {
        #[inline(never)]
        fn portably<T: Task>(program: &Program<Diagram>, task: T) -> T::Output {
            program.run::<portable::Portable, T>(task)
        }
        match &self.0 {
            Form::Portable(program) => portably(program, task),
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(detected, program) => detected.run(program, task),
        }
    }
}
