//! Clones are values that share a cache and a memory limit.

use crate::support::*;
use farlife::{Cancel, Control, Engine, ErrorKind, Format, Loader, Snapshot, Universe};
use proptest::prelude::*;
use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::thread;

const FAST: [Engine; 4] = [Engine::Auto, Engine::Hashlife, Engine::Streamlife, Engine::Dense];

fn naive_digest(cells: &Cells, generations: u32) -> u64 {
    let mut oracle = universe("B3/S23", cells, Engine::Naive);
    oracle.advance(generations).unwrap();
    oracle.digest()
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Each turn takes one of the universes so far, and clones it, advances it or empties the cache.
    #[test]
    fn clones_evolve_on_their_own(seed: u64, turns in prop::collection::vec((0..8usize, 0..6usize, 0..40u32), 1..24)) {
        let cells = soup(seed, (-30, -30), (60, 60));
        let mut all = vec![(life(&cells), universe("B3/S23", &cells, Engine::Naive))];
        for (which, action, generations) in turns {
            let which = which % all.len();
            let (fast, oracle) = &mut all[which];
            match action {
                4 => {
                    let copies = (fast.clone(), oracle.clone());
                    all.push(copies);
                }
                5 => [1, 1 << 30].into_iter().for_each(|bytes| fast.set_memory_limit(bytes)),
                engine => {
                    fast.set_engine(FAST[engine]);
                    fast.advance(generations).unwrap();
                    oracle.advance(generations).unwrap();
                }
            }
            for (fast, oracle) in &all {
                prop_assert_eq!((summary(fast), fast.digest()), (summary(oracle), oracle.digest()));
            }
        }
    }
}

#[test]
fn a_clone_reuses_the_results_of_another() {
    let mut first = universe("B3/S23", &placed("acorn", 0, |cell| cell), Engine::Hashlife);
    let mut second = first.clone();
    first.advance(4096).unwrap();
    let nodes = first.statistics().nodes;
    second.advance(4096).unwrap();
    assert_eq!((second.statistics().nodes, second.digest()), (nodes, first.digest()));
}

#[test]
fn a_snapshot_is_restored_by_clones_until_they_detach() {
    fn keeps_its_traits<T: Send + Sync + UnwindSafe + RefUnwindSafe>(_: &T) {}
    let mut gun = Universe::builtin("gosper-gun").unwrap();
    let (start, mut clone): (Snapshot, _) = (gun.snapshot(), gun.clone());
    keeps_its_traits(&start);
    clone.advance(100).unwrap();
    clone.restore(&start).unwrap();
    clone.advance(300).unwrap();
    clone.detach().unwrap();
    assert_eq!(clone.restore(&start).unwrap_err().kind(), ErrorKind::Invalid);

    clone.set_memory_limit(1);
    gun.advance(300).unwrap();
    assert_eq!((clone.digest(), clone.name()), (gun.digest(), gun.name()));
}

#[test]
fn clones_on_several_threads_take_turns() {
    let cells = soup(8, (0, 0), (90, 90));
    let (mut start, wanted) = (life(&cells), naive_digest(&cells, 400));
    start.set_memory_limit(1 << 20);
    thread::scope(|scope| {
        for engine in FAST {
            let mut clone = start.clone();
            scope.spawn(move || {
                clone.set_engine(engine);
                for _ in 0..20 {
                    clone.advance(20).unwrap();
                    assert_eq!(clone.population(), cells_of(&clone).len().into());
                }
                assert_eq!(clone.digest(), wanted, "{engine}");
            });
        }
    });
}

#[test]
fn a_progress_callback_can_use_a_clone() {
    let cells = soup(9, (0, 0), (20, 20));
    for engine in [Engine::Hashlife, Engine::Dense, Engine::Naive] {
        let mut endless = universe("B2/S", &cells, engine);
        let (mut clone, cancel) = (endless.clone(), Cancel::new());
        let mut control = Control::new().cancelled_by(&cancel).on_progress(|_| {
            // The limit makes it collect in the middle of the other's step.
            [1, 1 << 30].into_iter().for_each(|bytes| clone.set_memory_limit(bytes));
            clone.advance(5).unwrap();
            if *clone.generation() == 10u8.into() {
                cancel.cancel();
            }
        });
        let stop = endless.advance_with(1u64 << 50, &mut control).unwrap_err();
        assert_eq!(stop.kind(), ErrorKind::Cancelled);
        drop(control);
        for stopped in [clone, endless] {
            let mut fresh = universe("B2/S", &cells, Engine::Dense);
            fresh.advance(stopped.generation().clone()).unwrap();
            assert_eq!(stopped.digest(), fresh.digest(), "{engine}");
        }
    }
}

#[test]
fn the_sink_of_a_write_can_read_a_clone_but_not_change_it() {
    struct Sink(Universe, Vec<(u64, Option<ErrorKind>)>);

    impl Write for Sink {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1.push((self.0.digest(), self.0.advance(1).err().map(|error| error.kind())));
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let cells = soup(10, (0, 0), (20, 20));
    let start = universe("B3/S23", &cells, Engine::Dense);
    let mut sink = Sink(start.clone(), Vec::new());
    sink.0.advance(7).unwrap();
    start.write(&mut sink, Format::Rle).unwrap();
    assert_eq!(sink.1[0], (naive_digest(&cells, 7), Some(ErrorKind::Invalid)));
    sink.0.advance(1).unwrap();
}

#[test]
fn a_list_of_cells_outlasts_a_clone_that_collects() {
    let cells = soup(11, (0, 0), (100, 100));
    let mut listed = universe("B3/S23", &cells, Engine::Hashlife);
    listed.advance(10).unwrap();
    let (mut clone, bounds) = (listed.clone(), listed.bounding_box().unwrap());
    clone.set_memory_limit(200 << 10);
    let found = listed.cells_in(&bounds).inspect(|_| clone.advance(1).unwrap()).count();
    assert!(clone.statistics().collections > 1);
    assert_eq!(listed.population(), found.into());
}

#[test]
fn universes_under_one_limit_take_memory_from_each_other() {
    let mut text = Vec::new();
    life(&soup(12, (0, 0), (900, 900))).write(&mut text, Format::Rle).unwrap();
    let mut first = Loader::new().memory_limit(1 << 20).read(&b"bo$3bo$2o2b3o!"[..]).unwrap();
    first.set_engine(Engine::Hashlife);
    first.advance(8192).unwrap();

    let (loader, mut loaded) = (Loader::new().memory_shared_with(&first), Vec::new());
    let refusal = loop {
        match loader.read(&text[..]) {
            Ok(soup) => loaded.push(soup),
            Err(error) => break error,
        }
    };
    let held: usize = loaded.iter().chain([&first]).map(|each| each.statistics().memory).sum();
    assert_eq!((refusal.kind(), first.population()), (ErrorKind::Memory, 633u32.into()));
    assert!(loaded.len() >= 3 && held <= 1 << 20, "{} soups in {held} bytes", loaded.len());
}
