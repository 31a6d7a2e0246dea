//! The searcher against a full analysis, pattern for pattern.

use super::Searcher;
use crate::engine::Control;
use crate::geometry::Cell;
use crate::kernel::Kernel;
use crate::rule::{Orientation, Rule};
use crate::universe::{SoupSymmetry, Universe};
use num_traits::ToPrimitive;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::BTreeMap;

/// Runs `patterns` through one searcher, which must itself settle nine in ten of them.
fn compare(rule: &str, patterns: impl Iterator<Item = (String, Vec<Cell>)>) {
    let (seen, given_up) = compare_settled(rule, patterns);
    assert!(seen > 0 && 10 * given_up <= seen, "{rule}: gave up {given_up} of {seen}");
}

/// Gives the number of `patterns`, and how many of them the searcher left to an analysis.
fn compare_settled(rule: &str, patterns: impl Iterator<Item = (String, Vec<Cell>)>) -> (u32, u32) {
    let rule: Rule = rule.parse().unwrap();
    let (mut seen, mut given_up) = (0, 0);
    let all = Universe::new(rule.clone()).examine(&mut Control::new(), |run, _| {
        let mut searcher = Searcher::new(Kernel::new(&rule)?, run)?;
        for (name, cells) in patterns {
            seen += 1;
            let Some(settled) = searcher.settle(&cells, run)? else {
                given_up += 1;
                continue;
            };
            let (by, objects) = (settled.by, settled.objects.to_vec());
            let mut census = BTreeMap::<_, u64>::new();
            objects
                .iter()
                .for_each(|&object| *census.entry(searcher.apgcode(object)).or_default() += 1);

            let mut pattern = Universe::from_cells(rule.clone(), cells)?;
            pattern.set_threads(1);
            let analysis = pattern.analyze(&mut Control::new())?;
            let mut wanted: BTreeMap<_, _> = analysis
                .census
                .iter()
                .map(|tally| (&*tally.apgcode, tally.count.to_u64().unwrap()))
                .collect();
            if wanted.is_empty() {
                wanted.extend(analysis.apgcode.as_deref().map(|apgcode| (apgcode, 1)));
            }
            assert_eq!(census, wanted, "{rule} {name}");
            assert!(analysis.lifespan <= Some(by.into()), "{rule} {name}");
        }
        Ok(())
    });
    all.unwrap();
    (seen, given_up)
}

/// Soups in each of the symmetries in turn.
fn soups(symmetries: &[SoupSymmetry], count: usize) -> impl Iterator<Item = (String, Vec<Cell>)> {
    symmetries.iter().cycle().take(count).enumerate().map(|(number, symmetry)| {
        let (id, mut cells) = (format!("test{number}"), Vec::new());
        symmetry.lay_out(&id, &mut cells);
        (format!("{symmetry} {id}"), cells)
    })
}

/// Rules of every circuit, and how many of their soups take about as long.
const RULES: [(&str, usize); 10] = [
    ("B3/S23", 60),
    ("B36/S23", 40),
    ("B3/S2-i34q", 100),
    ("B36/S125", 200),
    ("B368/S245", 200),
    ("B3678/S34678", 14),
    ("B3/S13", 400),
    ("B2/S34H", 400),
    ("B3/S2", 600),
    ("B01245/S0125", 200),
];

#[test]
fn soups_have_the_census_of_their_analysis() {
    for (rule, count) in RULES {
        compare(rule, soups(SoupSymmetry::ALL, count));
    }
}

#[test]
#[ignore = "it takes minutes"]
fn many_more_soups_have_the_census_of_their_analysis() {
    compare("B3/S23", soups(&[SoupSymmetry::default()], 5000));
    for (rule, count) in RULES {
        compare(rule, soups(SoupSymmetry::ALL, 30 * count));
    }
    compare("B3/S23", salvos(10_000));
}

/// Ships that pass near one place at about one time, among a few objects that stay.
fn salvos(count: u64) -> impl Iterator<Item = (String, Vec<Cell>)> {
    let cells_at = |name: &str, generation: u64| {
        let mut pattern = Universe::builtin(name).unwrap();
        pattern.advance(generation).unwrap();
        let bounds = pattern.bounding_box().unwrap();
        let small = |(x, y)| (i64::try_from(x).unwrap(), i64::try_from(y).unwrap());
        pattern.cells_in(&bounds).map(small).collect::<Vec<Cell>>()
    };
    const FLIGHT: u64 = 240;
    let names =
        ["glider", "glider", "glider", "lwss", "hwss", "block", "blinker", "pentadecathlon"];
    let parts = names.map(|name| {
        let (first, later) = (cells_at(name, 0)[0], cells_at(name, FLIGHT)[0]);
        ([0, 1, 2, 3].map(|phase| cells_at(name, phase)), (first.0 - later.0, first.1 - later.1))
    });
    (0..count).map(move |seed| {
        let mut random = SplitMix64::seed_from_u64(seed);
        let mut below = |bound: usize| random.next_u64() as usize % bound;
        // Two in three meet where one band of the field's tiles ends and the next begins.
        let (mut cells, down) = (Vec::new(), [0, 264, -248][seed as usize % 3]);
        for _ in 0..2 + below(4) {
            let (phases, back) = &parts[below(parts.len())];
            let turn = Orientation::all().nth(below(8)).unwrap();
            let (dx, dy) = (back.0 + below(25) as i64 - 12, back.1 + below(25) as i64 - 12);
            cells.extend(
                phases[below(4)]
                    .iter()
                    .map(|(x, y)| turn.apply((x + dx, y + dy)))
                    .map(|(x, y)| (x, y + down)),
            );
        }
        (format!("salvo {seed}"), cells)
    })
}

#[test]
fn ships_that_were_taken_out_still_meet_all_that_is_in_their_way() {
    compare("B3/S23", salvos(300));
}

/// A glider is on course to meet a ship beyond the edge, but that ship hits a block first. A pulsar
/// keeps the field awake, so that the time of the meeting can fall while clusters are traced.
#[test]
fn a_ship_that_cannot_be_put_back_is_not_lost() {
    let parts = |delay: i64| {
        let quarter = (2..5).flat_map(|at| [(at, 1), (1, at), (at, 6), (6, at)]);
        let pulsar = quarter.flat_map(|(x, y)| [(x, y), (-x, y), (x, -y), (-x, -y)]);
        let glider = [(706, 0), (707, 1), (705, 2), (706, 2), (707, 2)];
        let ship = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
        let block = [(42, 1), (43, 1), (42, 2), (43, 2)];
        let crash = ship.into_iter().chain(block).map(|(x, y)| (x + 645 - delay, y + 60 + delay));
        (format!("delay {delay}"), pulsar.chain(glider).chain(crash).collect())
    };
    assert_eq!(compare_settled("B3/S23", (0..12).map(parts)), (12, 12));
}
