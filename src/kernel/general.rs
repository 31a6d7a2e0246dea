//! Rules that do more than count. Their rows cost enough to be worth skipping.

use super::vector::Vector;
use super::{Circuit, Pass, WINDOW_SIDE, Window};
use crate::rule::{Rule, Table};
use std::mem;

/// One table of a rule, compiled.
pub(super) trait Transition<V> {
    /// The middle one of three vectors, each a row below the last, a generation later.
    fn next(&self, rows: [V; 3]) -> V;
}

#[derive(Clone, Debug)]
pub(super) struct General<T> {
    /// For even and odd generations.
    transitions: [T; 2],
    alternates: bool,
}

impl<T> General<T> {
    pub fn new(rule: &Rule, compile: fn(&Table) -> T) -> Self {
        Self { transitions: rule.tables().each_ref().map(compile), alternates: rule.alternates() }
    }
}

impl<V: Vector, T: Transition<V>> Circuit<V> for General<T> {
    #[inline(always)]
    fn advance_square<const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        let transition = &self.transitions[usize::from(odd)];
        let (mut above, below_last) = (rows[N - 1].previous_rows::<N>(), rows[0].next_rows::<N>());
        for v in 0..N {
            let (here, below) = (rows[v], if v + 1 < N { rows[v + 1] } else { below_last });
            (rows[v], above) = (transition.next([above, here, below]), here);
        }
    }

    /// Even and odd generations have a buffer each. A row whose three inputs are as they were when it
    /// was last written is right already, so still and blinking rows soon cost nothing.
    ///
    /// Both buffers start as the window. That is right for its empty rows in the first generation and,
    /// unless the rule alternates, for its still rows in the second.
    #[inline(always)]
    fn advance_window(&self, window: &mut Window, wall: Option<&Window>, pass: Pass) {
        let mut changed = 0;
        for (group, &rows) in window.as_chunks::<4>().0.iter().enumerate() {
            changed |= V::from_words(rows).occupied_words() << (4 * group);
        }
        let mut stale_in_second = if self.alternates { changed } else { 0 };
        let (mut even, mut odd, wall) =
            (Buffer::new(window), Buffer::new(window), wall.map(Buffer::new));
        let (mut now, mut later) = (&mut even, &mut odd);
        // The rows, and the columns, that the cells outside the window have not reached.
        let mut known = !0u64;
        for is_odd in pass.parities() {
            let transition = &self.transitions[usize::from(is_odd)];
            known = known << 1 & known >> 1;
            let mut stale = (changed << 1 | changed | changed >> 1) & known;
            changed = mem::take(&mut stale_in_second);
            while stale != 0 {
                let y = stale.trailing_zeros();
                stale &= !15 << y;
                let at = SPARE + y as usize;
                let mut cells = transition.next([now.rows(at - 1), now.rows(at), now.rows(at + 1)]);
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
