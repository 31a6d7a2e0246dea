//! Reading and writing pattern files.

mod collections;
mod each;
mod headers;
mod limits;
mod notes;
mod output;
mod pastes;
mod refusals;
mod released;
mod round_trip;
mod rule_files;
mod spellings;
mod states;
mod streams;
mod timelines;
mod warnings;
mod xlife;

use farlife::{Error, Format, Loader, Universe};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;

const FORMATS: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

const GLIDER: [(i64, i64); 5] = [(0, 2), (1, 0), (1, 2), (2, 1), (2, 2)];

const ONE_OF_EACH: [&str; 7] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "[M2]\n#R B3/S23\n$.*$..*$***$\n4 0 0 0 1\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    ".x.\n..x\nxxx\n",
    "#Life 1.05\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.A$\n#L 3A\n",
];

fn glider_at(left: i64, top: i64) -> Vec<(i64, i64)> {
    GLIDER.iter().map(|(x, y)| (left + x, top + y)).collect()
}

fn cells(universe: &Universe) -> Vec<(i64, i64)> {
    let bounds = universe.bounding_box();
    let live = bounds.iter().flat_map(|bounds| universe.cells_in(bounds));
    let mut cells: Vec<_> =
        live.map(|(x, y)| (x.try_into().unwrap(), y.try_into().unwrap())).collect();
    cells.sort_unstable();
    cells
}

fn read(bytes: impl AsRef<[u8]>) -> Universe {
    let bytes = bytes.as_ref();
    Loader::new().read(bytes).unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()))
}

fn assert_reads(bytes: impl AsRef<[u8]>, expected: &[(i64, i64)]) {
    let (universe, shown) = (read(&bytes), bytes.as_ref().escape_ascii());
    assert_eq!(cells(&universe), expected, "{shown}");
    assert_eq!(universe.warnings(), [""; 0], "{shown}");
}

fn refusal(bytes: impl AsRef<[u8]>) -> Error {
    let bytes = bytes.as_ref();
    Loader::new().read(bytes).err().unwrap_or_else(|| panic!("read {}", bytes.escape_ascii()))
}

/// The text and the warnings.
fn written(universe: &Universe, format: Format) -> (String, Vec<String>) {
    let mut text = Vec::new();
    let warnings = universe.write(&mut text, format).unwrap();
    (String::from_utf8(text).unwrap(), warnings)
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
