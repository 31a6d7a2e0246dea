//! What a picture is to be like, and whether it can be.

use super::characters::{Style, unstyled};
use super::frame::{Frame, Room, Subject, small_board};
use super::gif::Gif;
use super::margins::{Guides, em_around};
use super::page::Page;
use super::text::Glyphs;
use super::theme::Theme;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::render::count_dots;
use crate::store::{Full, Reservation};
use crate::universe::Universe;
use num_bigint::BigUint;
use std::time::Duration;

/// The bytes for each column: a row of shares, a row of pixels, and the encoder's copies. A rule's
/// colours double them.
const COLUMN_BYTES: u64 = 32;

/// The bytes that the letters in the margins take, for each pixel of their height.
const LETTER_BYTES: u64 = 32 << 10;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// A still, by default of up to 1600 × 1600 pixels.
    Png,
    /// A still as large as a PNG, of at most a million live cells at a pixel or more each.
    /// With axes or a scale bar, it holds any other pattern as a PNG.
    Svg,
    /// An animation that loops, by default of up to 800 × 800 pixels.
    Gif,
    /// Lines of UTF-8, by default of up to 120 × 120 characters, or 1024 × 1024 for a crop or a board.
    Text(Glyphs),
}

/// Options for drawing a pattern.
///
/// It shows the crop, or else a [small board](small_board), or else every live cell.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) format: PictureFormat,
    size: Option<(u32, u32)>,
    pub(super) crop: Option<Rect>,
    pub(super) frames: u32,
    pub(super) step: BigUint,
    pub(super) delay: Duration,
    pub(super) follow: bool,
    pub(super) style: Style,
    theme: Theme,
    guides: Guides,
}

impl Picture {
    /// The most frames in a GIF.
    pub const MAX_FRAMES: u32 = 10_000;

    /// A picture of a size to suit the pattern.
    pub fn new(format: PictureFormat) -> Self {
        let (step, delay) = (1u8.into(), Duration::from_millis(100));
        Self {
            format,
            size: None,
            crop: None,
            frames: 60,
            step,
            delay,
            follow: false,
            style: unstyled,
            theme: Theme::default(),
            guides: Guides::default(),
        }
    }

    /// Sets the exact size in pixels or, for text, the most characters.
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Shows only these cells. The universe keeps the others.
    #[must_use]
    pub fn crop(self, cells: Rect) -> Self {
        Self { crop: Some(cells), ..self }
    }

    /// Sets the number of frames in a GIF. The default is 60.
    #[must_use]
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Sets the generations between the frames of a GIF. The default is 1.
    #[must_use]
    pub fn step(self, generations: impl Into<BigUint>) -> Self {
        Self { step: generations.into(), ..self }
    }

    /// Sets the time for each frame of a GIF, from 20 ms to 655 s. The default is 100 ms.
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Moves the view of a GIF, and its crop, at the pattern's mean speed. Otherwise one fixed view
    /// holds every frame.
    #[must_use]
    pub fn follow(self, follow: bool) -> Self {
        Self { follow, ..self }
    }

    /// Sets the colours of a PNG, an SVG or a GIF. The default is [`Theme::Dark`].
    #[must_use]
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Draws axes with the cells' coordinates around a PNG, an SVG or a GIF, within its size.
    ///
    /// Far from (0, 0) the labels count from a round number nearby: [`Drawing::origin`](super::Drawing::origin).
    #[must_use]
    pub fn axes(self, axes: bool) -> Self {
        Self { guides: Guides { axes, ..self.guides }, ..self }
    }

    /// Draws a bar as long as a round number of cells under a PNG, an SVG or a GIF, within its size.
    #[must_use]
    pub fn scale_bar(self, scale_bar: bool) -> Self {
        Self { guides: Guides { scale_bar, ..self.guides }, ..self }
    }

