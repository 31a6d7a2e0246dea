//! What the public interface cannot make a step do.

use super::*;
use crate::engine::Naive;
use crate::geometry::{Cell, Point};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::Budget;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

fn soup() -> Vec<Cell> {
    let is_live = |&n: &i64| xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()).is_multiple_of(3);
    (0..250_000).filter(is_live).map(|n| (n % 500, n / 500)).collect()
}

/// Runs the soup for 32 generations, after `before` has had the same step to spoil.
fn assert_right_after(
    threads: usize,
    before: impl FnOnce(&mut Hashlife, &mut Store, &Request),
) -> Hashlife {
    let store = &mut Store::new(&Budget::new(1 << 28), Layout::Bits).unwrap();
    let root =
        Root::make(store, |store| Tree::from_cells(store, soup(), &Point::default())).unwrap();
    let kernel = &Kernel::new(&Rule::default()).unwrap();
    let request = Request {
        kernel,
        cone: LightCone::NEAREST,
        threads,
        stride: Stride::Power(5),
        layers: &[root],
    };
    let mut hashlife = Hashlife::new(store);
    before(&mut hashlife, store, &request);

    // A claim that was left behind would be waited for without end.
    let started = Instant::now();
    let poll =
        &mut |_, _| if started.elapsed().as_secs() < 120 { Signal::Continue } else { Signal::Stop };
    let Ok(Outcome::Done(layers)) = hashlife.step(store, &request, poll) else { panic!("it hung") };
    let mut naive = Naive::new(&Rule::default(), soup());
    (0..32).for_each(|_| naive.step(false, |_| Ok::<_, ()>(())).unwrap());
    assert_eq!(layers[0].tree(), Tree::from_cells(store, naive.cells, &Point::default()).unwrap());
    hashlife
}

#[test]
fn a_panic_in_a_worker_leaves_the_cache_usable() {
    assert_right_after(3, |hashlife, store, request| {
        let poll = &mut |reach: Reach, _| {
            if reach == Reach::NONE { Signal::Continue } else { resume_unwind(Box::new(())) }
        };
        assert!(catch_unwind(AssertUnwindSafe(|| hashlife.step(store, request, poll))).is_err());
    });
}

#[test]
fn a_second_thread_takes_some_of_the_work() {
    let has_helped = |hashlife: Hashlife| hashlife.scratches[1].computed > 0;
    // On a busy machine the second thread may not get a core during one step.
    assert!((0..50).any(|_| has_helped(assert_right_after(2, |_, _, _| {}))));
}
