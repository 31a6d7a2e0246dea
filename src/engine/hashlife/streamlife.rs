//! StreamLife, after Adam P. Goucher: Hashlife on two layers that hold ships flying opposite ways.
//!
//! Where two streams pass each other, Hashlife meets every pairing of their parts as a new square.
//! Here a pair of squares that provably cannot touch is advanced one layer at a time.

use super::stride::Layers;
use super::team::Rank;
use super::traffic::block_headings;
use super::worker::{Halt, Worker, pairs};
use crate::geometry::{Level, QUADRANTS};
use crate::store::{Full, Id, Question};
use crate::tree::deeper;

impl Worker<'_> {
    /// [`Self::advance`] for two layers. Only the pairs that may touch become jobs.
    pub(super) fn advance_pairs(&mut self, level: Level, squares: &mut [Id]) -> Result<(), Halt> {
        let (store, traffic, count) = (self.step.store, self.step.traffic, squares.len() / 2);
        self.learn_headings(level, squares)?;
        let mut places = self.scratch.spare_places.pop().unwrap_or_default();
        let [apart, together] = &mut places;
        apart.clear();
        together.clear();
        let lanes = self.scratch.lanes.of(store.epoch());
        for (at, (a, b)) in
            pairs(squares).enumerate().filter(|(_, (a, b))| !a.is_empty() || !b.is_empty())
        {
            if traffic.are_apart(store, lanes, (a, b), level) {
                apart.push(at)
            } else {
                together.push(at)
            }
        }
        let outcome = self.with_list(|worker, list| {
            let position = worker.position;
            if !apart.is_empty() {
                // Streams alone are soon advanced, however long the step.
                worker.position = if together.is_empty() { position } else { position.uncounted() };
                list.extend(apart.iter().flat_map(|&at| [squares[at], squares[count + at]]));
                worker.advance(Rank { level, layers: Layers::One }, list)?;
                for (&at, &[first, second]) in apart.iter().zip(list.as_chunks().0) {
                    (squares[at], squares[count + at]) = match (squares[at], squares[count + at]) {
                        (alone, Id::EMPTY) => traffic.sorted(alone, first),
                        (Id::EMPTY, alone) => traffic.sorted(alone, second),
                        _ => (first, second),
                    };
                }
            }
            worker.position = position;
            if !together.is_empty() {
                let question = worker.step.stride.question(worker.step.cone, Layers::Two, level);
                worker.scratch.keys.clear();
                worker.scratch.keys.extend(
                    together.iter().map(|&at| question.about(squares[at], squares[count + at])),
                );
                worker.intern(list)?;
                worker.answer(Rank { level, layers: Layers::Two }, list)?;
                list.iter().for_each(|&pair| store.prefetch_node(pair));
                for (&at, &pair) in together.iter().zip(list.iter()) {
                    [squares[at], squares[count + at], ..] = store.children(pair);
                }
            }
            Ok(())
        });
        self.scratch.spare_places.push(places);
        outcome
    }

    /// Replaces two layers of squares that may touch by one list of the pairs that they become.
    pub(super) fn evolve_pairs(&mut self, level: Level, squares: &mut Vec<Id>) -> Result<(), Halt> {
        if level == self.step.layout.block_level() {
            self.merge_and_sort(squares)?;
        } else {
            self.evolve(Rank { level, layers: Layers::Two }, squares)?;
        }
        self.scratch.keys.clear();
        self.scratch
            .keys
            .extend(pairs(squares).map(|(first, second)| Question::Pair.about(first, second)));
        Ok(self.intern(squares)?)
    }

    /// Advances the union of two layers of blocks, and puts each leaf in the layer of its heading.
    fn merge_and_sort(&mut self, blocks: &mut Vec<Id>) -> Result<(), Halt> {
        let (store, traffic, layout) = (self.step.store, self.step.traffic, self.step.layout);
        self.scratch.leaves.clear();
        self.scratch.leaves.extend(pairs(blocks).flat_map(|(a, b)| {
            let (a, b) = (store.block(a), store.block(b));
            QUADRANTS.map(|q| layout.union(&a[q], &b[q]))
        }));
        self.intern_leaves(blocks)?;
        self.scratch.keys.clear();
        self.scratch.keys.extend_from_slice(blocks.as_chunks().0);
        self.intern(blocks)?;
        self.learn_headings(layout.block_level(), blocks)?;
        self.with_list(|worker, leaves| {
            leaves.extend_from_slice(blocks);
            worker.advance(Rank { level: layout.block_level(), layers: Layers::One }, leaves)?;
            blocks
                .iter_mut()
                .zip(leaves.iter_mut())
                .for_each(|(first, second)| (*first, *second) = traffic.sorted(*first, *second));
            blocks.append(leaves);
            Ok(())
        })
    }

    #[inline(always)]
    fn learn_headings(&mut self, level: Level, squares: &[Id]) -> Result<(), Full> {
        match squares.iter().position(|&square| !self.step.traffic.knows(square)) {
            Some(first) => self.learn_new_headings(level, &squares[first..]),
            None => Ok(()),
        }
    }

    /// A square moves as all nine of its parts do. Its children alone dismiss most.
    fn learn_new_headings(&mut self, level: Level, squares: &[Id]) -> Result<(), Full> {
        let (store, traffic) = (self.step.store, self.step.traffic);
        let common =
            |parts: &[Id]| parts.iter().fold(0xff, |common, &part| common & traffic.headings(part));
        for chunk in squares.chunks(4 * self.step.chunk) {
            self.with_list(|worker, unknown| {
                unknown.extend(chunk.iter().filter(|&&square| !traffic.knows(square)));
                unknown.sort_unstable();
                unknown.dedup();
                if level == worker.step.layout.block_level() || unknown.is_empty() {
                    unknown.iter().for_each(|&block| {
                        let headings = block_headings(store, worker.step.kernel, block);
                        traffic.record(block, headings, headings == 0);
                    });
                    return Ok::<_, Full>(());
                }
                worker.with_list(|worker, parts| {
                    parts.extend(unknown.iter().flat_map(|&square| store.children(square)));
                    deeper(level, || worker.learn_headings(level - 1, parts))?;
                    unknown.retain(|&square| {
                        let moves = common(&store.children(square)) != 0;
                        if !moves {
                            let parts = store.children(square);
                            traffic.record(
                                square,
                                0,
                                parts.iter().any(|&part| traffic.is_cluttered(part)),
                            );
                        }
                        moves
                    });
                    if unknown.is_empty() {
                        return Ok(());
                    }
                    worker.split_in_nine(unknown, parts)?;
                    deeper(level, || worker.learn_headings(level - 1, parts))?;
                    unknown
                        .iter()
                        .zip(parts.chunks(9))
                        .for_each(|(&square, nine)| traffic.record(square, common(nine), false));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }
}
