//! Puts cells at every place of a set.

use super::{Place, Places, Poll, Set, Table};
use crate::error::Result;
use crate::geometry::{Cell, FIRST_ROW, Level, Point, side};
use crate::store::{Full, Store};
use crate::tree::{SetOperation, Tree, deeper};

/// Makes the cells for the places of one smallest square, whose corner is at the given cell.
type Draw<'a> = &'a mut dyn FnMut(&mut Store, &[Place], Cell, Poll) -> Result<Tree>;

struct Stamp<'a> {
    places: &'a Places,
    draw: Draw<'a>,
    /// The cells of each square, if it were the one beside the origin.
    known: Table<(Set, Level), Tree>,
}

/// `all`, with `part` added after a shift.
fn with_part(store: &mut Store, all: Tree, part: Tree, by: &Point) -> Result<Tree> {
    (part.shifted(store, by).and_then(|part| all.combined(store, SetOperation::Union, part)))
        .map_err(|Full| store.exhausted())
}

impl Stamp<'_> {
    fn of(&mut self, store: &mut Store, set: Set, level: Level, poll: Poll) -> Result<Tree> {
        if set.is_empty() {
            return Ok(Tree::EMPTY);
        }
        if let Some(&tree) = self.known.map.get(&(set, level)) {
            return Ok(tree);
        }
        poll()?;
        let mut all = Tree::EMPTY;
        if level == self.places.leaf_level {
            // From this corner on, every shift is by whole squares.
            let corner = (self.places.inset, self.places.inset + FIRST_ROW);
            all = (self.draw)(store, self.places.listed(set), corner, poll)?;
        } else {
            let half = side(level - 1);
            for (q, child) in self.places.children(set).into_iter().enumerate() {
                let part = deeper(level, || self.of(store, child, level - 1, poll))?;
                all = with_part(store, all, part, &Point::new(&half * (q % 2), &half * (q / 2)))?;
            }
        }
        self.known.insert((set, level), all)
    }
}

impl Places {
    /// The union, over `set`, of the tree of each place's kind, shifted by the place.
    ///
    /// Where two disagree on a state, the one that is listed later gives it.
    pub fn with_trees(
        &self,
        store: &mut Store,
        set: Set,
        trees: &[Tree],
        poll: Poll,
    ) -> Result<Tree> {
        let mut shifted = self.table::<Place, Tree>();
        self.stamped(store, set, poll, &mut |store, places, (left, top), poll| {
            places.iter().try_fold(Tree::EMPTY, |all, &place| {
                poll()?;
                let part = match shifted.map.get(&place) {
                    Some(&part) => part,
                    None => {
                        let by = Point::new(left + i64::from(place.x), top + i64::from(place.y));
                        let part = with_part(store, Tree::EMPTY, trees[place.kind as usize], &by)?;
                        shifted.insert(place, part)?
                    }
                };
                with_part(store, all, part, &Point::default())
            })
        })
    }

    /// The same for a few cells of each kind, which get state 1. It is faster where places are many.
    pub fn with_cells<'a>(
        &self,
        store: &mut Store,
        set: Set,
        cells: impl Fn(usize) -> &'a [Cell],
        poll: Poll,
    ) -> Result<Tree> {
        self.stamped(store, set, poll, &mut |store, places, (left, top), _| {
            let cells = places.iter().flat_map(|place| {
                let (left, top) = (left + i64::from(place.x), top + i64::from(place.y));
                cells(place.kind as usize).iter().map(move |(x, y)| (left + x, top + y))
            });
            Tree::from_cells(store, cells, &Point::default()).map_err(|Full| store.exhausted())
        })
    }

    fn stamped(&self, store: &mut Store, set: Set, poll: Poll, draw: Draw) -> Result<Tree> {
        let all =
            Stamp { places: self, draw, known: self.table() }.of(store, set, self.level, poll)?;
        let half = side(self.level - 1);
        with_part(store, Tree::EMPTY, all, &Point::new(-&half, -&half))
    }
}
