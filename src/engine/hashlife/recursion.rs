//! Hashlife's recursion, over a list of squares at a time.
//!
//! It computes exactly the nodes that a depth-first recursion would, but each pass touches many
//! unrelated nodes, so the waits for memory overlap.

use super::stride::Layers;
use super::team::Rank;
use super::worker::{Halt, Worker};
use crate::geometry::{Level, NE, NW, QUADRANTS, Quad, SE, SW, opposite};
use crate::store::{Full, Id};

/// The kernel takes this many squares at a time, so that their leaves stay in the nearest cache.
const GATHERED: usize = 16;

impl Worker<'_> {
    /// Computes and publishes the results of claimed jobs.
    pub(super) fn compute_chunk(&mut self, rank: Rank, jobs: &[Id]) -> Result<(), Halt> {
        self.with_list(|worker, squares| {
            squares.extend_from_slice(jobs);
            if !worker.is_direct(rank) {
                worker.unpack(rank.layers, squares);
            }
            match rank.layers {
                Layers::One if rank.level <= worker.step.base_level => {
                    worker.evolve_in_kernel(rank.level, squares)?
                }
                Layers::One => worker.evolve(rank, squares)?,
                Layers::Two => worker.evolve_pairs(rank.level, squares)?,
            }
            let nodes = worker.step.store.nodes();
            jobs.iter().zip(squares).for_each(|(&job, result)| nodes.get(job).set_result(*result));
            Ok(())
        })
    }

    /// The base case, for blocks or for squares of four blocks.
    fn evolve_in_kernel(&mut self, level: Level, squares: &mut Vec<Id>) -> Result<(), Full> {
        let (store, kernel) = (self.step.store, self.step.kernel);
        let pass = self.step.stride.pass(self.step.cone, level);
        if !kernel.is_two_state() {
            return self.evolve_leaves(level, pass.generations, squares);
        }
        let children = || squares.iter().flat_map(|&square| store.children(square));
        let (gathered, centres) = (&mut self.scratch.squares, &mut self.scratch.leaves);
        centres.clear();
        if level == self.step.layout.block_level() {
            children().for_each(|leaf| store.prefetch_leaf(leaf));
            for &block in squares.iter() {
                kernel.advance_blocks(&[store.block(block)], pass, centres);
            }
            return self.intern_leaves(squares);
        }
        children().for_each(|block| store.prefetch_node(block));
        children()
            .flat_map(|block| store.children(block))
            .for_each(|leaf| store.prefetch_leaf(leaf));
        for some in squares.chunks(GATHERED) {
            gathered.clear();
            gathered.extend(
                some.iter().map(|&square| store.children(square).map(|id| store.block(id))),
            );
            kernel.advance_squares(gathered, pass, centres);
        }
        self.intern_leaves(squares)?;
        self.join_fours(squares)
    }

    /// The base case for squares of any level: down to their leaves, and up again from those of their centres.
    fn evolve_leaves(
        &mut self,
        level: Level,
        generations: u8,
        squares: &mut Vec<Id>,
    ) -> Result<(), Full> {
        let (store, height) = (self.step.store, level - self.step.layout.leaf_level());
        for above_leaves in (0..height).rev() {
            self.scratch.keys.clear();
            self.scratch.keys.extend(squares.iter().map(|&square| store.children(square)));
            squares.clear();
            squares.extend_from_slice(self.scratch.keys.as_flattened());
            match above_leaves {
                0 => squares.iter().for_each(|&leaf| store.prefetch_leaf(leaf)),
                _ => squares.iter().for_each(|&node| store.prefetch_node(node)),
            }
        }
        let (gathered, centres) = (&mut self.scratch.gathered, &mut self.scratch.leaves);
        centres.clear();
        for leaves in squares.chunks(GATHERED << (2 * height)) {
            gathered.clear();
            gathered.extend(leaves.iter().map(|&leaf| store.leaf(leaf)));
            self.step.kernel.advance_leaves(1 << height, gathered, generations, centres);
        }
        self.intern_leaves(squares)?;
        (1..height).try_for_each(|_| self.join_fours(squares))
    }

    /// Replaces each four of `squares` by their parent.
    #[inline]
    fn join_fours(&mut self, squares: &mut Vec<Id>) -> Result<(), Full> {
        self.scratch.keys.clear();
        self.scratch.keys.extend_from_slice(squares.as_chunks().0);
        self.intern(squares)
    }

    /// Replaces each of `squares` by its later centre, whatever the store knows of it.
    pub(super) fn evolve(&mut self, rank: Rank, squares: &mut Vec<Id>) -> Result<(), Halt> {
        let below = Rank { level: rank.level - 1, ..rank };
        let is_full = self.step.stride.is_full_at(self.step.cone, rank.level);
        let stages = if is_full {
            self.position.of_stages(self.step.cone, rank.level)
        } else {
            [self.position; 2]
        };
        self.with_list(|worker, parts| {
            // 1. Nine overlapping squares of half the side, each advanced.
            worker.position = stages[0];
            worker.split_in_nine(squares, parts)?;
            worker.advance(below, parts)?;

            // 2. Four squares from those, advanced again, or only cut to size in a reduced step.
            worker.scratch.keys.clear();
            worker.scratch.keys.extend(parts.as_chunks().0.iter().flat_map(four_from_nine));
            if is_full {
                worker.position = stages[1];
                worker.intern(parts)?;
                worker.advance(below, parts)?;
            } else {
                worker.take_centres(below.level, parts)?;
            }

            // 3. The four joined.
            worker.scratch.keys.clear();
            worker.scratch.keys.extend_from_slice(parts.as_chunks().0);
            Ok(worker.intern(squares)?)
        })
    }

    /// Fills `nine` with the nine squares of half the side in each of `squares`, by rows.
    pub(super) fn split_in_nine(&mut self, squares: &[Id], nine: &mut Vec<Id>) -> Result<(), Full> {
        let nodes = self.step.store.nodes();
        squares
            .iter()
            .flat_map(|&square| nodes.children(square))
            .for_each(|child| nodes.prefetch(child));
        self.scratch.keys.clear();
        self.scratch.keys.extend(squares.iter().flat_map(|&square| {
            let [nw, ne, sw, se] = nodes.children(square);
            let [nw, ne, sw, se] =
                [nodes.children(nw), nodes.children(ne), nodes.children(sw), nodes.children(se)];
            [
                [nw[NE], ne[NW], nw[SE], ne[SW]],
                [nw[SW], nw[SE], sw[NW], sw[NE]],
                [nw[SE], ne[SW], sw[NE], se[NW]],
                [ne[SW], ne[SE], se[NW], se[NE]],
                [sw[NE], se[NW], sw[SE], se[SW]],
            ]
        }));
        self.with_list(|worker, between| {
            worker.intern(between)?;
            nine.clear();
            nine.extend(squares.iter().zip(between.as_chunks().0).flat_map(
                |(&square, &[n, w, c, e, s])| {
                    let [nw, ne, sw, se] = nodes.children(square);
                    [nw, n, ne, w, c, e, sw, s, se]
                },
            ));
            Ok(())
        })
    }

    /// Replaces `parts` by the centres of the squares of `level` whose children are in the keys.
    fn take_centres(&mut self, level: Level, parts: &mut Vec<Id>) -> Result<(), Full> {
        let (store, layout) = (self.step.store, self.step.layout);
        if level == layout.block_level() {
            parts.iter().for_each(|&leaf| store.prefetch_leaf(leaf));
            self.scratch.leaves.clear();
            self.scratch.leaves.extend(
                self.scratch
                    .keys
                    .iter()
                    .map(|key| layout.centre(&key.map(|leaf| store.leaf(leaf)))),
            );
            return self.intern_leaves(parts);
        }
        parts.iter().for_each(|&node| store.prefetch_node(node));
        for key in &mut self.scratch.keys {
            *key = QUADRANTS.map(|q| store.node(key[q]).child(opposite(q)));
        }
        self.intern(parts)
    }
}

#[inline(always)]
fn four_from_nine(&[nw, n, ne, w, c, e, sw, s, se]: &[Id; 9]) -> Quad<Quad<Id>> {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
