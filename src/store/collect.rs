//! The collector: marks what is worth keeping, then slides it to the front of the arenas.
//!
//! Sliding keeps the order of creation, so an id is also an age.

use super::{Id, Node, Store};
use crate::leaf::set_bits;
use std::mem;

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

const WORDS_BETWEEN_POLLS: usize = 1 << 10;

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
        let running =
            |before: &mut u32, word: &u64| Some(mem::replace(before, *before + word.count_ones()));
        self.ranks = self.words.iter().scan(0, running).collect();
    }

    #[inline]
    fn rank(&self, position: usize) -> u32 {
        self.ranks[position / 64]
            + (self.words[position / 64] & ((1 << (position % 64)) - 1)).count_ones()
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

    #[inline]
    fn renumber(&self, node: &mut Node) {
        let arity = node.arity();
        node.children[..arity].iter_mut().for_each(|child| *child = self.renumbered(*child));
        let result = Some(node.result()).filter(|&result| result.is_known() && self.has(result));
        node.set_result(result.map_or(Id::UNKNOWN, |result| self.renumbered(result)));
    }
}

impl Store {
    /// Frees memory, keeping as much of `most` as leaves room to work, and says what it kept.
    ///
    /// `frontier` lists the nodes and jobs of an interrupted step. Every id but those in pins is
    /// stale afterwards. Gives up, with `None` and a valid store, once `stop` says so; the store
    /// may then have lost its results.
    pub fn collect(
        &mut self,
        most: Kept,
        frontier: &[Id],
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Kept> {
        let must_drop_results = match self.choose(most, frontier, stop) {
            // A caller who always stops this soon would otherwise never get room.
            None => mem::replace(&mut self.gave_up_marking, true),
            Some((kept, survivors, pinned)) => {
                self.gave_up_marking = false;
                if self.sweep(survivors, pinned.as_ref(), stop) {
                    return self.finish_index(stop).then_some(kept);
                }
                true
            }
        };
        if must_drop_results {
            self.keep_only_pinned();
        }
        None
    }

    /// Drops every result and all garbage. It cannot be stopped.
    pub fn keep_only_pinned(&mut self) {
        self.collect(Kept::Pinned, &[], &mut || false);
    }

    /// What to keep, and the pinned part of it if the sweep will be long enough to need stopping.
    fn choose(
        &self,
        most: Kept,
        frontier: &[Id],
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<(Kept, Survivors, Option<Survivors>)> {
        let ladder = [(Kept::Recent, 0.6), (Kept::Results, 0.6), (Kept::Frontier, 0.75)];
        for (kept, share) in ladder.into_iter().filter(|&(kept, _)| kept >= most) {
            let survivors = self.mark(kept, frontier, stop)?;
            if self.headroom(survivors.0.each_ref().map(Marks::count)) * share >= 1.0 {
                let pinned =
                    if self.is_large() { Some(self.mark(Kept::Pinned, &[], stop)?) } else { None };
                return Some((kept, survivors, pinned));
            }
        }
        Some((Kept::Pinned, self.mark(Kept::Pinned, &[], stop)?, None))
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

    /// Once `stop` says so it moves only the `pinned`, which leaves rubbish among them, and returns false.
    fn sweep(
        &mut self,
        mut survivors: Survivors,
        pinned: Option<&Survivors>,
        stop: &mut dyn FnMut() -> bool,
    ) -> bool {
        survivors.0.iter_mut().for_each(Marks::rank_all);
        let mut after_stop: Option<&Survivors> = None;
        for (table, marks) in survivors.0.iter().enumerate() {
            for at in 0..marks.words.len() {
                if at % WORDS_BETWEEN_POLLS == 0 && after_stop.is_none() {
                    after_stop = pinned.filter(|_| stop());
                }
                let moving = after_stop.unwrap_or(&survivors).0[table].words[at];
                for from in set_bits(moving).map(|bit| at * 64 + bit as usize) {
                    let to = marks.rank(from) as usize;
                    if table == 0 {
                        survivors.renumber(self.nodes.slide(from, to));
                    } else {
                        self.leaves.slide(from, to);
                    }
                }
            }
        }
        self.nodes.cut_to(survivors.0[0].count());
        self.leaves.cut_to(survivors.0[1].count());
        self.roots.live().iter().for_each(|pin| pin.renumber(survivors.renumbered(pin.id())));
        self.collections += 1;
        after_stop.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::leaf::Leaf;

    #[test]
    fn a_sweep_that_is_stopped_keeps_the_pinned_squares() {
        let leaf = |n: u32| Leaf(std::array::from_fn(|row| (n >> (row % 2 * 16)) as u16));
        let add_square = |store: &mut Store, n| {
            let leaf = store.add_leaf(&leaf(n)).unwrap();
            store.join([leaf, Id::EMPTY, Id::EMPTY, leaf]).unwrap()
        };
        for polls in 0..4 {
            let (mut store, mut pins) = (Store::new(1 << 30), Vec::new());
            for n in 1..100_000 {
                let square = add_square(&mut store, n);
                pins.extend((n % 999 == 0).then(|| (n, store.pin(square))));
            }
            let [recent, pinned] = [Kept::Recent, Kept::Pinned]
                .map(|kept| store.mark(kept, &[], &mut || false).unwrap());
            let mut asked = 0..;
            assert!(!store.sweep(recent, Some(&pinned), &mut || asked.next() == Some(polls)));
            store.keep_only_pinned();
            assert_eq!(store.lens(), [pins.len() + 1; 2]);
            for (n, pin) in pins {
                assert_eq!(add_square(&mut store, n), pin.id());
            }
        }
    }

    #[test]
    fn collections_that_are_always_stopped_still_make_room() {
        let mut store = Store::new(1 << 30);
        let mut square = store.add_leaf(&Leaf([1; 16])).unwrap();
        for _ in 0..300_000 {
            square = store.join([square; 4]).unwrap();
        }
        for has_room in [false, true] {
            assert_eq!(store.collect(Kept::Recent, &[], &mut || true), None);
            assert_eq!(store.lens() == [1, 1], has_room);
        }
    }
}
