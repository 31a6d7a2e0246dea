//! Where the fields of a header end. Every format takes its keys and rules apart here.

use super::text::{
    decode, has_any, has_only, leading_blank, split_while, split_word, trim, trim_start, words,
};
use crate::rule::Rule;

pub(super) const MAX_RULE_BYTES: usize = 1000;

const DIGITS: &[u8] = b"0123456789";

/// What may stand round a rule in a sentence or a string.
const PUNCTUATION: &[u8] = b",;.\"`";

/// The key that `text` starts with, and what follows its `=`.
pub(super) fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key, rest) = split_while(text, u8::is_ascii_alphabetic);
    let value = trim_start(rest).strip_prefix(b"=")?;
    (!key.is_empty()).then(|| (key, trim_start(value)))
}

pub(super) fn skip_separators(mut text: &[u8]) -> &[u8] {
    while let [b',' | b';', rest @ ..] = trim_start(text) {
        text = rest;
    }
    trim_start(text)
}

/// A number ends with its digits.
pub(super) fn split_number(text: &[u8]) -> (&[u8], &[u8]) {
    let sign = usize::from(matches!(text, [b'-' | b'+', ..]));
    text.split_at(sign + split_while(&text[sign..], u8::is_ascii_digit).0.len())
}

/// A generation ends with its digits, which commas may group. It takes in the rest of a word such
/// as `1e3` or `2^10`, so that this is refused and not read as its first digits.
pub(super) fn split_generation(text: &[u8]) -> (&[u8], &[u8]) {
    let text = trim_start(text);
    let (word, _) = split_word(text);
    let ends = |&at: &usize| match word[at..] {
        [b',' | b'.', b'0'..=b'9', ..] => false,
        [symbol, ..] => b",;.(#".contains(&symbol),
        [] => true,
    };
    text.split_at((1..word.len()).find(ends).unwrap_or(word.len()))
}

/// Whether `text`, which follows `#r`, is a rule and not the rest of a word.
pub(super) fn is_rule_value(text: &[u8]) -> bool {
    leading_blank(text).is_some() || notation(split_rule(text).0).is_some()
}

/// The rule that `text` spells. Any word could be the name of a rule file, so those do not count.
pub(super) fn notation(text: &[u8]) -> Option<Rule> {
    Some(decode(text)).filter(|text| !Rule::is_file_name(text))?.parse().ok()
}

/// Whether `text` is too long to be a rule. Larger than Life may give each neighbour a weight.
pub(super) fn is_too_long(text: &[u8]) -> bool {
    text.len() > MAX_RULE_BYTES && !matches!(text, [b'R' | b'r', b'0'..=b'9', ..])
}

/// The rule that `text` starts with, and what follows it.
///
/// A name runs to the end of the line, and a notation to the end of its last part. Either ends
/// sooner at a key, a remark or cells.
pub(super) fn split_rule(text: &[u8]) -> (&[u8], &[u8]) {
    let text = trim_start(text);
    let mut end = rule_word(text).len();
    while end <= MAX_RULE_BYTES {
        let rest = trim_start(&text[end..]);
        if !continues_rule(&text[..end], rest) {
            break;
        }
        end = text.len() - rest.len() + rule_word(rest).len();
    }
    let (_, mut rule) = split_while(&text[..end], |byte| PUNCTUATION.contains(byte));
    while let [rest @ .., last] = rule
        && PUNCTUATION.contains(last)
    {
        rule = rest;
    }
    (rule, &text[end..])
}

/// The first word of `text`, up to any remark or key that is written against it.
fn rule_word(text: &[u8]) -> &[u8] {
    let (word, _) = split_word(text);
    let ends_word = |&at: &usize| match word[at] {
        // Where a list has only begun, brackets may hold its counts.
        b'(' | b'[' => !b"/BS".contains(&word[at - 1]),
        b',' | b';' => split_key(&text[at + 1..]).is_some(),
        _ => false,
    };
    &word[..(1..word.len()).find(ends_word).unwrap_or(word.len())]
}

