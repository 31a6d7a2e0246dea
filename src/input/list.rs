//! The patterns of a folder or a zip, among whatever else it holds.

use super::file::Bytes;
use super::{Input, Place};
use crate::archive::Archive;
use crate::engine::{Control, Limits};
use crate::error::{Error, Result};
use crate::format;
use crate::universe::Loader;
use std::path::Path;
use std::sync::Arc;
use walkdir::WalkDir;

/// A file of such a name is meant as a pattern, so a mistake in it is reported and not passed over.
const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "mc", "mcl", "cells", "lif", "life", "zip"];

/// Rule files, programs and documents, which may quote a pattern.
const OTHER_EXTENSIONS: [&str; 26] = [
    "rule", "table", "tree", "colors", "icons", "lua", "py", "pl", "sh", "bat", "js", "c", "h",
    "cpp", "rs", "java", "htm", "html", "xml", "md", "rst", "tex", "json", "jsonl", "log", "bak",
];

const DOCUMENTS: [&str; 8] =
    ["readme", "license", "licence", "copying", "changelog", "credits", "authors", "makefile"];

/// What a system or an editor has added.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".." || name == "__MACOSX" || name.ends_with('~')
}

/// Whether a file is meant as a pattern, if its name tells.
fn is_named_as_pattern(path: &Path) -> Option<bool> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if PATTERN_EXTENSIONS.contains(&extension) {
        return Some(true);
    }
    let is_document = DOCUMENTS.iter().any(|document| name.starts_with(document));
    (is_document || OTHER_EXTENSIONS.contains(&extension)).then_some(false)
}

impl Loader {
    /// Every pattern file in a folder or a zip, by sorted name, each with the moves of `input`.
    /// Anything else is a list of itself.
    ///
    /// Inner folders are entered, and so are the zips in a folder. Hidden files, rule files, scripts
    /// and documents are left out, and a file whose name does not tell is judged by its first lines.
    /// What cannot be read is listed, so that [`open`](Self::open) says why.
    ///
    /// ```
    /// use farlife::{Control, Input, Loader};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::write(folder.path().join("row.rle"), "3o!")?;
    /// # std::fs::write(folder.path().join("README"), "One row.")?;
    /// let (loader, mut control) = (Loader::new(), Control::new());
    /// for input in loader.list(&Input::new(folder.path())?, &control)? {
    ///     let pattern = loader.open(&input, &mut control)?;
    ///     println!("{}: {}", input.name().display(), pattern.population());
    /// }
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the collection itself cannot be read or holds no pattern, and after a stop.
    pub fn list(&self, input: &Input, control: &Control) -> Result<Vec<Input>> {
        self.files(input, &control.limits())
    }

    /// It is never empty.
    pub(super) fn files(&self, input: &Input, limits: &Limits) -> Result<Vec<Input>> {
        let mut list = List { loader: self, input, limits, files: Vec::new() };
        match &input.place {
            Place::Path(path) if path.is_dir() => list.add_folder(path)?,
            Place::Path(path) if input.place.is_archive() => {
                list.add_members(&Archive::open(path)?, "")?;
            }
            Place::FolderInArchive(archive, folder) => list.add_members(archive, folder)?,
            _ => return Ok(vec![input.clone()]),
        }
        if list.files.is_empty() {
            return Err(Error::invalid("it holds no pattern"));
        }
        Ok(list.files)
    }
}

struct List<'a> {
    loader: &'a Loader,
    input: &'a Input,
    limits: &'a Limits,
    files: Vec<Input>,
}

impl List<'_> {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let is_shown = |path: &Path| {
            path == folder || !is_hidden(&path.file_name().unwrap_or_default().to_string_lossy())
        };
        for entry in walk.filter_entry(|entry| is_shown(entry.path())) {
            self.limits.check()?;
            match entry {
                Ok(entry) if entry.file_type().is_file() => self.add_file(entry.path())?,
                Ok(_) => {}
                // What a link to a folder above it leads to is listed anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path().filter(|&path| path != folder) {
                    Some(path) if !is_shown(path) => {}
                    Some(path) if path.is_dir() || is_named_as_pattern(path) == Some(true) => {
                        self.files.push(self.input.with(path, Place::Path(path.into())));
                    }
                    Some(_) => {}
                    None => return Err(error.into_io_error().expect("it is no loop").into()),
                },
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let is_zip = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
        match is_zip.then(|| Archive::open(path)) {
            Some(Ok(archive)) => self.add_members(&archive, ""),
            _ => self.add(path, path, Place::Path(path.into())),
        }
    }

    fn add_members(&mut self, archive: &Arc<Archive>, folder: &str) -> Result<()> {
        for member in archive.members(folder) {
            if !member.name().split('/').any(is_hidden) {
                self.add(&member.path(), member.name().as_ref(), Place::Member(member.clone()))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &Path, own_name: &Path, place: Place) -> Result<()> {
        if is_named_as_pattern(own_name).unwrap_or_else(|| self.may_be_pattern(&place)) {
            self.files.push(self.input.with(name, place));
        }
        self.limits.check()
    }

    fn may_be_pattern(&self, place: &Place) -> bool {
        let Ok(mut bytes) = Bytes::open(place, self.limits.clone()) else { return true };
        let packed_size = bytes.packed_size;
        format::may_be_pattern(&mut bytes, packed_size, &self.loader.budget()) || bytes.has_failed
    }
}
