//! Two ways to advance a window. After n generations its outermost n cells are wrong.
//!
//! The cells outside `wall` are held dead.

use super::circuit::Circuit;
use super::vector::Vector;
use super::{Pass, WINDOW_SIDE, Window};
use std::mem;

#[inline(always)]
pub(super) fn advance_every_row<V: Vector>(
    circuit: &impl Circuit<V>,
    window: &mut Window,
    wall: Option<&Window>,
    pass: Pass,
) {
    let mut rows = interleave::<V>(window);
    #[expect(
        clippy::manual_map,
        reason = "a closure would be compiled without the vector instructions"
    )]
    let wall = match wall {
        Some(wall) => Some(interleave::<V>(wall)),
        None => None,
    };
    for odd in pass.parities() {
        circuit.advance_square(&mut rows, odd);
        if let Some(wall) = &wall {
            for v in 0..16 {
                rows[v] = rows[v].and(wall[v]);
            }
        }
    }
    let groups = window.as_chunks_mut::<4>().0;
    for v in 0..4 {
        let turned = V::transpose([rows[4 * v], rows[4 * v + 1], rows[4 * v + 2], rows[4 * v + 3]]);
        for lane in 0..4 {
            groups[4 * lane + v] = turned[lane].to_words();
        }
    }
}

#[inline(always)]
fn interleave<V: Vector>(window: &Window) -> [V; 16] {
    let groups = window.as_chunks::<4>().0;
    let mut rows = [V::splat(0); 16];
    for v in 0..4 {
        rows[4 * v..][..4].copy_from_slice(&V::transpose([
            V::from_words(groups[v]),
            V::from_words(groups[v + 4]),
            V::from_words(groups[v + 8]),
            V::from_words(groups[v + 12]),
        ]));
    }
    rows
}

/// Even and odd generations have a buffer each. A row whose three inputs are as they were when it
/// was last written is right already, so still and blinking rows soon cost nothing.
///
/// Both buffers start as the window. That is right for its empty rows in the first generation and,
/// unless the rule `alternates`, for its still rows in the second.
#[inline(always)]
pub(super) fn advance_changing_rows<V: Vector>(
    circuit: &impl Circuit<V>,
    window: &mut Window,
    wall: Option<&Window>,
    pass: Pass,
    alternates: bool,
) {
    let mut changed = 0;
    for (group, &rows) in window.as_chunks::<4>().0.iter().enumerate() {
        changed |= V::from_words(rows).occupied_words() << (4 * group);
    }
    let mut stale_in_second = if alternates { changed } else { 0 };
    let (mut even, mut odd, wall) =
        (Buffer::new(window), Buffer::new(window), wall.map(Buffer::new));
    let (mut now, mut later) = (&mut even, &mut odd);
    // The rows, and the columns, that the cells outside the window have not reached.
    let mut known = !0u64;
    for is_odd in pass.parities() {
        known = known << 1 & known >> 1;
        let mut stale = (changed << 1 | changed | changed >> 1) & known;
        changed = mem::take(&mut stale_in_second);
        while stale != 0 {
            let y = stale.trailing_zeros();
            stale &= !15 << y;
            let at = SPARE + y as usize;
            let mut cells =
                circuit.next([now.rows(at - 1), now.rows(at), now.rows(at + 1)], is_odd);
            if let Some(wall) = &wall {
                cells = cells.and(wall.rows(at));
            }
            changed |= cells.xor(later.rows(at)).and(V::splat(known)).occupied_words() << y;
            later.0[at..at + 4].copy_from_slice(&cells.to_words());
        }
        changed &= known;
        mem::swap(&mut now, &mut later);
    }
    window.copy_from_slice(&now.0[SPARE..][..WINDOW_SIDE]);
}

const SPARE: usize = 4;

/// A window with spare rows above and below, so that a vector may start at any of its rows.
#[repr(align(64))]
struct Buffer([u64; WINDOW_SIDE + 2 * SPARE]);

impl Buffer {
    #[inline(always)]
    fn new(window: &Window) -> Self {
        let mut buffer = Self([0; _]);
        buffer.0[SPARE..][..WINDOW_SIDE].copy_from_slice(window);
        buffer
    }

    #[inline(always)]
    fn rows<V: Vector>(&self, first: usize) -> V {
        V::from_words(*self.0[first..].first_chunk().expect("there are spare rows"))
    }
}
