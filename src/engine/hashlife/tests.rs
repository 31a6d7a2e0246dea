//! What the public interface cannot make a step do.

use super::*;
use crate::geometry::{Cell, Point};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::Budget;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

fn soup() -> Vec<Cell> {
    let is_live = |&n: &i64| xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()).is_multiple_of(3);
    (0..90_000).filter(is_live).map(|n| (n % 300, n / 300)).collect()
}

/// The soup's digest after a step, which `spoil` has had first.
fn digest_after(
    threads: usize,
    spoil: impl FnOnce(&mut Hashlife, &mut Store, &Request),
) -> (u64, Hashlife) {
    let store = &mut Store::new(&Budget::new(1 << 28), Layout::Bits).unwrap();
    let root =
        Root::make(store, |store| Tree::from_cells(store, soup(), &Point::default())).unwrap();
    let (kernel, cone) = (&Kernel::new(&Rule::default()).unwrap(), LightCone::new(4, 1));
    let request = Request {
        kernel,
        cone,
        threads,
        stride: Stride::Power(9),
        layers: &[root],
        done: 0.0,
        is_fused: true,
    };
    let mut hashlife = Hashlife::new(store);
    spoil(&mut hashlife, store, &request);

    // A claim that was left behind would be waited for without end.
    let started = Instant::now();
    let poll =
        &mut |_, _| if started.elapsed().as_secs() < 120 { Signal::Continue } else { Signal::Stop };
    let Ok(Outcome::Done(layers)) = hashlife.step(store, &request, poll) else { panic!("it hung") };
    (layers[0].tree().digest(store), hashlife)
}

#[test]
fn a_panic_in_a_worker_leaves_the_cache_usable() {
    let (digest, _) = digest_after(3, |hashlife, store, request| {
        let poll = &mut |reach: Reach, _| {
            if reach.generations == 0.0 { Signal::Continue } else { resume_unwind(Box::new(())) }
        };
        assert!(catch_unwind(AssertUnwindSafe(|| hashlife.step(store, request, poll))).is_err());
    });
    assert_eq!(digest, digest_after(1, |_, _, _| {}).0);
}

#[test]
fn a_second_thread_takes_some_of_the_work() {
    let has_helped = |hashlife: Hashlife| hashlife.scratches[1].computed > 0;
    // The second thread needs a core of its own, which it may get only when the other tests have ended.
    let started = Instant::now();
    while !has_helped(digest_after(2, |_, _, _| {}).1) {
        assert!(started.elapsed().as_secs() < 180, "it never helped");
    }
}
