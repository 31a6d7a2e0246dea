//! The cells of every tile at one time, with a summary of each that is brought up to date on demand.

use super::lattice::corner_of;
use super::slots::Slots;
use crate::geometry::Cell;
use crate::kernel::{Kernel, Tile};
use crate::store::{Full, Region};

/// The population of a tile, and the first and last of its columns and rows that have a live cell.
#[derive(Clone, Copy)]
struct Extent {
    min: Cell,
    max: Cell,
    population: u32,
    is_stale: bool,
}

impl Extent {
    const EMPTY: Self = Self {
        min: (i64::MAX, i64::MAX),
        max: (i64::MIN, i64::MIN),
        population: 0,
        is_stale: false,
    };
}

pub(super) struct Buffer {
    /// Those past the last slot are empty.
    pub tiles: Region<Tile>,
    extents: Vec<Extent>,
    /// The slots whose extents are stale.
    stale: Vec<u32>,
    /// The sum over the extents.
    population: u64,
}

impl Buffer {
    pub const BYTES_PER_SLOT: usize = size_of::<Tile>() + size_of::<Extent>() + size_of::<u32>();

    pub fn new() -> Result<Self, Full> {
        Ok(Self { tiles: Region::new(1)?, extents: Vec::new(), stale: Vec::new(), population: 0 })
    }

    pub fn grow_to(&mut self, capacity: usize, used: usize) -> Result<(), Full> {
        self.stale.try_reserve_exact(capacity - self.stale.len())?;
        self.extents.try_reserve_exact(capacity.saturating_sub(self.extents.len()))?;
        self.extents.resize(capacity, Extent::EMPTY);
        self.tiles.resize(capacity, used)
    }

    /// There must be room for the first `used` slots of `other`.
    pub fn copy_from(&mut self, other: &Self, used: usize) {
        self.tiles[..used].copy_from_slice(&other.tiles[..used]);
        self.extents[..used].copy_from_slice(&other.extents[..used]);
        self.stale.clone_from(&other.stale);
        self.population = other.population;
    }

    #[inline]
    pub fn mark_changed(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.extents[slot].is_stale, true) {
            self.stale.push(slot as u32);
        }
    }

    pub fn summarise(&mut self, kernel: &Kernel, slots: &Slots) {
        for slot in self.stale.drain(..).map(|slot| slot as usize) {
            let (summary, (left, top)) =
                (kernel.summarise(&self.tiles[slot]), corner_of(slots.list[slot].at));
            let ends = |lines: u64, start: i64| {
                (start + i64::from(lines.trailing_zeros()), start + i64::from(lines.ilog2()))
            };
            let mut extent = Extent::EMPTY;
            if summary.population > 0 {
                (extent.min.0, extent.max.0) = ends(summary.columns, left);
                (extent.min.1, extent.max.1) = ends(summary.rows, top);
                extent.population = summary.population;
            }
            self.population += u64::from(extent.population);
            self.population -=
                u64::from(std::mem::replace(&mut self.extents[slot], extent).population);
        }
    }

    pub fn population(&self) -> u64 {
        assert!(self.stale.is_empty(), "every run of passes ends with a summary");
        self.population
    }

    /// Those of the first `used` slots.
    pub fn populations(&self, used: usize) -> impl Iterator<Item = u32> {
        self.extents[..used].iter().map(|extent| extent.population)
    }

    /// The least and the greatest coordinates of the cells in the first `used` slots.
    pub fn corners(&self, used: usize) -> Option<(Cell, Cell)> {
        let widen = |(min, max): (Cell, Cell), extent: &Extent| {
            let (low, high) = (extent.min, extent.max);
            ((min.0.min(low.0), min.1.min(low.1)), (max.0.max(high.0), max.1.max(high.1)))
        };
        let none = (Extent::EMPTY.min, Extent::EMPTY.max);
        (self.population() > 0).then(|| self.extents[..used].iter().fold(none, widen))
    }

    /// Keeps only these of the first `used` slots, as [`Slots::keep`] does. The others must be empty.
    pub fn keep(&mut self, kept: &[usize], used: usize) {
        self.stale.clear();
        for (to, &from) in kept.iter().enumerate() {
            self.tiles.swap(to, from);
            self.extents.swap(to, from);
            self.stale.extend(self.extents[to].is_stale.then_some(to as u32));
        }
        self.extents[kept.len()..used].fill(Extent::EMPTY);
        self.population =
            self.extents[..kept.len()].iter().map(|extent| u64::from(extent.population)).sum();
    }
}
