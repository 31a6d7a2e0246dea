//! Soups a second, in whole searches: the census of new shapes and the longest lifespans are included.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use farlife::{Control, Search};
use std::time::Duration;

fn soups(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .measurement_time(Duration::from_secs(30));
    for (rule, symmetry, threads, soups) in [
        ("B3/S23", "C1", 1, 50_000),
        ("B3/S23", "C1", 2, 50_000),
        ("B3/S23", "D8_1", 1, 10_000),
        ("B36/S125", "C1", 1, 50_000),
        ("B3/S2-i34q", "C1", 1, 10_000),
    ] {
        let search = || {
            let mut search = Search::new(rule.parse().unwrap(), symmetry.parse().unwrap()).unwrap();
            search.set_threads(threads);
            search.run("bench", 0..soups, &mut Control::new()).unwrap();
            search
        };
        let name = format!("{} {symmetry} on {threads}", rule.replace('/', ""));
        group
            .throughput(Throughput::Elements(soups))
            .bench_function(name, |bencher| bencher.iter(search));
    }
}

criterion_group!(benches, soups);
criterion_main!(benches);