    /// Sets how each line of text is written, such as with a terminal's escapes.
    #[doc(hidden)]
    #[must_use]
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// The size that a picture of `universe` stays within: the one that was set, or else the default.
    pub fn max_size(&self, universe: &Universe) -> (u32, u32) {
        self.size.unwrap_or_else(|| match self.format {
            PictureFormat::Png | PictureFormat::Svg => (1600, 1600),
            PictureFormat::Gif => (800, 800),
            PictureFormat::Text(_) if self.edges(universe).is_some() => (1024, 1024),
            PictureFormat::Text(_) => (120, 120),
        })
    }

    /// Fails if the options pass a limit, so that a long run need not end in that refusal.
    ///
    /// The limits are 256 million pixels or characters, the universe's memory limit and, for a GIF,
    /// 65,535 pixels a side and [`MAX_FRAMES`](Self::MAX_FRAMES). The size must also have room for any
    /// axes or scale bar.
    pub fn check(&self, universe: &Universe) -> Result<()> {
        if self.frames == 0 || self.size.is_some_and(|(width, height)| width.min(height) == 0) {
            return Err(Error::invalid("a picture has at least one frame of at least one pixel"));
        }
        if self.frames > Self::MAX_FRAMES {
            return Err(Error::limit(format!("a GIF has at most {} frames", Self::MAX_FRAMES)));
        }
        let Some(size) = self.size else { return Ok(()) };
        count_dots(&size.0.into(), &size.1.into())?;
        match self.format {
            // Text takes only as much of its size as the pattern needs.
            PictureFormat::Text(_) => Ok(()),
            _ => self.check_margins(size).and_then(|()| self.reserve(size, universe)).map(drop),
        }
    }

    fn check_margins(&self, size: (u32, u32)) -> Result<()> {
        let (width, height) = self.guides.least_size();
        if !self.guides.any() || size.0 >= width && size.1 >= height {
            return Ok(());
        }
        let guides = match self.guides {
            Guides { axes: true, scale_bar: true } => "axes and a scale bar",
            Guides { axes: true, .. } => "axes",
            _ => "a scale bar",
        };
        Err(Error::invalid(format!(
            "a picture with {guides} is at least {width} × {height} pixels"
        )))
    }

    /// Reserves what drawing holds for this many pixels.
    pub(super) fn reserve(&self, size: (u32, u32), universe: &Universe) -> Result<Reservation> {
        let (width, height) = (u64::from(size.0), u64::from(size.1));
        let has_colours = universe.rule().colours().is_some();
        let mut bytes = width * COLUMN_BYTES * if has_colours { 2 } else { 1 };
        if self.format == PictureFormat::Gif {
            Gif::size(size)?;
            bytes += Gif::PIXEL_BYTES * width * height;
        }
        if self.guides.any() {
            bytes += LETTER_BYTES * u64::from(em_around(size));
        }
        let budget = universe.budget();
        budget
            .reserve(bytes.try_into().unwrap_or(usize::MAX))
            .map_err(|Full| budget.refusal(&format!("a picture of {width} × {height}")))
    }

    fn edges(&self, universe: &Universe) -> Option<Rect> {
        self.crop.clone().or_else(|| small_board(universe.rule()))
    }

    /// What a still of `universe` must hold.
    pub(super) fn subject(&self, universe: &Universe) -> Subject {
        match self.edges(universe) {
            Some(cells) => Subject { cells, has_edges: true },
            None => Subject::around(universe.bounding_box()),
        }
    }

    pub(super) fn fit(&self, subject: Subject, universe: &Universe) -> Page {
        let size = self.max_size(universe);
        let room = match self.format {
            PictureFormat::Text(glyphs) => {
                return Page::bare(Frame::tight(subject.cells, glyphs.dots_in(size)), self.theme);
            }
            _ if self.size.is_some() => Room::Exactly(size),
            PictureFormat::Gif => Room::AtMost { size, cell_pixels: 16 },
            PictureFormat::Png | PictureFormat::Svg => Room::AtMost { size, cell_pixels: 24 },
        };
        let moves = self.follow && self.format == PictureFormat::Gif;
        Page::fit(&subject, room, self.theme, self.guides, moves)
    }
}
