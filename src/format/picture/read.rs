//! Reads the rows of a picture whose symbols are known.

use super::symbols::Symbols;
use crate::error::Result;
use crate::format::reader::Reader;
use crate::format::source::Source;
use crate::format::text::{is_fence, trim, trim_start, without_closing_tag};
use crate::geometry::Rect;
use crate::tree::Tree;

pub(in crate::format) fn read(
    source: &mut Source,
    reader: &mut Reader,
    symbols: &Symbols,
) -> Result<Tree> {
    let (mut y, mut width, mut height) = (0, 0, 0);
    let (mut first_stray_blank, mut last_inner_comment, mut interruption) = (None, None, None);
    let (mut rows, mut is_double_spaced) = (0u64, true);
    while let Some((number, line)) = source.next_line()? {
        let line = without_closing_tag(line);
        if symbols.is_comment(line) {
            let text = &trim_start(line)[1..];
            if height > 0 && trim_start(text).starts_with(b"Name:") {
                reader.warn_of_second_pattern(number);
                break;
            }
            last_inner_comment = (height > 0).then_some(number);
            reader.notes.labelled_line(text);
        } else if trim(line).is_empty() {
            y += 1;
        } else if !is_fence(line) {
            let row = symbols
                .runs(line, |x, len| reader.cells.run(x, y, len, 1))
                .map_err(|error| error.at_line(number))?;
            is_double_spaced &= rows == 0 || y == height + 1;
            (y, rows) = (y + 1, rows + 1);
            (width, height) = (width.max(row.width), y);
            first_stray_blank = first_stray_blank.or(row.has_stray_blank.then_some(number));
            interruption = interruption.or(last_inner_comment);
        }
    }
    if let Some(number) = first_stray_blank {
        reader.warn(format!(
            "blanks among the cells, first on line {number}, were read as dead cells"
        ));
    }
    if let Some(number) = interruption {
        reader.warn(format!("rows go on after the comment on line {number}; if they are a second pattern, both were read as one"));
    }
    if is_double_spaced && rows > 2 {
        reader.warn("every second line is empty, and was read as a row; if pasting added those, remove them");
    }
    if height == 0 {
        reader.warn("the file may be cut short: it has comments but no rows");
    }
    reader.frame = Rect::new(0, 0, width, height);
    reader.cells.finish_runs()
}
