//! A soup's field in every form that the CPU has, against the rule's table applied cell by cell.

use super::tile_set::BAND_ROWS;
use super::{FieldPass, PASS, Plane, SIDE, Stack, TILE_ROWS, TileSet};
use crate::bits::set_bits;
use crate::kernel::circuit::Window;
use crate::kernel::tests::{OPEN, RULES, kernels, sample, step};
use crate::rule::Rule;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::SeedableRng;
use std::array;
use std::collections::BTreeSet;

/// The columns and rows of the stacks that are advanced: pairs in one column and in two, one left
/// over, and those on each side of where one begins to reach another band.
const STACKS: [(usize, usize); 7] =
    [(5, 15), (5, 60), (10, 61), (15, 64), (20, 65), (25, 127), (30, 188)];

/// Each has a window of its own round it, and its corner here in that.
const CORNER: usize = 20;

fn stack_of(window: &Window) -> [u32; SIDE] {
    array::from_fn(|y| (window[CORNER + y] >> CORNER) as u32 % (1 << SIDE))
}

#[test]
fn a_pass_follows_the_table_and_wakes_just_the_tiles_that_see_a_change() {
    let mut random = SplitMix64::seed_from_u64(1);
    for (name, patches) in RULES.into_iter().flat_map(|name| [0, 4, 8, 20].map(|n| (name, n))) {
        let (rule, mut now, mut wanted) =
            (name.parse::<Rule>().unwrap(), Plane::new(), BTreeSet::new());
        let results = STACKS.map(|(column, row)| {
            let start = sample(&mut random, patches);
            let (mut end, mut seen) = (start, start);
            for done in 0..PASS {
                end = step(&rule.tables()[done % 2], &end, &OPEN);
                seen = array::from_fn(|y| seen[y] | end[y]);
            }
            let (left, top) = (column * SIDE, row * TILE_ROWS);
            for (y, &cells) in start.iter().enumerate() {
                set_bits(cells).for_each(|x| now.set(left - CORNER + x as usize, top - CORNER + y));
            }
            let near = |at: usize, side: usize| [at - PASS, at, at + PASS].map(|at| at / side);
            for (y, (before, after)) in stack_of(&start).into_iter().zip(stack_of(&end)).enumerate()
            {
                for x in set_bits((before ^ after).into()) {
                    for column in near(left + x as usize, SIDE) {
                        wanted.extend(near(top + y, TILE_ROWS).map(|row| (column, row)));
                    }
                }
            }
            [stack_of(&end), stack_of(&seen)]
        });
        for (kernel, is_traced) in
            kernels(&rule).into_iter().flat_map(|it| [(it.clone(), false), (it, true)])
        {
            let (mut next, mut envelope) = (Plane::new(), Plane::new());
            let [mut awake, mut used, mut woken] = [TileSet::EMPTY; 3];
            STACKS.into_iter().for_each(|(column, row)| awake.add(column, row));
            let count = kernel.advance_field(FieldPass {
                now: &now,
                next: &mut next,
                envelope: is_traced.then_some(&mut envelope),
                awake: &mut awake,
                used: &mut used,
                woken: &mut woken,
            });
            let label = format!("{} {name} {patches}", kernel.name());
            for ((column, row), [end, seen]) in STACKS.into_iter().zip(results) {
                let rows =
                    |plane: &Plane| array::from_fn(|y| plane.row(column, row * TILE_ROWS + y));
                let seen = if is_traced { seen } else { [0; SIDE] };
                assert_eq!([rows(&next), rows(&envelope)], [end, seen], "{label}");
            }
            assert_eq!((count, listed(&used)), (7, STACKS.into()), "{label}");
            assert_eq!(
                [listed(&awake), listed(&woken)],
                [BTreeSet::new(), wanted.clone()],
                "{label}"
            );
        }
    }
}

#[test]
fn a_set_is_covered_by_the_fewest_stacks_and_knows_its_extent() {
    let mut set = TileSet::EMPTY;
    assert_eq!((set.is_empty(), set.extent()), (true, None));
    for (column, row) in [(7, 70), (7, 72), (7, 73), (9, 3), (62, 188)] {
        set.add(column, row);
    }
    let mut stacks = Vec::new();
    set.for_each_stack(|Stack { column, row }| stacks.push((column, row)));
    assert_eq!(stacks, [(9, 3), (7, 70), (7, 73), (62, 188)]);
    assert_eq!((set.extent(), set.touches_rim()), (Some([7..=62, 3..=188]), false));
    for (column, row) in [(0, 96), (63, 96), (9, 2), (9, 189)] {
        let mut wider = set.clone();
        wider.add(column, row);
        assert!(wider.touches_rim(), "{column} {row}");
    }
    set.clear();
    assert_eq!(listed(&set), BTreeSet::new());
}

/// It also checks the summaries of each band.
fn listed(set: &TileSet) -> BTreeSet<(usize, usize)> {
    let mut tiles = BTreeSet::new();
    for (at, band) in set.0.iter().enumerate() {
        let (mut columns, mut rows) = (0, 0);
        for (column, &in_column) in band.by_column.iter().enumerate() {
            tiles.extend(set_bits(in_column).map(|row| (column, at * BAND_ROWS + row as usize)));
            (columns, rows) = (columns | u64::from(in_column != 0) << column, rows | in_column);
        }
        assert_eq!((band.columns, band.rows), (columns, rows));
    }
    tiles
}
