//! The kernel, and interning beside hashbrown. Neither is public, so their sources are built in here.

#[path = "../src"]
#[allow(unused, reason = "only a part of each module is measured")]
mod library {
    pub mod archive;
    pub mod bits;
    pub mod error;
    pub mod geometry;
    pub mod hash;
    pub mod kernel;
    pub mod layout;
    pub mod leaf;
    pub mod light_cone;
    pub mod printable;
    pub mod rule;
    pub mod store;
}

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use kernel::{Kernel, Pass, TILE_SIDE, Tile};
use layout::Layout;
use leaf::Leaf;
use library::*;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::{array, hint::black_box};
use store::{Budget, Id, Store};

/// Every input is noise, and `FARLIFE_KERNEL` picks the form. Throughput is in squares, blocks or tiles.
fn kernels(criterion: &mut Criterion) {
    let mut random = SplitMix64::seed_from_u64(1);
    let words: Vec<[u64; 4]> = (0..512).map(|_| array::from_fn(|_| random.next_u64())).collect();
    let leaves: Vec<Leaf> = words.into_iter().map(bytemuck::cast).collect();
    let blocks = leaves.as_chunks().0;
    let squares = blocks.as_chunks().0;
    let mut tile = Tile::EMPTY;
    (0..TILE_SIDE).for_each(|y| tile.set_row(y, random.next_u64()));
    let pass = |generations| Pass { generations, odd: false };
    for (name, rule) in [
        ("life", "B3/S23"),
        ("totalistic", "B36/S23"),
        ("few letters", "B3/S2-i34q"),
        ("many letters", "B2ek3-j4w/S1c2-n3acey4t"),
    ] {
        let kernel = Kernel::new(&rule.parse().unwrap()).unwrap();
        let mut group = criterion.benchmark_group(format!("kernel/{}/{name}", kernel.name()));
        let mut next = Tile::EMPTY;
        let mut measure = |name: &str, count: usize, work: &mut dyn FnMut(&mut Vec<Leaf>)| {
            let mut centres = Vec::new();
            group.throughput(Throughput::Elements(count as u64)).bench_function(name, |bencher| {
                bencher.iter(|| {
                    centres.clear();
                    work(black_box(&mut centres));
                });
            });
        };
        measure("squares", squares.len(), &mut |out| {
            kernel.advance_squares(squares, pass(16), out)
        });
        measure("one square", 1, &mut |out| kernel.advance_squares(&squares[..1], pass(16), out));
        measure("blocks", blocks.len(), &mut |out| kernel.advance_blocks(blocks, pass(8), out));
        for (name, generations) in [("tile", 8), ("tile, one generation", 1)] {
            measure(name, 1, &mut |_| {
                black_box(kernel.advance_tile(
                    black_box([&tile; 9]),
                    None,
                    pass(generations),
                    kernel.tile_shape().halo,
                    &mut next,
                ));
            });
        }
        measure("summary", 1, &mut |_| {
            black_box(kernel.summarise(black_box(&tile)));
        });
    }
}

/// Four million keys, each new key as likely as a repeat, in tables far larger than the caches.
fn interning(criterion: &mut Criterion) {
    const KEYS: u64 = 1 << 22;
    let mut random = SplitMix64::seed_from_u64(2);
    let key = |number: u64| {
        let mut children = SplitMix64::seed_from_u64(number);
        array::from_fn(|_| bytemuck::cast(children.next_u32() >> 8))
    };
    let keys: Vec<[Id; 4]> = (0..KEYS).map(|_| key(random.next_u64() % (KEYS * 5 / 8))).collect();
    let mut group = criterion.benchmark_group("intern");
    group.sample_size(10).throughput(Throughput::Elements(KEYS));
    for (name, batch) in [("store, 512 at a time", 512), ("store, one at a time", 1)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let (mut store, mut ids) =
                    (Store::new(&Budget::new(1 << 30), Layout::Bits).unwrap(), Vec::new());
                keys.chunks(batch).for_each(|keys| store.join_all(keys, &mut ids).unwrap());
                store.lens()
            });
        });
    }
    group.bench_function("hashbrown", |bencher| {
        bencher.iter(|| {
            let mut ids = hash::HashMap::default();
            for &key in &keys {
                let next = ids.len() as u32;
                black_box(*ids.entry(key).or_insert(next));
            }
            ids.len()
        });
    });
}

criterion_group!(benches, kernels, interning);
criterion_main!(benches);
