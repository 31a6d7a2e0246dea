//! Every form and circuit against the rule's table, applied cell by cell.

use super::*;
use crate::rule::{cell, neighbourhood_offsets};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::array;

const RULES: [&str; 11] = [
    "B3/S2-i34q",
    "B2i3ai5/S3-a5ck",
    "B3/S23",
    "B368/S238",
    "B1357/S02468",
    "B35-ak6e7c/S2-i34q8",
    "B03/S23",
    "B2/S34H",
    "B2ek3-j4w/S1c2-n3acey4t",
    "B01/S2V",
    "W110",
];

fn kernels(rule: &Rule) -> Vec<Kernel> {
    let programs = [
        Kernel::new(rule).program,
        Program::NearlyTotalistic(rule.tables().each_ref().map(Terms::new)),
        Program::General(rule.tables().each_ref().map(Diagram::new)),
    ];
    let with_form = |form| programs.clone().map(|program| Kernel { form, program });
    [Form::Portable, Form::best()].into_iter().flat_map(with_form).collect()
}

fn passes() -> impl Iterator<Item = Pass> {
    (1..=8).flat_map(|generations| [false, true].map(|odd| Pass { generations, odd }))
}

fn by_table(rule: &Rule, mut rows: Window, pass: Pass) -> Window {
    let tables = rule.tables();
    for odd in pass.parities() {
        let alive = |x: i64, y: i64| rows[(y & 63) as usize] >> (x & 63) & 1 != 0;
        let lives = |x: i64, y: i64| {
            let live = neighbourhood_offsets().filter(|(dx, dy)| alive(x + dx, y + dy));
            tables[usize::from(odd)].lives(live.map(|(dx, dy)| cell::at(dx, dy)).sum())
        };
        rows = array::from_fn(|y| (0..64).map(|x| u64::from(lives(x, y as i64)) << x).sum());
    }
    rows
}

#[test]
fn blocks_follow_the_table() {
    let mut random = SplitMix64::seed_from_u64(1);
    for rule in RULES.map(|name| name.parse::<Rule>().unwrap()) {
        for pass in passes() {
            let rows: Window = array::from_fn(|_| random.next_u64());
            let leaf_at = |rows: &Window, x: usize, y: usize| {
                Leaf(array::from_fn(|row| (rows[y + row] >> x) as u16))
            };
            let block: Quad<Leaf> = array::from_fn(|q| leaf_at(&rows, q % 2 * 16, q / 2 * 16));
            let wanted = leaf_at(&by_table(&rule, rows, pass), 8, 8);
            for kernel in kernels(&rule) {
                let mut centres = Vec::new();
                kernel.advance_blocks([block.each_ref()].into_iter(), pass, &mut centres);
                assert_eq!(centres, [wanted], "{rule} {pass:?} {:?}", kernel.form);
            }
        }
    }
}

#[test]
fn tiles_follow_the_table() {
    let mut random = SplitMix64::seed_from_u64(2);
    let own = |row: u64| row << HALO >> (2 * HALO) << HALO;
    for rule in RULES.map(|name| name.parse::<Rule>().unwrap()) {
        for pass in passes() {
            let around: [Tile; 9] =
                array::from_fn(|_| Tile(array::from_fn(|_| own(random.next_u64()))));
            let alive = |x: usize, y: usize| {
                around[y / TILE_SIDE * 3 + x / TILE_SIDE].0[y % TILE_SIDE] >> (x % TILE_SIDE + HALO)
                    & 1
            };
            let start = TILE_SIDE - HALO;
            let rows = array::from_fn(|y| (0..64).map(|x| alive(start + x, start + y) << x).sum());
            let later = by_table(&rule, rows, pass);
            for kernel in kernels(&rule) {
                let mut next = Tile::EMPTY;
                kernel.advance_tile(around.each_ref(), None, pass, &mut next);
                assert_eq!(
                    next.0,
                    array::from_fn(|y| own(later[y + HALO])),
                    "{rule} {pass:?} {:?}",
                    kernel.form
                );
            }
        }
    }
}
