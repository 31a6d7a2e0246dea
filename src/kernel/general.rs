//! Rules that do more than count. Their rows cost enough to be worth skipping.

use super::circuit::{Buffer, Circuit, Pass, WINDOW_SIDE};
use super::vector::Vector;
use crate::rule::{Rule, Table};
use std::mem;

/// One table of a rule, compiled.
pub(super) trait Transition<V> {
    /// About how many operations a vector takes, or `None` if this cannot run the table.
    fn operations(table: &Table) -> Option<usize>;

    fn new(table: &Table) -> Self;

    /// The middle one of three vectors, each a row below the last, a generation later.
    fn next(&self, rows: [V; 3]) -> V;
}

/// A table as 64 bytes. The three cells above are the low bits of the index, the three below are the
/// high bits, and the middle three give the bit of the byte. Western cells are the lower bits.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) fn fates_by_outer_rows(table: &Table) -> [u8; 64] {
    let row = |cells: usize, dy| -> usize {
        (0..3).filter(|x| cells >> x & 1 != 0).map(|x| crate::rule::cell::at(x - 1, dy)).sum()
    };
    std::array::from_fn(|index| {
        let outer = row(index % 8, -1) | row(index / 8, 1);
        (0..8).map(|middle| u8::from(table.lives(outer | row(middle, 0))) << middle).sum()
    })
}

#[derive(Clone, Debug)]
pub(super) struct General<T> {
    /// For even and odd generations.
    transitions: [T; 2],
    alternates: bool,
}

impl<T> General<T> {
    pub fn new<V>(rule: &Rule) -> Self
    where
        T: Transition<V>,
    {
        Self { transitions: rule.tables().each_ref().map(T::new), alternates: rule.alternates() }
    }
}

impl<V: Vector, T: Transition<V>> Circuit<V> for General<T> {
    #[inline(always)]
    fn next_rows(&self, rows: [V; 3]) -> V {
        self.transitions[0].next(rows)
    }

    #[inline(always)]
    fn advance_blocks<const BLOCKS: usize>(&self, rows: &mut [V], odd: bool) {
        let (transition, count) = (&self.transitions[usize::from(odd)], rows.len());
        let (mut above, last) =
            (rows[count - 1].previous_block_rows::<BLOCKS>(), rows[0].next_block_rows::<BLOCKS>());
        for v in 0..count {
            let (here, below) = (rows[v], if v + 1 < count { rows[v + 1] } else { last });
            (rows[v], above) = (transition.next([above, here, below]), here);
        }
    }

    /// Even and odd generations have a buffer each. A row whose three inputs are as they were when it
    /// was last written is right already, so still and blinking rows soon cost nothing.
    ///
    /// Both buffers start as the window. That is right for its empty rows in the first generation and,
    /// unless the rule alternates, for its still rows in the second.
    #[inline(always)]
    fn advance_window<const KEPT: usize>(
        &self,
        cpu: V::Cpu,
        window: &mut Buffer,
        wall: Option<&Buffer>,
        pass: Pass,
    ) {
        // The rows, and the columns, that can still reach the kept cells.
        let margin = (WINDOW_SIDE - KEPT) / 2 - usize::from(pass.generations);
        let mut cone = !0u64 << margin & !0 >> margin;
        let mut changed = 0;
        for y in (0..WINDOW_SIDE).step_by(V::LANES) {
            changed |= V::load(cpu, &window.0[y..]).and(V::splat(cpu, cone)).occupied_words() << y;
        }
        let mut stale_in_second = if self.alternates { changed } else { 0 };
        let mut copy = window.clone();
        let ends_in_second = pass.generations % 2 == 1;
        let (mut now, mut later) =
            if ends_in_second { (&mut copy, window) } else { (window, &mut copy) };
        for odd in pass.parities() {
            let transition = &self.transitions[usize::from(odd)];
            cone = cone << 1 & cone >> 1;
            // Bit y stands for the row below row y.
            let mut stale = (changed << 1 | changed | changed >> 1) >> 1 & cone >> 1;
            changed = mem::take(&mut stale_in_second);
            while stale != 0 {
                let y = stale.trailing_zeros() as usize;
                stale &= !0 << V::LANES << y;
                let (above, here) = (V::load(cpu, &now.0[y..]), V::load(cpu, &now.0[y + 1..]));
                let mut cells = transition.next([above, here, V::load(cpu, &now.0[y + 2..])]);
                if let Some(wall) = wall {
                    cells = cells.and(V::load(cpu, &wall.0[y + 1..]));
                }
                let differences = cells.xor(V::load(cpu, &later.0[y + 1..]));
                changed |= differences.and(V::splat(cpu, cone)).occupied_words() << 1 << y;
                cells.store(&mut later.0[y + 1..]);
            }
            changed &= cone;
            mem::swap(&mut now, &mut later);
        }
    }
}
