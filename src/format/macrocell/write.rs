//! Writes macrocell files.

use crate::error::Result;
use crate::format::saved::Saved;
use crate::geometry::Level;
use crate::store::{Id, Store};
use crate::tree::{Memo, deeper};
use num_traits::Zero;
use std::io::{self, Write};

/// Pictures are remembered in a table of fixed size: one that is forgotten is only written twice.
const REMEMBERED_PICTURES: usize = 1 << 18;

/// Its size where the system has no room for that, so that a run that ran out of memory can be saved.
const FEW_PICTURES: usize = 1 << 12;

struct Writer<'a, W> {
    store: &'a Store,
    out: W,
    lines: u64,
    /// The line numbers of the nodes and of the leaves that have been written.
    numbers: [Memo<u64>; 2],
    pictures: Vec<[u64; 2]>,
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
                *child = self.picture(quarter)?;
            }
        } else {
            for (child, square) in children.iter_mut().zip(store.children(id)) {
                *child = deeper(level, || self.square(square, level - 1))?;
            }
        }
        self.out.write_all(itoa::Buffer::new().format(level).as_bytes())?;
        for child in children {
            self.out.write_all(b" ")?;
            self.out.write_all(itoa::Buffer::new().format(child).as_bytes())?;
        }
        self.end_line()?;
        self.numbers[kind].insert(self.store, id, self.lines);
        Ok(self.lines)
    }

    fn picture(&mut self, cells: u64) -> io::Result<u64> {
        let slot = (cells.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.pictures.len().ilog2()))
            as usize;
        if cells == 0 {
            return Ok(0);
        }
        if self.pictures[slot][0] != cells {
            for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
                let symbols: [u8; 8] =
                    std::array::from_fn(|x| if row >> x & 1 == 0 { b'.' } else { b'*' });
                self.out.write_all(&symbols[..8 - row.leading_zeros() as usize])?;
                self.out.write_all(b"$")?;
            }
            self.end_line()?;
            self.pictures[slot] = [cells, self.lines];
        }
        Ok(self.pictures[slot][1])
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
    let has_room = saved.store.budget().system_has(REMEMBERED_PICTURES * size_of::<[u64; 2]>());
    let pictures = vec![[0; 2]; if has_room { REMEMBERED_PICTURES } else { FEW_PICTURES }];
    Writer { store: saved.store, out, lines: 0, numbers: Default::default(), pictures }
        .square(saved.tree.id(saved.store), saved.tree.level)?;
    let warning = "Golly reads macrocell only with HashLife, which cannot run this B0 rule; for Golly, save it as RLE";
    Ok(saved.rule.alternates().then(|| warning.into()).into_iter().collect())
}
