//! Every form that the CPU has, against the rule's table applied cell by cell.

use super::circuit::Window;
use super::form::{Form, NAMES};
use super::tile::HALO;
use super::{Border, Kernel, Pass, Summary, TILE_SIDE, Tile};
use crate::leaf::Leaf;
use crate::rule::{Rule, Table};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::array;

pub(super) const RULES: [&str; 18] = [
    "B3/S23",
    "B368/S238",
    "B1357/S02468",
    "B2468/S1357",
    "B03/S23",
    "B0123478/S34678",
    "B3/S2-i34q",
    "B2n3/S23-q",
    "B36/S2-i358",
    "B02e/S1",
    "B34kz5e7c/S23-a4ityz5k",
    "B02ac3i/S1e23-a",
    "B35-ak6e7c/S2-i34q8",
    "B2ek3-j4w/S1c2-n3acey4t",
    "B2/S34H",
    "B01/S2V",
    "W110",
    "MAPcmFuZG9tIGJpdHMsIHdpdGggbm8gc3ltbWV0cnkgYXQgYWxsOiDwn4yx4pyT8J+Ur+KZnsOfw7bDsOKCrMK1fg",
];

pub(super) const OPEN: Window = [!0; 64];

pub(super) fn kernels(rule: &Rule) -> Vec<Kernel> {
    let forms = NAMES.into_iter().filter_map(|name| Form::named(name, rule));
    forms.map(|form| Kernel::in_form(form, rule)).collect()
}

/// One generation, in which the cells outside `wall` die.
pub(super) fn step(table: &Table, rows: &Window, wall: &Window) -> Window {
    array::from_fn(|y| {
        let three = |y: usize, x: u32| rows[y % 64].reverse_bits().rotate_left(x + 2) as usize & 7;
        let lives = |x| table.lives(three(y + 63, x) << 6 | three(y, x) << 3 | three(y + 1, x));
        (0..64).map(|x| u64::from(lives(x)) << x).sum::<u64>() & wall[y]
    })
}

/// Noise, or patches of it that leave empty, still and blinking rows to be skipped.
pub(super) fn sample(random: &mut SplitMix64, patches: u64) -> Window {
    let mut rows = array::from_fn(|_| if patches == 0 { random.next_u64() } else { 0 });
    for _ in 0..patches {
        let [x, y, side] = [64, 64, 6].map(|bound| random.next_u64() % bound);
        for row in rows.iter_mut().skip(y as usize).take(side as usize + 2) {
            *row |= random.next_u64() >> (62 - side) << x;
        }
    }
    rows
}

/// A kernel, a window, and what a pass makes of it.
struct Case<'a> {
    kernel: &'a Kernel,
    pass: Pass,
    start: &'a Window,
    wall: &'a Window,
    end: &'a Window,
    label: &'a dyn std::fmt::Display,
}

fn for_each_case(generations: u8, is_walled: bool, check: impl Fn(Case)) {
    let mut random = SplitMix64::seed_from_u64(generations.into());
    for name in RULES {
        let rule: Rule = name.parse().unwrap();
        let (kernels, tables) = (kernels(&rule), rule.tables());
        for (patches, odd) in [0, 2, 6, 20].into_iter().flat_map(|n| [(n, false), (n, true)]) {
            let wall = &if is_walled { sample(&mut random, 12).map(|row| !row) } else { OPEN };
            let cells = sample(&mut random, patches);
            let start: &Window = &array::from_fn(|y| cells[y] & wall[y]);
            let mut end = *start;
            for generations in 1..=generations {
                end = step(&tables[usize::from(odd ^ (generations % 2 == 0))], &end, wall);
                let pass = Pass { generations, odd };
                for kernel in &kernels {
                    let label = &format_args!("{} {name} {pass:?} {patches}", kernel.name());
                    check(Case { kernel, pass, start, wall, end: &end, label });
                }
            }
        }
    }
}

fn leaf_at(rows: &Window, x: usize, y: usize) -> Leaf {
    bytemuck::cast::<[u16; 16], _>(array::from_fn(|row| (rows[y + row] >> x) as u16))
}

fn block_at(rows: &Window, x: usize, y: usize) -> [Leaf; 4] {
    array::from_fn(|q| leaf_at(rows, x + q % 2 * 16, y + q / 2 * 16))
}

#[test]
fn blocks_follow_the_table() {
    for_each_case(8, false, |Case { kernel, pass, start, end, label, .. }| {
        let mut centres = vec![leaf_at(start, 0, 0)];
        kernel.advance_blocks(
            &[block_at(start, 0, 0), block_at(start, 32, 32)],
            pass,
            &mut centres,
        );
        let wanted = [leaf_at(start, 0, 0), leaf_at(end, 8, 8), leaf_at(end, 40, 40)];
        assert_eq!(centres, wanted, "{label}");
    });
}

#[test]
fn squares_follow_the_table() {
    for_each_case(16, false, |Case { kernel, pass, start, end, label, .. }| {
        let square = |rows: &Window| array::from_fn(|q| block_at(rows, q % 2 * 32, q / 2 * 32));
        let mut centres = Vec::new();
        kernel.advance_squares(
            &[square(start), square(&[0; 64]), square(start)],
            pass,
            &mut centres,
        );
        let wanted = [block_at(end, 16, 16), [Leaf::EMPTY; 4], block_at(end, 16, 16)];
        assert_eq!(centres, wanted.as_flattened(), "{label}");
    });
}

