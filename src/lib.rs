//! Conway's Game of Life on the unbounded plane: jump any pattern any number of generations, exactly.
//!
//! Everything starts from a [`Universe`].
//!
//! ```
//! use farlife::{Universe, parse_count};
//!
//! let mut gun = Universe::builtin("gosper-gun")?;
//! gun.advance(1_000_000_000)?;
//! assert_eq!(gun.population(), 166_666_713u32.into());
//!
//! gun.advance(parse_count("1e100")?)?;
//! assert_eq!(gun.bounding_box().unwrap().width().to_string().len(), 100);
//! # Ok::<(), farlife::Error>(())
//! ```
//!
//! Big numbers are those of `num-bigint` 0.5, which are re-exported here.
//!
//! [`Loader`] reads files, [`Universe::soup`] makes random patterns, and a [`Checkpoint`] lets a
//! long run outlive its process. An [`Input`] names a pattern as the command line does, in a zip or
//! a folder too. A [`Search`] takes the census of many soups.
//!
//! # Patterns as values
//!
//! A universe can be moved, combined, compared and hashed without being changed. A [`Workspace`]
//! lets any number of them share their caches and one memory limit.
//!
//! ```
//! use farlife::{Symmetry, Universe};
//!
//! let glider = Universe::builtin("glider")?;
//! assert_eq!(glider.advanced(4)?, glider.shifted(1, 1)?);
//! let pair = (&glider | &glider.transformed(Symmetry::FlipX)?.shifted(20, 0)?)?;
//! assert_eq!(pair.population(), 10u8.into());
//! # Ok::<(), farlife::Error>(())
//! ```
//!
//! # More than two states
//!
//! A [`Rule`] may give a cell up to 256 states, of which all but 0 count as alive.
//! [`Loader::rule_folder`] says where rule files are.
//!
//! ```
//! let mut brain = farlife::Universe::new("/2/3".parse()?);
//! brain.set_state(0, 0, 1)?;
//! brain.set_state(1, 0, 1)?;
//! brain.advance(1)?;
//! assert_eq!(brain.state(0, 0), 2);
//! assert_eq!(brain.state_counts(), [(1, 4u8.into()), (2, 2u8.into())]);
//! # Ok::<(), farlife::Error>(())
//! ```
//!
//! # Features
//!
//! - `pictures` adds the module `pictures`, which writes PNG, SVG, animated GIF and text.
//! - `cli`, the default, builds the `farlife` program, and turns on `pictures`. A library needs
//!   none of the rest of it.

mod analysis;
mod archive;
mod bits;
mod count;
mod engine;
mod error;
mod format;
mod geometry;
mod hash;
mod input;
mod kernel;
mod layout;
mod leaf;
mod light_cone;
#[cfg(feature = "pictures")]
pub mod pictures;
mod printable;
mod render;
mod rule;
mod spacing;
mod store;
mod tree;
mod universe;

pub use analysis::{Analysis, Growth, Kind, Tally};
pub use analysis::{Census, CensusOptions, FindOptions, Match, Matches, Object};
pub use analysis::{Details, RuleRange};
pub use analysis::{Heading, Rate, Stream};
pub use analysis::{LongLivedSoup, Search, SearchCheckpoint, SoupTally, UnsettledSoup};
pub use count::{max_generation, parse_count, parse_signed};
pub use engine::Sighting;
pub use engine::{Cancel, Control, Engine, Progress, Statistics};
pub use error::{Error, ErrorKind, Result};
pub use format::{Format, is_apgcode};
// Public only because the `farlife` program is another crate.
#[doc(hidden)]
pub use format::Output;
pub use geometry::Rect;
pub use input::Input;
pub use num_bigint::{BigInt, BigUint};
pub use rule::Rule;
pub use spacing::Spacing;
pub use store::default_memory_limit;
pub use universe::SoupSymmetry;
pub use universe::{
    Checkpoint, Combination, Comparison, Loader, Snapshot, Symmetry, Universe, Workspace,
    builtin_patterns,
};
