//! Advances squares of bits by up to eight generations.
//!
//! The code is written once over [`vector::Vector`], and the CPU's best form is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
mod circuit;
mod diagram;
#[cfg(target_arch = "x86_64")]
mod lookup;
mod portable;
#[cfg(test)]
mod tests;
mod tile;
mod vector;
mod window;

pub(crate) use tile::{Border, HALO, TILE_SIDE, Tile, WINDOW_SIDE, Window};

use crate::geometry::Quad;
use crate::leaf::Leaf;
use crate::rule::{Counts, Rule, Table};
use circuit::{Circuit, Counting, Life, Totalistic};
use diagram::Diagram;
use vector::Vector;

/// From one to eight generations.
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

/// Work that is compiled for each pairing of vector and circuit.
trait Task {
    type Output;
    fn run<V: Vector, C: Circuit<V>>(self, circuit: &C) -> Self::Output;
}

/// The cheapest circuit for a rule; the arrays hold even and odd generations.
#[derive(Clone, Debug)]
enum Program<General> {
    Life,
    Totalistic(Box<[Totalistic; 2]>),
    General(Box<[General; 2]>),
}

impl<General> Program<General> {
    fn new(rule: &Rule, general: fn(&Table) -> General) -> Self {
        let tables = rule.tables();
        match tables.map(|table| table.counts()) {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => Self::Life,
            [Some(even), Some(odd)] => Self::Totalistic(Box::new([even, odd].map(Totalistic::new))),
            _ => Self::General(Box::new(tables.each_ref().map(general))),
        }
    }

    #[inline(always)]
    fn run<V: Vector, T: Task>(&self, task: T) -> T::Output
    where
        [General; 2]: Circuit<V>,
    {
        match self {
            Self::Life => task.run::<V, _>(&Counting(&Life)),
            Self::Totalistic(circuit) => task.run::<V, _>(&Counting(&**circuit)),
            Self::General(circuit) => task.run::<V, _>(&**circuit),
        }
    }
}

#[derive(Clone, Debug)]
enum Form {
    Portable(Program<Diagram>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected, Program<lookup::Lookup>),
}

/// A rule, compiled for this CPU.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    form: Form,
    is_life: bool,
    alternates: bool,
}

impl Kernel {
    pub fn new(rule: &Rule) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(detected) = avx2::Detected::new() {
            return Self::with(rule, Form::Avx2(detected, Program::new(rule, lookup::Lookup::new)));
        }
        Self::with(rule, Form::Portable(Program::new(rule, Diagram::new)))
    }

    fn with(rule: &Rule, form: Form) -> Self {
        let is_life = rule.tables().iter().all(|table| table.counts() == Some(Counts::LIFE));
        Self { form, is_life, alternates: rule.alternates() }
    }

    /// Whether the cells evolve as in B3/S23.
    pub fn is_life(&self) -> bool {
        self.is_life
    }

    /// Appends the central leaf of each block, after `pass`, to `centres`.
    #[inline]
    pub fn advance_blocks<'a>(
        &self,
        blocks: impl Iterator<Item = Quad<&'a Leaf>>,
        pass: Pass,
        centres: &mut Vec<Leaf>,
    ) {
        self.run(block::Blocks { blocks, pass, centres });
    }

    /// Writes the middle of nine tiles, after `pass`, to `next`, and returns [`Tile::changes_since`].
    pub fn advance_tile(
        &self,
        around: [&Tile; 9],
        border: Option<Border>,
        pass: Pass,
        next: &mut Tile,
    ) -> u16 {
        self.run(tile::Tiles { around, border, pass, alternates: self.alternates, next })
    }

    #[inline]
    fn run<T: Task>(&self, task: T) -> T::Output {
        #[inline(never)]
        fn portably<T: Task>(program: &Program<Diagram>, task: T) -> T::Output {
            program.run::<portable::Portable, T>(task)
        }
        match &self.form {
            Form::Portable(program) => portably(program, task),
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(detected, program) => detected.run(program, task),
        }
    }
}
