//! Reads rows of `.` and `*` and pairs of coordinates, under the keywords that place them.

use crate::error::{Error, Result, quoted};
use crate::format::fields::{is_rule_value, skip_separators, split_number};
use crate::format::numbers::{flat_number, is_integer, too_far};
use crate::format::reader::Reader;
use crate::format::signature::XlifeBlock;
use crate::format::source::Source;
use crate::format::text::{has_only, is_fence, split_word, trim, trim_start, without_closing_tag};
use crate::geometry::{Cell, FLAT_LIMIT};
use crate::tree::Tree;

/// The two numbers that `text` starts with, and what follows them.
fn split_pair(text: &[u8]) -> Option<([&[u8]; 2], &[u8])> {
    let (x, after_x) = split_number(trim_start(text));
    let before_y = skip_separators(after_x);
    let (y, after_y) = split_number(before_y);
    let rest = skip_separators(after_y);
    let are_apart =
        before_y.len() < after_x.len() && (rest.is_empty() || rest.len() < after_y.len());
    (is_integer(x) && is_integer(y) && are_apart).then_some(([x, y], rest))
}

/// The pair that is all of `line`, apart from a comment. A third number could be a state.
fn whole_pair(line: &[u8]) -> Option<[&[u8]; 2]> {
    split_pair(line).filter(|(_, rest)| matches!(rest, [] | [b'#', ..])).map(|(pair, _)| pair)
}

pub(in crate::format) fn is_pair(line: &[u8]) -> bool {
    whole_pair(line).is_some()
}

fn coordinates([x, y]: [&[u8]; 2]) -> Result<Cell> {
    Ok((flat_number(x)?, flat_number(y)?))
}

/// Two small numbers and one space, as programs write them. This is only quicker than the grammar.
fn plain_pair(line: &[u8]) -> Option<Cell> {
    let (x, y) =
        std::str::from_utf8(line).ok()?.split_at(line.iter().position(|&byte| byte == b' ')?);
    Some((x.parse::<i32>().ok()?.into(), y[1..].parse::<i32>().ok()?.into()))
}

fn not_a_pair(text: &[u8]) -> Error {
    Error::invalid(format!("expected two numbers, x and y, not {}", quoted(text)))
}

#[derive(Default)]
struct Cursor {
    /// Where the next row of a picture starts.
    row: Cell,
    /// What pairs are counted from.
    origin: Cell,
}

impl Cursor {
    fn pair(&self, line: &[u8], reader: &mut Reader) -> Result<()> {
        let (x, y) = match plain_pair(line) {
            Some(pair) => pair,
            None => coordinates(whole_pair(line).ok_or_else(|| not_a_pair(line))?)?,
        };
        let cell = (self.origin.0 + x, self.origin.1 + y);
        if cell.0.abs().max(cell.1.abs()) >= FLAT_LIMIT {
            return Err(too_far());
        }
        reader.cells.cell(cell, 1)
    }

    fn picture_row(&mut self, line: &[u8], reader: &mut Reader) -> Result<()> {
        let (left, y) = self.row;
        self.row.1 += 1;
        for (&symbol, x) in line.iter().zip(left..) {
            reader.cells.cell((x, y), u64::from(symbol == b'*'))?;
        }
        Ok(())
    }

    /// Reads what follows the `#` of a line.
    fn keyword(&mut self, line: &[u8], reader: &mut Reader) -> Result<()> {
        match line {
            // `#N` asks for Life, which holds anyway unless a rule is named.
            [b'P' | b'N'] => {}
            [b'A' | b'R'] => self.origin = (0, 0),
            [b'P', corner @ ..] if !corner[0].is_ascii_alphabetic() => {
                let (pair, rest) = split_pair(corner).ok_or_else(|| not_a_pair(corner))?;
                self.row = coordinates(pair)?;
                reader.pass_over(rest);
            }
            [b'R', value @ ..] if !value[0].is_ascii_lowercase() => match split_pair(value) {
                Some((pair, rest)) if !rest.contains(&b'/') => {
                    self.origin = coordinates(pair)?;
                    reader.pass_over(rest);
                }
                _ => reader.rule_line(value)?,
            },
            [b'r', rule @ ..] if is_rule_value(rule) => reader.rule_line(rule)?,
            [b'D' | b'C' | b'N' | b'O', text @ ..] | text => reader.notes.labelled_line(text),
        }
        Ok(())
    }
}

/// Consumes a named block up to its `#E`. Only an include would place its cells.
fn skip_block(source: &mut Source) -> Result<()> {
    while let Some((_, line)) = source.next_line()? {
        if XlifeBlock::of(line) == Some(XlifeBlock::End) {
            return Ok(());
        }
    }
    Err(Error::invalid(
        "one of Xlife's blocks starts with #B and has no #E; the file may be cut short",
    ))
}

pub(in crate::format) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let (mut cursor, mut has_blocks) = (Cursor::default(), false);
    while let Some((number, line)) = source.next_line()? {
        let line = trim(without_closing_tag(line));
        let outcome = match line {
            [b'0'..=b'9' | b'-' | b'+', ..] => cursor.pair(line, reader),
            [b'.' | b'*', ..] if has_only(line, b".*") => cursor.picture_row(line, reader),
            _ if line.is_empty() || is_fence(line) => Ok(()),
            _ if reader.meets_second_pattern(number, line) => break,
            [b'#', keyword @ ..] => match XlifeBlock::of(line) {
                Some(XlifeBlock::Begin) => {
                    has_blocks = true;
                    skip_block(source)
                }
                Some(XlifeBlock::End) if split_word(line).1.is_empty() => {
                    Err(Error::invalid("#E ends one of Xlife's blocks, but no `#B name` starts it"))
                }
                Some(XlifeBlock::Include) => Err(Error::unsupported(format!(
                    "{} includes a part; Xlife's blocks and includes are not supported, so save the pattern whole from Xlife",
                    quoted(line)
                ))),
                _ => {
                    reader.line = number;
                    cursor.keyword(keyword, reader)
                }
            },
            [b'!', text @ ..] => {
                reader.notes.labelled_line(text);
                Ok(())
            }
            _ => Err(Error::invalid(format!(
                "{} is neither a row of `.` and `*` nor a pair of coordinates",
                quoted(line)
            ))),
        };
        outcome.map_err(|error| error.at_line(number))?;
    }
    let tree = reader.cells.finish_cells()?;
    if has_blocks {
        if tree.is_empty() {
            return Err(Error::unsupported(
                "all the cells are in Xlife's blocks, which are not supported; remove the #B and #E round the one to load, and the others whole",
            ));
        }
        reader.warn("Xlife's blocks, from #B to #E, were left out, since nothing includes them");
    }
    Ok(tree)
}
