//! Adam P. Goucher's apgcodes: strips of five rows, one character a column.

use super::reader::Reader;
use super::source::Source;
use super::text::{is_fence, trim, undecorated, without_closing_tag};
use crate::bits::set_bits;
use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;
use crate::tree::Tree;

const STRIP_HEIGHT: i64 = 5;

/// The kind (`s`, `p` or `q`), the number, and the body.
fn split(code: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let [b'x', kind @ (b's' | b'p' | b'q'), rest @ ..] = code else { return None };
    let (number, body) =
        rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    Some((*kind, number, body.strip_prefix(b"_").filter(|_| !number.is_empty())?))
}

/// Whether `text` starts as the apgcode of a still life, an oscillator or a ship does.
///
/// [`Universe::parse`](crate::Universe::parse) reads such a code, and checks the rest of it.
///
/// ```
/// assert!(farlife::is_apgcode("xq4_153") && !farlife::is_apgcode("xp_backup"));
/// ```
pub fn is_apgcode(text: &str) -> bool {
    split(text.as_bytes()).is_some()
}

pub(super) fn is_code(line: &[u8]) -> bool {
    split(line).is_some()
        || [&b"ov_"[..], b"zz_", b"yl"]
            .iter()
            .any(|prefix| line.starts_with(prefix) && line.contains(&b'_'))
}

fn decode(code: &[u8], reader: &mut Reader) -> Result<Tree> {
    let no_cells = || {
        Error::invalid(format!(
            "the apgcode {} names a kind of pattern, not its cells",
            quoted(code)
        ))
    };
    let (kind, number, body) = split(code).ok_or_else(no_cells)?;
    let malformed =
        || Error::invalid(format!("the apgcode {} is malformed or cut short", quoted(code)));
    let value =
        |symbol: &u8| char::from(*symbol).to_digit(36).filter(|_| !symbol.is_ascii_uppercase());
    let (mut population, mut x, mut top) = (0u64, 0, 0);
    let mut values = body.iter().map(value);
    while let Some(value) = values.next() {
        match value.ok_or_else(malformed)? {
            column @ ..32 => {
                for y in set_bits(column.into()) {
                    reader.cells.cell((x, top + i64::from(y)), 1)?;
                }
                (population, x) = (population + u64::from(column.count_ones()), x + 1);
            }
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + i64::from(values.next().flatten().ok_or_else(malformed)?),
            _ => (x, top) = (0, top + STRIP_HEIGHT),
        }
    }
    if body.is_empty() || kind == b's' && number != population.to_string().as_bytes() {
        return Err(malformed());
    }
    reader.cells.finish_cells()
}

pub(super) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let mut tree = None;
    while let Some((number, line)) = source.next_line()? {
        match trim(undecorated(without_closing_tag(line))) {
            text if text.is_empty() || is_fence(line) => {}
            [b'#' | b'!', text @ ..] => reader.notes.hash_line(text),
            _ if tree.is_some() => {
                reader.warn(format!(
                    "more follows the apgcode on line {number}; only the first pattern was read"
                ));
                break;
            }
            code => tree = Some(decode(code, reader).map_err(|error| error.at_line(number))?),
        }
    }
    Ok(tree.unwrap_or(Tree::EMPTY))
}

/// The part of a code after the `_`, for cells whose box has its corner at (0, 0).
pub(crate) fn encode_body(cells: impl Iterator<Item = Cell>) -> String {
    let mut places: Vec<_> = cells.map(|(x, y)| (y / STRIP_HEIGHT, x, y % STRIP_HEIGHT)).collect();
    places.sort_unstable();
    let digit = |value: i64| char::from_digit(value as u32, 36).expect("it is below 36");
    let (mut body, mut at) = (String::new(), (0, 0));
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        body.extend((at.0..strip).map(|_| 'z'));
        let mut gap = if strip == at.0 { x - at.1 } else { x };
        while gap >= 40 {
            body.push_str("yz");
            gap -= 39;
        }
        match gap {
            ..4 => body.push_str(["", "0", "w", "x"][gap as usize]),
            _ => body.extend(['y', digit(gap - 4)]),
        }
        body.push(digit(column.iter().map(|&(.., row)| 1 << row).sum()));
        at = (strip, x + 1);
    }
    if body.is_empty() { "0".into() } else { body }
}
