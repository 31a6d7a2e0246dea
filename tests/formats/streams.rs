//! Input that arrives in pieces, or fails.

use super::*;
use farlife::ErrorKind;
use std::io::{self, Read};

/// Gives a byte at a time, and is interrupted before each.
struct Trickle<'a> {
    bytes: &'a [u8],
    was_interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.was_interrupted = !self.was_interrupted;
        if self.was_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        self.bytes.by_ref().take(1).read(buffer)
    }
}

/// Fails, and must not be asked again.
struct Failing(Option<io::ErrorKind>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.take().expect("it was read after it failed"), "told to stop"))
    }
}

fn wrappings(text: &str) -> [Vec<u8>; 4] {
    [
        text.into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [gzipped(text), gzipped("")].concat(),
        gzipped(gzipped(text)),
    ]
}

#[test]
fn the_size_of_the_pieces_does_not_matter() {
    for end in ["\n", "\r", "\r\n", "\n\r", "\r\r\n"] {
        for bytes in wrappings(&"!é\nO\n\n.O\n".replace('\n', end)) {
            let input = Trickle { bytes: &bytes, was_interrupted: false };
            assert_eq!(cells(&Loader::new().read(input).unwrap()), [(0, 0), (1, 2)], "{end:?}");
        }
    }
}

#[test]
fn the_error_of_the_input_comes_back_unchanged() {
    let quoted = format!("> x = 1, y = 1\r\n{}", "> o$\r\n".repeat(300_000));
    for bytes in wrappings("x = 1, y = 1\no!\n").into_iter().chain([quoted.into()]) {
        for length in [0, 1, 5, 12, bytes.len() - 1, bytes.len()] {
            for kind in [io::ErrorKind::Other, io::ErrorKind::UnexpectedEof] {
                let input = bytes[..length].chain(Failing(Some(kind)));
                let error = Loader::new().read(input).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Io, "{error}");
                assert_eq!(error.to_string(), "told to stop");
            }
        }
    }
}
