//! Hashlife's recursion, over a list of squares at a time.
//!
//! It computes exactly the nodes that a depth-first recursion would, but each pass touches many
//! unrelated nodes, so the waits for memory overlap.

use super::stride::Layers;
use super::team::Rank;
use super::worker::{Halt, Worker};
use crate::geometry::{BLOCK_LEVEL, Level, Quad};
use crate::leaf::Leaf;
use crate::store::{Full, Id};

impl Worker<'_> {
    /// Computes and publishes the results of claimed jobs.
    pub(super) fn compute_chunk(&mut self, rank: Rank, jobs: &[Id]) -> Result<(), Halt> {
        self.with_list(|worker, squares| {
            squares.extend_from_slice(jobs);
            if !worker.is_direct(rank) {
                worker.unpack(rank.layers, squares);
            }
            match rank.layers {
                Layers::One if rank.level == BLOCK_LEVEL => worker.evolve_blocks(squares)?,
                Layers::One => worker.evolve(rank, squares)?,
                Layers::Two => worker.evolve_pairs(rank.level, squares)?,
            }
            jobs.iter()
                .zip(squares)
                .for_each(|(&job, result)| worker.step.store.node(job).set_result(*result));
            Ok(())
        })
    }

    fn evolve_blocks(&mut self, blocks: &mut Vec<Id>) -> Result<(), Full> {
        let store = self.step.store;
        blocks
            .iter()
            .flat_map(|&block| store.children(block))
            .for_each(|leaf| store.prefetch_leaf(leaf));
        self.kit.leaves.clear();
        let leaves: Vec<_> =
            blocks.iter().map(|&block| store.block(block).map(|leaf| *leaf)).collect();
        self.step.kernel.advance_blocks(&leaves, self.step.stride.pass(), &mut self.kit.leaves);
        self.intern_leaves(blocks)
    }

    /// Replaces each of `squares` by its later centre, whatever the store knows of it.
    pub(super) fn evolve(&mut self, rank: Rank, squares: &mut Vec<Id>) -> Result<(), Halt> {
        let below = Rank { level: rank.level - 1, ..rank };
        self.with_list(|worker, parts| {
            // 1. Nine overlapping squares of half the side, each advanced.
            worker.split_in_nine(squares, parts)?;
            worker.advance(below, parts)?;

            // 2. Four squares from those, advanced again, or only cut to size in a reduced step.
            worker.kit.keys.clear();
            worker.kit.keys.extend(parts.as_chunks().0.iter().flat_map(four_from_nine));
            if worker.step.stride.is_full_at(rank.level) {
                worker.intern(parts)?;
                if let Some(position) = worker.kit.trail.last_mut() {
                    position.second_stage = true;
                }
                worker.advance(below, parts)?;
            } else {
                worker.take_centres(below.level, parts)?;
            }

            // 3. The four joined.
            worker.kit.keys.clear();
            worker.kit.keys.extend_from_slice(parts.as_chunks().0);
            Ok(worker.intern(squares)?)
        })
    }

    /// Fills `nine` with the nine squares of half the side in each of `squares`, by rows.
    pub(super) fn split_in_nine(&mut self, squares: &[Id], nine: &mut Vec<Id>) -> Result<(), Full> {
        let store = self.step.store;
        squares
            .iter()
            .flat_map(|&square| store.children(square))
            .for_each(|child| store.prefetch_node(child));
        self.kit.keys.clear();
        self.kit.keys.extend(squares.iter().flat_map(|&square| {
            let [nw, ne, sw, se] = store.children(square);
            let [nw, ne, sw, se] =
                [store.children(nw), store.children(ne), store.children(sw), store.children(se)];
            [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]
        }));
        self.with_list(|worker, between| {
            worker.intern(between)?;
            nine.clear();
            nine.extend(squares.iter().zip(between.as_chunks().0).flat_map(
                |(&square, &[n, w, c, e, s])| {
                    let [nw, ne, sw, se] = store.children(square);
                    [nw, n, ne, w, c, e, sw, s, se]
                },
            ));
            Ok(())
        })
    }

    /// Replaces `parts` by the centres of the squares of `level` whose children are in the keys.
    fn take_centres(&mut self, level: Level, parts: &mut Vec<Id>) -> Result<(), Full> {
        let store = self.step.store;
        if level == BLOCK_LEVEL {
            parts.iter().for_each(|&leaf| store.prefetch_leaf(leaf));
            self.kit.leaves.clear();
            self.kit.leaves.extend(
                self.kit.keys.iter().map(|key| Leaf::centre(key.map(|leaf| store.leaf(leaf)))),
            );
            return self.intern_leaves(parts);
        }
        parts.iter().for_each(|&node| store.prefetch_node(node));
        for key in &mut self.kit.keys {
            *key = [0, 1, 2, 3].map(|q| store.children(key[q])[3 - q]);
        }
        self.intern(parts)
    }
}

#[inline(always)]
fn four_from_nine(&[nw, n, ne, w, c, e, sw, s, se]: &[Id; 9]) -> Quad<Quad<Id>> {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}
