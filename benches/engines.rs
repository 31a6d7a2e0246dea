//! Loading, and Hashlife against naive stepping on four kinds of pattern.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use farlife::{Engine, Format, Loader, Rule, Symmetry, Universe, Workspace};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::hint::black_box;

fn soup(side: i64) -> Universe {
    let mut random = SplitMix64::seed_from_u64(1);
    let cells =
        (0..side * side).filter(|_| random.next_u64() >> 63 == 0).map(|n| (n % side, n / side));
    Universe::from_cells(Rule::default(), cells).unwrap()
}

fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    for (name, format) in [("rle", Format::Rle), ("macrocell", Format::Macrocell)] {
        let mut file = Vec::new();
        soup(1024).write(&mut file, format).unwrap();
        group.throughput(Throughput::Bytes(file.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| Loader::new().read(&file[..]).unwrap())
        });
    }
}

fn stepping(criterion: &mut Criterion) {
    for (kind, name, generations) in [
        ("methuselah", "acorn", 5206),
        ("gun", "gosper-gun", 3000),
        ("quadratic-growth", "max", 400),
        ("soup", "", 500),
    ] {
        let mut group = criterion.benchmark_group(kind);
        group.sample_size(10).throughput(Throughput::Elements(generations));
        for engine in [Engine::Hashlife, Engine::Naive] {
            // A fresh universe each time, or Hashlife would only look its answer up.
            let fresh = || {
                let mut universe =
                    if name.is_empty() { soup(128) } else { Universe::builtin(name).unwrap() };
                universe.set_engine(engine);
                universe
            };
            let advance = |universe: &mut Universe| universe.advance(generations).unwrap();
            group.bench_function(engine.to_string(), |bencher| {
                bencher.iter_batched_ref(fresh, advance, BatchSize::PerIteration)
            });
        }
    }
}

/// What a script does a million times. The shifts differ, so that no result is only looked up.
fn small_values(criterion: &mut Criterion) {
    let loader = Loader::new().workspace(&Workspace::new());
    let read = || loader.read("bo$2bo$3o!".as_bytes()).unwrap();
    let (glider, mut group, mut calls) = (read(), criterion.benchmark_group("values"), 0i64);
    let turned = glider.transformed(Symmetry::FlipX).unwrap();
    let others: Vec<_> =
        (0..1024).map(|n| turned.shifted(10 + n % 32, n / 32 - 16).unwrap()).collect();
    let pairs: Vec<_> = others.iter().map(|other| (&glider | other).unwrap()).collect();
    let mut measure = |name: &str, work: &dyn Fn(i64, usize)| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                calls += 1;
                work(calls, calls as usize % others.len())
            })
        });
    };
    measure("read", &|_, _| drop(read()));
    measure("shift", &|n, _| drop(glider.shifted(n % 1000, n / 1000 % 1000).unwrap()));
    measure("transform", &|_, at| drop(others[at].transformed(Symmetry::RotateClockwise).unwrap()));
    measure("union", &|_, at| drop((&glider | &others[at]).unwrap()));
    measure("advance 100", &|_, at| drop(pairs[at].advanced(100).unwrap()));
    measure("population", &|_, at| drop(black_box(pairs[at].population())));
    measure("equal", &|_, at| _ = black_box(pairs[at] == glider));
    measure("digest", &|_, at| _ = black_box(pairs[at].digest()));
}

criterion_group!(benches, loading, stepping, small_values);
criterion_main!(benches);
