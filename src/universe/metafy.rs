//! A pattern with a tile in the place of each cell.

use super::Universe;
use crate::engine::{Control, Run};
use crate::error::{Error, Result};
use crate::geometry::{Level, Point};
use crate::hash::HashMap;
use crate::layout::Layout;
use crate::store::{Full, Id, Reservation, Store};
use crate::tree::{Root, SetOperation, check_level, deeper, quadrants};
use num_bigint::{BigInt, Sign};

/// What an image takes in the map while that grows, and as a root of the cache.
const BYTES_PER_IMAGE: usize = 192;

impl Universe {
    /// The union, over the cells (x, y) of the bounding box, of `on` for a live cell or `off` for a
    /// dead one, shifted by (`pitch`·x, `pitch`·y). The cost follows the tree, not the count of tiles.
    ///
    /// The box is first grown by `margin` dead cells on each side, which gives metacells room to
    /// evolve. Tiles may overlap, and `on` then gives the state. This pattern may have any rule of two
    /// states. The result is a new pattern beside `on`, as from [`combined`](Self::combined).
    ///
    /// ```
    /// use farlife::{Control, Rule, Universe};
    ///
    /// let (block, nothing) = (Universe::builtin("block")?, Universe::new(Rule::default()));
    /// let large = Universe::builtin("glider")?.metafied(&block, &nothing, 2, 0, &mut Control::new())?;
    /// assert_eq!(large, Universe::parse("2b2o$2b2o$4b2o$4b2o$6o$6o!")?);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For a pitch below 1, a pattern of more than two states, tiles that cannot be combined, or a
    /// result that is off their grid or too large; or if `control` stops it.
    pub fn metafied(
        &self,
        on: &Self,
        off: &Self,
        pitch: impl Into<BigInt>,
        margin: u64,
        control: &mut Control,
    ) -> Result<Self> {
        let (pitch, rule) = (pitch.into(), self.rule());
        if pitch.sign() != Sign::Plus {
            return Err(Error::invalid(format!("the pitch must be at least 1, not {pitch}")));
        }
        if rule.states() > 2 {
            return Err(Error::unsupported(format!(
                "two tiles can stand for only two states, and {rule} has {}",
                rule.states()
            )));
        }
        on.check_combines_with(off, ["the on tile", "the off tile"])?;
        let off = off.root_beside(on)?;
        let mut store = Store::new(on.budget(), Layout::Bits)?;
        let cells = self.copy_into(&mut store)?;
        let metafied = on.derive(control, |run, on| {
            let Some(bounds) = cells.tree().bounding_box(&store) else {
                return Ok(run.empty());
            };
            let bounds = bounds.grown(margin);
            let span = pitch.bits() - 1 + (bounds.longer_side() - 1u8).bits();
            check_level(span.try_into().unwrap_or(Level::MAX))?;
            let (level, [dead, live]) =
                store.with_room(|store| cells.tree().dead_and_live(store, &bounds))?;
            let mut image = |tile: Root, cells: Id| {
                let (images, reservation) = (HashMap::default(), run.reservation());
                Tiling { run, store: &mut store, tile, pitch: &pitch, images, reservation }
                    .image(cells, level)
            };
            let (dead, live) = (image(off, dead)?, image(on, live)?);
            let all = union(run, &dead, &live)?;
            run.shifted(&all, &Point::new(&pitch * bounds.min_x(), &pitch * bounds.min_y()))
        });
        Ok(metafied?.into_new_pattern())
    }
}

fn union(run: &mut Run, first: &Root, second: &Root) -> Result<Root> {
    run.walk(|store, _| first.tree().combined(store, SetOperation::Union, second.tree()))
}

/// Puts one tile at each live cell of a square.
struct Tiling<'a, 'r> {
    run: &'a mut Run<'r>,
    /// It holds the squares, and is never collected meanwhile. Their images are in the run's cache.
    store: &'a mut Store,
    tile: Root,
    pitch: &'a BigInt,
    images: HashMap<(Id, Level), Root>,
    reservation: Reservation,
}

impl Tiling<'_, '_> {
    /// The tiles of a square whose top-left cell is (0, 0).
    fn image(&mut self, square: Id, level: Level) -> Result<Root> {
        if let Some(known) = self.images.get(&(square, level)) {
            return Ok(known.clone());
        }
        if level == 0 && !square.is_empty() {
            return Ok(self.tile.clone());
        }
        let mut image = self.run.empty();
        if !square.is_empty() && !self.tile.tree().is_empty() {
            let half = self.pitch << (level - 1);
            let parts =
                quadrants(self.store, square, level).map_err(|Full| self.store.exhausted())?;
            for (q, part) in parts.into_iter().enumerate().filter(|(_, part)| !part.is_empty()) {
                let part = deeper(level, || self.image(part, level - 1))?;
                let part =
                    self.run.shifted(&part, &Point::new(&half * (q % 2), &half * (q / 2)))?;
                image = union(self.run, &image, &part)?;
            }
        }
        let bytes = (self.images.len() + 1) * BYTES_PER_IMAGE;
        self.run.reserve(&mut self.reservation, bytes, "the pattern")?;
        self.images.insert((square, level), image.clone());
        Ok(image)
    }
}
