//! Blanks, words, and the decoration that pasting leaves round a pattern.

/// Blanks that pasting and old editors leave behind: no-break and zero-width spaces, byte-order
/// marks, and the DOS end-of-file mark.
const ODD_BLANKS: [&[u8]; 5] = [b"\xc2\xa0", b"\xe2\x80\x8b", b"\xef\xbb\xbf", b"\x1a", b"\xa0"];

/// The length of the blank that `text` starts with, if any.
#[inline]
pub(super) fn leading_blank(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b' ' | b'\t' | 0x0b | 0x0c => Some(1),
        b'!'..=b'~' => None,
        _ => ODD_BLANKS.iter().find(|blank| text.starts_with(blank)).map(|blank| blank.len()),
    }
}

#[inline]
pub(super) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let Some(length) = leading_blank(text) {
        text = &text[length..];
    }
    text
}

#[inline]
pub(super) fn trim(text: &[u8]) -> &[u8] {
    let mut text = trim_start(text).trim_ascii_end();
    // A lone 0xa0 may be the end of a character in UTF-8.
    while let Some(rest) = ODD_BLANKS[..4]
        .iter()
        .filter(|_| !text.last().is_some_and(u8::is_ascii_graphic))
        .find_map(|blank| text.strip_suffix(*blank))
    {
        text = rest.trim_ascii_end();
    }
    text
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// Text of unknown encoding: UTF-8 if it is valid, and otherwise Windows-1252.
pub(super) fn decode(text: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(text)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0, Into::into)
}

/// The first word of `text`, and what follows the blanks after it.
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = trim_start(text);
    let ends_word = |&at: &usize| {
        let is_inside_character = text[at] == 0xa0 && !text[at - 1].is_ascii();
        leading_blank(&text[at..]).is_some() && !is_inside_character
    };
    let (word, rest) = text.split_at((1..text.len()).find(ends_word).unwrap_or(text.len()));
    (word, trim_start(rest))
}

pub(super) fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let word;
        (word, text) = split_word(text);
        (!word.is_empty()).then_some(word)
    })
}

/// The bytes at the start of `text` that pass the test, and the rest.
pub(super) fn split_while(text: &[u8], test: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| test(byte)).count())
}

/// Whether every byte of `text` is one of `symbols`.
pub(super) fn has_only(text: &[u8], symbols: &[u8]) -> bool {
    text.iter().all(|byte| symbols.contains(byte))
}

/// Whether some byte of `text` is one of `symbols`.
pub(super) fn has_any(text: &[u8], symbols: &[u8]) -> bool {
    text.iter().any(|byte| symbols.contains(byte))
}

/// `line` without blanks and without an opening tag for code.
pub(super) fn undecorated(line: &[u8]) -> &[u8] {
    let line = trim_start(line);
    let tagged = ["[code]", "<pre>", "<code>", "```", "`", "\""]
        .iter()
        .find_map(|tag| strip_prefix_ignoring_case(line, tag));
    tagged.map_or(line, trim_start)
}

/// `line` without a closing tag that is written against its end.
#[inline]
pub(super) fn without_closing_tag(line: &[u8]) -> &[u8] {
    match line.trim_ascii_end().split_last_chunk::<7>() {
        Some((text, tag @ [.., b']']))
            if tag.eq_ignore_ascii_case(b"[/code]") && !trim(text).is_empty() =>
        {
            text
        }
        _ => line,
    }
}

/// Whether `line` only opens or closes a block of code.
pub(super) fn is_fence(line: &[u8]) -> bool {
    let line = trim(line);
    let is_tag = |tag: &&str| line.eq_ignore_ascii_case(tag.as_bytes());
    let language = line.strip_prefix(b"```").or(line.strip_prefix(b"~~~"));
    ["[code]", "[/code]", "<pre>", "</pre>", "<code>", "</code>"].iter().any(is_tag)
        || language.is_some_and(|name| name.iter().all(u8::is_ascii_alphabetic))
}

pub(super) fn is_blank_or_fence(line: &[u8]) -> bool {
    trim(line).is_empty() || is_fence(line)
}
