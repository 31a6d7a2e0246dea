//! Loading, and Hashlife against naive stepping on four kinds of pattern.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use farlife::{Engine, Format, Loader, Rule, Universe};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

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

criterion_group!(benches, loading, stepping);
criterion_main!(benches);
