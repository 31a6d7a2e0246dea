//! Whether two trees hold the same cells, even in different stores.

use super::{Memo, Tree, deeper};
use crate::geometry::Level;
use crate::store::{Id, Store};

struct Equality<'a> {
    stores: [&'a Store; 2],
    /// For a node of the first store, the one of the second that has its cells.
    twins: Memo<Id>,
}

impl Equality<'_> {
    fn holds(&mut self, a: Id, b: Id, level: Level) -> bool {
        let [first, second] = self.stores;
        if a.is_empty() || b.is_empty() {
            return a == b;
        }
        if level == first.layout().leaf_level() {
            return first.leaf(a) == second.leaf(b);
        }
        if let Some(twin) = self.twins.get(a) {
            return twin == b;
        }
        // The first difference ends the whole walk, so a wrong pair is never looked up.
        self.twins.insert(first, a, b);
        let mut pairs = first.children(a).into_iter().zip(second.children(b));
        deeper(level, || pairs.all(|(a, b)| self.holds(a, b, level - 1)))
    }
}

impl Tree {
    /// `other` is in the store `others`, which must have the same layout.
    pub fn equals(self, store: &Store, other: Self, others: &Store) -> bool {
        if std::ptr::eq(store, others) {
            return self == other;
        }
        assert_eq!(store.layout(), others.layout());
        let mut equality = Equality { stores: [store, others], twins: Memo::default() };
        self.level == other.level && equality.holds(self.id(store), other.id(others), self.level)
    }
}
