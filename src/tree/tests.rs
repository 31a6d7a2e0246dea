//! Tree operations against the same operations on sets of cells.

use super::*;
use crate::geometry::Cell;
use crate::layout::Layout;
use crate::rule::{Grid, Orientation};
use crate::store::Budget;
use proptest::prelude::*;
use std::collections::BTreeSet;

type Cells = BTreeSet<Cell>;

fn cells() -> impl Strategy<Value = Cells> {
    prop::collection::btree_set((-70..70i64, -70..70i64), 0..300)
}

fn tree_of(store: &mut Store, cells: impl IntoIterator<Item = Cell>) -> Tree {
    Tree::from_cells(store, cells, &Point::default()).unwrap()
}

fn cells_of(store: &Store, tree: Tree) -> Cells {
    tree.flat_cells(store, &Point::default()).collect()
}

fn store() -> Store {
    Store::new(&Budget::new(64 << 20), Layout::Bits).unwrap()
}

#[test]
#[should_panic(expected = "outlived its epoch")]
fn a_tree_cannot_be_read_after_a_collection() {
    let store = &mut store();
    let tree = tree_of(store, [(0, 0)]);
    store.keep_only_roots();
    tree.population(store);
}

#[test]
fn a_walk_over_cells_goes_on_after_a_collection() {
    let store = &mut store();
    let cells: Cells = (0..200).map(|n| (n * 7 % 300, n * n % 300)).collect();
    tree_of(store, (0..500).map(|n| (n * 3, n * 5 % 91)));
    let tree = tree_of(store, cells.clone());
    let root = Root::new(store, tree);
    let mut cursor = CellCursor::new(store, tree, Rect::new(0, 0, 300, 300).unwrap());
    let mut found = Cells::new();
    while let Some(some) = cursor.next_cells(store, root.tree()) {
        found.extend(some.iter().map(|(x, y, _)| (x.try_into().unwrap(), y.try_into().unwrap())));
        store.keep_only_roots();
    }
    assert_eq!(found, cells);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_tree_holds_its_cells(cells in cells()) {
        let store = &mut store();
        let tree = tree_of(store, cells.clone());
        prop_assert_eq!(&cells_of(store, tree), &cells);
        prop_assert_eq!(tree.population(store), cells.len().into());
        let bounds = cells.iter().filter_map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(|a, b| a.union(&b));
        prop_assert_eq!(tree.bounding_box(store), bounds);
    }

    #[test]
    fn a_shift_moves_every_cell_and_keeps_the_fingerprint(cells in cells(), dx in -1000..1000i64, dy in -1000..1000i64, far in 0..200u32) {
        let store = &mut store();
        let tree = tree_of(store, cells.clone());
        let shift = Point::new(side(far) + dx, dy - side(far));
        let moved = tree.shifted(store, &shift).unwrap();
        prop_assert_eq!(moved.flat_cells(store, &shift).collect::<Cells>(), cells);
        let mut fingerprints = Fingerprints::default();
        prop_assert_eq!(fingerprints.of(store, moved, &shift), fingerprints.of(store, tree, &Point::default()));
    }

    #[test]
    fn crops_and_merges_are_set_operations(a in cells(), b in cells(), (x, y, w, h) in (-90..90i64, -90..90i64, 1..200i64, 1..200i64)) {
        let store = &mut store();
        let (first, second) = (tree_of(store, a.clone()), tree_of(store, b.clone()));
        prop_assert_eq!(first.combined(store, SetOperation::Union, second).unwrap(), tree_of(store, &a | &b));
        prop_assert_eq!(first.combined(store, SetOperation::Difference, second).unwrap(), tree_of(store, &a - &b));
        let inside = a.iter().copied().filter(|cell| (x..x + w).contains(&cell.0) && (y..y + h).contains(&cell.1));
        prop_assert_eq!(first.cropped(store, &Rect::new(x, y, w, h).unwrap()).unwrap(), tree_of(store, inside));
    }

    #[test]
    fn orientations_turn_every_cell(cells in cells()) {
        let store = &mut store();
        let tree = tree_of(store, cells.clone());
        for orientation in Orientation::all() {
            let wanted = tree_of(store, cells.iter().map(|&cell| orientation.apply(cell)));
            prop_assert!(tree.oriented(store, orientation).unwrap().shift_to(store, wanted).unwrap().is_some());
        }
    }

    #[test]
    fn a_shift_on_a_torus_wraps(cells in cells(), grid in "T(150|141)(\\+7|-140)?,143|T150,143[+-]99|T0,150|T141,0", dx in -2000..2000i64, dy in -2000..2000i64) {
        let (store, grid) = (&mut store(), Grid::parse(&grid).unwrap().unwrap());
        let moved = tree_of(store, cells.clone()).shifted_on(store, Some(&grid), &Point::new(dx, dy)).unwrap();
        prop_assert_eq!(moved, tree_of(store, cells.iter().map(|&(x, y)| grid.locate((x + dx, y + dy)).unwrap())));
    }

    #[test]
    fn rows_of_runs_build_the_same_tree_as_cells(runs in prop::collection::vec((0..3u64, 1..400u64, 1..600u64), 0..30), x0 in -50..50i64, y0 in -50..50i64) {
        let store = &mut store();
        let (mut builder, mut cells, mut x, mut y) = (RowBuilder::new(store, &Point::new(x0, y0)), Vec::new(), 0, 0);
        for (down, gap, len) in runs {
            // Some gaps reach past the leaves that are kept in an array.
            (x, y) = (if down == 0 { x } else { 0 } + if gap % 7 == 0 { gap << 20 } else { gap }, y + down * down * down);
            builder.run(store, (x, y), len, 1).unwrap();
            cells.extend((x..x + len).map(|x| (x0 + x as i64, y0 + y as i64)));
            x += len;
        }
        prop_assert_eq!(builder.finish(store).unwrap(), tree_of(store, cells));
    }
}
