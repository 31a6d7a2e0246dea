//! Shifts, reflections, and copies between stores.

use super::planes::Planes;
use super::{Memo, Root, SetOperation, Tree, deeper};
use crate::geometry::{Level, NE, NW, Point, QUADRANTS, Quad, SE, SW, low_word, side};
use crate::leaf::Leaf;
use crate::rule::{Grid, Orientation, Topology};
use crate::store::{Full, Id, PerEpoch, Store};
use num_bigint::BigInt;
use num_integer::Integer;

/// Takes from a node the square of half its side at an offset, which is the same along each level.
struct Window<'a> {
    offset: Point,
    /// Squares up to this level are moved whole.
    aligned: u64,
    memo: &'a mut Memo<Id>,
}

impl Window<'_> {
    fn of(&mut self, store: &mut Store, id: Id, level: Level) -> Result<Id, Full> {
        let quad = store.children(id);
        if id.is_empty() || u64::from(level - 1) <= self.aligned {
            return Ok(quad[NW]);
        }
        let layout = store.layout();
        if level == layout.block_level() {
            let [x, y] = [&self.offset.x, &self.offset.y]
                .map(|at| low_word(at) as usize % layout.leaf_side());
            return store.add_leaf(&layout.window(&store.block(id), x, y));
        }
        if let Some(known) = self.memo.get(id) {
            return Ok(known);
        }
        let below = quad.map(|child| store.children(child));
        let grandchild = |x: usize, y: usize| below[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let [left, top] =
            [&self.offset.x, &self.offset.y].map(|at| usize::from(at.bit((level - 2).into())));
        let mut window = [Id::EMPTY; 4];
        for (q, part) in window.iter_mut().enumerate() {
            let around = store
                .join(QUADRANTS.map(|r| grandchild(left + q % 2 + r % 2, top + q / 2 + r / 2)))?;
            *part = deeper(level, || self.of(store, around, level - 1))?;
        }
        self.memo.join_image(store, id, window)
    }
}

/// Rebuilds a square with its quadrants in another order and its leaves changed to match.
struct Rebuild<'a, F> {
    /// Where the square is, if not in the store that receives it.
    source: Option<&'a Store>,
    order: Quad<usize>,
    leaf: F,
    memo: &'a mut Memo<Id>,
}

impl<F: Fn(&Leaf) -> Leaf> Rebuild<'_, F> {
    fn of(&mut self, store: &mut Store, id: Id, level: Level) -> Result<Id, Full> {
        let source = self.source.unwrap_or(store);
        if id.is_empty() {
            return Ok(id);
        }
        if level == Planes::LEVEL && source.layout() != store.layout() {
            return Planes::of(source, id).interned(store);
        }
        if level == source.layout().leaf_level() {
            let leaf = (self.leaf)(&source.leaf(id));
            return store.add_leaf(&leaf);
        }
        if let Some(known) = self.memo.get(id) {
            return Ok(known);
        }
        let mut quad = self.order.map(|q| source.children(id)[q]);
        for child in &mut quad {
            *child = deeper(level, || self.of(store, *child, level - 1))?;
        }
        let image = store.join(quad)?;
        self.memo.insert(self.source.unwrap_or(store), id, image);
        Ok(image)
    }
}

/// A copy between stores that is made in stages, so that its caller can poll between them.
#[derive(Default)]
pub(crate) struct Copying(PerEpoch<PerEpoch<Memo<Id>>>);

impl Copying {
    const STAGE_NODES: usize = 1 << 17;

    /// Copies some more of `tree`, and gives the result once it is whole.
    pub fn go_on(
        &mut self,
        tree: Tree,
        source: &Store,
        store: &mut Store,
    ) -> Result<Option<Root>, Full> {
        let memo = self.0.of(source.epoch()).of(store.epoch());
        let copy =
            store.allowing(Self::STAGE_NODES, |store| tree.copied_resuming(source, store, memo))?;
        Ok(copy.map(|tree| Root::new(store, tree)))
    }
}

impl Tree {
    pub fn shifted(self, store: &mut Store, by: &Point) -> Result<Self, Full> {
        self.shifted_resuming(store, by, &mut Memo::default())
    }

