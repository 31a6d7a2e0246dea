//! Xlife's lists, blocks and includes.

use super::*;
use farlife::ErrorKind;

#[test]
fn a_list_needs_no_signature() {
    for heading in ["", "#R\n", "#A\n", "#N Blinker\n#C Three cells\n#R\n"] {
        assert_reads(format!("{heading}-1 0\n0 0\n1 0\n"), &[(-1, 0), (0, 0), (1, 0)]);
    }
    assert_reads("10 11\n11 10 # the second\n", &[(10, 11), (11, 10)]);
    assert_reads("1 -1\n-1 1\n", &[(-1, 1), (1, -1)]);
    assert_reads("#R\n0 1\n1 1\n", &[(0, 1), (1, 1)]);
    assert_reads("#R 10 -10\n1 1\n#A\n1 1\n#P 5 5\n*", &[(1, 1), (5, 5), (11, -9)]);
}

#[test]
fn a_block_that_nothing_includes_has_no_cells() {
    let universe = read("#B spare\n#r 23/36\n#P 9 9\n**\n#I :other\n#E\n#P 0 0\n***\n");
    assert_eq!(cells(&universe), [(0, 0), (1, 0), (2, 0)]);
    assert_eq!(universe.rule().to_string(), "B3/S23");
    assert!(matches!(universe.warnings(), [only] if only.contains("Xlife's blocks")));
    assert_reads("#Life 1.05\n#By a friend\n#I think it is stable\n#P 0 0\n*", &[(0, 0)]);
}

#[test]
fn includes_are_refused_by_name() {
    for (text, kind) in [
        ("#B one\n#P 0 0\n**\n#E\n#I :one 0 0 0 1 0\n#I :one 9 0 0 1 0", ErrorKind::Unsupported),
        ("#N Parts\n#I gun.l 5 5\n", ErrorKind::Unsupported),
        ("#Life 1.05\n#P 0 0\n*\n#I glider", ErrorKind::Unsupported),
        ("#B one\n#P 0 0\n**\n#E\n", ErrorKind::Unsupported),
        ("#P 0 0\n*\n#B one\n#P 5 5\n**\n", ErrorKind::Invalid),
    ] {
        let error = refusal(text);
        assert!(error.to_string().contains("Xlife's blocks"), "{text}: {error}");
        assert_eq!(error.kind(), kind, "{text}");
    }
}
