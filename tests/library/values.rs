//! Moves, equality and cells in bulk, against brute force on sets of cells.

use crate::states::*;
use crate::support::*;
use farlife::{BigInt, Engine, ErrorKind, Format, Rect, Rule, Symmetry, Universe, parse_count};
use proptest::prelude::*;
use std::hash::{BuildHasher, RandomState};

fn listed(cells: &States) -> Vec<(i64, i64, u8)> {
    let mut list: Vec<_> = cells.iter().map(|(&(x, y), &state)| (x, y, state)).collect();
    list.sort_by_key(|&(x, y, _)| (y, x));
    list
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_shift_or_a_turn_moves_every_cell((rule, cells, _) in pairs(), by in (-99..99i64, -(1i64 << 40)..1 << 40)) {
        let universe = made(rule, &cells);
        let moved = universe.shifted(by.0, by.1)?;
        prop_assert_eq!(states_of(&moved), shifted(&cells, by));
        for symmetry in Symmetry::ALL {
            let image = moved.transformed(symmetry)?;
            prop_assert_eq!(image.to_states()?, listed(&turned(&shifted(&cells, by), symmetry)));
            prop_assert_eq!(&image.transformed(symmetry.inverse())?, &moved);
            let cell = turned(&[(by, 1)].into(), symmetry);
            prop_assert!(cell.contains_key(&symmetry.apply(by)));
        }
        prop_assert_eq!(states_of(&universe), cells);
    }

    #[test]
    fn a_torus_takes_back_what_leaves_it(cells in scattered(1, 9, 80), size in (18..23i64, 18..20i64), by in (-99..99i64, -99..99i64)) {
        let universe = made(&format!("B3/S23:T{},{}", size.0, size.1), &cells);
        let wrap = |at: i64, lap: i64| (at + lap / 2).rem_euclid(lap) - lap / 2;
        let wrapped = |cells: States| -> States {
            cells.into_keys().map(|(x, y)| ((wrap(x, size.0), wrap(y, size.1)), 1)).collect()
        };
        let (moved, expected) = (universe.shifted(by.0, by.1)?, wrapped(shifted(&cells, by)));
        prop_assert_eq!(&states_of(&moved), &expected);
        for symmetry in Symmetry::ALL.into_iter().filter(|turn| size.0 == size.1 || turn.apply((1, 0)).1 == 0) {
            prop_assert_eq!(states_of(&moved.transformed(symmetry)?), wrapped(turned(&expected, symmetry)));
        }
    }

    #[test]
    fn equal_cells_are_equal_and_hash_alike_in_any_cache((rule, cells, others) in pairs(), cell in (-40..40i64, -40..40i64)) {
        let (first, hasher) = (made(rule, &cells), RandomState::new());
        let elsewhere = made(rule, &shifted(&cells, (7, 1000))).shifted(-7, -1000)?;
        for same in [elsewhere, first.shifted(3, 0)?.shifted(-3, 0)?] {
            prop_assert_eq!(&first, &same);
            prop_assert_eq!(hasher.hash_one(&first), hasher.hash_one(&same));
            let mut changed = same.clone();
            let states = first.rule().states();
            changed.set_state(cell.0, cell.1, ((usize::from(same.state(cell.0, cell.1)) + 1) % states) as u8)?;
            prop_assert!(first != changed && changed != same);
        }
        prop_assert_eq!(first == made(rule, &others), cells == others);
    }

    #[test]
    fn cells_go_in_and_out_in_bulk((rule, mut cells, others) in pairs(), (x, y, width, height) in (-40..20i64, -40..20i64, 1..70i64, 1..40i64)) {
        let mut universe = made(rule, &cells);
        let changes: Vec<_> = listed(&others).into_iter().flat_map(|(x, y, state)| [(x, y, state), (y, x, 0)]).collect();
        universe.set_states(changes.iter().copied())?;
        cells.extend(changes.into_iter().map(|(x, y, state)| ((x, y), state)));
        cells.retain(|_, state| *state != 0);
        prop_assert_eq!(universe.to_states()?, listed(&cells));

        let rect = Rect::new(x, y, width, height).unwrap();
        let places = || (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
        let bitmap = |cells: &States| -> Vec<u8> { places().map(|at| cells.get(&at).copied().unwrap_or(0)).collect() };
        prop_assert_eq!(universe.to_bitmap(&rect)?, bitmap(&cells));
        universe.set_bitmap(&rect, &bitmap(&others))?;
        cells.retain(|&(x, y), _| !rect.contains(x, y));
        cells.extend(places().filter_map(|at| Some((at, *others.get(&at)?))));
        prop_assert_eq!(universe, made(rule, &cells));
    }
}

#[test]
fn equality_looks_at_the_rule_and_the_background_but_not_the_engine_or_generation() {
    let cells = soup(1, (0, 0), (40, 40));
    let later = |engine| universe("B3/S23", &cells, engine).advanced(50).unwrap();
    assert_eq!(later(Engine::Dense), later(Engine::Hashlife));
    assert_eq!(later(Engine::Streamlife), life(&cells_of(&later(Engine::Naive))));
    assert_ne!(life(&cells), universe("B36/S23", &cells, Engine::Auto));
    let even = universe("B017/S1", &cells, Engine::Auto);
    let mut odd = even.clone();
    odd.set_generation(1).unwrap();
    assert_ne!(even, odd);
    assert!((&even | &odd).unwrap_err().to_string().contains("blinks"));
    assert_eq!((&odd | &odd).unwrap(), odd);
}

#[test]
fn a_move_off_a_grid_or_past_the_limit_is_refused() {
    let block = made("B3/S23:P10,4", &[((4, 0), 1)].into());
    assert!(block.shifted(1, 0).unwrap_err().to_string().contains("outside the grid"));
    assert_eq!(block.transformed(Symmetry::FlipDiagonal).unwrap_err().kind(), ErrorKind::Invalid);
    let glider = Universe::builtin("glider").unwrap();
    assert_eq!(glider.shifted(BigInt::from(1) << 5000, 0).unwrap_err().kind(), ErrorKind::Limit);
    let far = BigInt::from(parse_count("1e1000").unwrap());
    let turned = glider.shifted(far.clone(), 0).unwrap().transformed(Symmetry::FlipX).unwrap();
    assert_eq!(turned.shifted(far, 0).unwrap(), glider.transformed(Symmetry::FlipX).unwrap());
    assert_eq!(turned.to_cells().unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn bulk_calls_keep_to_their_limits_and_change_nothing_when_refused() {
    let corners = [(i64::MIN, i64::MIN), (i64::MAX, 0), (0, i64::MAX)];
    assert_eq!(life(&corners.into()).to_cells().unwrap(), corners);
    let stream = Universe::builtin("gosper-gun").unwrap().advanced(3u64 << 50).unwrap();
    assert_eq!(stream.to_cells().unwrap_err().kind(), ErrorKind::Memory);
    let bitmap = stream.to_bitmap(&stream.bounding_box().unwrap());
    assert_eq!(bitmap.unwrap_err().kind(), ErrorKind::Memory);

    let (mut board, rect) = (made("B3/S23:P4,4", &States::new()), Rect::new(0, 0, 2, 1).unwrap());
    let refusals = [
        board.set_bitmap(&rect, &[1]),
        board.set_bitmap(&rect, &[1, 2]),
        board.set_bitmap(&rect.translated(1, 0), &[1, 1]),
        board.set_states([(0, 0, 1), (0, 1, 2)]),
        board.set_states([(0, 0, 1), (2, 0, 1)]),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().kind()), [ErrorKind::Invalid; 5]);
    assert!(board.is_empty());
}

#[test]
fn the_rule_generation_and_notes_can_be_replaced() {
    let mut wire = made("WireWorld", &[((0, 0), 1), ((1, 0), 3)].into());
    assert!(wire.set_rule(Rule::default()).unwrap_err().to_string().contains("state 3"));
    assert!(wire.set_rule("/2/4:P1,1".parse().unwrap()).is_err());
    assert!(wire.set_generation(-1).is_err());
    wire.set_name(Some("Spark".into()));
    wire.set_author(Some("two\nlines".into()));
    wire.set_rule("/2/4".parse().unwrap()).unwrap();
    wire.set_generation(7).unwrap();
    let mut text = Vec::new();
    wire.write(&mut text, Format::Rle.to_string().parse().unwrap()).unwrap();
    let read = Universe::parse(str::from_utf8(&text).unwrap()).unwrap();
    assert_eq!((read.name(), read.author()), (Some("Spark"), Some("two lines")));
    assert_eq!(read.generation(), &7u8.into());
    assert_eq!(read, made("/2/4", &[((0, 0), 1), ((1, 0), 3)].into()));
}

#[test]
fn names_of_symmetries_are_read_back_and_rectangles_meet() {
    for symmetry in Symmetry::ALL {
        assert_eq!(symmetry.to_string().parse::<Symmetry>().unwrap(), symmetry);
    }
    assert!("flop".parse::<Symmetry>().unwrap_err().to_string().contains("flip_x"));
    let rect = Rect::new(0, 0, 4, 3).unwrap();
    assert_eq!(rect.intersection(&rect.translated(3, -1)), Rect::new(3, 0, 1, 2));
    assert_eq!(rect.intersection(&rect.translated(0, 3)), None);
}
