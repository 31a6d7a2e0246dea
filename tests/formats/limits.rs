//! What is too large is kept compressed or refused, never attempted.

use super::*;
use farlife::{BigUint, ErrorKind};

/// A macrocell file in which every cell of a square of this level is alive.
fn solid(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>())
}

fn assert_too_large(universe: &Universe, format: Format) {
    let mut out = Vec::new();
    assert_eq!(universe.write(&mut out, format).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(out, [], "{format:?}");
}

#[test]
fn fixed_limits_hold_to_the_last_unit() {
    let at_generation = |last: &str| format!("[M2]\n#G 1{}{last}", "0".repeat(999));
    for (within, beyond) in [
        (solid(4096), solid(4097)),
        (at_generation("0"), at_generation("1")),
        ("4611686018427387903o!".into(), "4611686018427387904o!".into()),
        ("4611686018427387903$o!".into(), "4611686018427387903$$o!".into()),
        ("#Life 1.06\n0 -4611686018427387903".into(), "#Life 1.06\n0 -4611686018427387904".into()),
    ] {
        assert_eq!(read(within).warnings(), [""; 0]);
        assert_eq!(refusal(beyond).kind(), ErrorKind::Limit);
    }
}

#[test]
fn huge_regular_patterns_load_but_save_only_as_macrocell() {
    for (text, population) in [("1000000000000000o!".into(), 10u128.pow(15)), (solid(50), 1 << 100)]
    {
        let universe = Loader::new().memory_limit(4 << 20).read(text.as_bytes()).unwrap();
        assert_eq!(universe.population(), BigUint::from(population));
        assert_eq!(read(written(&universe, Format::Macrocell).0).digest(), universe.digest());
        for format in [Format::Rle, Format::Plaintext, Format::Life106] {
            assert_too_large(&universe, format);
        }
    }
    assert_too_large(&read("o16384$16384bo!"), Format::Plaintext);
}

#[test]
fn gzip_bombs_are_refused() {
    let bomb = |unit: &str, megabytes| {
        [gzipped("x = 1, y = 1\no"), gzipped(unit.repeat(1 << 20)).repeat(megabytes)].concat()
    };
    for bytes in [bomb(" ", 64), gzipped(bomb("b", 64)), bomb("$", 2)] {
        let error = Loader::new().memory_limit(4 << 20).read(&bytes[..]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert!(error.to_string().contains("inflates"), "{error}");
    }
}

#[test]
fn loading_stops_at_the_memory_limit() {
    let scattered = (0..100_000u64).map(|n| format!("{} {}\n", n * 17, n * n)).collect::<String>();
    for text in [
        format!("#Life 1.06\n{scattered}"),
        format!("x = 1, y = 1\n{}!", "o99b".repeat(500_000)),
        format!("[M2]\n{}", "*$\n".repeat(500_000)),
        format!("#C {}", "long ".repeat(1 << 20)),
    ] {
        let error = Loader::new().memory_limit(1 << 20).read(text.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory, "{error}");
    }
}
