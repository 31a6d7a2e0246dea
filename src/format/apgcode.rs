//! Adam P. Goucher's apgcodes: strips of five rows, one character a column, in one layer or several.

use super::reader::Reader;
use super::source::Source;
use super::text::{is_fence, trim, undecorated, without_closing_tag};
use crate::bits::set_bits;
use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;
use crate::rule::{Family, Rule};
use crate::tree::Tree;
use std::collections::BTreeMap;

const STRIP_HEIGHT: i64 = 5;

/// Its cells are listed outside the budget. No canonical code is a fortieth as long.
const MAX_LAYERED_BYTES: usize = 60_000;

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

fn malformed(code: &[u8]) -> Error {
    Error::invalid(format!("the apgcode {} is malformed or cut short", quoted(code)))
}

/// Hands each cell of one layer of `code` to `take`, and counts them.
fn each_cell(code: &[u8], layer: &[u8], mut take: impl FnMut(Cell) -> Result<()>) -> Result<u64> {
    if layer.is_empty() {
        return Err(malformed(code));
    }
    let value =
        |symbol: &u8| char::from(*symbol).to_digit(36).filter(|_| !symbol.is_ascii_uppercase());
    let (mut population, mut x, mut top) = (0u64, 0, 0);
    let mut values = layer.iter().map(value);
    while let Some(value) = values.next() {
        match value.ok_or_else(|| malformed(code))? {
            column @ ..32 => {
                set_bits(column.into()).try_for_each(|y| take((x, top + i64::from(y))))?;
                (population, x) = (population + u64::from(column.count_ones()), x + 1);
            }
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + i64::from(values.next().flatten().ok_or_else(|| malformed(code))?),
            _ => (x, top) = (0, top + STRIP_HEIGHT),
        }
    }
    Ok(population)
}

/// Adds the cells of a body of several layers, and counts them.
fn decode_layers(code: &[u8], body: &[u8], reader: &mut Reader) -> Result<u64> {
    if body.len() > MAX_LAYERED_BYTES {
        let limit =
            format!("an apgcode of several layers has at most {MAX_LAYERED_BYTES} characters");
        return Err(Error::limit(limit));
    }
    let mut numbers = BTreeMap::<Cell, u16>::new();
    for (layer, bit) in body.split(|&byte| byte == b'_').zip(0..) {
        let bit = 1u16.checked_shl(bit).ok_or_else(|| malformed(code))?;
        each_cell(code, layer, |cell| {
            *numbers.entry(cell).or_default() |= bit;
            Ok(())
        })?;
    }
    reader.look_up_rule()?;
    let Some(rule) = reader.rules.named().filter(|rule| rule.states() > 2).cloned() else {
        return Err(Error::invalid(format!(
            "the apgcode {} has several layers, so it must be given its rule, of more than two states",
            quoted(code)
        )));
    };
    // Under a History rule, only a pattern that keeps its marks has such a code.
    reader.rules.keeps_marks = true;
    reader.expect_states(false)?;
    let numbered = |state| Some((state_number(&rule, state)?, state));
    let states: BTreeMap<u16, u8> =
        (0..=u8::MAX).take(rule.states()).filter_map(numbered).collect();
    for (&cell, number) in &numbers {
        let state = states.get(number).ok_or_else(|| {
            Error::invalid(format!(
                "the apgcode {} has a cell that is in no state of the rule {rule}",
                quoted(code)
            ))
        })?;
        reader.cells.cell(cell, (*state).into())?;
    }
    Ok(numbers.len() as u64)
}

fn decode(code: &[u8], reader: &mut Reader) -> Result<Tree> {
    let no_cells = || {
        Error::invalid(format!(
            "the apgcode {} names a kind of pattern, not its cells",
            quoted(code)
        ))
    };
    let (kind, number, body) = split(code).ok_or_else(no_cells)?;
    let population = if body.contains(&b'_') {
        decode_layers(code, body, reader)
    } else {
        each_cell(code, body, |cell| reader.cells.cell(cell, 1))
    }?;
    if kind == b's' && number != population.to_string().as_bytes() {
        return Err(malformed(code));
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

/// The length of [`encode_body`], or less if it has gaps of 40 columns, at a small part of its cost.
///
/// `last` is the far corner of the cells' box.
pub(crate) fn least_body_length(
    cells: impl Iterator<Item = Cell>,
    last: Cell,
    occupied: &mut Vec<u64>,
) -> usize {
    let (words, breaks) = (last.0 as usize / 64 + 1, (last.1 / STRIP_HEIGHT) as usize);
    occupied.clear();
    occupied.resize(words * (breaks + 1), 0);
    for (x, y) in cells.map(|(x, y)| (x as usize, y as usize)) {
        occupied[y / STRIP_HEIGHT as usize * words + x / 64] |= 1 << (x % 64);
    }
    let mut length = breaks;
    for strip in occupied.chunks(words) {
        let mut before = u64::MAX;
        for &columns in strip {
            // A gap takes one character, and a second if it is four columns or more.
            let west = |by: u32| columns << by | before >> (64 - by);
            let after_gap = columns & !west(1);
            let after_long_gap = after_gap & !(west(2) | west(3) | west(4));
            length += [columns, after_gap, after_long_gap].map(u64::count_ones).iter().sum::<u32>()
                as usize;
            before = columns;
        }
    }
    length
}

/// The number whose bits put a state in the layers of a code, as in lifelib, if there is one.
pub(crate) fn state_number(rule: &Rule, state: u8) -> Option<u16> {
    match rule.family() {
        Family::History { .. } => [0, 3, 2, 11, 10, 15].get(usize::from(state)).copied(),
        // Layer 1 is the dying cells, and those above it count down the time left.
        Family::Generations { .. } | Family::LargerThanLife(_) if state > 1 => {
            Some(4 * (rule.states() as u16 - u16::from(state)) - 2)
        }
        _ => Some(state.into()),
    }
}

/// [`encode_body`] for cells that each have a [number](state_number): a layer for each of its bits.
pub(crate) fn encode_layers(cells: &[(Cell, u16)]) -> String {
    let bits = cells.iter().fold(1, |bits, (_, number)| bits | number);
    let layer = |bit: u32| {
        encode_body(
            cells.iter().filter(|(_, number)| number >> bit & 1 != 0).map(|&(cell, _)| cell),
        )
    };
    (0..=bits.ilog2()).map(layer).collect::<Vec<_>>().join("_")
}
