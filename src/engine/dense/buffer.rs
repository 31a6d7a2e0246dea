//! The cells of every tile at one time, with a summary of each that is brought up to date on demand.

use super::lattice::corner_of;
use super::slots::Slots;
use crate::geometry::Cell;
use crate::kernel::{Kernel, Tile, TileShape};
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

    /// The population wraps, which does not matter within a tile.
    #[inline]
    fn union(self, other: &Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
            population: self.population.wrapping_add(other.population),
            is_stale: false,
        }
    }
}

pub(super) struct Buffer {
    /// Those of every slot, one after the other. The ones past the last slot are empty.
    pub units: Region<Tile>,
    shape: TileShape,
    extents: Vec<Extent>,
    /// The slots whose extents are stale.
    stale: Vec<u32>,
    /// The sum over the extents.
    population: u64,
}

impl Buffer {
    pub fn bytes_per_slot(shape: TileShape) -> usize {
        shape.units() * size_of::<Tile>() + size_of::<Extent>() + size_of::<u32>()
    }

    pub fn new(shape: TileShape) -> Result<Self, Full> {
        let units = Region::new(shape.units())?;
        Ok(Self { units, shape, extents: Vec::new(), stale: Vec::new(), population: 0 })
    }

    pub fn tile(&self, slot: usize) -> &[Tile] {
        &self.units[slot * self.shape.units()..][..self.shape.units()]
    }

    pub fn tile_mut(&mut self, slot: usize) -> &mut [Tile] {
        &mut self.units[slot * self.shape.units()..][..self.shape.units()]
    }

    pub fn is_empty(&self, slot: usize) -> bool {
        self.tile(slot).iter().all(|unit| *unit == Tile::EMPTY)
    }

    pub fn grow_to(&mut self, capacity: usize, used: usize) -> Result<(), Full> {
        self.stale.try_reserve_exact(capacity - self.stale.len())?;
        self.extents.try_reserve_exact(capacity.saturating_sub(self.extents.len()))?;
        self.extents.resize(capacity, Extent::EMPTY);
        self.units.resize(capacity * self.shape.units(), used * self.shape.units())
    }

    /// There must be room for the first `used` slots of `other`.
    pub fn copy_from(&mut self, other: &Self, used: usize) {
        let units = used * self.shape.units();
        self.units[..units].copy_from_slice(&other.units[..units]);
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
        let mut stale = std::mem::take(&mut self.stale);
        for slot in stale.drain(..).map(|slot| slot as usize) {
            let extent = self.extent(kernel, slot, corner_of(self.shape, slots.list[slot].at));
            self.population += u64::from(extent.population);
            self.population -=
                u64::from(std::mem::replace(&mut self.extents[slot], extent).population);
        }
        self.stale = stale;
    }

    #[inline]
    fn extent(&self, kernel: &Kernel, slot: usize, (left, top): Cell) -> Extent {
        let (shape, tile, mut extent) = (self.shape, self.tile(slot), Extent::EMPTY);
        for unit in 0..shape.units_in_plane() {
            let planes =
                (1..shape.planes).map(|plane| &tile[plane * shape.units_in_plane() + unit]);
            let summary = match shape.planes {
                1 => kernel.summarise(&tile[unit]),
                _ => kernel.summarise(&planes.fold(tile[unit], Tile::union)),
            };
            if summary.population > 0 {
                let (x, y) = if unit == 0 { (0, 0) } else { shape.corner_of(unit) };
                let at = |column: u32, row: u32| {
                    (left + x as i64 + i64::from(column), top + y as i64 + i64::from(row))
                };
                extent = extent.union(&Extent {
                    min: at(summary.columns.trailing_zeros(), summary.rows.trailing_zeros()),
                    max: at(summary.columns.ilog2(), summary.rows.ilog2()),
                    population: summary.population,
                    is_stale: false,
                });
            }
        }
        extent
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
        let Extent { min, max, .. } =
            self.extents[..used].iter().fold(Extent::EMPTY, Extent::union);
        (self.population() > 0).then_some((min, max))
    }

    /// Keeps only these of the first `used` slots, as [`Slots::keep`] does. The others must be empty.
    pub fn keep(&mut self, kept: &[usize], used: usize) {
        self.stale.clear();
        for (to, &from) in kept.iter().enumerate() {
            let units = self.shape.units();
            (0..units).for_each(|unit| self.units.swap(to * units + unit, from * units + unit));
            self.extents.swap(to, from);
            self.stale.extend(self.extents[to].is_stale.then_some(to as u32));
        }
        self.extents[kept.len()..used].fill(Extent::EMPTY);
        self.population =
            self.extents[..kept.len()].iter().map(|extent| u64::from(extent.population)).sum();
    }
}
