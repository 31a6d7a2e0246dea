//! Patterns named as on the command line.

use crate::support::*;
use farlife::{Control, Engine, ErrorKind, Input, Loader, Universe};
use proptest::prelude::*;
use std::time::Duration;

fn open(argument: &str) -> farlife::Result<Universe> {
    Loader::new().open(&Input::new(argument)?, &mut Control::new())
}

type Turn = fn(Cell) -> Cell;

const TURNS: [(&str, Turn); 8] = [
    ("identity", |(x, y)| (x, y)),
    ("rotate_clockwise", |(x, y)| (-y, x)),
    ("rotate_half", |(x, y)| (-x, -y)),
    ("rotate_anticlockwise", |(x, y)| (y, -x)),
    ("flip_x", |(x, y)| (-x, y)),
    ("flip_y", |(x, y)| (x, -y)),
    ("flip_diagonal", |(x, y)| (y, x)),
    ("flip_antidiagonal", |(x, y)| (-y, -x)),
];

/// One move as it is written, and what it makes of `cells`.
fn moved(cells: &Cells, (kind, a, b): (usize, i64, i64)) -> (String, Cells) {
    let shifted = |a: i64, b: i64| cells.iter().map(|(x, y)| (x + a, y + b)).collect();
    match kind {
        0 => {
            let mut later = universe("B3/S23", cells, Engine::Naive);
            later.advance(a.abs()).unwrap();
            (format!("+{}", a.abs()), cells_of(&later))
        }
        1 => (format!("{a},{b}"), shifted(a, b)),
        2 => {
            let least = |axis: fn(&Cell) -> i64| cells.iter().map(axis).min().unwrap_or(0);
            ("home".into(), shifted(-least(|cell| cell.0), -least(|cell| cell.1)))
        }
        _ => {
            let (name, turn) = TURNS[a.rem_euclid(8) as usize];
            (name.into(), cells.iter().copied().map(turn).collect())
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn moves_apply_from_left_to_right(
        seed: u64,
        moves in prop::collection::vec((0..4usize, -40..40i64, -40..40i64), 0..6),
    ) {
        let mut cells = soup(seed, (0, 0), (9, 9));
        let row = |y| (0..9).map(|x| if cells.contains(&(x, y)) { 'o' } else { 'b' }).collect();
        let mut argument = (0..9).map(row).collect::<Vec<String>>().join("$") + "!";
        for one in moves {
            let word;
            (word, cells) = moved(&cells, one);
            argument += &format!("@{word}");
        }
        prop_assert_eq!(cells_of(&open(&argument).unwrap()), cells, "{}", argument);
    }
}

#[test]
fn every_form_takes_moves() {
    for (argument, wanted) in [
        ("Glider@+4e3@-1e3,2^10-24", "5 0 2000 2 2002"),
        ("xp2_7@home@+1,000", "3 0 0 0 2"),
        ("x = 3, y = 1, rule = B3/S23 3o@1,1", "3 1 1 3 1"),
        ("#O me@example.org\nx = 3, y = 1\n3o!\n", "3 0 0 2 0"),
        ("#O me@example.org\nx = 3, y = 1\n3o!\n@1,1", "3 1 1 3 1"),
        ("2o$2o", "4 0 0 1 1"),
        ("b!@home", "0"),
    ] {
        assert_eq!(summary(&open(argument).unwrap()), wanted, "{argument}");
    }
    let wire = Input::new("BA2C!@+1").unwrap();
    let wire = Loader::new().rule_named("WireWorld").open(&wire, &mut Control::new()).unwrap();
    assert_eq!([0, 1, 2, 3].map(|x| wire.state(x, 0)), [3, 2, 1, 3]);
}

#[test]
fn the_longest_name_that_exists_wins() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a", "o!\n2o!"), ("a@+1", "3o!"), ("a#1", "4o!")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let open = |name| open(folder.path().join(name).to_str().unwrap());
    for (name, wanted) in
        [("a@+1", 3u8), ("a@+1@+1", 3), ("a@+2", 0), ("a#1", 4), ("a#2", 2), ("a#2@+1", 0)]
    {
        assert_eq!(open(name).unwrap().population(), wanted.into(), "{name}");
    }
    assert!(open("a#3").unwrap_err().to_string().contains("last pattern in the file is #2"));
}

#[test]
fn a_mistake_is_named_before_any_work() {
    for (argument, cause) in [
        ("glider@+1e900@flipx", "`@flipx`: there is no such move"),
        ("bo$2bo$3o!@5", "no such move"),
        ("glider@-5", "no such move"),
        ("glider@", "no such move"),
        ("glider@1,2,3", "no such move"),
        ("glider@+1.5", "not a count"),
        ("glider@+5,3", "a shift starts with no `+`"),
        ("glider@1,000", "one number or two"),
        ("glider@1,y", "not a count"),
        ("gilder@+1", "no such file"),
        ("bob2", "no such file"),
    ] {
        let error = Input::new(argument).unwrap_err().to_string();
        assert!(error.contains(cause), "{argument}: {error}");
    }
}

#[test]
fn a_move_keeps_the_limits_and_reports_progress() {
    let explosion = Input::new("x = 3, y = 2, rule = B25/S 2o$obo!@+1e15").unwrap();
    let mut brief = Control::new().time_limit(Duration::from_millis(20));
    assert_eq!(Loader::new().open(&explosion, &mut brief).unwrap_err().kind(), ErrorKind::TimedOut);

    let cancel = farlife::Cancel::new();
    let mut watched = Control::new().cancelled_by(&cancel).on_progress(|_| cancel.cancel());
    let stop = Loader::new().open(&explosion, &mut watched).unwrap_err();
    assert!(stop.kind() == ErrorKind::Cancelled && stop.to_string().contains("`@+1e15`"));
}
