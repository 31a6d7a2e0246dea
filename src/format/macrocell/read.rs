//! Reads macrocell files, with pictures or 2×2 blocks of states as their leaves.

use super::nodes::Nodes;
use super::timeline::Timeline;
use crate::error::{Error, Result, quoted};
use crate::format::reader::Reader;
use crate::format::source::Source;
use crate::format::text::{is_fence, split_word, trim, trim_start, without_closing_tag, words};
use crate::tree::Tree;

/// The numbers of a line as programs write it: up to seven digits each, with one space between.
///
/// Their lengths cannot be predicted, so each is read as one word, without a branch.
#[inline(always)]
fn five_short_numbers(line: &[u8]) -> Option<[u64; 5]> {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let mut padded = [0; 64];
    padded[..40].get_mut(..line.len())?.copy_from_slice(line);
    padded[line.len()] = b' ';
    let (mut at, mut is_plain) = (0, true);
    let numbers = [(); 5].map(|()| {
        let word =
            u64::from_le_bytes(*padded[at..].first_chunk().unwrap_or(&[0; 8])) ^ (BYTES * 0x30);
        // A byte that was no digit is now above 9. Its carry spoils only the bytes after it.
        let others = (word.wrapping_add(BYTES * 0x76) | word) & (BYTES * 0x80);
        let digits = (others | 1 << 63).trailing_zeros() as usize / 8;
        is_plain &= (digits > 0) & (padded[at + digits] == b' ');
        at += digits + 1;
        let aligned = word << 8 << (56 - 8 * digits);
        let pairs = aligned.wrapping_mul(10).wrapping_add(aligned >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
        fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff
    });
    (is_plain && at == line.len() + 1).then_some(numbers)
}

fn five_numbers(line: &[u8]) -> Option<[u64; 5]> {
    let (mut numbers, mut at) = ([0u64; 5], 0);
    for number in &mut numbers {
        while matches!(line.get(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        let start = at;
        while let Some(digit @ 0..10) = line.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            *number = number.wrapping_mul(10).wrapping_add(digit.into());
            at += 1;
        }
        if !(1..19).contains(&(at - start)) {
            return None;
        }
    }
    (at == line.len()).then_some(numbers)
}

/// The numbers of a line with odd blanks or a closing tag, which the quick loop does not know.
#[cold]
fn five_pasted_numbers(line: &[u8]) -> Option<[u64; 5]> {
    five_numbers(&words(without_closing_tag(line)).take(6).collect::<Vec<_>>().join(&b' '))
}

fn picture(line: &[u8]) -> Result<u64> {
    let (mut cells, mut x, mut y, mut is_outside, mut is_foreign) = (0, 0u32, 0u32, false, false);
    for &byte in line {
        let (is_live, ends_row) = (byte == b'*', byte == b'$');
        cells |= u64::from(is_live).wrapping_shl(y.wrapping_mul(8).wrapping_add(x));
        is_outside |= is_live & (x | y >= 8);
        is_foreign |= !(is_live | ends_row | (byte == b'.'));
        (x, y) = ((x + 1) * u32::from(!ends_row), y + u32::from(ends_row));
    }
    match (is_foreign, is_outside) {
        (true, _) => Err(Error::invalid(format!(
            "{} is not a macrocell leaf, which has only `.`, `*` and `$`",
            quoted(line)
        ))),
        (_, true) => {
            Err(Error::invalid("a macrocell leaf has a live cell outside its 8 by 8 square"))
        }
        _ => Ok(cells),
    }
}

fn not_a_node(line: &[u8]) -> Error {
    Error::invalid(format!(
        "{} is not a macrocell node, which is a level and four numbers",
        quoted(line)
    ))
}

/// Reads what follows the `#` of a line.
fn hash_line(
    line: &[u8],
    nodes: &Nodes,
    timeline: &mut Timeline,
    reader: &mut Reader,
) -> Result<()> {
    match split_word(line) {
        (b"FRAMES", fields) if line[0] == b'F' => return timeline.set_schedule(fields),
        (b"FRAME", fields) if line[0] == b'F' => return timeline.add_frame(fields, nodes.last()),
        _ => {}
    }
    match line {
        [b'R', rule @ ..] if !rule.first().is_some_and(u8::is_ascii_lowercase) => {
            reader.rule_line(rule)
        }
        [b'G', generation @ ..] if !generation.first().is_some_and(u8::is_ascii_alphabetic) => {
            let rest = reader.set_generation(generation)?;
            reader.pass_over(rest);
            Ok(())
        }
        _ => {
            reader.notes.hash_line(line);
            Ok(())
        }
    }
}

pub(in crate::format) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let (mut nodes, mut timeline) = (Nodes::new(reader.cells.store()), Timeline::default());
    let mut has_nodes = false;
    while let Some((number, whole)) = source.next_line()? {
        let line = trim(whole);
        if !has_nodes && matches!(line, [b'0'..=b'9' | b'.' | b'*' | b'$', ..]) {
            has_nodes = true;
            reader.look_up_rule()?;
            reader.expect_states(false)?;
        }
        let outcome = match line {
            [b'0'..=b'9', ..] => match five_short_numbers(line)
                .or_else(|| five_numbers(line))
                .or_else(|| five_pasted_numbers(line))
            {
                Some(numbers) => nodes.add(numbers, &mut reader.cells),
                None => Err(not_a_node(line)),
            },
            [b'.' | b'*' | b'$', ..] => {
                picture(line).and_then(|rows| nodes.add_picture(rows, &mut reader.cells))
            }
            [b'#', b'@', ..] if reader.rules.may_be_embedded() => {
                reader.embedded.add_hash_line(number, &trim_start(whole)[2..])
            }
            [b'#', rest @ ..] => {
                reader.line = number;
                hash_line(rest, &nodes, &mut timeline, reader)
            }
            _ if line.is_empty() || is_fence(line) => Ok(()),
            _ if reader.meets_second_pattern(number, line) => break,
            _ => Err(not_a_node(line)),
        };
        outcome.map_err(|error| error.at_line(number))?;
    }
    let frame = timeline.finish(reader)?;
    if frame.is_none()
        && let unused @ 1.. = nodes.unused()
    {
        reader.warn(format!("the file may be cut short: its last node, the root, never reaches {unused} of the others"));
    }
    let root = frame.unwrap_or(nodes.last());
    nodes.into_tree(root, &mut reader.cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn short_numbers_are_read_as_any_are(plain in "[0-9]{1,7}( [0-9]{1,7}){4}", odd in "[0-9]{0,9}([ /:é][0-9]{0,9}){3,5}") {
            let parsed: Vec<u64> = plain.split(' ').map(|number| number.parse().unwrap()).collect();
            prop_assert_eq!(five_short_numbers(plain.as_bytes()).map(Vec::from), Some(parsed));
            prop_assert!(five_short_numbers(odd.as_bytes()).is_none_or(|read| Some(read) == five_numbers(odd.as_bytes())));
        }
    }
}