/// The nine tiles that `window` covers parts of.
fn tiles(window: &Window) -> [Tile; 9] {
    array::from_fn(|n| {
        let mut tile = Tile::EMPTY;
        for y in 0..TILE_SIDE {
            let row = (n / 3 * TILE_SIDE + y).checked_sub(TILE_SIDE - HALO);
            let row = row.and_then(|row| window.get(row)).unwrap_or(&0);
            tile.set_row(y, [row << (TILE_SIDE - HALO), row >> HALO, row >> (64 - HALO)][n % 3]);
        }
        tile
    })
}

fn check_tile(case: &Case, around: &[Tile; 9], border: Option<Border>, end: &Window) {
    let (mut next, wanted) = (around[4], tiles(end)[4]);
    let reach = case.pass.generations.into();
    let changes = case.kernel.advance_tile(around.each_ref(), border, case.pass, reach, &mut next);
    assert!(next == wanted, "{}", case.label);
    assert_eq!(changes, wanted.changes_since(&around[4], reach), "{}", case.label);
}

#[test]
fn tiles_follow_the_table() {
    for_each_case(8, false, |case| {
        check_tile(&case, &tiles(case.start), None, case.end);
        let inside: &Window = &array::from_fn(|y| if y < 50 { !0 << 13 } else { 0 });
        let on_grid = |rows: &Window| array::from_fn(|y| rows[y] & inside[y]);
        let images = array::from_fn(|y| case.start[y] & !inside[y]);
        let border = Border { inside, images: Some(&images) };
        check_tile(&case, &tiles(&on_grid(case.start)), Some(border), &on_grid(case.end));
    });
}

#[test]
fn cells_beyond_a_wall_stay_dead() {
    for_each_case(8, true, |case| {
        let border = Border { inside: case.wall, images: None };
        check_tile(&case, &tiles(case.start), Some(border), case.end);
    });
}

/// Each of Hensel's letters, alone for birth and left out for survival.
#[test]
fn each_arrangement_is_told_from_the_others() {
    let letters = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];
    let (mut random, pass) = (SplitMix64::seed_from_u64(2), Pass { generations: 1, odd: false });
    // Sparse, even and crowded rows, so that every count is common.
    let start = array::from_fn(|y| {
        let (a, b) = (random.next_u64(), random.next_u64());
        [a & b, a, a | b][y * 3 / 64]
    });
    for count in 1..8 {
        for letter in letters[count.min(8 - count)].chars() {
            for name in [format!("B{count}{letter}/S08"), format!("B8/S{count}-{letter}")] {
                let rule: Rule = name.parse().unwrap();
                let wanted = tiles(&step(&rule.tables()[0], &start, &OPEN))[4];
                for kernel in kernels(&rule) {
                    let mut next = Tile::EMPTY;
                    kernel.advance_tile(tiles(&start).each_ref(), None, pass, HALO, &mut next);
                    assert!(next == wanted, "{} {name}", kernel.name());
                }
            }
        }
    }
}

#[test]
fn a_change_affects_the_tiles_within_its_reach() {
    let kernels: Vec<_> = kernels(&Rule::default()).into_iter().collect();
    for (x, y) in (0..TILE_SIDE).flat_map(|x| (0..TILE_SIDE).map(move |y| (x, y))) {
        let mut tile = Tile::EMPTY;
        tile.set_row(y, 1 << x);
        for reach in [1, 3, HALO] {
            let sees = |side: usize, at: usize| [at < reach, true, at >= TILE_SIDE - reach][side];
            let wanted: u16 =
                (0..9).map(|n| u16::from(sees(n % 3, x) && sees(n / 3, y)) << n).sum();
            assert_eq!(tile.changes_since(&Tile::EMPTY, reach), wanted, "({x}, {y})");
            for kernel in &kernels {
                // An empty window comes out empty, so its changes are the cells that were there.
                let pass = Pass { generations: 1, odd: false };
                assert_eq!(
                    kernel.advance_tile([&Tile::EMPTY; 9], None, pass, reach, &mut { tile }),
                    wanted
                );
            }
        }
    }
}

#[test]
fn summaries_count_and_place_the_cells() {
    let (mut random, kernels) = (SplitMix64::seed_from_u64(1), kernels(&Rule::default()));
    for patches in 0..40 {
        let tile = tiles(&sample(&mut random, patches))[4];
        let mut wanted = Summary { population: 0, columns: 0, rows: 0 };
        for (x, y) in (0..TILE_SIDE).flat_map(|x| (0..TILE_SIDE).map(move |y| (x, y))) {
            let cell = tile.row(y) >> x & 1;
            wanted.population += cell as u32;
            wanted.columns |= cell << x;
            wanted.rows |= cell << y;
        }
        for kernel in &kernels {
            assert_eq!(kernel.summarise(&tile), wanted, "{}", kernel.name());
        }
    }
}

#[test]
fn a_form_is_chosen_by_name_or_refused() {
    let rule = Rule::default();
    let choose = |name: &str| Form::choose(name.as_ref(), &rule).map(|form| form.name());
    let usable: Vec<_> = kernels(&rule).iter().map(Kernel::name).collect();
    // `.ci/emulate` reads this line, to be sure of what it tested.
    println!("forms: {}", usable.join(" "));
    assert_eq!(choose("").unwrap(), usable[0]);
    for name in NAMES {
        match choose(name) {
            Ok(chosen) => assert_eq!(chosen, name),
            Err(error) => assert!(error.to_string().contains("which this CPU cannot run")),
        }
    }
    let error = choose("sse9").unwrap_err().to_string();
    assert!(error.contains("not a kernel") && error.ends_with("portable"), "{error}");
}
