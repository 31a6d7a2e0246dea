//! Patterns as PNG, SVG, animated GIF and text. It needs the feature `pictures`.
//!
//! A [`Picture`] finds the closest scale that fits, and costs its pixels, not the population.
//!
//! ```
//! use farlife::Universe;
//! use farlife::pictures::{Glyphs, Picture, PictureFormat};
//!
//! let mut glider = Universe::builtin("glider")?;
//! let mut text = Vec::new();
//! Picture::new(PictureFormat::Text(Glyphs::Plain)).write(&mut glider, &mut text)?;
//! assert_eq!(text, b".O.\n..O\nOOO\n");
//!
//! let mut gif = Vec::new();
//! let animation = Picture::new(PictureFormat::Gif).size(200, 200).frames(4).follow(true);
//! assert_eq!(animation.write(&mut glider, &mut gif)?.size, (200, 200));
//! # Ok::<(), farlife::Error>(())
//! ```
//!
//! A viewer that keeps its own camera can use [`Universe::draw`](crate::Universe::draw), with
//! [`brightness`] and [`Glyphs::line`].

mod animation;
mod bitmap;
mod characters;
mod colours;
mod decimal;
mod frame;
mod gif;
mod indexed;
mod margins;
mod marks;
mod options;
mod page;
mod palette;
mod ruler;
mod svg;
mod text;
mod theme;
mod write;

// Public only because the `farlife` program is another crate.
#[doc(hidden)]
pub use characters::Character;
pub use frame::small_board;
pub use options::{Picture, PictureFormat};
pub use palette::brightness;
pub use text::Glyphs;
pub use theme::Theme;
pub use write::Drawing;
