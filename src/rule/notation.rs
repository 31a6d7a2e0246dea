//! The ways of writing a two-state rule, apart from its grid.

use super::hensel::List;
use super::table::{Table, cell::*};
use crate::error::{Error, Result, quoted};
use base64::{Engine, alphabet, engine};

const NAMES: [(&str, &str); 19] = [
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("dayandnight", "B3678/S34678"),
    ("day&night", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("diamoeba", "B35678/S5678"),
    ("2x2", "B36/S125"),
    ("morley", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("maze", "B3/S12345"),
    ("34life", "B34/S34"),
    ("drylife", "B37/S23"),
    ("tlife", "B3/S2-i34q"),
];

/// The canonical name and the table of a rule written without blanks.
pub(super) fn parse(text: &str) -> Result<(String, Table)> {
    let lower = text.to_ascii_lowercase();
    let bare = lower.replace(['\'', '’', '-', '_'], "");
    if let Some((_, spelling)) = NAMES.iter().find(|(name, _)| *name == bare) {
        return parse(spelling);
    }
    let parsed = match lower.as_bytes() {
        [b'm', b'a', b'p', ..] => map(&text[3..]),
        [b'w', b'0'..=b'9', ..] => wolfram(&lower[1..]),
        _ => birth_and_survival(&lower),
    };
    // A Generations rule of two states is an ordinary one.
    let two_states = || {
        let lists = ["/2", "/c2", "/g2"].iter().find_map(|count| lower.strip_suffix(count))?;
        birth_and_survival(lists).ok()
    };
    parsed.or_else(|cause| two_states().ok_or(cause)).map_err(|cause| {
        match many_state_family(&lower) {
            Some(family) => Error::unsupported(format!(
                "the rule {} is {family}; only two-state rules on the nearest neighbours are supported",
                quoted(text)
            )),
            None => Error::invalid(format!(
                "cannot read the rule {}: {cause} (a rule looks like B3/S23)",
                quoted(text)
            )),
        }
    })
}

fn many_state_family(lower: &str) -> Option<&'static str> {
    let starts =
        |letter| lower.starts_with(letter) && lower[1..].starts_with(|c: char| c.is_ascii_digit());
    let state_count = lower.rsplit_once('/').filter(|(_, last)| {
        let digits = last.trim_start_matches(['c', 'g']).trim_end_matches(['h', 'v']);
        digits.parse::<u16>().is_ok()
    });
    let is_generations = state_count.is_some_and(|(rest, _)| match rest.strip_prefix("map") {
        Some(data) => matches!(data.trim_end_matches('=').len(), 6 | 22 | 86),
        None => rest.contains('/'),
    });
    if is_generations || starts('g') {
        Some("a Generations rule")
    } else if starts('r') && lower.contains(',') || lower.split(',').count() == 5 {
        Some("a Larger than Life rule")
    } else if lower.ends_with("investigator") {
        Some("an Investigator rule")
    } else {
        let is_notation = |c: char| c.is_ascii_digit() || c == '/';
        let spells_counts =
            lower.trim_start_matches(['b', 's']).starts_with(is_notation) || lower.len() < 3;
        (!spells_counts && !starts('w') && !lower.starts_with("map"))
            .then_some("an unknown name, or a rule table")
    }
}

fn birth_and_survival(lower: &str) -> Result<(String, Table), String> {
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
    Ok((format!("B{}/S{}{suffix}", birth.canonical(), survival.canonical()), table))
}

fn wolfram(digits: &str) -> Result<(String, Table), String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule is an even number from 0 to 254")?;
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells / NE) & 1 != 0);
    Ok((format!("W{number}"), table))
}

fn map(data: &str) -> Result<(String, Table), String> {
    let data = data.trim_end_matches('=');
    let digits: &[usize] = match data.len() {
        86 => &[NW, N, NE, W, CENTRE, E, SW, S, SE],
        22 => &[S, SE, W, CENTRE, E, NW, N],
        6 => &[N, W, CENTRE, E, S],
        length => return Err(format!("MAP takes 86, 22 or 6 characters, not {length}")),
    };
    let lenient = engine::general_purpose::NO_PAD.with_decode_allow_trailing_bits(true);
    let base64 = engine::GeneralPurpose::new(&alphabet::STANDARD, lenient);
    let bytes = base64.decode(data).map_err(|_| "the MAP data is not base64")?;
    let table = Table::from_fn(|cells| {
        let bit = digits.iter().fold(0, |bit, digit| bit << 1 | usize::from(cells & digit != 0));
        bytes[bit / 8] << (bit % 8) & 0x80 != 0
    });
    Ok((format!("MAP{}", base64.encode(&bytes)), table))
}
