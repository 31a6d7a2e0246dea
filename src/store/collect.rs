//! The collector: marks what is worth keeping, then slides it to the front of the arenas.
//!
//! Sliding keeps the order of creation, so an id is also an age.

use super::{Id, Store};
use crate::leaf::set_bits;

/// What a collection keeps, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kept {
    /// The youngest nodes, as well as all below.
    Recent,
    /// Every result of every square that is kept.
    Results,
    /// The interrupted step's squares with their own results.
    Frontier,
    /// The pinned patterns alone.
    Pinned,
}

/// The share of the nodes that count as recent.
const RECENT_DIVISOR: usize = 4;

struct Marks {
    words: Vec<u64>,
    /// The marks before each word, once they are final.
    ranks: Vec<u32>,
}

impl Marks {
    fn new(len: usize) -> Self {
        let mut words = vec![0; len.div_ceil(64)];
        words[0] = 1;
        Self { words, ranks: Vec::new() }
    }

    #[inline]
    fn has(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 != 0
    }

    #[inline]
    fn set(&mut self, position: usize) {
        self.words[position / 64] |= 1 << (position % 64);
    }

    fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn rank_all(&mut self) {
        let running = |before: &mut u32, word: &u64| {
            Some(std::mem::replace(before, *before + word.count_ones()))
        };
        self.ranks = self.words.iter().scan(0, running).collect();
    }

    #[inline]
    fn rank(&self, position: usize) -> u32 {
        self.ranks[position / 64]
            + (self.words[position / 64] & ((1 << (position % 64)) - 1)).count_ones()
    }

    fn positions(&self) -> impl Iterator<Item = usize> {
        self.words
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| set_bits(word).map(move |bit| at * 64 + bit as usize))
    }
}

/// The marks of the nodes, then of the leaves.
struct Survivors([Marks; 2]);

impl Survivors {
    #[inline]
    fn has(&self, id: Id) -> bool {
        self.0[usize::from(id.is_leaf())].has(id.position())
    }

    #[inline]
    fn add(&mut self, id: Id) {
        self.0[usize::from(id.is_leaf())].set(id.position());
    }

    #[inline]
    fn renumbered(&self, id: Id) -> Id {
        Id(self.0[usize::from(id.is_leaf())].rank(id.position()) | id.0 & Id::LEAF_BIT)
    }
}

impl Store {
    /// Frees memory, keeping as much of `most` as leaves room to work, and says what it kept.
    ///
    /// `frontier` lists the nodes and jobs of an interrupted step. Every id but those in pins is
    /// stale afterwards. Gives up, with `None` and a valid store, once `stop` says so.
    pub fn collect(
        &mut self,
        most: Kept,
        frontier: &[Id],
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Kept> {
        let ladder = [
            (Kept::Recent, 0.6),
            (Kept::Results, 0.6),
            (Kept::Frontier, 0.75),
            (Kept::Pinned, f64::INFINITY),
        ];
        for (kept, share) in ladder.into_iter().filter(|&(kept, _)| kept >= most) {
            let survivors = self.mark(kept, frontier, stop)?;
            let counts = survivors.0.each_ref().map(Marks::count);
            if self.headroom(counts) * share >= 1.0 || kept == Kept::Pinned {
                self.sweep(survivors);
                return self.finish_index(stop).then_some(kept);
            }
        }
        unreachable!("the last rung is always taken")
    }

    /// Children are nearly always older than their parents, so one descending pass over the arena
    /// finds most of what is reachable, in the order that memory is fastest.
    fn mark(
        &self,
        kept: Kept,
        frontier: &[Id],
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Survivors> {
        let len = self.nodes.len();
        let mut survivors = Survivors([Marks::new(len), Marks::new(self.leaves.len())]);
        self.roots.live().iter().for_each(|pin| survivors.add(pin.id()));
        for &id in frontier.iter().filter(|_| kept <= Kept::Frontier) {
            survivors.add(id);
            let result = self.node(id).result();
            survivors.add(if result.is_known() { result } else { id });
        }
        if kept == Kept::Recent {
            (len - len / RECENT_DIVISOR..len).for_each(|position| survivors.0[0].set(position));
        }
        let mut passed_already = Vec::new();
        for position in (1..len).rev() {
            if position % (1 << 18) == 0 && stop() {
                return None;
            }
            let mut next = survivors.0[0].has(position).then_some(position);
            while let Some(parent) = next {
                let node = self.nodes.get(parent);
                let result =
                    Some(node.result()).filter(|result| kept <= Kept::Results && result.is_known());
                for id in node.children[..node.arity()].iter().copied().chain(result) {
                    if !id.is_leaf() && id.position() > position && !survivors.has(id) {
                        passed_already.push(id.position());
                    }
                    survivors.add(id);
                }
                next = passed_already.pop();
            }
        }
        Some(survivors)
    }

    fn sweep(&mut self, mut survivors: Survivors) {
        survivors.0.iter_mut().for_each(Marks::rank_all);
        self.leaves.compact(survivors.0[1].positions(), |_| {});
        self.nodes.compact(survivors.0[0].positions(), |node| {
            let arity = node.arity();
            node.children[..arity]
                .iter_mut()
                .for_each(|child| *child = survivors.renumbered(*child));
            let result =
                Some(node.result()).filter(|&result| result.is_known() && survivors.has(result));
            node.set_result(result.map_or(Id::UNKNOWN, |result| survivors.renumbered(result)));
        });
        self.roots.live().iter().for_each(|pin| pin.renumber(survivors.renumbered(pin.id())));
        self.collections += 1;
    }
}
