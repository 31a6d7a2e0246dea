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
//! long run outlive its process.
//!
//! # Features
//!
//! - `pictures` adds the module `pictures`, which writes PNG, SVG, animated GIF and text.
//! - `cli`, the default, builds the `farlife` program, and turns on `pictures`. A library needs
//!   none of the rest of it.

mod analysis;
mod bits;
mod count;
mod engine;
mod error;
mod format;
mod geometry;
mod hash;
mod kernel;
mod layout;
mod leaf;
mod light_cone;
#[cfg(feature = "pictures")]
pub mod pictures;
mod printable;
mod render;
mod rule;
mod store;
mod tree;
mod universe;

pub use analysis::{Analysis, Growth, Kind, Tally};
pub use count::{max_generation, parse_count, parse_signed};
pub use engine::{Cancel, Control, Engine, Progress, Statistics};
pub use error::{Error, ErrorKind, Result};
pub use format::{Format, is_apgcode};
// Public only because the `farlife` program is another crate.
#[doc(hidden)]
pub use format::Output;
pub use geometry::Rect;
pub use num_bigint::{BigInt, BigUint};
pub use rule::Rule;
pub use store::default_memory_limit;
pub use universe::{
    Checkpoint, Comparison, Loader, Snapshot, Symmetry, Universe, builtin_patterns,
};
