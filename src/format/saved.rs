//! What a file is to hold, and the views of it that writers need.

use super::notes::{Notes, Subject};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::Tree;
use num_bigint::BigUint;
use num_traits::Zero;
use std::io::{self, Write};

pub(crate) struct Saved<'a> {
    pub store: &'a Store,
    pub tree: Tree,
    pub rule: &'a Rule,
    pub generation: &'a BigUint,
    pub notes: &'a Notes,
}

impl Saved<'_> {
    pub(super) fn population(&self) -> BigUint {
        self.tree.population(self.store)
    }

    /// Writes the notes as the `#` lines of RLE and macrocell.
    pub(super) fn write_hash_lines(&self, out: &mut impl Write) -> io::Result<()> {
        self.notes.write_hash_lines(out, || Subject {
            rule: self.rule.clone(),
            generation: self.generation.clone(),
            population: self.population(),
        })
    }

    /// The warning for a format that has no generation, and perhaps no rule or position.
    pub(super) fn lost(&self, format: &str, drops_rule: bool, drops_position: bool) -> Vec<String> {
        let mut losses = Vec::new();
        if drops_rule && *self.rule != Rule::default() {
            losses.push(format!("the rule {}", self.rule));
        }
        if drops_position {
            losses.push("the position".into());
        }
        if !self.generation.is_zero() {
            losses.push("the generation".into());
        }
        if losses.is_empty() {
            return Vec::new();
        }
        vec![format!("{format} cannot hold {}; RLE and macrocell can", losses.join(" or "))]
    }

    /// Refuses a cell that a format with two states cannot hold.
    pub(super) fn check_two_states(&self, format: &str) -> Result<()> {
        let states = if self.rule.states() > 2 { self.tree.states(self.store) } else { Vec::new() };
        match states.iter().find(|&&state| state > 1) {
            Some(state) => Err(Error::unsupported(format!(
                "{format} has only dead and live cells, and a cell has state {state}; save it as RLE, macrocell (.mc) or MCell (.mcl)"
            ))),
            None => Ok(()),
        }
    }

    /// Refuses a file whose size, which is about `bytes`, is out of all proportion.
    pub(super) fn check_size(&self, format: &str, bytes: BigUint) -> Result<()> {
        if bytes > self.store.budget().limit().max(64 << 20).into() {
            let message = format!(
                "as {format}, the pattern would be larger than the memory limit; save it as macrocell (.mc), or crop it"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// The bounding box, if the cells can be listed.
    pub(super) fn flat_bounds(&self, format: &str) -> Result<Option<Rect>> {
        let bounds = self.tree.bounding_box(self.store);
        if bounds.as_ref().is_some_and(|bounds| !bounds.is_flat()) {
            return Err(Error::limit(format!(
                "{format} holds patterns up to 2^62 cells across; save this one as macrocell (.mc), or crop it"
            )));
        }
        self.check_size(
            format,
            BigUint::from(self.tree.occupied(self.store, self.store.layout().leaf_level()))
                * size_of::<Leaf>(),
        )?;
        Ok(bounds)
    }

    /// Calls `emit` with the x, y, length and state of each longest run, relative to the corner of `bounds`.
    pub(super) fn for_each_run(
        &self,
        bounds: &Rect,
        emit: impl FnMut(u64, u64, u64, u8) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.store.layout() {
            // The largest files have two states, and gain by constants here.
            Layout::Bits => self.for_each_run_in(Layout::Bits, bounds, emit),
            layout => self.for_each_run_in(layout, bounds, emit),
        }
    }

    #[inline(always)]
    fn for_each_run_in(
        &self,
        layout: Layout,
        bounds: &Rect,
        mut emit: impl FnMut(u64, u64, u64, u8) -> io::Result<()>,
    ) -> io::Result<()> {
        for strip in self.tree.strips(self.store, layout.leaf_level(), &bounds.corner()) {
            for row in 0..layout.leaf_side() {
                let (y, mut open, mut open_state) = ((strip.y + row as i64) as u64, 0..0, 1);
                for &(left, leaf) in &strip.squares {
                    let leaf = self.store.leaf(leaf);
                    let mut cells = layout.live_row(&leaf, row);
                    while cells != 0 {
                        let start = cells.trailing_zeros();
                        let (end, state) = match layout {
                            Layout::Bits => (start + (cells >> start).trailing_ones(), 1),
                            _ => (start + 1, layout.state(&leaf, start as usize, row)),
                        };
                        cells &= u64::MAX << end;
                        let run = (left + i64::from(start)) as u64..(left + i64::from(end)) as u64;
                        if run.start != open.end || state != open_state {
                            if !open.is_empty() {
                                emit(open.start, y, open.end - open.start, open_state)?;
                            }
                            (open.start, open_state) = (run.start, state);
                        }
                        open.end = run.end;
                    }
                }
                if !open.is_empty() {
                    emit(open.start, y, open.end - open.start, open_state)?;
                }
            }
        }
        Ok(())
    }
}
