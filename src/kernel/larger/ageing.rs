//! Cells that die pass through each higher state, as in Generations.

use super::{Part, inside};
use crate::kernel::bitmap::Bitmap;
use std::array;

/// Turns the cells of `part` whose counts let them live, in plane 0 of `next`, into states.
pub(super) fn age(states: usize, window: &Bitmap, part: &Part, next: &mut Bitmap) {
    let age = match states {
        ..=2 => return,
        3..=4 => age_planes::<2>,
        5..=8 => age_planes::<3>,
        9..=16 => age_planes::<4>,
        17..=32 => age_planes::<5>,
        33..=64 => age_planes::<6>,
        65..=128 => age_planes::<7>,
        _ => age_planes::<8>,
    };
    age(states, window, part, next);
}

fn age_planes<const PLANES: usize>(states: usize, window: &Bitmap, part: &Part, next: &mut Bitmap) {
    let reach = (window.side() - next.side()) / 2;
    let (pitch, next_pitch) = (window.words_in_row(), next.words_in_row());
    let plane_len = next.side() * next_pitch;
    let rows: [_; PLANES] = array::from_fn(|plane| window.words_from(plane, reach));
    let last: [u64; PLANES] = array::from_fn(|plane| ((states as u64 - 1) >> plane & 1) * u64::MAX);
    for word in part.words.clone() {
        let inside = inside(next, word);
        let out = next.words_from_mut(0, 0);
        for y in part.rows.clone() {
            let (from, to) = (y * pitch + word + reach / 64, y * next_pitch + word);
            let cells = rows.map(|words| {
                let (far, near) = (words[from + 1], words[from]);
                ((u128::from(far) << 64 | u128::from(near)) >> (reach % 64)) as u64
            });
            let dying = cells[1..].iter().fold(0, |any, cells| any | cells);
            let not_last = (0..PLANES).fold(0, |any, plane| any | cells[plane] ^ last[plane]);
            let alive = out[to] & !dying;
            let ageing = (cells[0] | dying) & !alive & not_last & inside;
            out[to] = alive | !cells[0] & ageing;
            let mut carry = cells[0];
            for plane in 1..PLANES {
                out[plane * plane_len + to] = (cells[plane] ^ carry) & ageing;
                carry &= cells[plane];
            }
        }
    }
}
