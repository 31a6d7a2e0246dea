//! Advances squares of bits by up to eight generations.
//!
//! The code is written once over [`vector::Vector`], and the CPU's best form is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
mod circuit;
mod diagram;
mod portable;
mod terms;
#[cfg(test)]
mod tests;
mod tile;
mod vector;

pub(crate) use tile::{Border, HALO, TILE_SIDE, Tile, WINDOW_SIDE, Window};

use crate::geometry::Quad;
use crate::leaf::Leaf;
use crate::rule::{Counts, Rule};
use circuit::{Circuit, Life, Totalistic};
use diagram::Diagram;
use terms::Terms;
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
    fn run<V: Vector>(self, circuit: &impl Circuit) -> Self::Output;
}

/// The cheapest circuit for a rule; the arrays hold even and odd generations.
#[derive(Clone, Debug)]
enum Program {
    Life,
    Totalistic(Box<[Totalistic; 2]>),
    NearlyTotalistic([Terms; 2]),
    General([Diagram; 2]),
}

impl Program {
    #[inline(always)]
    fn run<V: Vector, T: Task>(&self, task: T) -> T::Output {
        match self {
            Self::Life => task.run::<V>(&Life),
            Self::Totalistic(circuit) => task.run::<V>(&**circuit),
            Self::NearlyTotalistic(circuit) => task.run::<V>(circuit),
            Self::General(circuit) => task.run::<V>(circuit),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
}

impl Form {
    fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(detected) = avx2::Detected::new() {
            return Self::Avx2(detected);
        }
        Self::Portable
    }
}

/// A rule, compiled for this CPU.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    form: Form,
    program: Program,
}

impl Kernel {
    pub fn new(rule: &Rule) -> Self {
        let tables = rule.tables();
        let program = match tables.map(|table| table.counts()) {
            [Some(Counts::LIFE), Some(Counts::LIFE)] => Program::Life,
            [Some(even), Some(odd)] => {
                Program::Totalistic(Box::new([even, odd].map(Totalistic::new)))
            }
            _ => {
                let (terms, diagrams) =
                    (tables.each_ref().map(Terms::new), tables.each_ref().map(Diagram::new));
                if terms[0].cost() < diagrams[0].cost() {
                    Program::NearlyTotalistic(terms)
                } else {
                    Program::General(diagrams)
                }
            }
        };
        Self { form: Form::best(), program }
    }

    /// Whether the cells evolve as in B3/S23.
    pub fn is_life(&self) -> bool {
        matches!(self.program, Program::Life)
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
        self.run(tile::Tiles { around, border, pass, next })
    }

    #[inline]
    fn run<T: Task>(&self, task: T) -> T::Output {
        #[inline(never)]
        fn portably<T: Task>(program: &Program, task: T) -> T::Output {
            program.run::<portable::Portable, T>(task)
        }
        match self.form {
            Form::Portable => portably(&self.program, task),
            #[cfg(target_arch = "x86_64")]
            Form::Avx2(detected) => detected.run(&self.program, task),
        }
    }
}
