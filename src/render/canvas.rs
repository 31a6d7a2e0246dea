//! The walk from the root down to the squares that are one dot each.

use super::dots::{Dots, Tint};
use crate::bits::set_bits;
use crate::geometry::{FIRST_ROW, Level, Point, Rect, side};
use crate::leaf::Leaf;
use crate::store::{Id, Store};
use crate::tree::{Density, Rgb, Tree, mean_colour};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// A square of 2^30 dots a side is wider than any picture, so at most four such tiles meet one,
/// and within a tile positions are machine words.
const TILE_DEPTH: Level = 30;

pub(super) struct Canvas<'a> {
    store: &'a Store,
    density: &'a mut Density,
    zoom: Level,
    /// The top-left dot, counted from the centre of the tree.
    corner: Point,
    width: i64,
    height: i64,
    /// The colour of each state, if the rule has colours.
    colours: Option<&'a [Rgb]>,
    dots: Dots,
}

impl<'a> Canvas<'a> {
    pub fn new(
        store: &'a Store,
        density: &'a mut Density,
        colours: Option<&'a [Rgb]>,
        dots: &Rect,
        zoom: Level,
    ) -> Self {
        let [width, height] = [dots.width(), dots.height()]
            .map(|length| length.to_i64().expect("the caller checked the size"));
        let corner = dots.corner().minus(&Point::new(0, FIRST_ROW));
        let count = (width * height) as usize;
        let tints = colours.map_or(Vec::new(), |_| vec![Tint::default(); count]);
        let dots = Dots { shares: vec![0.0; count], tints };
        Self { store, density, zoom, corner, width, height, colours, dots }
    }

    pub fn paint(mut self, tree: Tree) -> Dots {
        let level = (self.zoom + TILE_DEPTH).min(tree.level - 1);
        let rows = self.tiles_along(&self.corner.y, tree, level);
        for (column, x) in self.tiles_along(&self.corner.x, tree, level) {
            for (row, y) in &rows {
                let tile = (0..u64::from(tree.level - level)).rev().fold(
                    tree.id(self.store),
                    |id, bit| {
                        self.store.children(id)
                            [usize::from(row.bit(bit)) * 2 + usize::from(column.bit(bit))]
                    },
                );
                self.square(tile, level, x, *y);
            }
        }
        self.dots
    }

    /// The tiles that may meet a picture that starts at dot `start`: for each, its number from
    /// the tree's edge and its place in the picture.
    fn tiles_along(&self, start: &BigInt, tree: Tree, level: Level) -> Vec<(BigInt, i64)> {
        let half = side(tree.level - 1 - level);
        let first = ((start << self.zoom) >> level).max(-&half);
        let placed = |tile: BigInt| {
            let place = (((&tile << level) >> self.zoom) - start).to_i32()?;
            (tile < half).then(|| (tile + &half, place.into()))
        };
        [&first + 1, first].into_iter().filter_map(placed).collect()
    }

    fn square(&mut self, id: Id, level: Level, x: i64, y: i64) {
        let dots = 1 << level.saturating_sub(self.zoom);
        if id.is_empty() || x >= self.width || y >= self.height || x + dots <= 0 || y + dots <= 0 {
            return;
        }
        if level <= self.zoom {
            let part_of_dot = 0.25f64.powi((self.zoom - level) as i32);
            let at = (y * self.width + x) as usize;
            let share = match self.colours {
                None => self.density.of(self.store, id, level),
                Some(colours) => {
                    let (share, colour) = self.density.with_colour(self.store, colours, id, level);
                    self.dots.tints[at].colour = colour;
                    share
                }
            };
            self.dots.shares[at] = ((share * part_of_dot) as f32).max(f32::MIN_POSITIVE);
        } else if level == self.store.layout().leaf_level() {
            self.leaf(&self.store.leaf(id), x, y);
        } else {
            for (q, child) in (0..).zip(self.store.children(id)) {
                self.square(child, level - 1, x + q % 2 * (dots / 2), y + q / 2 * (dots / 2));
            }
        }
    }

    fn leaf(&mut self, leaf: &Leaf, left: i64, top: i64) {
        let cell_share = 1.0 / (1 << (2 * self.zoom)) as f32;
        let layout = self.store.layout();
        for row in 0..layout.leaf_side() {
            let y = top + (row as i64 >> self.zoom);
            if !(0..self.height).contains(&y) {
                continue;
            }
            for column in set_bits(layout.live_row(leaf, row)) {
                let x = left + i64::from(column >> self.zoom);
                if (0..self.width).contains(&x) {
                    let at = (y * self.width + x) as usize;
                    if let Some(colours) = self.colours.filter(|_| self.dots.shares[at] == 0.0) {
                        self.dots.tints[at] = self.tint(colours, leaf, column as usize, row);
                    }
                    self.dots.shares[at] += cell_share;
                }
            }
        }
    }

    /// The tint of the dot that holds this cell of `leaf`.
    fn tint(&self, colours: &[Rgb], leaf: &Leaf, x: usize, y: usize) -> Tint {
        let (layout, side) = (self.store.layout(), 1 << self.zoom);
        let span = |at: usize| at / side * side..(at / side + 1) * side;
        let states = span(y).flat_map(|y| span(x).map(move |x| layout.state(leaf, x, y)));
        let live = states.filter(|&state| state != 0);
        Tint {
            colour: mean_colour(live.map(|state| colours[usize::from(state)])),
            state: if self.zoom == 0 { layout.state(leaf, x, y) } else { 0 },
        }
    }
}