    /// [`Self::shifted`], going on from what an interrupted call for the same shift left in `memo`.
    pub fn shifted_resuming(
        self,
        store: &mut Store,
        by: &Point,
        memo: &mut Memo<Id>,
    ) -> Result<Self, Full> {
        if self.is_empty() || *by == Point::default() {
            return Ok(self);
        }
        let level = self.level.max(by.bits() + 1) + 1;
        let source = self.expanded(store, level + 1)?;
        let offset = Point::new(side(level - 1), side(level - 1)).minus(by);
        let aligned = [&offset.x, &offset.y]
            .into_iter()
            .filter_map(BigInt::trailing_zeros)
            .min()
            .unwrap_or(u64::MAX);
        let id = Window { offset, aligned, memo }.of(store, source.id(store), source.level)?;
        Self::new(store, id, level).trimmed(store)
    }

    /// The shift that turns these cells into exactly those of `other`, if there is one.
    pub fn shift_to(self, store: &mut Store, other: Self) -> Result<Option<Point>, Full> {
        let (Some(from), Some(to)) = (self.bounding_box(store), other.bounding_box(store)) else {
            return Ok((self == other).then(Point::default));
        };
        let shift = to.corner().minus(&from.corner());
        Ok((from.moved(&shift) == to && self.shifted(store, &shift)? == other).then_some(shift))
    }

    /// Turned about the tree's own centre.
    pub fn oriented(self, store: &mut Store, orientation: Orientation) -> Result<Self, Full> {
        self.oriented_resuming(store, orientation, &mut Memo::default())
    }

    /// [`Self::oriented`], going on from what an interrupted call for the same turn left in `memo`.
    pub fn oriented_resuming(
        self,
        store: &mut Store,
        orientation: Orientation,
        memo: &mut Memo<Id>,
    ) -> Result<Self, Full> {
        let Orientation { mirror_x, mirror_y, transpose } = orientation;
        let mirror = usize::from(mirror_x) | usize::from(mirror_y) << 1;
        let order = if transpose { [NW, SW, NE, SE] } else { QUADRANTS }.map(|q| q ^ mirror);
        let layout = store.layout();
        let leaf = |leaf: &Leaf| layout.oriented(leaf, orientation);
        let id =
            Rebuild { source: None, order, leaf, memo }.of(store, self.id(store), self.level)?;
        Ok(Self { id, ..self })
    }

    /// This tree of `source`, as a tree of `store`. States lose the high bits that its layout has no
    /// planes for, so with two states the odd ones live.
    pub fn copied(self, source: &Store, store: &mut Store) -> Result<Self, Full> {
        self.copied_resuming(source, store, &mut Memo::default())
    }

    fn copied_resuming(
        self,
        source: &Store,
        store: &mut Store,
        memo: &mut Memo<Id>,
    ) -> Result<Self, Full> {
        let mut copy =
            Rebuild { source: Some(source), order: QUADRANTS, leaf: |leaf: &Leaf| *leaf, memo };
        let id = copy.of(store, self.id(source), self.level)?;
        Ok(Self::new(store, id, self.level))
    }

    /// [`Self::shifted`], with what leaves a torus coming back in.
    pub fn shifted_on(
        self,
        store: &mut Store,
        grid: Option<&Grid>,
        by: &Point,
    ) -> Result<Self, Full> {
        let Some(grid @ &Grid { topology: Topology::Torus { shift }, width, height }) = grid else {
            return self.shifted(store, by);
        };
        // Moving by whole laps of these two kinds changes nothing.
        let laps = |across: &BigInt, down: &BigInt| {
            Point::new(across * width - down * shift.0, down * height - across * shift.1)
        };
        let whole = |distance: &BigInt, lap: i64| {
            if lap == 0 { BigInt::ZERO } else { distance.div_floor(&lap.into()) }
        };
        let mut by = by.clone();
        for _ in 0..2 {
            by = by.minus(&laps(&whole(&by.x, width), &whole(&by.y, height)));
        }
        let mut wrapped = Self::EMPTY;
        let Some(bounds) = self.bounding_box(store) else { return Ok(wrapped) };
        let area = grid.spanning(&bounds.moved(&by));
        for (across, down) in (-1..=2).flat_map(|across| (-1..=2).map(move |down| (across, down))) {
            let by = by.minus(&laps(&across.into(), &down.into()));
            let part = self
                .cropped(store, &area.moved(&Point::default().minus(&by)))?
                .shifted(store, &by)?;
            wrapped = wrapped.combined(store, SetOperation::Union, part)?;
        }
        Ok(wrapped)
    }
}
