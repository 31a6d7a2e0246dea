//! The orientations over which an apgcode is canonical.

use crate::geometry::Cell;
use crate::rule::{Orientation, Rule, cell, neighbourhood_offsets};

/// A linear map of the lattice, given by where it takes (1, 0) and (0, 1).
#[derive(Clone, Copy)]
pub(super) struct LatticeMap(Cell, Cell);

impl LatticeMap {
    pub fn apply(self, (x, y): Cell) -> Cell {
        (x * self.0.0 + y * self.1.0, x * self.0.1 + y * self.1.1)
    }
}

/// The six neighbours on Golly's hexagonal lattice, each a sixth of a turn from the last.
const HEXAGON: [Cell; 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];

/// The symmetries of the square or of the hexagon that the rule respects, whichever are more.
pub(super) fn symmetries(rule: &Rule) -> Vec<LatticeMap> {
    let of_square = |turn: Orientation| LatticeMap(turn.apply((1, 0)), turn.apply((0, 1)));
    let square: Vec<_> = rule.symmetries().into_iter().map(of_square).collect();

    let table = rule.tables()[0];
    let is_respected = |map: &LatticeMap| {
        (0..=cell::ALL).all(|cells| {
            let seen = cells & (cell::HEXAGONAL | cell::CENTRE);
            let live = neighbourhood_offsets().filter(|&(x, y)| seen & cell::at(x, y) != 0);
            let turned = live.map(|offset| map.apply(offset)).map(|(x, y)| cell::at(x, y)).sum();
            table.lives(cells) == table.lives(turned)
        })
    };
    // The axes are a third of a turn apart, one way round or the other.
    let of_hexagon =
        |first: usize| [2, 4].map(|on| LatticeMap(HEXAGON[first], HEXAGON[(first + on) % 6]));
    let hexagon: Vec<_> = (0..6).flat_map(of_hexagon).filter(is_respected).collect();
    if hexagon.len() > square.len() { hexagon } else { square }
}
