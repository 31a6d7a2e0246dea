//! `when` against the naive stepper, which looks at every generation.

use crate::families::{LONG_RANGE, NEAREST, random_tree, rule, soup};
use crate::support::{cells_of, seeded};
use farlife::{BigUint, Control, Engine, ErrorKind, Rect, Universe, parse_count};
use proptest::prelude::*;
use std::time::Duration;

const GENERATIONS: u32 = 40;

fn when(universe: &Universe, rect: &Rect, generations: impl Into<BigUint>) -> Option<BigUint> {
    universe.when(rect, generations.into(), &mut Control::new()).unwrap()
}

/// Tries small rectangles in and around the pattern.
fn agree(
    mut start: Universe,
    age: u8,
    rects: &[(i64, i64, i64, i64)],
) -> Result<(), TestCaseError> {
    start.advance(age).unwrap();
    let (first, mut oracle) = (cells_of(&start), start.clone());
    oracle.set_engine(Engine::Naive);
    let mut step = |_| {
        oracle.advance(1).unwrap();
        (oracle.generation().clone(), &cells_of(&oracle) - &first)
    };
    let new_cells: Vec<_> = (0..GENERATIONS).map(&mut step).collect();
    for &(left, top, width, height) in rects {
        let is_in = |(x, y): &(i64, i64)| {
            (left..left + width).contains(x) && (top..top + height).contains(y)
        };
        let wanted = new_cells.iter().find(|(_, cells)| cells.iter().any(is_in)).map(|(at, _)| at);
        let rect = Rect::new(left, top, width, height).unwrap();
        let entered = when(&start, &rect, GENERATIONS);
        prop_assert_eq!(entered.as_ref(), wanted, "{:?} {:?}", start, rect);
        if let Some(entered) = entered {
            let steps = &entered - start.generation();
            prop_assert_eq!(when(&start, &rect, &steps - 1u8), None);
            prop_assert_eq!(when(&start, &rect, steps), Some(entered));
        }
    }
    Ok(())
}

fn rects() -> impl Strategy<Value = Vec<(i64, i64, i64, i64)>> {
    prop::collection::vec((-14..14i64, -14..14i64, 1..5i64, 1..5i64), 4)
}

const TWO_STATES: &str =
    "B3/S23|B36/S125|B2/S|B2/S34H|B2e3-a/S23|B013468/S02|B03/S23|B0123478/S01234678";
const GRIDS: &str = "|||:T24,20|:P21,22|:K20\\*,24|:T0,20|:S22|:C22,20";

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn with_two_states(text in TWO_STATES, grid in GRIDS, seed: u64, age in 0..2u8, rects in rects()) {
        agree(soup(&rule(&format!("{text}{grid}")), seed, (-4, -4), 9), age, &rects)?;
    }

    #[test]
    fn with_many_states(text in NEAREST, grid in GRIDS, seed: u64, rects in rects()) {
        agree(soup(&rule(&format!("{text}{grid}")), seed, (-4, -4), 9), 0, &rects)?;
    }

    #[test]
    fn under_a_rule_file(seed: u64, fills: bool, rects in rects()) {
        agree(soup(&random_tree(seed, fills, if fills { ":T20,20" } else { "" }), seed, (-2, -2), 4), 0, &rects)?;
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn at_long_range(text in LONG_RANGE, grid in ":T30,30|:P30,30", seed: u64, rects in rects()) {
        agree(soup(&rule(&format!("{text}{grid}")), seed, (-14, -14), 9), 0, &rects)?;
    }
}

#[test]
fn a_far_arrival_is_exact_with_a_trail_and_without() {
    // The glider's front row is 3 at generation 1, and one more every four generations.
    let row = parse_count("1e20").unwrap();
    let rect = Rect::new(0, row.clone(), &row * 2u8, 1).unwrap();
    for text in ["B3/S23", "R1,C0,M0,S2..3,B3..3,NM"] {
        let cells = cells_of(&Universe::builtin("glider").unwrap());
        let glider = Universe::from_cells(rule(text), cells).unwrap();
        assert_eq!(when(&glider, &rect, &row * 100u8), Some((&row - 3u8) * 4u8 + 1u8), "{text}");
    }
}

#[test]
fn what_repeats_in_place_never_enters() {
    for text in ["B3/S23", "B3/S23:T5,5", "R1,C0,M0,S2..3,B3..3,NM"] {
        let blinker = Universe::from_cells(rule(text), [(-1, 0), (0, 0), (1, 0)]).unwrap();
        let corner = Rect::new(1, 1, 3, 3).unwrap();
        assert_eq!(when(&blinker, &corner, parse_count("1e100").unwrap()), None, "{text}");
    }
}

#[test]
fn the_wait_can_be_stopped() {
    let (seeds, far) = (soup(&rule("B2/S"), 1, (0, 0), 9), Rect::new(1u64 << 50, 0, 1, 1).unwrap());
    let mut control = Control::new().time_limit(Duration::from_millis(20));
    assert_eq!(seeds.when(&far, 1u64 << 60, &mut control).unwrap_err().kind(), ErrorKind::TimedOut);
}
