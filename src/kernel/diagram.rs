//! One generation of any rule on any CPU, by a decision diagram over the nine neighbour planes.

use super::general::Transition;
use super::vector::Vector;
use crate::rule::{Table, cell::*};
use std::mem::MaybeUninit;

/// The constants 0 and 1, then the nine planes, come before the values of the selects.
const FIRST_PLANE: usize = 2;
const FIRST_SELECT: usize = FIRST_PLANE + 9;

/// Layer by layer, a reduced diagram of nine variables has at most 1+2+4+8+16+32+64+12+2 nodes.
const MAX_VALUES: usize = FIRST_SELECT + 141;

/// The order of the questions changes a diagram's size, so several are tried.
const ORDERS: [[usize; 9]; 4] = [
    [NW, N, NE, W, E, SW, S, SE, CENTRE],
    [CENTRE, NW, N, NE, E, SE, S, SW, W],
    [CENTRE, N, S, W, E, NW, SE, NE, SW],
    [CENTRE, NW, SE, NE, SW, N, S, W, E],
];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Select {
    plane: u8,
    when_set: u8,
    when_clear: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Diagram {
    /// Each refers only to values before its own.
    selects: Vec<Select>,
    answer: u8,
}

impl<V: Vector> Transition<V> for Diagram {
    fn operations(table: &Table) -> Option<usize> {
        // A select is three operations, and moving its values costs as much again.
        Some(6 * <Self as Transition<V>>::new(table).selects.len())
    }

    fn new(table: &Table) -> Self {
        let diagrams = ORDERS.map(|order| {
            let mut selects = Vec::new();
            let answer = reduce(table, &order, 0, &mut selects);
            Self { selects, answer }
        });
        diagrams.into_iter().min_by_key(|diagram| diagram.selects.len()).expect("there are orders")
    }

    #[inline(always)]
    fn next(&self, rows: [V; 3]) -> V {
        // Zeroing all of these would cost as much as most rules do.
        let mut values = [MaybeUninit::<V>::uninit(); MAX_VALUES];
        values[0].write(V::splat(rows[0].cpu(), 0));
        values[1].write(V::splat(rows[0].cpu(), !0));
        for (row, cells) in rows.into_iter().rev().enumerate() {
            for (column, plane) in [cells.east(), cells, cells.west()].into_iter().enumerate() {
                values[FIRST_PLANE + 3 * row + column].write(plane);
            }
        }
        #[inline(always)]
        fn read<V: Vector>(values: &[MaybeUninit<V>], at: u8) -> V {
            // SAFETY: `reduce` names only constants, planes and earlier selects, all written by now.
            unsafe { values.get_unchecked(usize::from(at)).assume_init() }
        }
        for (at, select) in (FIRST_SELECT..MAX_VALUES).zip(&self.selects) {
            let (set, clear) = (read(&values, select.when_set), read(&values, select.when_clear));
            let value = read(&values, select.plane).select(set, clear);
            values[at].write(value);
        }
        read(&values, self.answer)
    }
}

/// The value that decides the rule once the cells outside `order` are known to be `known`.
fn reduce(table: &Table, order: &[usize], known: usize, selects: &mut Vec<Select>) -> u8 {
    let Some((&cell, rest)) = order.split_first() else { return table.lives(known).into() };
    let select = Select {
        plane: FIRST_PLANE as u8 + cell.trailing_zeros() as u8,
        when_set: reduce(table, rest, known | cell, selects),
        when_clear: reduce(table, rest, known, selects),
    };
    match (select.when_set, select.when_clear) {
        (set, clear) if set == clear => set,
        (1, 0) => select.plane,
        _ => {
            let position = selects.iter().position(|other| *other == select).unwrap_or_else(|| {
                selects.push(select);
                selects.len() - 1
            });
            assert!(FIRST_SELECT + position < MAX_VALUES);
            (FIRST_SELECT + position) as u8
        }
    }
}
