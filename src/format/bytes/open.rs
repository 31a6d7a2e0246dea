//! Stacks the readers that undo gzip, the encoding and the line ends.

use super::bound::Meter;
use super::gzip::Inflater;
use super::line_ends::LineEnds;
use crate::error::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{Cursor, Read};

const MAX_GZIP_LAYERS: usize = 4;

const FOREIGN: [(&[u8], &str); 12] = [
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"PK\x03\x04", "a zip archive, which is read only as a file of its own"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"\x1f\x8b", "gzipped too many times over"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

/// The text in `input`. `packed_size` is its size in a zip, and `limit` the memory limit.
pub(crate) fn open<'a>(
    input: impl Read + 'a,
    packed_size: Option<u64>,
    limit: usize,
) -> Result<Box<dyn Read + 'a>> {
    let meter = Meter::new(packed_size);
    let mut input: Box<dyn Read + 'a> = Box::new(meter.measure(input));
    if packed_size.is_some() {
        input = Box::new(meter.bound(input, "zip", limit));
    }
    let mut head = first_bytes(&mut input)?;
    for _ in 0..MAX_GZIP_LAYERS {
        if head.starts_with(b"\x1f\x8b") {
            let inflater = Inflater::new(Cursor::new(head).chain(input), meter.clone());
            input = Box::new(meter.bound(inflater, "gzip", limit));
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
    input.take(8).read_to_end(&mut head).map_err(Error::from_reader)?;
    Ok(head)
}
