//! The numbered and trimmed lines of a text, whether they end in LF, CRLF or CR.

use crate::printable::is_printable;

/// `text` with blanks for its control codes. It is saved so, and must mean the same when it is read again.
pub(crate) fn as_saved(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace(|c| c != '\n' && !is_printable(c), " ")
}

#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    number: u64,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, first: u64) -> Self {
        Self { rest: text, number: first }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (u64, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes());
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
        self.number += 1;
        Some((self.number - 1, line.trim()))
    }
}
