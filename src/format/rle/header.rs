//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::error::{Error, Result, quoted};
use crate::format::reader::{Reader, flat_number};
use crate::format::source::{leading_blank, trim, trim_start};

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub width: i64,
    pub height: i64,
}

/// The key that `text` starts with, and what follows its `=`.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let value = trim_start(&text[length..]).strip_prefix(b"=")?;
    (length > 0).then(|| (&text[..length], trim_start(value)))
}

pub(in crate::format) fn is_header(line: &[u8]) -> bool {
    matches!(split_key(line), Some((b"x" | b"X", [b'0'..=b'9' | b'-', ..])))
}

fn skip_separators(mut text: &[u8]) -> &[u8] {
    while let [b',' | b';', rest @ ..] = trim_start(text) {
        text = rest;
    }
    trim_start(text)
}

fn word_length(text: &[u8]) -> usize {
    (0..text.len()).find(|&at| leading_blank(&text[at..]).is_some()).unwrap_or(text.len())
}

/// A rule runs to the next blank, unless that stands beside a mark that joins its parts.
fn rule_length(text: &[u8]) -> usize {
    let mut length = word_length(text);
    loop {
        let (rule, rest) = (&text[..length], trim_start(&text[length..]));
        let next = &rest[..word_length(rest)];
        let is_counts =
            |word: &[u8]| !word.is_empty() && !word.iter().any(|byte| b"$!o=".contains(byte));
        let continues = match (rule.last(), next) {
            (_, [b'/' | b':', ..]) | (Some(b':'), [_, ..]) => true,
            (Some(b'/'), _) => is_counts(next),
            (Some(b','), [b'0'..=b'9', ..]) => rule.contains(&b':') && is_counts(next),
            _ => matches!(next, [b'S' | b's', b'0'..=b'9', ..]) && is_counts(next),
        };
        if !continues {
            return length;
        }
        length = text.len() - rest.len() + next.len();
    }
}

impl Header {
    /// Also sets the rule, and returns the start of the body if it is on the same line.
    pub fn parse<'a>(mut text: &'a [u8], reader: &mut Reader) -> Result<(Self, &'a [u8])> {
        let mut header = Self { width: 0, height: 0 };
        while let Some((key, rest)) = split_key(text) {
            let number =
                || rest.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count();
            let length = match &key.to_ascii_lowercase()[..] {
                b"x" => flat_number(&rest[..number()])
                    .map(|width| header.width = width)
                    .map(|()| number())?,
                b"y" => flat_number(&rest[..number()])
                    .map(|height| header.height = height)
                    .map(|()| number())?,
                b"rule" | b"rules" => {
                    let rule = &rest[..rule_length(rest)];
                    let kept = rule
                        .iter()
                        .rposition(|byte| !b",;".contains(byte))
                        .map_or(0, |last| last + 1);
                    if kept > 0 {
                        reader.set_rule(&rule[..kept])?;
                    }
                    rule.len()
                }
                _ => {
                    let length =
                        rest[..word_length(rest)].iter().take_while(|&&byte| byte != b',').count();
                    if rest[..length].contains(&b'/') {
                        return Err(Error::invalid(format!(
                            "the header has the key {} where `rule` seems meant",
                            quoted(key)
                        )));
                    }
                    length
                }
            };
            text = skip_separators(&rest[length..]);
        }
        if header.width < 0 || header.height < 0 {
            return Err(Error::invalid("the header gives a negative size"));
        }
        if let [b'(', remark @ .., b')'] = trim(text) {
            reader.notes.comment(remark);
            return Ok((header, &[]));
        }
        // Stray digits would multiply the first run of the next line.
        let is_stray = !text.is_empty() && trim(text).iter().all(u8::is_ascii_digit);
        let first_word = &text[..word_length(text)];
        let is_body = |byte: &u8| {
            byte.is_ascii_digit() || byte.is_ascii_uppercase() || b"bo.$".contains(byte)
        };
        if is_stray
            || !text.starts_with(b"#")
                && !first_word.iter().take_while(|&&byte| byte != b'!').all(is_body)
        {
            return Err(Error::invalid(format!(
                "cannot read {} in the header, which looks like `x = 3, y = 3, rule = B3/S23`",
                quoted(text)
            )));
        }
        Ok((header, text))
    }
}
