//! A square of cells that is used for one soup after another.
//!
//! A tile sleeps while it and its halo are as they were a pass before. Both planes then hold the same tile.

use super::area::{Area, Strip};
use crate::geometry::Cell;
use crate::kernel::Kernel;
use crate::kernel::field::{
    COLUMNS, Change, CountChanges, FieldPass, PASS, Plane, SIDE, Stack, TILE_ROWS, TileSet,
};
use std::mem;

/// Cells further apart than this share no neighbour.
pub(super) const REACH: usize = 2;

/// Cells can be put only here, since the tiles on the rim are never advanced.
pub(super) const INTERIOR: Area = Area::inside(1);

pub(super) struct Field {
    kernel: Kernel,
    now: Plane,
    before: Plane,
    /// While cells are traced: those that were alive at the start, and those alive at any time since.
    start: Plane,
    envelope: Plane,
    awake: Box<TileSet>,
    /// Empty between passes.
    woken: Box<TileSet>,
    /// All other tiles are empty in every plane, and so were their halos before the last pass.
    used: TileSet,
}

impl Field {
    pub const BYTES: usize = 4 * Plane::BYTES;

    /// Where the cell (0, 0) goes. A 16×16 soup is then where two columns meet, and is longest in waking more.
    pub const CENTRE: Cell = ((COLUMNS * SIDE / 2 - 8) as i64, (COLUMNS * SIDE / 2 - 8) as i64);

    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            now: Plane::new(),
            before: Plane::new(),
            start: Plane::new(),
            envelope: Plane::new(),
            awake: Box::new(TileSet::EMPTY),
            woken: Box::new(TileSet::EMPTY),
            used: TileSet::EMPTY,
        }
    }

    pub fn clear(&mut self) {
        self.used.for_each_stack(|stack| {
            self.now.stack_mut(stack).fill(0);
            self.before.stack_mut(stack).fill(0);
        });
        self.used.clear();
        self.awake.clear();
    }

    /// Whether the cells are as they were a pass before.
    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    /// A box that holds every cell. Some cell must have been added.
    pub fn extent(&self) -> Area {
        let [columns, rows] = self.used.extent().expect("a cell has been added");
        let corner = |column: usize, row: usize| ((column * SIDE) as i64, (row * TILE_ROWS) as i64);
        let (right, bottom) = corner(columns.end() + 1, rows.end() + 1);
        Area { min: corner(*columns.start(), *rows.start()), max: (right - 1, bottom - 1) }
    }

    /// Brings to life some `cells`, which lie in `area` and in the [`INTERIOR`].
    pub fn add(&mut self, cells: impl Iterator<Item = Cell>, area: Area) {
        cells.for_each(|(x, y)| self.now.set(x as usize, y as usize));
        self.wake(area);
    }

    /// Kills some live cells, which lie in `area`.
    pub fn remove(&mut self, strips: &[Strip], area: Area) {
        strips.iter().for_each(|strip| self.now.flip(strip.column, strip.y, strip.cells));
        self.wake(area);
    }

    fn wake(&mut self, changed: Area) {
        let seen_from = changed.grown(PASS as i64);
        for (column, _) in seen_from.columns() {
            for row in seen_from.rows().start() / TILE_ROWS..=seen_from.rows().end() / TILE_ROWS {
                self.awake.add(column, row);
                self.used.add(column, row);
            }
        }
    }

    /// Goes on by a pass, and says how many stacks that took, unless cells have come to the rim.
    pub fn advance(&mut self, is_traced: bool) -> Option<u32> {
        if self.awake.touches_rim() {
            return None;
        }
        let stacks = self.kernel.advance_field(FieldPass {
            now: &self.now,
            next: &mut self.before,
            envelope: is_traced.then_some(&mut self.envelope),
            awake: &mut self.awake,
            used: &mut self.used,
            woken: &mut self.woken,
        });
        mem::swap(&mut self.now, &mut self.before);
        mem::swap(&mut self.awake, &mut self.woken);
        Some(stacks)
    }

    /// Lists what the last pass did to the tiles that are awake.
    pub fn list_changes(&self, changes: &mut Vec<Change>) {
        changes.clear();
        let (now, before, tiles) = (&self.now, &self.before, &*self.awake);
        self.kernel.count_changes(CountChanges { now, before, tiles, changes });
    }

    /// A cell that the last pass brought to life in this stack, if it still lives.
    pub fn newborn(&self, stack @ Stack { column, .. }: Stack) -> Option<Cell> {
        let y = self.now.first_row_beyond(&self.before, stack)?;
        let cells = self.now.row(column, y) & !self.before.row(column, y);
        Some(Strip { column, y, cells }.area().min)
    }

    /// Whether no cell lives in `area`. Near its top and bottom, it may say no when none does.
    pub fn is_clear(&self, area: Area) -> bool {
        area.columns()
            .all(|(column, cells)| self.now.union_of_rows(column, area.rows()) & cells == 0)
    }

    /// Lists the cells in `area`, and returns their box.
    pub fn list_cells(&self, area: Area, strips: &mut Vec<Strip>) -> Area {
        strips.clear();
        for (column, within) in area.columns() {
            let strip = |y| Strip { column, y, cells: self.now.row(column, y) & within };
            strips.extend(area.rows().map(strip).filter(|strip| strip.cells != 0));
        }
        strips.iter().map(|strip| strip.area()).fold(Area::NONE, Area::union)
    }
}

