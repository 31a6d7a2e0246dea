use crate::support::*;
use farlife::Symmetry;

type Turn = fn(Cell) -> Cell;

#[test]
fn each_symmetry_is_found_with_its_shift() {
    let cells = soup(9, (-5, 11), (40, 23));
    let turns: [(Symmetry, Turn); 8] = [
        (Symmetry::Identity, |(x, y)| (x, y)),
        (Symmetry::RotateClockwise, |(x, y)| (-y, x)),
        (Symmetry::RotateHalf, |(x, y)| (-x, -y)),
        (Symmetry::RotateAnticlockwise, |(x, y)| (y, -x)),
        (Symmetry::FlipX, |(x, y)| (-x, y)),
        (Symmetry::FlipY, |(x, y)| (x, -y)),
        (Symmetry::FlipDiagonal, |(x, y)| (y, x)),
        (Symmetry::FlipAntidiagonal, |(x, y)| (-y, -x)),
    ];
    for (symmetry, turn) in turns {
        let turned: Cells =
            cells.iter().map(|&cell| turn(cell)).map(|(x, y)| (x + 1234, y - 77)).collect();
        assert_eq!(
            life(&cells).compare(&life(&turned)).unwrap().congruence,
            Some((symmetry, (1234.into(), (-77).into())))
        );
    }
}

#[test]
fn different_patterns_have_their_own_cells_counted() {
    let (a, b) = (soup(1, (0, 0), (70, 70)), soup(2, (9, -9), (70, 70)));
    let comparison = life(&a).compare(&life(&b)).unwrap();
    assert_eq!(
        (comparison.only_in_first, comparison.only_in_second),
        ((&a - &b).len().into(), (&b - &a).len().into())
    );
    assert_eq!(comparison.congruence, None);
}
