//! The size of the dense engine's tiles under a rule.

use super::tile::{HALO, TILE_SIDE, Tile};
use crate::rule::{Family, Rule};

/// A tile is a slice of [`Tile`]s, here called units: for each bit plane, a square of them by rows.
/// With two states on the nearest neighbours, it is just one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileShape {
    /// The units along a side.
    pub across: usize,
    /// The planes that hold states.
    pub planes: usize,
    /// Whether one more plane follows, which holds at least the cells that the last generation changed.
    pub has_changes: bool,
    /// How far beyond the tile its window reaches.
    pub halo: usize,
    /// The most generations in a pass.
    pub generations: u8,
    /// Roughly how many times as long as under Life a pass over a tile takes.
    pub cost: usize,
}

impl TileShape {
    pub const TWO_STATE: Self =
        Self { across: 1, planes: 1, has_changes: false, halo: HALO, generations: 8, cost: 1 };

    pub fn of(rule: &Rule) -> Self {
        let nearest = Self { planes: (rule.states() - 1).ilog2() as usize + 1, ..Self::TWO_STATE };
        match rule.family() {
            Family::TwoState(_) => nearest,
            Family::Generations { .. } | Family::History { .. } => Self { cost: 3, ..nearest },
            Family::Tree(_) => Self { has_changes: true, cost: 4, ..nearest },
            Family::LargerThanLife(rule) => {
                // The rim is wasted work, so a tile is some times as wide as the reach.
                let across = (2 * rule.reach()).div_ceil(TILE_SIDE).max(2);
                let cost = 2 * across * across;
                Self { across, halo: rule.reach(), generations: 1, cost, ..nearest }
            }
        }
    }

    #[inline(always)]
    pub fn side(self) -> usize {
        self.across * TILE_SIDE
    }

    #[inline(always)]
    pub fn window_side(self) -> usize {
        self.side() + 2 * self.halo
    }

    #[inline(always)]
    pub fn stored_planes(self) -> usize {
        self.planes + usize::from(self.has_changes)
    }

    #[inline(always)]
    pub fn units_in_plane(self) -> usize {
        self.across * self.across
    }

    #[inline(always)]
    pub fn units(self) -> usize {
        self.stored_planes() * self.units_in_plane()
    }

    /// The unit of plane 0 that holds a cell of the tile.
    #[inline(always)]
    pub fn unit_at(self, x: usize, y: usize) -> usize {
        y / TILE_SIDE * self.across + x / TILE_SIDE
    }

    /// The top-left cell of a unit of any plane.
    #[inline(always)]
    pub fn corner_of(self, unit: usize) -> (usize, usize) {
        (unit % self.across * TILE_SIDE, unit / self.across % self.across * TILE_SIDE)
    }

    /// How far an influence can travel in a pass of this many generations.
    #[inline(always)]
    pub fn reach(self, generations: u8) -> usize {
        self.halo / usize::from(self.generations) * usize::from(generations)
    }

    /// Which of the nine tiles round this one, by rows, see anything that it holds.
    pub fn watchers(self, tile: &[Tile]) -> u16 {
        let of_unit = |(unit, cells)| self.affected(unit, cells, &Tile::EMPTY, self.halo);
        tile.iter().enumerate().map(of_unit).fold(0, |all, tiles| all | tiles)
    }

    /// Which of the nine tiles may be within `reach` of a cell in which two versions of a unit differ.
    #[inline(always)]
    pub(super) fn affected(self, unit: usize, now: &Tile, before: &Tile, reach: usize) -> u16 {
        if self.across == 1 {
            return now.changes_since(before, reach);
        }
        let changes = |y| now.row(y) ^ before.row(y);
        let columns = (0..TILE_SIDE).fold(0, |any, y| any | changes(y));
        let Some(last_column) = columns.checked_ilog2() else { return 0 };
        let (left, top) = self.corner_of(unit);
        let near_start = |start: usize| 0..reach.saturating_sub(start).min(TILE_SIDE);
        let near_end = |start: usize| (self.side() - reach).saturating_sub(start)..TILE_SIDE;
        let across = u16::from(near_start(left).contains(&(columns.trailing_zeros() as usize)))
            | 2
            | u16::from(near_end(left).contains(&(last_column as usize))) << 2;
        let is_above = near_start(top).any(|y| changes(y) != 0);
        let is_below = near_end(top).any(|y| changes(y) != 0);
        across * (u16::from(is_above) | 1 << 3 | u16::from(is_below) << 6)
    }
}
