//! Every kind of stop leaves a universe that is valid and can go on.

use crate::support::*;
use farlife::{BigInt, Cancel, Control, Engine, ErrorKind, Universe, parse_count};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;
use std::time::Duration;

const ENGINES: [Engine; 5] =
    [Engine::Auto, Engine::Hashlife, Engine::Streamlife, Engine::Dense, Engine::Naive];

/// Checks the cells at the generation reached, and again a little later.
fn assert_can_go_on(mut stopped: Universe, rule: &str, start: &Cells) {
    let mut fresh = universe(rule, start, Engine::Dense);
    fresh.advance(stopped.generation().clone()).unwrap();
    assert_eq!(stopped.digest(), fresh.digest());
    stopped.set_memory_limit(1 << 30);
    stopped.advance(3).unwrap();
    fresh.advance(3).unwrap();
    assert_eq!(stopped.digest(), fresh.digest());
}

#[test]
fn a_progress_callback_can_cancel_any_engine() {
    let cells = soup(3, (0, 0), (1500, 1500));
    for engine in ENGINES {
        let (mut soup, cancel, mut reports) =
            (universe("B3/S23", &cells, engine), Cancel::new(), Vec::new());
        let mut control = Control::new().cancelled_by(&cancel).on_progress(|progress| {
            reports.push(progress.clone());
            cancel.cancel();
        });
        assert_eq!(
            soup.advance_with(1u64 << 50, &mut control).unwrap_err().kind(),
            ErrorKind::Cancelled,
            "{engine}"
        );
        drop(control);
        assert!(
            matches!(&reports[..], [report] if report.generation <= *soup.generation() && report.memory > 0),
            "{engine}"
        );
        assert_can_go_on(soup, "B3/S23", &cells);
    }
}

#[test]
fn a_panic_in_the_callback_is_passed_on_and_harms_nothing() {
    let cells = soup(3, (0, 0), (1500, 1500));
    for engine in [Engine::Hashlife, Engine::Streamlife, Engine::Dense] {
        let mut soup = universe("B3/S23", &cells, engine);
        let mut control = Control::new().on_progress(|_| resume_unwind(Box::new(7)));
        let panic = catch_unwind(AssertUnwindSafe(|| soup.advance_with(1u64 << 50, &mut control)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&7), "{engine}");
        assert_can_go_on(soup, "B3/S23", &cells);
    }
}

#[test]
fn a_universe_can_be_read_and_cancelled_from_other_threads() {
    let (acorn, cancel) = (Universe::builtin("acorn").unwrap(), Cancel::new());
    let start = acorn.snapshot();
    let stop = thread::scope(|scope| {
        let read = || (acorn.population(), start.generation().bits());
        assert_eq!(scope.spawn(read).join().unwrap(), (7u8.into(), 0));
        cancel.cancel();
        let mut moved = Universe::builtin("acorn").unwrap();
        let cancel = &cancel;
        scope.spawn(move || moved.advance_with(9, &mut Control::new().cancelled_by(cancel))).join()
    });
    assert_eq!(stop.unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_time_limit_leaves_progress_to_show() {
    let cells = soup(4, (0, 0), (30, 30));
    let mut chaos = universe("B2/S", &cells, Engine::Hashlife);
    let stop = chaos
        .advance_with(1u64 << 50, &mut Control::new().time_limit(Duration::from_secs(1)))
        .unwrap_err();
    assert_eq!(stop.kind(), ErrorKind::TimedOut);
    assert!(chaos.generation().bits() > 0);
    assert_can_go_on(chaos, "B2/S", &cells);
}

#[test]
fn a_pattern_that_outgrows_the_ceiling_is_an_error() {
    let cells = soup(5, (0, 0), (30, 30));
    for engine in ENGINES.into_iter().filter(|&engine| engine != Engine::Streamlife) {
        let mut chaos = universe("B2/S", &cells, engine);
        chaos.set_memory_limit(400 << 10);
        assert_eq!(chaos.advance(1u64 << 50).unwrap_err().kind(), ErrorKind::Memory, "{engine}");
        assert!(
            chaos.generation().bits() > 0 && chaos.statistics().memory <= 400 << 10,
            "{engine}"
        );
        assert_can_go_on(chaos, "B2/S", &cells);
    }
}

#[test]
fn a_row_too_long_to_unpack_is_an_error() {
    for (rule, engine) in
        [("B3/S23", Engine::Dense), ("B3/S23", Engine::Naive), ("B3/S23:T0,3", Engine::Auto)]
    {
        let text = format!("x = 0, y = 0, rule = {rule}\n1000000000000000o!");
        let mut row = Universe::parse(&text).unwrap();
        row.set_engine(engine);
        assert_eq!(row.advance(100).unwrap_err().kind(), ErrorKind::Memory, "{engine}");
        assert_eq!(row.population(), 1_000_000_000_000_000u64.into());
    }
}

#[test]
fn fixed_limits_are_refused_and_change_nothing() {
    let mut glider = Universe::builtin("glider").unwrap();
    glider.advance(1).unwrap();
    let digest = glider.digest();
    assert_eq!(
        glider.advance(parse_count("1e1000").unwrap()).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert_eq!(glider.advance(-1).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(glider.set(BigInt::from(1) << 4095, 0, true).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!((glider.digest(), glider.generation().clone()), (digest, 1u8.into()));

    let mut torus = universe("B3/S23:T8,8", &Cells::new(), Engine::Auto);
    assert_eq!(torus.set(4, 0, true).unwrap_err().kind(), ErrorKind::Invalid);
}
