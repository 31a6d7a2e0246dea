//! Patterns drawn one row a line: plaintext (`.cells`), dblife, and bare pictures.

use super::reader::{Reader, moved, with_digit};
use super::sniff::is_fence;
use super::source::{Source, leading_blank, trim, trim_start};
use super::{Saved, lost};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Rect};
use crate::tree::{RowBuilder, Tree};
use std::io::{self, Read, Write};

const DEAD: &[u8] = b".,-_0";
const LIVE: &[u8] = b"Oo*xX#@+1A0";
const PLAINTEXT_LIVE: &[u8] = b"Oo*xX";

/// How a picture is drawn.
pub(super) struct Symbols {
    live: Vec<u8>,
    dead: u8,
    /// What stands between cells without being one. Other blanks are dead cells.
    separators: &'static [u8],
    /// Whether a number repeats the cell after it, as in dblife.
    has_counts: bool,
}

fn is_editor_command(line: &[u8]) -> bool {
    line.ends_with(b"@") && line.iter().all(|byte| byte.is_ascii_digit() || b"hjkl@".contains(byte))
}

impl Symbols {
    /// Finds the symbols from the first lines, or the index of a line that no picture has.
    pub fn infer(lines: &[&[u8]]) -> Result<Self, usize> {
        let is_drawn = |line: &[u8]| line.iter().all(|byte| b"#.-_ \t".contains(byte));
        let is_row = |line: &[u8]| {
            !(matches!(line, [] | [b'!', ..])
                || line[0] == b'#' && !is_drawn(line)
                || is_fence(line))
        };
        let rows =
            || lines.iter().map(|line| trim(line)).enumerate().filter(|(_, line)| is_row(line));
        let mut seen = [false; 256];
        rows()
            .filter(|&(_, row)| row != b"#")
            .flat_map(|(_, row)| row)
            .for_each(|&byte| seen[usize::from(byte)] = true);
        let first_seen = |symbols: &[u8], except| {
            symbols.iter().copied().find(|&byte| seen[usize::from(byte)] && byte != except)
        };

        let is_titled = trim(lines[0]).starts_with(b"!");
        let is_spaced = |row: &[u8]| {
            row.chunks(2).all(|pair| pair[0] != b' ' && pair.get(1).is_none_or(|&gap| gap == b' '))
        };
        let symbols = if rows().all(|(_, row)| row.iter().all(|byte| b"01 \t,;".contains(byte)))
            && first_seen(b"01", 0).is_some()
        {
            Self { live: vec![b'1'], dead: b'0', separators: b" \t,;", has_counts: false }
        } else if first_seen(b".", 0).is_some()
            && rows().any(|(_, row)| row.len() > 2)
            && rows().all(|(_, row)| is_spaced(row))
        {
            Self {
                live: first_seen(LIVE, 0).into_iter().collect(),
                dead: b'.',
                separators: b" ",
                has_counts: false,
            }
        } else if is_titled && first_seen(PLAINTEXT_LIVE, 0).is_some()
            || first_seen(b"23456789", 0).is_some() && first_seen(b"O", 0).is_some()
        {
            Self { live: PLAINTEXT_LIVE.into(), dead: b'.', separators: b"", has_counts: true }
        } else {
            let dead = first_seen(DEAD, 0).unwrap_or(b'.');
            Self {
                live: vec![first_seen(LIVE, dead).unwrap_or(b'O')],
                dead,
                separators: b"",
                has_counts: false,
            }
        };
        match rows()
            .find(|(_, row)| !symbols.is_comment(row) && symbols.runs(row, |_, _| Ok(())).is_err())
        {
            // The last line may have been cut off by the end of the sample.
            Some((at, _)) if at + 1 < lines.len() || lines.len() < 3 => Err(at),
            _ if !is_titled && rows().all(|(_, row)| symbols.is_comment(row)) => Err(0),
            _ => Ok(symbols),
        }
    }

