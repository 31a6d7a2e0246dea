//! The ways of writing a two-state rule, apart from its grid.

use super::hensel::List;
use super::names;
use super::table::{Table, cell::*};
use base64::{Engine, alphabet, engine};

/// The order of the cells in a hexagonal `MAP`. Golly has one for plain two-state rules, and the
/// other for Generations, History and Super.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HexOrder {
    BottomFirst,
    TopFirst,
}

/// A two-state rule, which the families of more states build on.
#[derive(Clone)]
pub(super) struct Base {
    /// The canonical name of the rule by itself.
    pub name: String,
    /// The same, but with a hexagonal `MAP` in the order of those families.
    pub name_top_first: String,
    pub table: Table,
    pub neighbours: usize,
}

impl Base {
    fn new(name: String, table: Table, neighbours: usize) -> Self {
        Self { name_top_first: name.clone(), name, table, neighbours }
    }
}

/// Reads a rule written without blanks. The error is the cause.
pub(super) fn parse(text: &str, order: HexOrder) -> Result<Base, String> {
    if let Some(spelling) = names::spelling(text) {
        return parse(spelling, order);
    }
    let lower = text.to_ascii_lowercase();
    match lower.as_bytes() {
        [b'm', b'a', b'p', ..] => map(&text[3..], order).or_else(|cause| {
            let data = without_last_count(&lower[3..]).ok_or(cause)?;
            map(&text[3..][..data.len()], HexOrder::TopFirst)
        }),
        [b'w', b'0'..=b'9', ..] => wolfram(&lower[1..]),
        _ => birth_and_survival(&lower).or_else(|cause| {
            let lists = two_state_generations(&lower).ok_or(&cause)?;
            birth_and_survival(&lists)
                .map_err(|inner| if lists.contains('/') { inner } else { cause })
        }),
    }
}

/// A Generations rule of two states is an ordinary one. This is its spelling without the count.
fn two_state_generations(lower: &str) -> Option<String> {
    if let Some(lists) = lower.strip_prefix("g2").or(lower.strip_prefix("c2")) {
        let lists = lists.strip_prefix('/').unwrap_or(lists);
        return lists.starts_with(['b', 's']).then(|| lists.into());
    }
    let (rest, neighbourhood) =
        lower.split_at(lower.strip_suffix(['h', 'v']).unwrap_or(lower).len());
    Some(format!("{}{neighbourhood}", without_last_count(rest)?))
}

fn without_last_count(lower: &str) -> Option<&str> {
    ["/2", "/c2", "/g2", "_2", "g2"].iter().find_map(|count| lower.strip_suffix(count))
}

pub(super) fn birth_and_survival(lower: &str) -> Result<Base, String> {
    let (lists, neighbours, suffix) = match (lower.strip_suffix('h'), lower.strip_suffix('v')) {
        (Some(lists), _) => (lists, HEXAGONAL, "H"),
        (_, Some(lists)) => (lists, VON_NEUMANN, "V"),
        _ => (lower, MOORE, ""),
    };
    let second_label = lists.rfind(['b', 's']).filter(|&at| at > 0).map(|at| lists.split_at(at));
    let (first, second) = match lists.split_once(['/', '_']).or(second_label) {
        Some(both) => both,
        None if lists.starts_with(['b', 's']) => (lists, ""),
        None => return Err("it needs both a birth and a survival list".into()),
    };
    // Bare digits put survival first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = List::parse(birth.strip_prefix('b').unwrap_or(birth), neighbours)?;
    let survival = List::parse(survival.strip_prefix('s').unwrap_or(survival), neighbours)?;
    let table = Table::from_fn(|cells| {
        if cells & CENTRE == 0 { &birth } else { &survival }.holds(cells & neighbours)
    });
    let name = format!("B{}/S{}{suffix}", birth.canonical(), survival.canonical());
    Ok(Base::new(name, table, neighbours))
}

fn wolfram(digits: &str) -> Result<Base, String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule is an even number from 0 to 254")?;
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells / NE) & 1 != 0);
    Ok(Base::new(format!("W{number}"), table, MOORE))
}

pub(super) fn map(data: &str, order: HexOrder) -> Result<Base, String> {
    let data = data.trim_end_matches('=');
    // The cells that make up the number of a bit, from its highest digit.
    let canonical: &[usize] = match data.len() {
        86 => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        22 => &[S, SE, W, CENTRE, E, NW, N],
        6 => &[N, W, CENTRE, E, S],
        length => return Err(format!("MAP takes 86, 22 or 6 characters, not {length}")),
    };
    let top_first = if data.len() == 22 { &[NW, N, W, CENTRE, E, S, SE] } else { canonical };
    let written = if order == HexOrder::TopFirst { top_first } else { canonical };
    let bit_number = |digits: &[usize], cells: usize| {
        digits.iter().fold(0, |bit, digit| bit << 1 | usize::from(cells & digit != 0))
    };
    let lenient = engine::general_purpose::NO_PAD.with_decode_allow_trailing_bits(true);
    let base64 = engine::GeneralPurpose::new(&alphabet::STANDARD, lenient);
    let bytes = base64.decode(data).map_err(|_| "the MAP data is not base64")?;
    let table = Table::from_fn(|cells| {
        let bit = bit_number(written, cells);
        bytes[bit / 8] << (bit % 8) & 0x80 != 0
    });
    let name = |digits: &[usize]| {
        let mut reordered = vec![0u8; bytes.len()];
        for cells in (0..=ALL).filter(|&cells| table.lives(cells)) {
            let bit = bit_number(digits, cells);
            reordered[bit / 8] |= 0x80 >> (bit % 8);
        }
        format!("MAP{}", base64.encode(&reordered))
    };
    let neighbours = canonical.iter().sum::<usize>() - CENTRE;
    Ok(Base { name: name(canonical), name_top_first: name(top_first), table, neighbours })
}
