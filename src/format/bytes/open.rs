//! Stacks the readers that undo gzip, the encoding and the line ends.

use super::gzip::{Inflater, Meter};
use super::line_ends::LineEnds;
use crate::error::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, Read};

const MAX_GZIP_LAYERS: usize = 4;

const FOREIGN: [(&[u8], &str); 12] = [
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"PK\x03\x04", "a zip archive; unpack it first"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"\x1f\x8b", "gzipped too many times over"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

/// The text in `input`. `limit` is the memory limit.
pub(in crate::format) fn open<'a>(
    input: impl Read + 'a,
    limit: usize,
) -> Result<Box<dyn Read + 'a>> {
    let meter = Meter::default();
    let mut input: Box<dyn Read + 'a> = Box::new(meter.measure(input));
    let mut head = first_bytes(&mut input)?;
    for _ in 0..MAX_GZIP_LAYERS {
        if head.starts_with(b"\x1f\x8b") {
            input = Box::new(Inflater::new(Cursor::new(head).chain(input), meter.clone(), limit));
            head = first_bytes(&mut input)?;
        }
    }
    if let Some((_, what)) = FOREIGN.iter().find(|(signature, _)| head.starts_with(signature)) {
        return Err(Error::invalid(format!("this is not a pattern but {what}")));
    }
    let unmarked_utf16 = match head[..] {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    let text = DecodeReaderBytesBuilder::new()
        .encoding(unmarked_utf16)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(input));
    Ok(Box::new(LineEnds::new(text)))
}

fn first_bytes(input: &mut impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    input.take(8).read_to_end(&mut head).map_err(read_error)?;
    Ok(head)
}

/// The error that one of these readers wrapped, or else the input's own, unchanged.
pub(in crate::format) fn read_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::from)
}
