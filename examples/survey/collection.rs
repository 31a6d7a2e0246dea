//! Finds the patterns in Golly's folder.

use super::Result;
use farlife::Universe;
use std::fs;
use std::path::{Path, PathBuf};

/// What comes before each of the Lexicon's drawings, and before each of its headwords.
const DRAWING: &str = "lexpatt:\">\n";
const HEADWORD: &str = "<p><a name=";

enum Source {
    Drawing(String),
    File(PathBuf),
}

pub struct Entry {
    pub collection: &'static str,
    pub name: String,
    source: Source,
}

impl Entry {
    pub fn open(&self) -> farlife::Result<Universe> {
        match &self.source {
            Source::Drawing(text) => Universe::parse(text),
            Source::File(path) => Universe::load(path),
        }
    }
}

/// The files in a folder and in those below it, in order.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() { found.extend(files(&path)?) } else { found.push(path) }
    }
    found.sort();
    Ok(found)
}

pub fn entries(golly: &Path) -> Result<Vec<Entry>> {
    let has_extension = |path: &PathBuf, wanted: &[&str]| {
        path.extension().is_some_and(|extension| wanted.iter().any(|it| extension == *it))
    };
    let mut entries = Vec::new();
    for page in files(&golly.join("Help/Lexicon"))?.iter().filter(|it| has_extension(it, &["htm"]))
    {
        for article in String::from_utf8_lossy(&fs::read(page)?).split(HEADWORD).skip(1) {
            let headword = article.split('>').next().unwrap_or_default();
            let drawings = article.split(DRAWING).skip(1).filter_map(|rest| rest.split('<').next());
            entries.extend((1..).zip(drawings).map(|(number, drawing)| Entry {
                collection: "Lexicon",
                name: format!("Lexicon/{headword}#{number}"),
                source: Source::Drawing(drawing.into()),
            }));
        }
    }
    let patterns = golly.join("Patterns");
    for path in files(&patterns.join("Life"))? {
        if has_extension(&path, &["rle", "lif", "mc", "gz"]) {
            let name = path.strip_prefix(&patterns)?.display().to_string();
            entries.push(Entry { collection: "Life", name, source: Source::File(path) });
        }
    }
    Ok(entries)
}
