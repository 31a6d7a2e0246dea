//! Pictures, for files and for notebooks.

use crate::arguments::{Area, Count, Name, Seconds, Whole};
use crate::buffer::{self, Stoppable};
use crate::pattern::{Pattern, Value};
use crate::{call, results};
use farlife::pictures::{Glyphs, Picture, PictureFormat, Theme};
use farlife::{BigUint, Output, Universe};
use pyo3::prelude::*;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const FORMATS: [(&str, PictureFormat); 6] = [
    ("png", PictureFormat::Png),
    ("svg", PictureFormat::Svg),
    ("gif", PictureFormat::Gif),
    ("txt", PictureFormat::Text(Glyphs::Plain)),
    ("blocks", PictureFormat::Text(Glyphs::Blocks)),
    ("braille", PictureFormat::Text(Glyphs::Braille)),
];

const THEMES: [(&str, Theme); 2] = [("dark", Theme::Dark), ("light", Theme::Light)];

/// The format that is named, or else that of the file, or else PNG.
fn format_of(named: Option<Name>, path: Option<&Path>) -> PyResult<PictureFormat> {
    let extension = |path: &Path| Name::of(&path.extension().unwrap_or_default().to_string_lossy());
    let name = named.or_else(|| path.map(extension));
    name.map_or(Ok(PictureFormat::Png), |name| name.among("a picture's format", &FORMATS))
}

/// Draws a `Picture` of `farlife/_results.py`, and saves it too if there is a path.
fn draw(
    py: Python<'_>,
    mut universe: Universe,
    (options, format): (Picture, PictureFormat),
    path: Option<PathBuf>,
    timeout: Option<Seconds>,
) -> PyResult<Bound<'_, PyAny>> {
    let (bytes, drawing) = call::unwatched(py, move |cancel| {
        let (file, started) = (path.map(Output::new).transpose()?, Instant::now());
        let advance = |universe: &mut Universe, generations: BigUint| {
            let left = timeout.map(|all| all.after(started.elapsed()));
            call::check(cancel, left)?;
            match generations.bits() {
                0 => Ok(()),
                _ => universe.advance_with(generations, &mut call::control(cancel, left)),
            }
        };
        let drawn = buffer::collect(&universe.clone(), |out| {
            options.write_with(&mut universe, Stoppable(out, cancel), advance)
        })?;
        file.map(|file| file.replace(|out| Ok(out.write_all(&drawn.0)?))).transpose()?;
        Ok(drawn)
    })?;
    let (name, _) = FORMATS.iter().find(|(_, known)| *known == format).expect("it came from there");
    results::picture(py, buffer::python_bytes(py, &bytes)?, name, drawing.size)
}

#[pymethods]
impl Pattern {
    /// Draws the pattern, and saves the picture too if there is a `path`.
    ///
    /// `format` is "png", "svg", "gif", or for characters "txt", "blocks" or "braille"; by default
    /// that of the path, or else PNG. `size` is (width, height), `crop` the rectangle to show, and
    /// `theme` "dark" or "light". A GIF has `frames` frames, `step` generations and `delay` seconds
    /// apart, and with `follow` its view moves with the pattern.
    #[pyo3(signature = (
        path=None, *, format=None, size=None, crop=None, theme=Name::of("dark"), axes=false, scale_bar=false,
        frames=Whole(60), step=Count(1u8.into()), delay=Seconds(Duration::from_millis(100)), follow=false, timeout=None,
    ))]
    #[pyo3(
        text_signature = "($self, path=None, *, format=None, size=None, crop=None, theme='dark', \
        axes=False, scale_bar=False, frames=60, step=1, delay=0.1, follow=False, timeout=None)"
    )]
    fn render<'py>(
        &self,
        py: Python<'py>,
        path: Option<PathBuf>,
        format: Option<Name>,
        size: Option<[Whole<u32>; 2]>,
        crop: Option<Area>,
        theme: Name,
        axes: bool,
        scale_bar: bool,
        frames: Whole<u32>,
        step: Count,
        delay: Seconds,
        follow: bool,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        let format = format_of(format, path.as_deref())?;
        let mut options = Picture::new(format)
            .theme(theme.among("the theme", &THEMES)?)
            .axes(axes)
            .scale_bar(scale_bar)
            .frames(frames.0)
            .step(step.0)
            .delay(delay.0)
            .follow(follow);
        if let Some([Whole(width), Whole(height)]) = size {
            options = options.size(width, height);
        }
        if let Some(Area(cells)) = crop {
            options = options.crop(cells);
        }
        draw(py, self.universe(), (options, format), path, timeout)
    }

    fn _repr_png_<'py>(&self, py: Python<'py>) -> Value<'py> {
        let options = Picture::new(PictureFormat::Png).size(640, 400).axes(true);
        draw(py, self.universe(), (options, PictureFormat::Png), None, None)?.getattr("data")
    }
}
