//! The live share and the colour of each dot of a window, at any scale.

mod canvas;
mod dots;

pub(crate) use dots::{Dots, Tint};

use crate::error::{Error, Result};
use crate::geometry::{FIRST_ROW, MAX_LEVEL, Rect};
use crate::store::Full;
use crate::universe::Universe;
use canvas::Canvas;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

const MAX_DOTS: usize = 256_000_000;

/// The dots in a picture of this size, unless they pass the limit.
pub(crate) fn count_dots(width: &BigUint, height: &BigUint) -> Result<usize> {
    (width * height).to_usize().filter(|&count| count <= MAX_DOTS).ok_or_else(|| {
        Error::limit(format!("a picture of {width} × {height} passes the limit of 256 megapixels"))
    })
}

impl Rect {
    /// The dots that cover these cells, when a dot is a square of 2^`zoom` cells a side.
    ///
    /// At zoom 0 the dots are the cells. Otherwise they are the squares of Golly's quadtree: dot
    /// (0, 0) has cell (0, 0) in its bottom-left corner. See [`Universe::draw`].
    #[must_use]
    pub fn to_dots(&self, zoom: u32) -> Self {
        let row = |y: &BigInt| ((y - FIRST_ROW) >> zoom) + FIRST_ROW;
        Self {
            min_x: &self.min_x >> zoom,
            min_y: row(&self.min_y),
            max_x: &self.max_x >> zoom,
            max_y: row(&self.max_y),
        }
    }

    /// The least zoom at which these cells fit in this many columns and rows of dots.
    ///
    /// Cells on both sides of an axis take two dots at every zoom, and so may never fit in one.
    ///
    /// ```
    /// assert_eq!(farlife::Rect::new(0, 1, 1000, 10).unwrap().zoom_to_fit((250, 250)), 2);
    /// ```
    pub fn zoom_to_fit(&self, (columns, rows): (u32, u32)) -> u32 {
        let fits = |&zoom: &u32| {
            let dots = self.to_dots(zoom);
            dots.width() <= columns.into() && dots.height() <= rows.into()
        };
        // At this zoom the cells take at most two dots each way.
        let last = self.longer_side().bits().min(Universe::MAX_ZOOM.into()) as u32;
        (last.saturating_sub(u32::BITS + 1)..last).find(fits).unwrap_or(last)
    }
}

impl Universe {
    /// The largest zoom of [`draw`](Self::draw).
    pub const MAX_ZOOM: u32 = MAX_LEVEL;

    /// The share of live cells in each of `dots`, row by row from the top, when a dot is a square
    /// of 2^`zoom` cells a side. [`Rect::to_dots`] finds the dots of some cells.
    ///
    /// A share is 0 only if the dot has no live cell, however large the dot is. Shares are
    /// remembered, so that after the first call the time follows the number of dots.
    ///
    /// Fails beyond 256 million dots, a zoom of 4,096, or the memory limit.
    ///
    /// ```
    /// use farlife::{Rect, Rule, Universe};
    ///
    /// let mut universe = Universe::from_cells(Rule::default(), [(0, 0), (2, 0), (3, 0)])?;
    /// let cells = Rect::new(0, 0, 4, 1).unwrap();
    /// assert_eq!(universe.draw(&cells, 0)?, [1.0, 0.0, 1.0, 1.0]);
    /// assert_eq!(universe.draw(&cells.to_dots(1), 1)?, [0.25, 0.5]);
    /// assert!(universe.draw(&cells.to_dots(1000), 1000)?[0] > 0.0);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn draw(&mut self, dots: &Rect, zoom: u32) -> Result<Vec<f32>> {
        Ok(self.draw_in_colour(dots, zoom)?.shares)
    }

    /// [`Self::draw`], with the tints too if the rule has colours.
    pub(crate) fn draw_in_colour(&mut self, dots: &Rect, zoom: u32) -> Result<Dots> {
        if zoom > MAX_LEVEL {
            return Err(Error::limit(format!("a dot is at most 2^{MAX_LEVEL} cells a side")));
        }
        let count = count_dots(&dots.width(), &dots.height())?;
        let refusal = |Full| self.budget().refusal("the picture");
        let colours = self.rule().colours();
        let dot_bytes = size_of::<f32>() + colours.as_ref().map_or(0, |_| size_of::<Tint>());
        let _reservation = self.budget().reserve(count * dot_bytes).map_err(refusal)?;
        Ok(self.read_with_density(|store, tree, density| {
            Canvas::new(store, density, colours.as_deref(), dots, zoom).paint(tree)
        }))
    }
}
