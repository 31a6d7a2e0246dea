//! The collector: marks what is worth keeping, then slides it to the front of the arenas.
//!
//! Sliding keeps the order of creation, so an id is also an age.

use super::entry::Node;
use super::id::{Epoch, Id};
use super::marks::Marks;
use super::roots::Handle;
use super::tables::{Sizes, Tables};
use crate::bits::set_bits;

/// What a collection keeps, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kept {
    /// The old nodes that are still in use and the very youngest, with their results, and the frontier.
    Reused,
    /// The frontier and the patterns, with every result of every square that is kept.
    Results,
    /// The interrupted step's squares with their own results.
    Frontier,
    /// The patterns that have roots, alone.
    Roots,
}

/// What is tried in turn, each with the load above which it leaves too little room to work.
const CHOICES: [(Kept, f64); 3] =
    [(Kept::Reused, 0.75), (Kept::Results, 0.6), (Kept::Frontier, 0.75)];

/// One node in this many is young enough to be kept without having been used again.
const RECENT_DIVISOR: usize = 32;

const WORDS_BETWEEN_POLLS: usize = 1 << 10;

/// Says whether the collection must end as soon as it can.
pub(crate) type Stop<'a> = &'a mut dyn FnMut() -> bool;

pub(super) struct Survivors {
    nodes: Marks,
    leaves: Marks,
}

impl Survivors {
    #[inline]
    fn marks(&self, of_leaves: bool) -> &Marks {
        if of_leaves { &self.leaves } else { &self.nodes }
    }

    #[inline]
    fn has(&self, id: Id) -> bool {
        self.marks(id.is_leaf()).has(id.position())
    }

    #[inline]
    fn add(&mut self, id: Id) {
        if id.is_leaf() { &mut self.leaves } else { &mut self.nodes }.set(id.position());
    }

    fn count(&self) -> Sizes {
        Sizes { nodes: self.nodes.count(), leaves: self.leaves.count() }
    }

    #[inline]
    fn renumbered(&self, id: Id) -> Id {
        Id(self.marks(id.is_leaf()).rank(id.position()) | id.0 & Id::LEAF_BIT)
    }

    #[inline]
    fn renumber(&self, node: &mut Node) {
        for quadrant in 0..node.arity() {
            node.set_child(quadrant, self.renumbered(node.child(quadrant)));
        }
        let result = Some(node.result()).filter(|&result| result.is_known() && self.has(result));
        node.set_result(result.map_or(Id::UNKNOWN, |result| self.renumbered(result)));
    }
}

/// One collection.
pub(super) struct Collector<'a> {
    pub tables: &'a mut Tables,
    pub roots: Vec<Handle>,
    /// The nodes and jobs of an interrupted step.
    pub frontier: &'a [Id],
    pub stop: Stop<'a>,
}

impl Collector<'_> {
    /// Marks as much of `most` as leaves room to work, unless it is stopped first.
    pub fn choose(&mut self, most: Kept) -> Option<(Kept, Survivors)> {
        for (kept, max_load) in CHOICES.into_iter().filter(|&(kept, _)| kept >= most) {
            let survivors = self.mark(kept)?;
            if self.tables.load(survivors.count()) <= max_load {
                return Some((kept, survivors));
            }
        }
        Some((Kept::Roots, self.mark(Kept::Roots)?))
    }

    /// Children are nearly always older than their parents, so one descending pass over the arena
    /// finds most of what is reachable, in the order that memory is fastest.
    pub fn mark(&mut self, kept: Kept) -> Option<Survivors> {
        let (nodes, lens) = (&self.tables.nodes, self.tables.lens());
        let mut survivors =
            Survivors { nodes: Marks::new(lens.nodes), leaves: Marks::new(lens.leaves) };
        self.roots.iter().for_each(|root| survivors.add(root.id()));
        for &id in self.frontier.iter().filter(|_| kept <= Kept::Frontier) {
            survivors.add(id);
            let result = nodes.get(id.position()).result();
            survivors.add(if result.is_known() { result } else { id });
        }
        // Where there are seeds, only they keep their results.
        let seeds = (kept == Kept::Reused).then(|| {
            self.tables.reuse.add_to(&mut survivors.nodes);
            (lens.nodes - lens.nodes / RECENT_DIVISOR..lens.nodes)
                .for_each(|young| survivors.nodes.set(young));
            survivors.nodes.clone()
        });
        let keeps_result =
            |node| kept <= Kept::Results && seeds.as_ref().is_none_or(|seeds| seeds.has(node));
        let mut passed_already = Vec::new();
        for position in (1..lens.nodes).rev() {
            if position % (1 << 18) == 0 && (self.stop)() {
                return None;
            }
            let mut next = survivors.nodes.has(position).then_some(position);
            while let Some(parent) = next {
                let node = nodes.get(parent);
                let result =
                    Some(node.result()).filter(|result| keeps_result(parent) && result.is_known());
                for id in node.children().into_iter().take(node.arity()).chain(result) {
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

    /// Moves the survivors to their new positions, and gives the roots their ids in `epoch`.
    ///
    /// Given the `rooted` part of them, it can be stopped. It then moves only that part, and returns
    /// false: the positions of the others hold stale entries, which only a collection of all but
    /// the roots makes safe.
    pub fn sweep(
        &mut self,
        mut survivors: Survivors,
        rooted: Option<&Survivors>,
        epoch: Epoch,
    ) -> bool {
        survivors.nodes.rank_all();
        survivors.leaves.rank_all();
        let mut after_stop: Option<&Survivors> = None;
        for is_leaves in [false, true] {
            for at in 0..survivors.marks(is_leaves).words().len() {
                if at % WORDS_BETWEEN_POLLS == 0 && after_stop.is_none() {
                    after_stop = rooted.filter(|_| (self.stop)());
                }
                let moving = after_stop.unwrap_or(&survivors).marks(is_leaves).words()[at];
                for from in set_bits(moving).map(|bit| at * 64 + bit as usize) {
                    if is_leaves {
                        self.tables.leaves.slide(from, survivors.leaves.rank(from) as usize);
                    } else {
                        let to = survivors.nodes.rank(from) as usize;
                        survivors.renumber(self.tables.nodes.slide(from, to));
                    }
                }
            }
        }
        let count = survivors.count();
        self.tables.nodes.cut_to(count.nodes);
        self.tables.leaves.cut_to(count.leaves);
        self.tables.reuse.age(&survivors.nodes);
        self.roots.iter().for_each(|root| root.renumber(survivors.renumbered(root.id()), epoch));
        after_stop.is_none()
    }
}
