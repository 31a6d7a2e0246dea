//! The guesses, which only large patterns have time for, and the test that they are put to.

use super::tape::Tape;
use super::*;
use crate::engine::{Cache, Control, Naive, Settings, Statistics};
use crate::geometry::Cell;
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Store};

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const BLOCK: [Cell; 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

fn with_run(test: impl FnOnce(&mut Run)) {
    let cache =
        Cache::new(Store::new(&Budget::new(1 << 28), Layout::Bits).unwrap(), Rule::default());
    let (statistics, control) = (&mut Statistics::default(), &mut Control::new());
    test(&mut Run::new(&cache, Settings::default(), statistics, control).unwrap());
}

fn state(run: &mut Run, cells: &[Cell], generation: u64) -> State {
    State::new(run.tree_of(|| cells.iter().copied(), &Point::default()).unwrap(), generation.into())
}

fn moved(cells: &[Cell], (dx, dy): Cell) -> Vec<Cell> {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn stepped(cells: &[Cell], generations: u64) -> Vec<Cell> {
    let mut naive = Naive::new(&Rule::default(), cells.iter().copied());
    (0..generations).for_each(|_| naive.step(false, |_| Ok::<_, ()>(())).unwrap());
    naive.cells.into_iter().collect()
}

#[test]
fn tips_suggest_a_period_only_if_they_move_together() {
    let other_way: Vec<Cell> = GLIDER.iter().map(|&(x, y)| (-x, y)).collect();
    for (far_tip, wanted) in [(&GLIDER[..], Some(4u8)), (&other_way, None), (&BLOCK, None)] {
        with_run(|run| {
            let start = state(run, &[&GLIDER[..], &moved(far_tip, (90, 50_000))].concat(), 7);
            let bounds = run.bounding_box(&start.root).unwrap();
            assert!(tips::is_long(run, &bounds));
            assert_eq!(tips::guess(run, &start, &bounds).unwrap(), wanted.map(Into::into));
        });
    }
}

#[test]
fn a_tape_says_how_far_the_pattern_is_from_repeating() {
    let gap = |n: u64| 12 + (xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()) % 40) as i64;
    let places = (0..300).scan(0, |along, n| Some(std::mem::replace(along, *along + gap(n))));
    let up: Vec<Cell> = places.flat_map(|along| moved(&GLIDER, (along, along))).collect();
    let tape = [up.clone(), up.iter().map(|&(x, y)| (9000 - x, 8900 - y)).collect()].concat();
    with_run(|run| {
        let start = state(run, &tape, 1000);
        let read = Tape::read(run, start).unwrap();
        for after in [0, 1, 23, 50] {
            let again =
                state(run, &moved(&stepped(&tape, after), (65, -65)), 1000 + 438_852 + after);
            assert_eq!(read.guess(run, &again).unwrap(), Some(438_852u32.into()), "{after}");
            let merely_later = state(run, &stepped(&tape, after), 1000 + after);
            assert_eq!(read.guess(run, &merely_later).unwrap(), None);
        }
    });
}

#[test]
fn a_guess_is_leapt_by_only_if_it_is_a_period() {
    let flotilla = [GLIDER.to_vec(), moved(&GLIDER, (40, 3))].concat();
    let with_block = [GLIDER.to_vec(), moved(&BLOCK, (40, 3))].concat();
    for (cells, period, is_right) in
        [(&flotilla, 12u8, true), (&flotilla, 10, false), (&with_block, 12, false)]
    {
        for (now, target) in [(0, 1003), (5, 1000), (30, 1001), (30, 1010)] {
            with_run(|run| {
                let guess = Some((state(run, cells, 0), period.into()));
                let mut evolution = state(run, &stepped(cells, now), now).into();
                let mut leap = Leap { guess, ..Leap::default() };
                leap.try_leap(run, &mut evolution, &target.into()).unwrap();
                assert_eq!(leap.proven.is_some(), is_right);

                leap.advance(run, &mut evolution, &target.into()).unwrap();
                let (found, wanted) = (
                    run.state_of(&mut evolution).unwrap(),
                    state(run, &stepped(cells, target), target),
                );
                assert_eq!(
                    (found.root.tree(), found.generation),
                    (wanted.root.tree(), wanted.generation)
                );
            });
        }
    }
}
