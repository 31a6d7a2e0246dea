//! The rules with many states or a long range, in every form that the CPU has, against their definitions.

use super::tests::kernels;
use super::{TILE_SIDE, Tile, TilePass};
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::light_cone::LightCone;
use crate::rule::{Rule, Search};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const RULES: [&str; 13] = [
    "/2/3",
    "345/2/4",
    "12/2-a3ik/7",
    "23/34/16H",
    "2/13/21V",
    "1234/23/256",
    "LifeHistory",
    "B2/S34HHistory",
    "LifeSuper",
    "JvN29",
    "R2,C0,M1,S5..9,B6..8,NM",
    "R3,C5,M0,S2..6,B3..4,NN",
    "R9,C40,M1,S20..90,B30..60,NC",
];

type Square = Vec<Vec<u8>>;

fn noise(rule: &Rule, side: usize, random: &mut SplitMix64) -> Square {
    let mut state = || match random.next_u64() % 8 {
        0..4 => 0,
        4..7 => 1,
        _ => (random.next_u64() % rule.states() as u64) as u8,
    };
    (0..side).map(|_| (0..side).map(|_| state()).collect()).collect()
}

/// The middle `side` × `side` cells, some generations later.
fn middle_after(rule: &Rule, cells: &Square, generations: u8, side: usize) -> Square {
    let Some(earlier) = generations.checked_sub(1) else {
        let rim = (cells.len() - side) / 2;
        return cells[rim..][..side].iter().map(|row| row[rim..][..side].to_vec()).collect();
    };
    let reach = rule.family().reach();
    let cells = middle_after(rule, cells, earlier, side + 2 * reach);
    let next = |x: usize, y: usize| {
        let at = |from: usize, by: i64| (from + reach).wrapping_add_signed(by as isize);
        rule.family().next_state(false, |(dx, dy)| cells[at(y, dy)][at(x, dx)])
    };
    (0..side).map(|y| (0..side).map(|x| next(x, y)).collect()).collect()
}

/// Appends the leaves of a part of `cells`, in the order of a walk down the tree.
fn add_leaves(
    layout: Layout,
    cells: &Square,
    (x, y, side): (usize, usize, usize),
    to: &mut Vec<Leaf>,
) {
    if side > layout.leaf_side() {
        let half = side / 2;
        return (0..4).for_each(|q| {
            add_leaves(layout, cells, (x + q % 2 * half, y + q / 2 * half, half), to)
        });
    }
    let mut leaf = Leaf::EMPTY;
    for (dx, dy) in (0..side * side).map(|at| (at % side, at / side)) {
        layout.set_state(&mut leaf, dy, 1 << dx, cells[y + dy][x + dx]);
    }
    to.push(leaf);
}

#[test]
fn squares_give_their_centres() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for rule in RULES.map(|rule| Rule::find(rule, &Search::default()).unwrap()) {
        let layout = Layout::of(&rule);
        let cone = LightCone::new(layout.leaf_level(), rule.family().reach());
        for kernel in kernels(&rule) {
            for level in cone.base_level()..=cone.base_level() + u32::from(kernel.is_cheap()) {
                for generations in 1..=1 << cone.exponent_at(level) {
                    let (mut leaves, mut wanted, mut centres) =
                        (Vec::new(), Vec::new(), Vec::new());
                    // Five squares leave some over, however many go side by side.
                    for side in [1 << level; 5] {
                        let cells = noise(&rule, side, random);
                        add_leaves(layout, &cells, (0, 0, side), &mut leaves);
                        let centre = middle_after(&rule, &cells, generations, side / 2);
                        add_leaves(layout, &centre, (0, 0, side / 2), &mut wanted);
                    }
                    let across = 1 << (level - layout.leaf_level());
                    kernel.advance_leaves(across, &leaves, generations, &mut centres);
                    assert!(centres == wanted, "{rule} {} {level} {generations}", kernel.name());
                }
            }
        }
    }
}

#[test]
fn nine_tiles_give_the_middle_one() {
    let random = &mut SplitMix64::seed_from_u64(2);
    for rule in RULES.map(|rule| Rule::find(rule, &Search::default()).unwrap()) {
        let kernels = kernels(&rule);
        let shape = kernels[0].tile_shape();
        let tile = |cells: &Square, tile: usize| -> Vec<Tile> {
            let unit = |unit: usize| {
                let (plane, (x, y)) = (unit / shape.units_in_plane(), shape.corner_of(unit));
                let is_set = |state: u8| {
                    if plane < shape.planes { state >> plane & 1 != 0 } else { state != 0 }
                };
                let mut bits = Tile::EMPTY;
                for (dy, row) in
                    cells[tile / 3 * shape.side() + y..][..TILE_SIDE].iter().enumerate()
                {
                    let row = &row[tile % 3 * shape.side() + x..][..TILE_SIDE];
                    bits.set_row(
                        dy,
                        crate::bits::from_flags(row.iter().map(|&state| is_set(state))),
                    );
                }
                bits
            };
            (0..shape.units()).map(unit).collect()
        };
        for generations in [1, 3, 8].into_iter().filter(|&count| count <= shape.generations) {
            let cells = noise(&rule, 3 * shape.side(), random);
            let tiles: [_; 9] = std::array::from_fn(|at| tile(&cells, at));
            let wanted = tile(&middle_after(&rule, &cells, generations, shape.side()), 0);
            for kernel in &kernels {
                let mut next = vec![Tile::EMPTY; shape.units()];
                let around = tiles.each_ref().map(Vec::as_slice);
                let pass = TilePass {
                    around,
                    edge: None,
                    generations,
                    reach: shape.halo,
                    next: &mut next,
                };
                let affected = kernel.advance_units(pass);
                let states = ..shape.planes * shape.units_in_plane();
                assert!(next[states] == wanted[states], "{rule} {} {generations}", kernel.name());
                assert_eq!(affected, shape.watchers(&next));
            }
        }
    }
}
