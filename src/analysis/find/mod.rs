//! Finds a sub-pattern, and replaces it.
//!
//! The needle's orientations and phases are its *forms*. Those that fit in one piece are all sought
//! in one walk. A larger one is sought by its fullest piece, and each further piece then strikes out
//! the places that it does not fit.

mod forms;
mod matches;
mod pieces;

pub use matches::{FindOptions, Match, Matches};

use crate::engine::{Control, Run, State};
use crate::error::Result;
use crate::geometry::Rect;
use crate::layout::Layout;
use crate::rule::Grid;
use crate::store::Store;
use crate::tree::{Places, Root, Set, SetOperation, Tree};
use crate::universe::{SYMMETRIES, Universe};
use forms::{Form, Forms};
use num_bigint::BigUint;
use num_traits::Zero;
use pieces::{Matcher, PIECE_LEVEL, Piece, pieces};
use std::time::Instant;

impl Universe {
    /// Finds the places where the cells of `needle` are present, in their states, and every cell that
    /// touches them is dead. The same cells count once.
    ///
    /// It tries each rotation and reflection that the rule respects and, if the needle repeats within
    /// 4,096 generations, each phase. The cost follows the tree, not the population. It works on copies
    /// of both patterns, which count against this universe's memory limit.
    ///
    /// Fails for a needle that is empty, has over 2^24 cells, or has another rule, grids aside.
    ///
    /// ```
    /// use farlife::{Control, FindOptions, Universe};
    ///
    /// let mut gun = Universe::builtin("gosper-gun")?;
    /// gun.advance(30_000_000_000u64)?;
    /// let gliders = gun.find(&Universe::builtin("glider")?, &FindOptions::new(), &mut Control::new())?;
    /// assert_eq!(gliders.count, 1_000_000_000u32.into());
    /// assert!(gliders.iter().take(100).all(|glider| glider.x < 1000.into()));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn find(
        &self,
        needle: &Self,
        options: &FindOptions,
        control: &mut Control,
    ) -> Result<Matches> {
        self.search(needle, options, control, |mut search| search.matches(options))
    }

    /// Clears the cells that [`find`](Self::find) finds, and puts `replacement` in each place.
    ///
    /// The replacement keeps the position that it has relative to `needle`, and is advanced and turned
    /// as the needle was. After an error nothing has changed.
    ///
    /// ```
    /// use farlife::{Control, FindOptions, Universe};
    ///
    /// let mut gun = Universe::builtin("gosper-gun")?;
    /// gun.advance(30_000_000_000u64)?;
    /// let nothing = Universe::new(gun.rule().clone());
    /// gun.replace(&Universe::builtin("glider")?, &nothing, &FindOptions::new(), &mut Control::new())?;
    /// assert_eq!(gun.population(), 36u8.into());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn replace(
        &mut self,
        needle: &Self,
        replacement: &Self,
        options: &FindOptions,
        control: &mut Control,
    ) -> Result<Matches> {
        replacement.rule().check_same(self.rule(), ["the replacement", "the pattern"])?;
        needle.rule().check_same(self.rule(), ["the needle", "the pattern"])?;
        needle.check_combines_with(replacement, ["the needle", "the replacement"])?;
        let (matches, store, cells) = self.search(needle, options, control, |mut search| {
            let matches = search.matches(options)?;
            let cells = search.replaced(&matches, replacement)?;
            Ok((matches, search.store, cells))
        })?;
        self.take_cells(&store, &cells)?;
        Ok(matches)
    }

    fn search<T>(
        &self,
        needle: &Self,
        options: &FindOptions,
        control: &mut Control,
        ask: impl FnOnce(Search) -> Result<T>,
    ) -> Result<T> {
        let started = Instant::now();
        needle.rule().check_same(self.rule(), ["the needle", "the pattern"])?;
        let mut store = Store::new(self.budget(), Layout::of(self.rule()))?;
        let (cells, grid) =
            (self.copy_into_with(&mut store, control, started)?, self.rule().grid());
        let mut needle = needle.copy_under(self.rule().clone().on_grid(None), self.budget())?;
        control.after(started.elapsed(), |control| {
            needle.examine(control, |run, origin| {
                run.show_only(self.generation());
                let forms = Forms::new(run, &mut store, origin, self.generation(), options.as_is)?;
                ask(Search { run, store, cells, grid, forms })
            })
        })
    }
}

