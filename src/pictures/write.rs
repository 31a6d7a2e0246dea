//! From options and a universe to the bytes of a picture.

use super::animation::Animation;
use super::bitmap::write_png;
use super::frame::{Advance, Source};
use super::gif::Gif;
use super::indexed::Indexed;
use super::options::{Picture, PictureFormat};
use super::page::Page;
use super::svg;
use crate::error::Result;
use crate::geometry::Rect;
use crate::universe::Universe;
use num_bigint::{BigInt, BigUint};
use std::io::{BufWriter, Write};

/// How a picture came out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawing {
    /// The width and the height in pixels or, for text, in dots.
    pub size: (u32, u32),
    /// A dot is 2^`zoom` cells a side.
    pub zoom: u32,
    /// A dot is this many pixels a side. It is 1 unless `zoom` is 0.
    pub dot_pixels: u32,
    /// The crop, where it stood in the last frame.
    pub crop: Option<Rect>,
    /// With axes, the cell (x, y) that their labels count from in the last frame. It is (0, 0) unless
    /// that would make them too long.
    pub origin: Option<(BigInt, BigInt)>,
}

impl Picture {
    /// Draws `universe` to a stream. A GIF leaves it at the generation of the last frame.
    ///
    /// What drawing holds counts against the universe's memory limit. A picture that passes a
    /// [limit](Self::check), or is too large for SVG, is refused before any byte is written.
    pub fn write(&self, universe: &mut Universe, out: impl Write) -> Result<Drawing> {
        self.write_with(universe, out, |universe, generations| universe.advance(generations))
    }

    /// [`write`](Self::write), with `advance` to move the universe on by so many generations.
    ///
    /// That is the place for a [`Control`](crate::Control). While drawing, it is also called now and
    /// then with 0 generations, so that its error can stop any picture. Unless its view is fixed by
    /// a crop or a board, a GIF runs through its generations twice.
    pub fn write_with(
        &self,
        universe: &mut Universe,
        mut out: impl Write,
        mut advance: impl FnMut(&mut Universe, BigUint) -> Result<()>,
    ) -> Result<Drawing> {
        self.check(universe)?;
        let mut out = BufWriter::new(&mut out as &mut dyn Write);
        let mut source = Source { universe, advance: &mut advance as &mut Advance };
        let drawing = match self.format {
            PictureFormat::Png => {
                self.still(&mut source, |page, source| write_png(&mut out, page, source))
            }
            PictureFormat::Svg => {
                self.still(&mut source, |page, source| svg::write(&mut out, page, source))
            }
            PictureFormat::Text(glyphs) => self.still(&mut source, |page, source| {
                glyphs.write(&mut out, &page.frame, source, self.style)
            }),
            PictureFormat::Gif => self.animate(&mut source, &mut out),
        }?;
        out.flush()?;
        Ok(drawing)
    }

    fn still(
        &self,
        source: &mut Source,
        draw: impl FnOnce(&Page, &mut Source) -> Result<()>,
    ) -> Result<Drawing> {
        let page = self.fit(self.subject(source.universe), source.universe);
        let _reservation = self.reserve(page.size(), source.universe)?;
        self.cropped(source, self.crop.as_ref(), page.frame.zoom, |source| draw(&page, source))?;
        Ok(describe(&page, self.crop.clone()))
    }

    fn animate(&self, source: &mut Source, out: &mut dyn Write) -> Result<Drawing> {
        let (animation, subject) = Animation::plan(self, source)?;
        let first = self.fit(subject, source.universe);
        let _reservation = self.reserve(first.size(), source.universe)?;
        let indexed = Indexed::new(source.universe.rule(), &first);
        let mut gif = Gif::new(out, first.size(), self.delay, indexed)?;
        let (mut page, mut crop) = (first.clone(), None);
        for number in 0..self.frames {
            animation.go_to(number, source)?;
            let (x, y) = animation.shift(number);
            page = first.moved(&x, &y);
            crop = self.crop.as_ref().map(|crop| crop.translated(x, y));
            self.cropped(source, crop.as_ref(), page.frame.zoom, |source| gif.add(&page, source))?;
        }
        gif.finish()?;
        Ok(describe(&page, crop))
    }

    /// Runs `draw` without the cells outside `crop`, and then puts them back.
    fn cropped(
        &self,
        source: &mut Source,
        crop: Option<&Rect>,
        zoom: u32,
        draw: impl FnOnce(&mut Source) -> Result<()>,
    ) -> Result<()> {
        // When a dot is a cell, the frame's edges hide the others, but SVG would still count them.
        let is_hidden = zoom == 0 && self.format != PictureFormat::Svg;
        let cuts_cells = |crop: &&Rect| {
            source.universe.bounding_box().is_some_and(|bounds| crop.union(&bounds) != **crop)
        };
        let Some(crop) = crop.filter(|_| !is_hidden).filter(cuts_cells) else {
            return draw(source);
        };
        let whole = source.universe.snapshot();
        source.universe.crop(crop)?;
        let drawn = draw(source);
        source.universe.restore(&whole).and(drawn)
    }
}

fn describe(page: &Page, crop: Option<Rect>) -> Drawing {
    let (zoom, dot_pixels) = (page.frame.zoom, page.frame.dot_pixels);
    Drawing { size: page.size(), zoom, dot_pixels, crop, origin: page.origin() }
}
