//! Writes macrocell files.

use crate::error::Result;
use crate::format::embedded;
use crate::format::saved::Saved;
use crate::geometry::Level;
use crate::rule::{Family, Rule};
use crate::store::{Id, Store};
use crate::tree::{Memo, deeper};
use num_traits::Zero;
use std::io::{self, Write};

/// Squares smaller than a leaf are remembered in a table of fixed size: one that is forgotten is only written twice.
const REMEMBERED_QUARTERS: usize = 1 << 18;

/// Its size where the system has no room for that, so that a run that ran out of memory can be saved.
const FEW_QUARTERS: usize = 1 << 12;

struct Writer<'a, W> {
    store: &'a Store,
    out: W,
    lines: u64,
    /// The line numbers of the nodes and of the leaves that have been written.
    numbers: [Memo<u64>; 2],
    /// Cells, and four times their line number plus their level.
    quarters: Vec<[u64; 2]>,
    /// Whether the smallest nodes hold states, or are pictures.
    has_states: bool,
}

impl<W: Write> Writer<'_, W> {
    fn square(&mut self, id: Id, level: Level) -> io::Result<u64> {
        let kind = usize::from(id.is_leaf());
        if let Some(number) = if id.is_empty() { Some(0) } else { self.numbers[kind].get(id) } {
            return Ok(number);
        }
        let (store, mut children) = (self.store, [0; 4]);
        if id.is_leaf() {
            for (child, quarter) in
                children.iter_mut().zip(store.layout().quarters(&store.leaf(id)))
            {
                *child = self.quarter(quarter, level - 1)?;
            }
        } else {
            for (child, square) in children.iter_mut().zip(store.children(id)) {
                *child = deeper(level, || self.square(square, level - 1))?;
            }
        }
        self.node(level, children)?;
        self.numbers[kind].insert(self.store, id, self.lines);
        Ok(self.lines)
    }

    #[inline]
    fn node(&mut self, level: Level, children: [u64; 4]) -> io::Result<()> {
        self.out.write_all(itoa::Buffer::new().format(level).as_bytes())?;
        for child in children {
            self.out.write_all(b" ")?;
            self.out.write_all(itoa::Buffer::new().format(child).as_bytes())?;
        }
        self.end_line()
    }

    /// The number of a square that is smaller than a leaf, or at level 0 its state.
    fn quarter(&mut self, cells: u64, level: Level) -> io::Result<u64> {
        let layout = self.store.layout();
        if cells == 0 {
            return Ok(0);
        }
        if level == 0 {
            return Ok(layout.state_in_quarter(cells).into());
        }
        let hash = cells.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.quarters.len().ilog2());
        // The same word is another square at each level.
        let slot = hash as usize ^ level as usize;
        let [known, number] = self.quarters[slot];
        if known == cells && number % 4 == u64::from(level) {
            return Ok(number / 4);
        }
        if self.has_states {
            let mut children = layout.split_quarter(level - 1, cells);
            for child in &mut children {
                *child = self.quarter(*child, level - 1)?;
            }
            self.node(level, children)?;
        } else {
            self.picture(cells)?;
        }
        self.quarters[slot] = [cells, self.lines * 4 + u64::from(level)];
        Ok(self.lines)
    }

    fn picture(&mut self, cells: u64) -> io::Result<()> {
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            let symbols: [u8; 8] =
                std::array::from_fn(|x| if row >> x & 1 == 0 { b'.' } else { b'*' });
            self.out.write_all(&symbols[..8 - row.leading_zeros() as usize])?;
            self.out.write_all(b"$")?;
        }
        self.end_line()
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.lines += 1;
        self.out.write_all(b"\n")
    }
}

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    writeln!(out, "[M2] (farlife)\n#R {}", saved.rule)?;
    if !saved.generation.is_zero() {
        writeln!(out, "#G {}", saved.generation)?;
    }
    saved.write_hash_lines(&mut out)?;
    embedded::write_hash_lines(saved.rule, &mut out)?;
    let has_room = saved.store.budget().system_has(REMEMBERED_QUARTERS * size_of::<[u64; 2]>());
    let quarters = vec![[0; 2]; if has_room { REMEMBERED_QUARTERS } else { FEW_QUARTERS }];
    let has_states = match saved.rule.family() {
        Family::TwoState(_) => false,
        Family::LargerThanLife(_) => saved.rule.states() > 2,
        // Golly's algorithms for these refuse pictures, even with two states.
        _ => true,
    };
    Writer { store: saved.store, out, lines: 0, numbers: Default::default(), quarters, has_states }
        .square(saved.tree.id(saved.store), saved.tree.level)?;
    Ok(warning(saved.rule).into_iter().collect())
}

fn warning(rule: &Rule) -> Option<String> {
    let why = match rule.family() {
        Family::LargerThanLife(_) => "Golly reads no macrocell under Larger than Life",
        _ if rule.alternates() => {
            "Golly reads macrocell only with HashLife, which cannot run this B0 rule"
        }
        _ => return embedded::hidden_from_golly(rule),
    };
    Some(format!("{why}; for Golly, save it as RLE"))
}
