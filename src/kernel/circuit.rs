//! The seam between the rules and the shapes that they advance.

use super::vector::Vector;

pub(crate) const WINDOW_SIDE: usize = 64;

/// Rows from the top; bit 0 of a row is its leftmost cell.
pub(crate) type Window = [u64; WINDOW_SIDE];

/// From one to eight generations, or to sixteen for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub generations: u8,
    /// Whether it starts at an odd generation of a rule that alternates.
    pub odd: bool,
}

impl Pass {
    /// Whether each generation starts from an odd one.
    #[inline(always)]
    pub(super) fn parities(self) -> impl Iterator<Item = bool> {
        (0..self.generations).map(move |done| self.odd ^ (done % 2 == 1))
    }
}

/// A window with spare rows below, so that a vector may start at any of its rows.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Buffer(pub [u64; WINDOW_SIDE + 8]);

impl Buffer {
    pub const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    pub fn new(window: &Window) -> Self {
        let mut buffer = Self::EMPTY;
        buffer.0[..WINDOW_SIDE].copy_from_slice(window);
        buffer
    }
}

/// A rule, as operations on vectors.
pub(super) trait Circuit<V: Vector> {
    /// The middle one of three vectors, each a row below the last, after an even generation.
    fn next_rows(&self, rows: [V; 3]) -> V;

    /// One generation of a block as [`Vector::load_block`] lays it out, or of two as
    /// [`Vector::rows_to_blocks`] does.
    fn advance_blocks<const BLOCKS: usize>(&self, rows: &mut [V], odd: bool);

    /// Advances the central `KEPT` × `KEPT` cells and spoils the rest. Those outside `wall` stay dead.
    fn advance_window<const KEPT: usize>(
        &self,
        cpu: V::Cpu,
        window: &mut Buffer,
        wall: Option<&Buffer>,
        pass: Pass,
    );
}

/// Work that is compiled for each pairing of vector and circuit.
pub(super) trait Task {
    type Output;
    fn run<V: Vector>(self, cpu: V::Cpu, circuit: &impl Circuit<V>) -> Self::Output;
}

/// Work that is compiled for each vector, and needs no circuit.
pub(super) trait VectorTask {
    type Output;
    fn run<V: Vector>(self, cpu: V::Cpu) -> Self::Output;
}
