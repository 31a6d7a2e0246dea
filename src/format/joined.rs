//! Puts back the line ends of a file that was pasted as one line.

use super::fields::{skip_separators, split_key, split_number};
use super::numbers::is_integer;
use super::rle::{body_on_header_line, starts_body};
use super::signature::Signature;
use super::text::{has_any, has_only, trim, undecorated, words};
use crate::error::{Error, Result};

/// The most places in a line that are tried as a header.
const MAX_CANDIDATES: usize = 8;

/// An RLE header, with cells after it or on the next line, that stands behind a title or comments.
pub(super) struct InnerHeader {
    /// The bytes of the line before the header.
    pub offset: usize,
    /// Whether the cells start on this line.
    pub has_cells: bool,
    /// Whether the `!` is on this line too.
    pub is_closed: bool,
}

impl InnerHeader {
    pub fn find(line: &[u8], next: &[u8]) -> Option<Self> {
        let offsets = memchr::memchr2_iter(b'x', b'X', line);
        let headers: Vec<_> =
            offsets.filter(|&at| starts_with_size(&line[at..])).take(MAX_CANDIDATES).collect();
        // A comment may give a size too, but no cells stand between that and the next.
        let ends = headers.iter().copied().skip(1).chain([line.len()]);
        let with_cells = headers.iter().zip(ends).find_map(|(&offset, end)| {
            let body = body_on_header_line(&line[offset..end])?;
            Some(Self { offset, has_cells: true, is_closed: body.contains(&b'!') })
        });
        with_cells.or_else(|| {
            let &offset = headers.last().filter(|_| !trim(line).starts_with(b"#"))?;
            (!trim(next).is_empty() && starts_body(trim(next), true)).then_some(Self {
                offset,
                has_cells: false,
                is_closed: false,
            })
        })
    }
}

/// Whether `text` starts like `x = 3, y =`.
fn starts_with_size(text: &[u8]) -> bool {
    let is_one_letter = !text.get(1).is_some_and(u8::is_ascii_alphabetic);
    if is_one_letter && let Some((_, width)) = split_key(text) {
        let (digits, rest) = split_number(width);
        return is_integer(digits)
            && matches!(split_key(skip_separators(rest)), Some((b"y" | b"Y", _)));
    }
    false
}

/// `text`, cut before each `#` that starts a keyword.
fn hash_pieces(text: &[u8]) -> Vec<&[u8]> {
    let starts_keyword =
        |&at: &usize| matches!(text[at..], [b'#', b'A'..=b'Z', ..] | [b'#', b'r' | b'c', b' ', ..]);
    let mut pieces = Vec::new();
    let mut start = 0;
    for end in (1..text.len()).filter(starts_keyword).chain([text.len()]) {
        pieces.push(trim(&text[start..end]));
        start = end;
    }
    pieces
}

fn with_line_ends<T: AsRef<[u8]>>(lines: &[T]) -> Vec<u8> {
    lines.iter().flat_map(|line| [line.as_ref(), b"\n"]).flatten().copied().collect()
}

/// The lines in the text before an [`InnerHeader`].
pub(super) fn restore_comments(text: &[u8]) -> Vec<u8> {
    with_line_ends(&hash_pieces(undecorated(text)))
}

/// The lines in a plaintext comment that ends in rows, if it does.
pub(super) fn restore_plaintext(line: &[u8]) -> Option<Vec<u8>> {
    let words: Vec<_> = words(line).collect();
    let count = words.iter().rev().take_while(|word| has_only(word, b".O*")).count();
    let (comments, rows) = words.split_at(words.len() - count);
    if rows.len() < 2 || !has_any(&rows.concat(), b"O*") {
        return None;
    }
    let comments = comments.chunk_by(|_, next| !next.starts_with(b"!"));
    let comments: Vec<_> = comments.map(|words| words.join(&b' ')).collect();
    Some([with_line_ends(&comments), with_line_ends(rows)].concat())
}

/// The lines in a signature line, if it holds more than one.
///
/// `is_last` says that no line follows, so that cells which cannot be told from a comment are refused.
pub(super) fn restore_signed(
    line: &[u8],
    format: Signature,
    is_last: bool,
) -> Result<Option<Vec<u8>>> {
    let pieces = hash_pieces(undecorated(line));
    let mut lines = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let words: Vec<_> = words(piece).collect();
        let data_words = words
            .iter()
            .rev()
            .take_while(|word| is_integer(word) || has_only(word, b".*$"))
            .count();
        let data_start = words.len() - data_words;
        match split_data(&words, data_start, format) {
            Some(data) => lines.extend(data),
            None if is_last
                && index + 1 == pieces.len()
                && ends_in_data(&words, data_words, format) =>
            {
                return Err(Error::invalid(
                    "the file seems to have lost its line ends, and its cells cannot be told from the text before them",
                ));
            }
            None => lines.push(piece.to_vec()),
        }
    }
    Ok((lines.len() > 1).then(|| with_line_ends(&lines)))
}

/// Whether a line that could not be split seems to hold cells all the same.
fn ends_in_data(words: &[&[u8]], data_words: usize, format: Signature) -> bool {
    let has_leaves =
        format == Signature::Macrocell && words.iter().any(|word| word.contains(&b'$'));
    let is_keyword = matches!(words.first(), Some(&(b"#P" | b"#FRAME"))) && words.len() <= 3;
    format != Signature::MCell && !is_keyword && (has_leaves || data_words >= 2)
}

/// A keyword's line and the lines of cells after it, given that only numbers and pictures stand
/// from `data_start` on.
fn split_data(words: &[&[u8]], data_start: usize, format: Signature) -> Option<Vec<Vec<u8>>> {
    let (start, numbers_per_line) = match (format, words) {
        (Signature::Macrocell, [b"#G", ..]) => (2, 5),
        (Signature::Macrocell, [b"#FRAME", ..]) => (3, 5),
        (Signature::Macrocell, [b"#R", ..]) => (data_start.max(2), 5),
        // A comment may end in a number, but not in a leaf.
        (Signature::Macrocell, _) => {
            (data_start + words[data_start..].iter().position(|word| word.contains(&b'$'))?, 5)
        }
        (Signature::Life1, [b"#N", ..]) => (1, 2),
        (Signature::Life1, [b"#R", ..] | [_, b"1.05" | b"1.06", ..]) => (2, 2),
        (Signature::Life1, [b"#P", ..]) => (3, 2),
        _ => return None,
    };
    if start < data_start || start >= words.len() {
        return None;
    }
    let (keyword, mut data) = words.split_at(start);
    let mut lines = vec![keyword.join(&b' ')];
    while let [first, ..] = data {
        let line;
        (line, data) =
            data.split_at_checked(if is_integer(first) { numbers_per_line } else { 1 })?;
        lines.push(line.join(&b' '));
    }
    Some(lines)
}
