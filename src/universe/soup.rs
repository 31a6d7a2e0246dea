//! Random rectangles of cells.

use super::Universe;
use crate::error::{Error, ErrorKind, Result};
use crate::rule::Rule;
use crate::store::default_memory_limit;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

impl Universe {
    /// A random rectangle, in which each cell is alive with the chance `density`.
    ///
    /// A seed gives the same cells in every release and on every platform: each cell, in reading
    /// order, takes one word of SplitMix64, and lives if that is below `density` times 2^64. The
    /// top-left cell is (0, 0), or the soup is centred if the rule has a grid.
    ///
    /// Live cells are in state 1, except under a rule with a name, such as WireWorld. There each takes
    /// a word of a second SplitMix64, seeded with `!seed`, whose remainder picks its state.
    ///
    /// Fails for a density outside 0 to 1, and for a soup too large for its grid or for the
    /// [default memory limit](default_memory_limit).
    ///
    /// ```
    /// use farlife::{Rule, Universe};
    ///
    /// let soup = |seed| Universe::soup(Rule::default(), (16, 16), 0.5, seed);
    /// assert_eq!(soup(7)?.digest(), soup(7)?.digest());
    /// assert_ne!(soup(7)?.digest(), soup(8)?.digest());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn soup(rule: Rule, (width, height): (u32, u32), density: f64, seed: u64) -> Result<Self> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("the density {density} is not from 0 to 1")));
        }
        let soup = format!("a soup of {width} by {height} cells");
        // Building takes up to a byte a cell, and would find that out only after a long time.
        if u64::from(width) * u64::from(height) > default_memory_limit() as u64 {
            let message = format!("{soup} would not fit in this machine's memory");
            return Err(Error::new(ErrorKind::Memory, message));
        }
        let grid = rule.grid_area();
        if grid.is_some_and(|grid| grid.width() < width.into() || grid.height() < height.into()) {
            return Err(Error::invalid(format!("{soup} is larger than the grid of {rule}")));
        }
        let (width, height) = (i64::from(width), i64::from(height));
        let (left, top) = if rule.has_grid() { (-(width / 2), -(height / 2)) } else { (0, 0) };

        // Users keep seeds in place of soups, so this must never change.
        let mut random = SplitMix64::seed_from_u64(seed);
        let threshold = (density * 2f64.powi(64)) as u128;
        let cells = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
        let live = cells.filter(|_| u128::from(random.next_u64()) < threshold);
        if !Rule::is_file_name(&rule.to_string()) {
            return Self::from_cells(rule, live);
        }
        let (mut second, choices) = (SplitMix64::seed_from_u64(!seed), rule.states() as u64 - 1);
        Self::from_states(rule, live.map(|(x, y)| (x, y, 1 + (second.next_u64() % choices) as u8)))
    }
}
