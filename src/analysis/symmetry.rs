//! The orientations over which an apgcode is canonical.

use crate::geometry::{Cell, extremes};
use crate::rule::{Family, LargerThanLife, Orientation, Rule, Table, cell, neighbourhood_offsets};

/// A linear map of the lattice, given by where it takes (1, 0) and (0, 1).
#[derive(Clone, Copy)]
pub(super) struct LatticeMap(Cell, Cell);

impl LatticeMap {
    pub const IDENTITY: Self = Self((1, 0), (0, 1));

    pub fn apply(self, (x, y): Cell) -> Cell {
        (x * self.0.0 + y * self.1.0, x * self.0.1 + y * self.1.1)
    }

    /// The [`extremes`] of the image of some cells, given their own.
    pub fn bounds_of(self, cells: &[Cell], (min, max): (Cell, Cell)) -> (Cell, Cell) {
        let keeps_axes = self.0.0 * self.0.1 == 0 && self.1.0 * self.1.1 == 0;
        let outermost = if keeps_axes { &[min, max] } else { cells };
        extremes(outermost.iter().map(|&cell| self.apply(cell)))
    }
}

/// The six neighbours on Golly's hexagonal lattice, each a sixth of a turn from the last.
const HEXAGON: [Cell; 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];

/// The symmetries of the square or of the hexagon that the rule respects, whichever are more.
///
/// As in lifelib, a rule file has all of either or only the identity.
pub(super) fn symmetries(rule: &Rule) -> Vec<LatticeMap> {
    let of_square = |turn: Orientation| LatticeMap(turn.apply((1, 0)), turn.apply((0, 1)));
    let square: Vec<_> = rule.symmetries().into_iter().map(of_square).collect();

    let table = rule.tables()[0];
    // A hexagonal rule ignores two of the corners, and most rules are quickly seen not to.
    let sees_corners =
        |cells: usize| table.lives(cells) != table.lives(cells & !(cell::NE | cell::SW));
    if rule.has_census() && (0..=cell::ALL).any(sees_corners) {
        return square;
    }
    let is_respected = |&map: &LatticeMap| match rule.family() {
        Family::Tree(tree) => tree.respects_within(&HEXAGON, |cell| map.apply(cell)),
        Family::LargerThanLife(rule) => weights_respect(rule, map),
        _ => table_respects(&table, map),
    };
    // The axes are a third of a turn apart, one way round or the other.
    let of_hexagon =
        |first: usize| [2, 4].map(|on| LatticeMap(HEXAGON[first], HEXAGON[(first + on) % 6]));
    let hexagon: Vec<_> = (0..6).flat_map(of_hexagon).filter(is_respected).collect();
    let most = if hexagon.len() > square.len() { hexagon } else { square };
    if is_table(rule) && most.len() < 8 { vec![LatticeMap::IDENTITY] } else { most }
}

/// Whether the rule is a rule file or like one, and not marks on a two-state rule.
fn is_table(rule: &Rule) -> bool {
    matches!(rule.family(), Family::Tree(_)) && rule.without_marks().is_none()
}

/// A note, if copies of one object in different orientations may have different codes.
pub(super) fn caveat(rule: &Rule) -> Option<&'static str> {
    (symmetries(rule).len() < 8).then_some(if is_table(rule) {
        "this rule lacks some rotations or reflections, so apgcodes show a pattern the way round that it is"
    } else {
        "apgcodes are canonical only over the rotations and reflections that this rule respects"
    })
}

fn table_respects(table: &Table, map: LatticeMap) -> bool {
    (0..=cell::ALL).all(|cells| {
        let seen = cells & (cell::HEXAGONAL | cell::CENTRE);
        let live = neighbourhood_offsets().filter(|&(x, y)| seen & cell::at(x, y) != 0);
        let turned = live.map(|offset| map.apply(offset)).map(|(x, y)| cell::at(x, y)).sum();
        table.lives(cells) == table.lives(turned)
    })
}

fn weights_respect(rule: &LargerThanLife, map: LatticeMap) -> bool {
    let span = -(rule.reach() as i64)..=rule.reach() as i64;
    let mut offsets = span.clone().flat_map(|y| span.clone().map(move |x| (x, y)));
    !rule.is_triangular()
        && offsets.all(|offset| rule.weight(false, offset) == rule.weight(false, map.apply(offset)))
}
