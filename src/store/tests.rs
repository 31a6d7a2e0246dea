//! The store as a whole: growth, collection, and misuse by safe code.

use super::table::Scratch;
use super::*;

fn store(limit: usize) -> Store {
    Store::new(&Budget::new(limit), Layout::Bits).unwrap()
}

fn leaf(number: u64) -> Leaf {
    bytemuck::cast([number; 4])
}

fn add_square(store: &mut Store, number: u64) -> Id {
    let leaf = store.add_leaf(&leaf(number)).unwrap();
    store.join([leaf, Id::EMPTY, Id::EMPTY, leaf]).unwrap()
}

#[test]
fn a_growth_that_is_stopped_half_way_keeps_every_id() {
    let (mut store, mut ids) = (store(1 << 30), Vec::new());
    while ids.len() < 600_000 || store.lens().leaves < store.capacities().leaves / 16 * 15 {
        ids.push(store.add_leaf(&leaf(ids.len() as u64 + 1)).unwrap());
    }
    assert!(store.grow() && !store.finish_index(&mut || true));
    store.set_threads(3);
    for (number, id) in (1..).zip(ids) {
        assert_eq!(store.add_leaf(&leaf(number)).unwrap(), id);
    }
}

#[test]
fn a_sweep_that_is_stopped_keeps_the_rooted_squares() {
    for polls in 0..4 {
        let (mut store, mut held) = (store(1 << 30), Vec::new());
        for number in 1..100_000 {
            let square = add_square(&mut store, number);
            held.extend((number % 999 == 0).then(|| (number, store.hold(square))));
        }
        let (mut asked, roots) = (0.., store.roots.live());
        let stop = &mut || asked.next() == Some(polls);
        let mut collector = Collector { tables: &mut store.tables, roots, frontier: &[], stop };
        let [recent, rooted] =
            [Kept::Reused, Kept::Roots].map(|kept| collector.mark(kept).unwrap());
        assert!(!collector.sweep(recent, Some(&rooted), Epoch::next()));
        store.keep_only_roots();
        assert_eq!(store.lens(), Sizes { nodes: held.len() + 1, leaves: held.len() + 1 });
        for (number, handle) in held {
            assert_eq!(add_square(&mut store, number), handle.id());
        }
    }
}

#[test]
fn collections_that_are_always_stopped_still_make_room() {
    let mut store = store(1 << 30);
    let mut square = store.add_leaf(&leaf(1)).unwrap();
    for _ in 0..300_000 {
        square = store.join([square; 4]).unwrap();
    }
    for has_room in [false, true] {
        assert_eq!(store.collect(Kept::Reused, &[], &mut || true), None);
        assert_eq!(store.lens().nodes == 1, has_room);
    }
}

#[test]
fn an_interner_that_has_served_one_store_overwrites_nothing_in_another() {
    let (first, mut second) = (store(1 << 30), store(1 << 30));
    let known: Vec<Id> = (1..=5).map(|number| second.add_leaf(&leaf(number)).unwrap()).collect();
    let (mut interner, mut ids) = (Interner::default(), Vec::new());
    interner.leaves(&first, &[leaf(100)], &mut ids).unwrap();
    interner.leaves(&second, &[leaf(200)], &mut ids).unwrap();
    assert_eq!(second.leaf(ids[0]), leaf(200));
    assert!(known.into_iter().map(|id| second.leaf(id)).eq((1..=5).map(leaf)));
}

#[test]
fn the_store_takes_what_is_left_and_gives_back_what_it_does_not_fill() {
    let mut store = store(1 << 20);
    let budget = store.budget().clone();
    let mut other = budget.reserve(300 << 10).unwrap();
    let ids: Vec<Id> = (1..).map_while(|number| store.add_leaf(&leaf(number)).ok()).collect();
    assert!((900 << 10..=1 << 20).contains(&budget.reserved()), "{}", budget.reserved());
    assert_eq!(store.reserve(&mut other, 600 << 10), Err(Full));

    let last = store.hold(ids[ids.len() - 1]);
    store.with_room(|store| store.reserve(&mut other, 900 << 10)).unwrap();
    assert!(budget.reserved() <= 1 << 20);
    assert_eq!(store.add_leaf(&leaf(ids.len() as u64)), Ok(last.id()));
}

/// Lists of every length, with keys that are new, old, repeated and blank, in a table that fills up.
#[test]
fn every_form_of_lookup_gives_each_key_one_id() {
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    let (mut store, mut ids) = (store(1 << 30), Vec::new());
    let mut random = rand_xoshiro::SplitMix64::seed_from_u64(1);
    let portable = Interner { scratch: Scratch::portable(), ..Interner::default() };
    let mut interners = [Interner::default(), portable];
    let mut known = std::collections::HashMap::from([([Id::EMPTY; 4], Id::EMPTY)]);
    for round in 0..1200 {
        let children = [0, 0, 0, 1, 2, 3, 77, 1 << 20, Id::LEAF_BIT, Id::LEAF_BIT | 5, Id::JOB.0];
        let mut child = || Id(children[random.next_u32() as usize % children.len()]);
        let keys: Vec<Quad<Id>> = (0..round / 8).map(|_| [(); 4].map(|()| child())).collect();
        while interners[round % 2].nodes(&store, &keys, &mut ids).is_err() {
            assert!(store.grow() && store.finish_index(&mut || false));
        }
        assert_eq!(ids.len(), keys.len());
        for (&key, &id) in keys.iter().zip(&ids) {
            assert_eq!(store.children(id), key);
            assert_eq!(*known.entry(key).or_insert(id), id);
        }
    }
}