/// Separating the cells into clusters that do not touch while they are traced.
impl Field {
    /// Traced passes must follow, and then [`Self::take_clusters`] or [`Self::forget_trace`].
    pub fn start_trace(&mut self) {
        self.used.for_each_stack(|stack| {
            self.start.stack_mut(stack).copy_from_slice(self.now.stack(stack));
        });
        self.awake.add_all(&self.used);
    }

    pub fn forget_trace(&mut self) {
        self.used.for_each_stack(|stack| {
            self.start.stack_mut(stack).fill(0);
            self.envelope.stack_mut(stack).fill(0);
        });
    }

    /// Shows `go_on` the cells that each connected part of the envelope had at the start, and says
    /// whether it took them all.
    pub fn take_clusters(
        &mut self,
        strips: &mut Vec<Strip>,
        mut go_on: impl FnMut(&[Strip]) -> bool,
    ) -> bool {
        let mut took_all = true;
        self.used.for_each_stack(|stack| {
            let (column, mut top, bottom) = (stack.column, stack.top(), stack.top() + SIDE - 1);
            while let Some(y) = self.envelope.first_row(column, top..=bottom) {
                let cells = 1 << self.envelope.row(column, y).trailing_zeros();
                flood(&mut self.envelope, Strip { column, y, cells }, strips);
                strips.retain_mut(|strip| {
                    strip.cells &= self.start.row(strip.column, strip.y);
                    self.start.flip(strip.column, strip.y, strip.cells);
                    strip.cells != 0
                });
                // After a refusal the rest is still taken out, to leave the planes empty.
                took_all = took_all && go_on(strips);
                top = y;
            }
        });
        took_all
    }
}

/// Moves to `strips` all the cells of `plane` that `seed` leads to in steps of at most [`REACH`].
fn flood(plane: &mut Plane, seed: Strip, strips: &mut Vec<Strip>) {
    plane.flip(seed.column, seed.y, seed.cells);
    strips.clear();
    strips.push(seed);
    let mut done = 0;
    while let Some(&Strip { column, y, cells }) = strips.get(done) {
        done += 1;
        let mut take = |column: usize, near: u32| {
            for y in y - REACH..y + REACH + 1 {
                let cells = plane.row(column, y) & near;
                if cells != 0 {
                    plane.flip(column, y, cells);
                    strips.push(Strip { column, y, cells });
                }
            }
        };
        // Bit 0 of this is REACH cells west of the tile.
        let near = (0..=2 * REACH).fold(0, |near, by| near | cells << by);
        take(column, near >> REACH);
        let (west, east) = (near % (1 << REACH), near >> (SIDE + REACH));
        if west != 0 {
            take(column - 1, west << (SIDE - REACH));
        }
        if east != 0 {
            take(column + 1, east);
        }
    }
}
