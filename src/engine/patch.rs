//! A few tiles as a plain value, for questions that look at every generation of a small pattern.
//!
//! A step is one call of the kernel for each tile. There is no store, planner or thread to set up,
//! which for such a pattern would cost far more than the step.

use super::names::Engine;
use super::run::Run;
use crate::bits::set_bits;
use crate::geometry::{Cell, extremes};
use crate::kernel::{Pass, Summary, TILE_SIDE, Tile};

const SIDE: i64 = TILE_SIDE as i64;

/// One generation of a pattern on the plane, under a rule of two states and the nearest neighbours.
#[derive(Clone)]
pub(crate) struct Patch {
    /// The corner of the tile at (0, 0).
    origin: Cell,
    /// Whether the generation is odd under a rule that alternates.
    pub odd: bool,
    /// The tiles that have cells, in the order of their places.
    pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq)]
struct Piece {
    place: Cell,
    summary: Summary,
    tile: Tile,
}

/// The place of the tile that holds a cell, and the cell's column and row in it.
fn locate((x, y): Cell, origin: Cell) -> (Cell, usize, usize) {
    let (x, y) = (x - origin.0, y - origin.1);
    let place = (x.div_euclid(SIDE), y.div_euclid(SIDE));
    (place, (x - place.0 * SIDE) as usize, (y - place.1 * SIDE) as usize)
}

impl Patch {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.pieces)
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn population(&self) -> usize {
        self.pieces.iter().map(|piece| piece.summary.population as usize).sum()
    }

    fn corner_of(&self, piece: &Piece) -> Cell {
        (self.origin.0 + piece.place.0 * SIDE, self.origin.1 + piece.place.1 * SIDE)
    }

    /// The first and the last cell of the bounding box.
    fn bounds(&self) -> (Cell, Cell) {
        extremes(self.pieces.iter().flat_map(|piece| {
            let ((left, top), Summary { columns, rows, .. }) =
                (self.corner_of(piece), piece.summary);
            [(columns.trailing_zeros(), rows.trailing_zeros()), (columns.ilog2(), rows.ilog2())]
                .map(|(x, y)| (left + i64::from(x), top + i64::from(y)))
        }))
    }

    /// The live cells, sorted.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population());
        let mut columns = Vec::new();
        for stack in self.pieces.chunk_by(|a, b| a.place.0 == b.place.0) {
            columns.clear();
            columns.extend(stack.iter().map(Piece::columns));
            let occupied = stack.iter().fold(0, |any, piece| any | piece.summary.columns);
            for x in set_bits(occupied) {
                for (piece, columns) in stack.iter().zip(&columns) {
                    let (left, top) = self.corner_of(piece);
                    for y in set_bits(columns[x as usize]) {
                        cells.push((left + i64::from(x), top + i64::from(y)));
                    }
                }
            }
        }
        cells
    }

    fn find(&self, place: Cell) -> Option<usize> {
        self.pieces.binary_search_by_key(&place, |piece| piece.place).ok()
    }

    /// Whether it has exactly these cells, which may come in any order and more than once.
    pub fn has_cells(&self, mut cells: impl Iterator<Item = Cell>) -> bool {
        let mut tiles = vec![Tile::EMPTY; self.pieces.len()];
        let is_within = cells.all(|cell| {
            let (place, x, y) = locate(cell, self.origin);
            self.find(place).map(|at| set(&mut tiles[at], x, y)).is_some()
        });
        is_within && self.pieces.iter().map(|piece| &piece.tile).eq(&tiles)
    }

    /// The shift by which this repeats an earlier generation of the same pattern, if it does.
    pub fn shift_from(&self, earlier: &Self) -> Option<Cell> {
        if self.odd != earlier.odd || self.is_empty() || self.population() != earlier.population() {
            return None;
        }
        let ((from, from_end), (to, to_end)) = (earlier.bounds(), self.bounds());
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let is_same = match (dx, dy) {
            shift if shift != (to_end.0 - from_end.0, to_end.1 - from_end.1) => false,
            (0, 0) => self.pieces == earlier.pieces,
            _ => self.has_cells(earlier.cells().into_iter().map(|(x, y)| (x + dx, y + dy))),
        };
        is_same.then_some((dx, dy))
    }
}

impl Piece {
    /// The tile's columns from the left, each with its top cell as bit 0.
    fn columns(&self) -> [u64; TILE_SIDE] {
        let mut columns = [0; TILE_SIDE];
        for y in set_bits(self.summary.rows) {
            set_bits(self.tile.row(y as usize)).for_each(|x| columns[x as usize] |= 1 << y);
        }
        columns
    }

    /// The places of the tiles that its cells can reach in a generation.
    fn reach(&self) -> impl Iterator<Item = Cell> {
        let span = |at: i64, lines: u64| {
            at - (lines & 1) as i64..at + 1 + (lines >> (TILE_SIDE - 1)) as i64
        };
        let down = span(self.place.1, self.summary.rows);
        span(self.place.0, self.summary.columns)
            .flat_map(move |x| down.clone().map(move |y| (x, y)))
    }
}

fn set(tile: &mut Tile, x: usize, y: usize) {
    tile.set_row(y, tile.row(y) | 1 << x);
}

impl Run<'_> {
    /// Whether the caller has left the choice of engine open.
    pub fn is_auto(&self) -> bool {
        self.settings.engine == Engine::Auto
    }

    /// A patch of some cells, of which there must be one.
    pub fn patch_of(&self, cells: &[Cell], odd: bool) -> Patch {
        // In the middle of its tiles, a pattern is least likely to need more.
        let (min, max) = extremes(cells.iter().copied());
        let margin = |extent: i64| (SIDE - 1 - extent % SIDE) / 2;
        let origin = (min.0 - margin(max.0 - min.0), min.1 - margin(max.1 - min.1));
        let mut places: Vec<Cell> = cells.iter().map(|&cell| locate(cell, origin).0).collect();
        places.sort_unstable();
        places.dedup();
        let mut tiles = vec![Tile::EMPTY; places.len()];
        for (place, x, y) in cells.iter().map(|&cell| locate(cell, origin)) {
            set(&mut tiles[places.partition_point(|&other| other < place)], x, y);
        }
        let piece = |(place, tile)| Piece { place, summary: self.kernel.summarise(&tile), tile };
        Patch { origin, odd, pieces: places.into_iter().zip(tiles).map(piece).collect() }
    }

    /// The generation after `patch`.
    pub fn next_patch(&self, patch: &Patch) -> Patch {
        let mut places: Vec<Cell> = patch.pieces.iter().flat_map(Piece::reach).collect();
        places.sort_unstable();
        places.dedup();
        let mut pieces = Vec::with_capacity(places.len());
        for (x, y) in places {
            let mut around = [&Tile::EMPTY; 9];
            let mut rest = &patch.pieces[..];
            for column in 0..3 {
                let top = (x + column - 1, y - 1);
                rest = &rest[rest.partition_point(|piece| piece.place < top)..];
                for piece in rest.iter().take_while(|piece| piece.place <= (top.0, y + 1)) {
                    around[(3 * (piece.place.1 - top.1) + column) as usize] = &piece.tile;
                }
            }
            let mut tile = Tile::EMPTY;
            let pass = Pass { generations: 1, odd: patch.odd };
            self.kernel.advance_tile(around, None, pass, 1, &mut tile);
            let summary = self.kernel.summarise(&tile);
            pieces.extend((summary.population > 0).then_some(Piece {
                place: (x, y),
                summary,
                tile,
            }));
        }
        Patch { origin: patch.origin, odd: self.rule().alternates() && !patch.odd, pieces }
    }
}