    fn is_comment(&self, line: &[u8]) -> bool {
        match trim_start(line) {
            [b'!', ..] => true,
            [b'#', rest @ ..] => {
                !self.live.contains(&b'#') || rest.iter().any(u8::is_ascii_alphabetic)
            }
            _ => false,
        }
    }

    /// Calls `emit` with the start and length of each live run, and returns the row's width.
    fn runs(&self, row: &[u8], mut emit: impl FnMut(u64, u64) -> Result<()>) -> Result<u64> {
        let mut rest = &row[..row.len() - trim_start(row).len() + trim(row).len()];
        let (mut x, mut count) = (0, 0);
        while let Some(&symbol) =
            rest.first().filter(|_| !(self.has_counts && is_editor_command(rest)))
        {
            let mut length = 1;
            if symbol == self.dead || self.live.contains(&symbol) {
                length = if count > 0 {
                    1
                } else {
                    rest.iter().take_while(|&&byte| byte == symbol).count()
                };
                let start = x;
                x = moved(x, std::mem::take(&mut count).max(length as u64))?;
                if symbol != self.dead {
                    emit(start, x - start)?;
                }
            } else if self.has_counts && symbol.is_ascii_digit() {
                count = with_digit(count, symbol)?;
            } else if !self.separators.contains(&symbol) {
                length = leading_blank(rest).ok_or_else(|| self.foreign(rest))?;
                x = moved(x, 1)?;
            }
            rest = &rest[length..];
        }
        if count > 0 {
            Err(Error::invalid("a row ends in a count with no cell after it"))
        } else {
            Ok(x)
        }
    }

    fn foreign(&self, text: &[u8]) -> Error {
        let (dead, live) = (char::from(self.dead), char::from(*self.live.first().unwrap_or(&b'O')));
        Error::invalid(format!(
            "{} is not part of a picture drawn with `{dead}` and `{live}`",
            quoted(text)
        ))
    }
}

pub(super) fn read(source: &mut Source, reader: &mut Reader, symbols: &Symbols) -> Result<Tree> {
    let mut builder = RowBuilder::new(&Point::default());
    let (mut y, mut width, mut height) = (0, 0, 0);
    while let Some((number, line)) = source.next_line()? {
        if symbols.is_comment(line) {
            let text = &trim_start(line)[1..];
            if height > 0 && text.starts_with(b"Name:") {
                reader.warn(format!(
                    "a second pattern starts on line {number}; only the first was read"
                ));
                break;
            }
            reader.notes.labelled_line(text);
        } else if !is_fence(line) {
            let row =
                symbols.runs(line, |x, len| reader.build(|store| builder.run(store, x, y, len)));
            width = width.max(row.map_err(|error| error.at_line(number))?);
            y += 1;
            height = if trim(line).is_empty() { height } else { y };
        }
    }
    reader.frame = Rect::new(0, 0, width, height);
    reader.build(|store| builder.finish(store))
}

pub(super) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let bounds = saved.flat_bounds("plaintext")?;
    let (width, height) =
        bounds.as_ref().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
    saved.check_size("plaintext", &width * height)?;
    // Golly knows the format only by a first line that starts with `!`.
    if saved.notes.name.is_none() && saved.notes.author.is_none() && saved.notes.comments.is_empty()
    {
        writeln!(out, "!")?;
    }
    saved.notes.write(&mut out, ["!Name: ", "!Author: ", "! "])?;
    let Some(bounds) = bounds else { return Ok(lost(saved, "plaintext", true, false)) };

    let width = u64::try_from(width).expect("the box is flat");
    let (mut column, mut row) = (0, 0);
    let mut draw =
        |symbol: u8, count: u64| io::copy(&mut io::repeat(symbol).take(count), &mut out).map(drop);
    saved.for_each_run(&bounds, |x, y, len| {
        while row < y {
            draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
            (column, row) = (0, row + 1);
        }
        draw(b'.', x - std::mem::replace(&mut column, x + len)).and_then(|()| draw(b'O', len))
    })?;
    draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
    Ok(lost(saved, "plaintext", true, bounds.corner() != Point::default()))
}
