//! The line `x = 3, y = 3, rule = B3/S23`.
//!
//! It is a series of items, with blanks, commas or semicolons between them, and then perhaps cells.
//!
//! | Item | Ends |
//! |---|---|
//! | `x =` or `y =` and a number | with the number's digits |
//! | `rule =` and a rule | where `fields::split_rule` says |
//! | another key and its value | at a blank or a comma |
//! | a remark in brackets | at `)` |
//! | any other word | at a blank or a comma |

use crate::error::{Error, Result, quoted};
use crate::format::fields::{
    is_runs, may_continue_counts, notation, skip_separators, split_key, split_number, split_rule,
};
use crate::format::numbers::{flat_number, is_integer};
use crate::format::reader::Reader;
use crate::format::text::{
    has_any, has_only, is_fence, split_while, split_word, strip_prefix_ignoring_case, trim,
    trim_start, words,
};

/// So many words in a row that could be cells are cells, whatever follows them.
const ENOUGH_RUNS: usize = 32;

/// More `b` and `o` than this in a row are no word.
const LONGEST_WORD: usize = 5;

enum Item<'a> {
    Number { key: u8, digits: &'a [u8] },
    Rule(&'a [u8]),
    Other { key: &'a [u8], value: &'a [u8] },
    Remark(&'a [u8]),
    Word(&'a [u8]),
}

/// The items of a line. When they run out, `rest` is the start of the body or is empty.
struct Items<'a> {
    rest: &'a [u8],
    follows_field: bool,
}

impl<'a> Items<'a> {
    fn new(line: &'a [u8]) -> Self {
        Self { rest: line, follows_field: false }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        self.rest = skip_separators(self.rest);
        let item;
        (item, self.rest) = match split_field(self.rest) {
            Some(field) => field,
            None if self.rest.is_empty() || starts_body(self.rest, self.follows_field) => {
                return None;
            }
            None => split_prose(self.rest),
        };
        self.follows_field = !matches!(item, Item::Word(_));
        Some(item)
    }
}

fn split_field(text: &[u8]) -> Option<(Item<'_>, &[u8])> {
    let (key, value) = split_key(text).or_else(|| split_typed_rule_key(text))?;
    Some(match &key.to_ascii_lowercase()[..] {
        &[key @ (b'x' | b'y')] => {
            let (digits, rest) = split_number(value);
            (Item::Number { key, digits }, rest)
        }
        b"rule" | b"rules" => {
            let (rule, rest) = split_rule(value);
            (Item::Rule(rule), rest)
        }
        _ => {
            let (value, rest) = split_at_separator(value);
            (Item::Other { key, value }, rest)
        }
    })
}

/// `rule: B36/S23`, as people type it.
fn split_typed_rule_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let value = strip_prefix_ignoring_case(text, "rule:")?;
    Some((b"rule", trim_start(value)))
}

fn split_prose(text: &[u8]) -> (Item<'_>, &[u8]) {
    if let [b'(', inside @ ..] = text {
        // A remark that ends the line may have brackets in it.
        let end = if trim(inside).ends_with(b")") {
            memchr::memrchr(b')', inside)
        } else {
            memchr::memchr(b')', inside)
        };
        if let Some(end) = end {
            return (Item::Remark(&inside[..end]), &inside[end + 1..]);
        }
    }
    let (word, rest) = split_at_separator(text);
    (Item::Word(word), rest)
}

fn split_at_separator(text: &[u8]) -> (&[u8], &[u8]) {
    let (field, _) = split_while(text, |byte| !b",; \t".contains(byte));
    text.split_at(split_word(field).0.len())
}

/// Whether `text` starts with cells, or with something else that the body's reader takes.
///
/// Cells with no `$` or `!` after them could be words, and count only directly after a field.
pub(in crate::format) fn starts_body(text: &[u8], follows_field: bool) -> bool {
    if text.starts_with(b"#") || is_fence(text) {
        return true;
    }
    for (index, word) in words(text).enumerate() {
        let (cells, end) = split_while(word, |&byte| byte != b'!');
        let has_rows = cells.contains(&b'$')
            && (has_any(cells, b"boOA.") || !cells.last().is_some_and(u8::is_ascii_digit));
        if has_rows || index == ENOUGH_RUNS {
            return true;
        }
        if !end.is_empty() {
            let is_one_cell = cells.len() <= 1 && has_only(cells, b"OA");
            return is_runs(cells) || is_one_cell && (follows_field || index > 0);
        }
        if word.starts_with(b"#") {
            break;
        }
        // A count may have been parted from its cell, but the body does not start with one.
        let is_count = index > 0 && is_integer(word);
        if !is_runs(word) && !is_count {
            return false;
        }
    }
    follows_field
}

/// The cells that follow the header on this line, if any do.
pub(in crate::format) fn body_on_header_line(line: &[u8]) -> Option<&[u8]> {
    let mut items = Items::new(line);
    items.by_ref().for_each(drop);
    Some(items.rest).filter(|rest| !rest.is_empty() && !rest.starts_with(b"#"))
}

/// Whether `line` is the rest of a header that was broken after one of its commas.
pub(super) fn continues_header(line: &[u8]) -> bool {
    matches!(split_field(line), Some((Item::Number { key: b'y', .. } | Item::Rule(_), _)))
}

/// Whether `line` was wrapped on either side of an `=`, so that `next` holds the rest of the field.
pub(super) fn is_broken_in_field(line: &[u8], next: &[u8]) -> bool {
    let next = trim(next);
    let (first, _) = split_at_separator(next);
    let is_value = is_integer(first)
        || first.first().is_some_and(u8::is_ascii_alphanumeric) && !starts_body(first, true);
    // Two are the padding of a `MAP` rule.
    let lacks_value = trim(line).ends_with(b"=") && !trim(line).ends_with(b"==");
    next.starts_with(b"=") || lacks_value && is_value
}

/// Whether what ends a header's line is a word that only looks like cells, such as `bob` or
/// `!sic`. It is so if it has no count and no `$`, and a body starts by itself on the `next` line.
fn is_word_above_body(rest: &[u8], next: &[u8]) -> bool {
    let (word, _) = split_word(rest);
    let is_word = word.starts_with(b"!")
        || word.len() <= LONGEST_WORD && has_only(word, b"bo!") && !has_any(rest, b"$0123456789");
    is_word && !matches!(trim(next), [] | [b'$' | b'!', ..]) && starts_body(trim(next), false)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Header {
    pub width: u64,
    pub height: u64,
    /// Whether words were passed over, as they are in a sentence that only starts like a header.
    pub has_words: bool,
    /// Whether cells are written against the height, whose last digits may then be their count.
    pub touches_body: bool,
}

impl Header {
    /// Takes the fields of a line, and returns the start of the body if it is on that line too.
    ///
    /// `next` is the next line that is not a comment.
    pub fn read_line<'a>(
        &mut self,
        line: &'a [u8],
        next: &[u8],
        reader: &mut Reader,
    ) -> Result<&'a [u8]> {
        let mut items = Items::new(line);
        let mut passed = Vec::new();
        while let Some(item) = items.next() {
            match item {
                Item::Number { key: b'x', digits: b"3" } if items.rest.starts_with(b"D") => {
                    return Err(Error::invalid(
                        "this is mail in quoted-printable form, with `=3D` for `=`; save the text or the attachment from a mail program",
                    ));
                }
                Item::Number { key, digits } => {
                    let size = u64::try_from(flat_number(digits)?)
                        .map_err(|_| Error::invalid("the header gives a negative size"))?;
                    if key == b'x' {
                        self.width = size
                    } else {
                        self.height = size
                    }
                    self.touches_body = digits.len() > 1
                        && matches!(items.rest, [b'b' | b'o' | b'$' | b'.' | b'A'..=b'X', ..]);
                }
                Item::Rule(rule) if may_continue_counts(rule, items.rest) => {
                    return Err(Error::invalid(format!(
                        "{} in the header may be more of the rule or the start of the cells; remove the blank before it, or put a line end there",
                        quoted(trim(items.rest))
                    )));
                }
                Item::Rule(rule) => reader.set_rule(rule)?,
                Item::Other { key, value } => check_other_key(key, value)?,
                Item::Remark(remark) => reader.notes.comment(remark),
                Item::Word(word) => passed.push(word),
            }
        }
        if !items.rest.is_empty() && is_word_above_body(items.rest, next) {
            passed.push(std::mem::take(&mut items.rest));
        }
        let is_rule = |word: &[u8]| word.contains(&b'/') && notation(word).is_some();
        if reader.lacks_rule()
            && let Some(rule) = passed.iter().find(|word| is_rule(word))
        {
            return Err(Error::invalid(format!(
                "the header has {} where `rule =` seems meant before it",
                quoted(rule)
            )));
        }
        self.has_words |= !passed.is_empty();
        reader.pass_over(&passed.join(&b' '));
        Ok(items.rest)
    }
}

/// Unknown keys are ignored, unless that would change the rule or the cells.
fn check_other_key(key: &[u8], value: &[u8]) -> Result<()> {
    if key.eq_ignore_ascii_case(b"z") && flat_number(value).is_ok_and(|depth| depth > 1) {
        return Err(Error::unsupported("this is a 3D pattern; only two dimensions are supported"));
    }
    if value.contains(&b'/') {
        return Err(Error::invalid(format!(
            "the header has the key {} where `rule` seems meant",
            quoted(key)
        )));
    }
    Ok(())
}
