//! Pictures, for files and for notebooks.

use crate::arguments::{Name, Seconds};
use crate::buffer::{self, Stoppable};
use crate::{call, results};
use farlife::pictures::{Glyphs, Picture, PictureFormat, Theme};
use farlife::{BigUint, Output, Universe};
use pyo3::prelude::*;
use std::path::{Path, PathBuf};
use std::time::Instant;

const FORMATS: [(&str, PictureFormat); 6] = [
    ("png", PictureFormat::Png),
    ("svg", PictureFormat::Svg),
    ("gif", PictureFormat::Gif),
    ("txt", PictureFormat::Text(Glyphs::Plain)),
    ("blocks", PictureFormat::Text(Glyphs::Blocks)),
    ("braille", PictureFormat::Text(Glyphs::Braille)),
];

pub const THEMES: [(&str, Theme); 2] = [("dark", Theme::Dark), ("light", Theme::Light)];

/// The format that is named, or else that of the file, or else PNG.
pub fn format(named: Option<Name>, path: Option<&Path>) -> PyResult<PictureFormat> {
    let extension = |path: &Path| Name::of(&path.extension().unwrap_or_default().to_string_lossy());
    let name = named.or_else(|| path.map(extension));
    name.map_or(Ok(PictureFormat::Png), |name| name.among("a picture's format", &FORMATS))
}

/// Draws a `Picture` of `farlife/_results.py`, and saves it too if there is a path.
pub fn draw(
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

/// The PNG of a pattern that is the value of a notebook's cell.
pub fn preview(py: Python<'_>, universe: Universe) -> PyResult<Bound<'_, PyAny>> {
    let options = Picture::new(PictureFormat::Png).size(640, 400).axes(true);
    draw(py, universe, (options, PictureFormat::Png), None, None)?.getattr("data")
}
