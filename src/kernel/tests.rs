//! Every form and circuit against the rule's table, applied cell by cell.

use super::*;
use crate::rule::{cell, neighbourhood_offsets};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::array;

const RULES: [&str; 11] = [
    "B3/S2-i34q",
    "B02ac3i/S1e23-a",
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

fn general<T>(rule: &Rule, compile: fn(&Table) -> T) -> Program<T> {
    Program::General(Box::new(General::new(rule, compile)))
}

/// Both forms, each with the cheapest circuit and with the one for any rule.
fn kernels(rule: &Rule) -> [Kernel; 4] {
    let best_general = match Kernel::new(rule).unwrap().0 {
        #[cfg(target_arch = "x86_64")]
        Form::Avx2(detected, _) => Form::Avx2(detected, general(rule, lookup::Lookup::new)),
        portable @ Form::Portable(_) => portable,
    };
    [
        Kernel::new(rule).unwrap(),
        Kernel(best_general),
        Kernel(Form::Portable(Program::new(rule, Diagram::new))),
        Kernel(Form::Portable(general(rule, Diagram::new))),
    ]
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
                bytemuck::cast::<[u16; 16], Leaf>(array::from_fn(|row| (rows[y + row] >> x) as u16))
            };
            let block: Quad<Leaf> = array::from_fn(|q| leaf_at(&rows, q % 2 * 16, q / 2 * 16));
            let wanted = leaf_at(&by_table(&rule, rows, pass), 8, 8);
            for (n, kernel) in kernels(&rule).iter().enumerate() {
                let mut centres = Vec::new();
                kernel.advance_blocks(&[block], pass, &mut centres);
                assert_eq!(centres, [wanted], "{rule} {pass:?}, kernel {n}");
            }
        }
    }
}

fn own_columns(row: u64) -> u64 {
    row << HALO >> (2 * HALO) << HALO
}

fn check_tile(rule: &Rule, kernels: &[Kernel], around: &[Tile; 9], pass: Pass) {
    let alive = |x: usize, y: usize| {
        around[y / TILE_SIDE * 3 + x / TILE_SIDE].row(y % TILE_SIDE) >> (x % TILE_SIDE) & 1
    };
    let start = TILE_SIDE - HALO;
    let rows = array::from_fn(|y| (0..64).map(|x| alive(start + x, start + y) << x).sum());
    let later = by_table(rule, rows, pass);
    for (n, kernel) in kernels.iter().enumerate() {
        let mut next = Tile::EMPTY;
        kernel.advance_tile(around.each_ref(), None, pass, &mut next);
        let wanted: [u64; TILE_SIDE] = array::from_fn(|y| own_columns(later[y + HALO]));
        assert_eq!(array::from_fn(|y| next.row(y) << HALO), wanted, "{rule} {pass:?}, kernel {n}");
    }
}

#[test]
fn crowded_tiles_follow_the_table() {
    let mut random = SplitMix64::seed_from_u64(2);
    for rule in RULES.map(|name| name.parse::<Rule>().unwrap()) {
        let kernels = kernels(&rule);
        for pass in passes() {
            let mut around = [Tile::EMPTY; 9];
            for tile in &mut around {
                (0..TILE_SIDE).for_each(|y| tile.set_row(y, random.next_u64()));
            }
            check_tile(&rule, &kernels, &around, pass);
        }
    }
}

/// Small patches leave empty, still and blinking rows, which are skipped.
#[test]
fn sparse_tiles_follow_the_table() {
    let mut random = SplitMix64::seed_from_u64(3);
    for rule in RULES.map(|name| name.parse::<Rule>().unwrap()) {
        let kernels = kernels(&rule);
        for pass in passes().chain(passes()).chain([Pass::FULL; 16]) {
            let mut around = [Tile::EMPTY; 9];
            for tile in &mut around {
                for _ in 0..2 {
                    let [x, y, side] = [56, 48, 3].map(|bound| random.next_u64() % bound);
                    for y in (y as usize..TILE_SIDE).take(side as usize + 2) {
                        tile.set_row(
                            y,
                            tile.row(y) | (random.next_u64() >> (62 - side)) << x >> HALO,
                        );
                    }
                }
            }
            check_tile(&rule, &kernels, &around, pass);
        }
    }
}