/// One search in progress.
struct Search<'a, 'r> {
    /// The needle's, on the unbounded plane.
    run: &'a mut Run<'r>,
    /// It holds the pattern and the forms.
    store: Store,
    cells: Root,
    grid: Option<&'a Grid>,
    forms: Forms,
}

impl Search<'_, '_> {
    fn matches(&mut self, options: &FindOptions) -> Result<Matches> {
        let Self { run, store, grid, forms, .. } = self;
        let margin = forms.longest_side + 2;
        let cells = self.cells.tree().unrolled(store, *grid, margin)?;
        let bounds = cells.bounding_box(store).unwrap_or_else(Rect::origin);
        // A piece starts with the dead cells above and to the left of the form.
        let mut places = Places::new(store.budget(), &bounds, margin, PIECE_LEVEL, 1);
        let (mut set, mut small) = (Set::EMPTY, Vec::new());
        let mut reservation = run.reservation();
        for (kind, form) in (0..).zip(&forms.all) {
            form.check_fit(store, *grid)?;
            let (pieces, held) = pieces(run, store, form, kind, options.loose)?;
            if let [Piece { offset: (0, 0), .. }] = pieces[..] {
                let bytes = reservation.bytes() + held.bytes();
                drop(held);
                run.reserve(&mut reservation, bytes, "the needle")?;
                small.extend(pieces);
                continue;
            }
            let mut found = None;
            for piece in &pieces {
                let matcher = &mut Matcher::new(run, std::slice::from_ref(piece));
                found = Some(places.scan(store, [cells], piece.offset, found, matcher)?);
                if found == Some(Set::EMPTY) {
                    break;
                }
            }
            set = places.union(set, found.unwrap_or_default(), &mut || run.poll())?;
        }
        if !small.is_empty() {
            let found =
                places.scan(store, [cells], (0, 0), None, &mut Matcher::new(run, &small))?;
            set = places.union(set, found, &mut || run.poll())?;
        }
        let area = grid.map(|grid| grid.spanning(&bounds));
        for rect in area.iter().chain(&options.within) {
            set = places.cropped(set, rect)?;
        }
        let counts = places.counts(set, forms.all.len(), &mut || run.poll())?;
        let kind = |(form, count): (&Form, &BigUint)| {
            (!count.is_zero()).then_some((SYMMETRIES[form.turn], form.phase))
        };
        Ok(Matches {
            count: counts.iter().sum(),
            period: forms.period,
            notes: forms.notes.clone(),
            kinds: forms.all.iter().zip(&counts).map(kind).collect(),
            places,
            set,
        })
    }

    /// The pattern, with `replacement` for each of `matches`.
    fn replaced(&mut self, matches: &Matches, replacement: &Universe) -> Result<Root> {
        let Self { run, store, forms, .. } = self;
        let root = run.copy_from(|store| replacement.copy_into(store))?;
        let mut state = State::new(root, forms.generation.clone());
        let nothing = Root::new(store, Tree::EMPTY);
        let mut images = Vec::new();
        for (form, kind) in forms.all.iter().zip(&matches.kinds) {
            images.push(match kind {
                Some(_) => {
                    run.advance(&mut state, &(&forms.generation + form.phase))?;
                    let phase = run.copy_into(&state.root, store)?;
                    form.image_of(store, &phase)?
                }
                None => nothing.clone(),
            });
        }
        let originals: Vec<_> = forms.all.iter().map(|form| form.cells.clone()).collect();
        let mut cells = self.cells.clone();
        for (roots, how) in [(originals, SetOperation::Difference), (images, SetOperation::Union)] {
            store.keep_only_roots();
            let trees: Vec<_> = roots.iter().map(Root::tree).collect();
            let all = matches.places.with_trees(store, matches.set, &trees, &mut || run.poll())?;
            let all = all.rolled(store, self.grid)?;
            let all = Root::new(store, all);
            cells = Root::make(store, |store| cells.tree().combined(store, how, all.tree()))?;
        }
        run.check().map(|()| cells)
    }
}