/// Whether the first word of `rest` is a part of `rule`.
fn continues_rule(rule: &[u8], rest: &[u8]) -> bool {
    let next = rule_word(rest);
    let is_remark = matches!(next, [] | [b'(' | b'[' | b'#', ..] | [b'/', b'/', ..]);
    if is_remark || split_key(skip_separators(rest)).is_some() || has_any(next, b"$!") {
        return false;
    }
    let (rule, part) = (rule.to_ascii_uppercase(), next.to_ascii_uppercase());
    if let Some(colon) = rule.iter().position(|&byte| byte == b':') {
        continues_grid(&rule[colon + 1..], &part)
    } else if is_name(&rule) {
        !rule.ends_with(b",") && !rule.ends_with(b";") && !is_runs(next)
    } else {
        let is_last = trim(rest) == next;
        // `b3` and `S23H` could be cells too, but here they are more likely lists.
        let is_cells = is_runs(next)
            && (next.contains(&b'o') || next[0].is_ascii_digit() && next.contains(&b'b'));
        !is_cells && continues_notation(&rule, &part, is_last)
    }
}

/// `rule` is in upper case, as it is in the two functions below.
fn is_name(rule: &[u8]) -> bool {
    let is_notation = matches!(rule, [b'B' | b'S' | b'G' | b'R' | b'W', b'0'..=b'9', ..])
        || rule.starts_with(b"MAP") && rule.len() > "MAP".len() + 5;
    !is_notation && !rule.contains(&b'/')
}

fn continues_notation(rule: &[u8], part: &[u8], is_last: bool) -> bool {
    match (rule, part) {
        (_, [b'/' | b':', ..]) => true,
        (
            [.., b'/'],
            [b'0'..=b'9', ..]
            | [b'B' | b'S' | b'C' | b'G']
            | [b'B' | b'S' | b'C' | b'G', b'0'..=b'9' | b'/' | b':' | b',', ..],
        ) => true,
        // The other list, with no slash before it.
        (_, [label @ (b'B' | b'S'), b'0'..=b'9', ..]) => {
            !rule.contains(label) && !rule.contains(&b'/')
        }
        // The counts of a list, which a year cannot be mistaken for.
        ([.., b'B' | b'S'], [b'0'..=b'8', ..]) => {
            is_ascending(split_while(part, u8::is_ascii_digit).0)
        }
        // Hensel's letters.
        ([.., b'0'..=b'8'], [b'-', b'A'..=b'Z', ..]) => has_any(part, DIGITS),
        (_, b"H" | b"V" | b"HISTORY" | b"SUPER") => is_last,
        _ => false,
    }
}

fn continues_grid(grid: &[u8], part: &[u8]) -> bool {
    let is_sides = |text| has_only(text, b"0123456789,*+-");
    match (grid, part) {
        ([], [b'A'..=b'Z', sides @ ..]) => {
            is_sides(sides) && (has_any(sides, DIGITS) || has_only(part, b"PTKCS"))
        }
        ([_], _) => is_sides(part),
        ([first @ .., b','], _) => !first.contains(&b',') && is_sides(part),
        (_, [b',', ..]) => !grid.contains(&b',') && is_sides(part),
        _ => false,
    }
}

fn is_ascending(counts: &[u8]) -> bool {
    has_only(counts, b"012345678") && counts.is_sorted_by(|a, b| a < b)
}

/// Whether all of `rest` could be further counts of `rule`, as in `B3/S2 3`.
pub(super) fn may_continue_counts(rule: &[u8], rest: &[u8]) -> bool {
    let counts: Vec<u8> =
        rule.last().into_iter().chain(words(rest).flatten()).take(10).copied().collect();
    counts.len() > 1 && is_ascending(&counts) && !rule.contains(&b':')
}

/// Whether a word with no `$` or `!` is RLE cells, and not a number, a word or initials.
pub(super) fn is_runs(word: &[u8]) -> bool {
    let symbols = || word.iter().filter(|byte| !byte.is_ascii_digit());
    let has_count = has_any(word, DIGITS);
    if symbols().all(|symbol| b"bo".contains(symbol)) {
        symbols().count() > 0
    } else if symbols().all(|symbol| b".A".contains(symbol)) {
        word.len() > 1 && (word.contains(&b'A') || symbols().count() > 1 && has_count)
    } else {
        let is_state = |symbol: &u8| matches!(symbol, b'.' | b'A'..=b'X');
        has_count && symbols().all(is_state) && (symbols().count() > 1 || word.ends_with(b"O"))
    }
}
