//! Joins rows of leaves, given from the top, into a tree, holding one row of squares a level.

use super::{MIN_LEVEL, Tree};
use crate::geometry::{Level, Point, Quad};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store};
use std::ops::Range;

/// Keys are interned this many at a time.
const BATCH: usize = 512;

/// The same square in adjacent columns, so that a very long run of cells stays small.
#[derive(Clone)]
struct Span {
    columns: Range<u64>,
    id: Id,
}

struct Row {
    y: u64,
    spans: Vec<Span>,
}

/// Positions are counted in leaves from the corner of a square that covers all of them.
#[derive(Default)]
pub(super) struct Joiner {
    /// For each level from the leaves up, a row that may yet get a partner below it.
    waiting: Vec<Option<Row>>,
}

impl Joiner {
    /// Rows must come from the top, and their leaves from the left.
    pub fn push(
        &mut self,
        store: &mut Store,
        y: u64,
        leaves: impl Iterator<Item = (Range<u64>, Leaf)>,
    ) -> Result<(), Full> {
        let spans = intern_spans(leaves, |keys, ids| store.add_leaves(keys, ids))?;
        self.place(store, 0, Row { y, spans })
    }

    /// [`Self::push`] for leaves of one column each, which is faster.
    pub fn push_leaves(
        &mut self,
        store: &mut Store,
        y: u64,
        columns: &[u64],
        leaves: &[Leaf],
    ) -> Result<(), Full> {
        let mut ids = Vec::new();
        store.add_leaves(leaves, &mut ids)?;
        let spans =
            columns.iter().zip(ids).map(|(&column, id)| Span { columns: column..column + 1, id });
        self.place(store, 0, Row { y, spans: spans.collect() })
    }

    fn place(&mut self, store: &mut Store, height: usize, row: Row) -> Result<(), Full> {
        if self.waiting.len() == height {
            self.waiting.push(None);
        }
        let mut upper = self.waiting[height].take();
        if let Some(alone) = upper.take_if(|upper| upper.y / 2 != row.y / 2) {
            self.raise(store, height, alone.y, &alone.spans, &[])?;
        }
        if row.y.is_multiple_of(2) {
            self.waiting[height] = Some(row);
            return Ok(());
        }
        self.raise(
            store,
            height,
            row.y,
            upper.as_ref().map_or(&[], |upper| &upper.spans),
            &row.spans,
        )
    }

    fn raise(
        &mut self,
        store: &mut Store,
        height: usize,
        y: u64,
        upper: &[Span],
        lower: &[Span],
    ) -> Result<(), Full> {
        let spans = intern_spans(parents(upper, lower), |keys, ids| store.join_all(keys, ids))?;
        self.place(store, height + 1, Row { y: y / 2, spans })
    }

    /// The tree in which the covering square's corner is at `corner`.
    pub fn finish(mut self, store: &mut Store, corner: &Point) -> Result<Tree, Full> {
        let mut height = 0;
        while height < self.waiting.len() {
            if let Some(row) = self.waiting[height].take() {
                let level = store.layout().leaf_level() + height as Level;
                let is_top = level >= MIN_LEVEL && height + 1 == self.waiting.len() && row.y == 0;
                match &row.spans[..] {
                    [] if is_top => break,
                    [Span { columns: Range { start: 0, end: 1 }, id }] if is_top => {
                        let tree = Tree::new(store, *id, level);
                        return tree.shifted(store, &corner.minus(&tree.corner()))?.trimmed(store);
                    }
                    spans => self.raise(store, height, row.y, spans, &[])?,
                }
            }
            height += 1;
        }
        Ok(Tree::EMPTY)
    }
}

fn intern_spans<K>(
    mut keyed: impl Iterator<Item = (Range<u64>, K)>,
    mut intern: impl FnMut(&[K], &mut Vec<Id>) -> Result<(), Full>,
) -> Result<Vec<Span>, Full> {
    let room = keyed.size_hint().0.clamp(64, BATCH);
    let (mut spans, mut ids) = (Vec::with_capacity(room), Vec::with_capacity(room));
    let (mut columns, mut keys) = (Vec::with_capacity(room), Vec::with_capacity(room));
    loop {
        keys.clear();
        keyed.by_ref().take(BATCH).for_each(|(span, key)| {
            columns.push(span);
            keys.push(key);
        });
        intern(&keys, &mut ids)?;
        spans.extend(
            columns
                .drain(..)
                .zip(&ids)
                .filter(|(_, id)| !id.is_empty())
                .map(|(columns, &id)| Span { columns, id }),
        );
        if keys.len() < BATCH {
            return Ok(spans);
        }
    }
}

/// The children of each run of equal parents of two rows.
fn parents<'a>(
    mut upper: &'a [Span],
    mut lower: &'a [Span],
) -> impl Iterator<Item = (Range<u64>, Quad<Id>)> + 'a {
    /// The square in `column`, and the column where the next different one may start.
    fn at(spans: &mut &[Span], column: u64) -> (Id, u64) {
        while spans.first().is_some_and(|span| span.columns.end <= column) {
            *spans = &spans[1..];
        }
        match spans.first() {
            Some(span) if span.columns.start <= column => (span.id, span.columns.end),
            Some(span) => (Id::EMPTY, span.columns.start),
            None => (Id::EMPTY, u64::MAX),
        }
    }
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let ((nw, upper_end), (sw, lower_end)) =
                (at(&mut upper, 2 * next), at(&mut lower, 2 * next));
            if upper.is_empty() && lower.is_empty() {
                return None;
            }
            let quad = [nw, at(&mut upper, 2 * next + 1).0, sw, at(&mut lower, 2 * next + 1).0];
            let columns = next..(upper_end.min(lower_end) / 2).max(next + 1);
            next = columns.end;
            if quad != [Id::EMPTY; 4] {
                return Some((columns, quad));
            }
        }
    })
}
