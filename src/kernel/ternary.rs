//! Life in 11 operations, with the three-input logic of AVX-512.

use super::avx512::Avx512;
use super::interleaved::RowCircuit;
use super::vector::Vector;

/// The ones and the twos of the sum of three bits.
#[inline(always)]
fn add(a: Avx512, b: Avx512, c: Avx512) -> [Avx512; 2] {
    [Avx512::ternary::<0x96>(a, b, c), Avx512::ternary::<0xe8>(a, b, c)]
}

#[derive(Clone, Debug, Default)]
pub(super) struct TernaryLife;

impl RowCircuit<Avx512> for TernaryLife {
    /// The cells, and the sum of each with the two beside it.
    type Row = (Avx512, [Avx512; 2]);
    const IS_SHORT: bool = true;

    #[inline(always)]
    fn prepare(cells: Avx512) -> Self::Row {
        (cells, add(cells.west(), cells, cells.east()))
    }

    #[inline(always)]
    fn moved((cells, sum): Self::Row, move_lanes: impl Fn(Avx512) -> Avx512) -> Self::Row {
        (move_lanes(cells), [move_lanes(sum[0]), move_lanes(sum[1])])
    }

    #[inline(always)]
    fn next(&self, (_, a): Self::Row, (cells, b): Self::Row, (_, c): Self::Row, _: bool) -> Avx512 {
        let ([ones, carry], [twos, fours]) = (add(a[0], b[0], c[0]), add(a[1], b[1], c[1]));
        let exactly_one = Avx512::ternary::<0x16>(ones, carry, fours);
        // This is false where the nine cells sum to 3 or 4, and may be where they sum to 0.
        let dies = Avx512::ternary::<0xd6>(twos, fours, exactly_one);
        Avx512::ternary::<0x54>(ones, cells, dies)
    }
}
