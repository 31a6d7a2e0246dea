//! The four notations, and the canonical name.

use super::Runs;
use crate::error::quoted;
use std::{fmt, ops::RangeInclusive};

const MAX_RANGE: i64 = 500;
const MAX_STATES: i64 = 256;

/// A rule as written. It is displayed as Golly's canonical name.
pub(super) struct Fields<'a> {
    pub range: usize,
    pub states: usize,
    /// MCell's `M`, which HROT lacks.
    pub counts_itself: Option<bool>,
    pub survivals: Runs,
    pub births: Runs,
    /// What follows `N`.
    pub shape: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str, what: &str, allowed: RangeInclusive<i64>) -> Result<i64, String> {
    text.parse().ok().filter(|value| is_number(text) && allowed.contains(value)).ok_or_else(|| {
        let (least, most) = allowed.into_inner();
        format!("{what} is a whole number from {least} to {most}, not {}", quoted(text))
    })
}

fn range(text: &str) -> Result<usize, String> {
    Ok(number(text, "the range", 1..=MAX_RANGE)? as usize)
}

fn states(text: &str) -> Result<usize, String> {
    Ok(number(text, "the number of states", 0..=MAX_STATES)?.max(2) as usize)
}

fn run(least: &str, most: &str) -> Result<RangeInclusive<i64>, String> {
    let count = |text| number(text, "a count", 0..=i32::MAX.into());
    match (count(least)?, count(most)?) {
        (least, most) if least > most => Err(format!("the limits {least} and {most} are reversed")),
        (least, most) => Ok(least..=most),
    }
}

/// Reads a list such as `2,4-6` or `34..58`.
fn list(text: &str) -> Result<Runs, String> {
    let item = |text: &str| {
        let (least, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
        run(least, most)
    };
    let mut runs = text.split_terminator(',').map(item).collect::<Result<Runs, _>>()?;
    runs.sort_by_key(|run| *run.start());
    runs.dedup_by(|next, kept| {
        let touches = *next.start() <= kept.end() + 1;
        if touches {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        touches
    });
    Ok(runs)
}

/// The states and Evans's five numbers, from a name such as `G4R5B34T45S34T58`.
fn catagolue(text: &str) -> Option<(&str, Vec<&str>)> {
    let (states, rest) = text.split_once('R')?;
    let states = if states.is_empty() { "2" } else { states.strip_prefix('G')? };
    let numbers: Vec<_> = rest.split(['B', 'T', 'S']).collect();
    let is_spelled = rest.chars().filter(|symbol| !symbol.is_ascii_digit()).eq("BTST".chars());
    (is_spelled && is_number(states) && numbers.iter().all(|text| is_number(text)))
        .then_some((states, numbers))
}

impl<'a> Fields<'a> {
    /// `text` is in upper case. `None` if it does not look like any of the notations.
    pub fn parse(text: &'a str) -> Option<Result<Self, String>> {
        if let Some((states, numbers)) = catagolue(text) {
            return Some(Self::evans(states, &numbers));
        }
        let (first, rest) = text.split_once(',')?;
        if let Some(range) = first.strip_prefix('R').filter(|range| is_number(range)) {
            return Some(Self::lettered(range, rest));
        }
        let numbers: Vec<_> = text.split(',').collect();
        (is_number(first) && numbers.len() > 3).then(|| Self::evans("2", &numbers))
    }

    fn evans(state_count: &str, numbers: &[&str]) -> Result<Self, String> {
        let [r, least_born, most_born, least_kept, most_kept] = numbers else {
            return Err("Evans's notation has five numbers, as in 5,34,45,34,58".into());
        };
        Ok(Self {
            range: range(r)?,
            states: states(state_count)?,
            counts_itself: Some(true),
            births: vec![run(least_born, most_born)?],
            survivals: vec![run(least_kept, most_kept)?],
            shape: "M",
        })
    }

    /// MCell's notation and HROT. `rest` follows the range and its comma.
    fn lettered(r: &str, rest: &'a str) -> Result<Self, String> {
        let missing = |letter: char| {
            format!(
                "{letter} is missing or out of place (a rule looks like R5,C0,M1,S34..58,B34..45,NM or R5,C0,S33-57,B34-45)"
            )
        };
        let (rest, shape) = rest.split_once(",N").map_or((rest, None), |(a, b)| (a, Some(b)));
        let rest = rest.strip_prefix('C').ok_or_else(|| missing('C'))?;
        let (head, lists) = rest.split_once(",S").ok_or_else(|| missing('S'))?;
        let (survivals, births) = lists.split_once(",B").ok_or_else(|| missing('B'))?;
        let (state_count, counts_itself) = match head.split_once(",M") {
            Some(_) if shape.is_none() => return Err(missing('N')),
            Some((count, middle)) => (count, Some(number(middle, "M", 0..=1)? == 1)),
            // The two notations count the cell itself differently, so a mixture is ambiguous.
            None if lists.contains("..") => return Err(missing('M')),
            None => (head, None),
        };
        Ok(Self {
            range: range(r)?,
            states: states(state_count)?,
            counts_itself,
            survivals: list(survivals)?,
            births: list(births)?,
            shape: shape.unwrap_or("M"),
        })
    }
}

/// HROT's list of `runs`, with each count lowered by `less`.
fn spell(runs: &Runs, less: i64) -> String {
    let items = runs.iter().filter(|run| *run.end() >= less).map(|run| {
        let (least, most) = ((run.start() - less).max(0), run.end() - less);
        if least == most { least.to_string() } else { format!("{least}-{most}") }
    });
    items.collect::<Vec<_>>().join(",")
}

impl fmt::Display for Fields<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "R{},C{}", self.range, if self.states == 2 { 0 } else { self.states })?;
        let middle = i64::from(self.counts_itself == Some(true));
        if let (Some(_), [kept], [born]) = (self.counts_itself, &*self.survivals, &*self.births) {
            write!(out, ",M{middle},S{}..{}", kept.start(), kept.end())?;
            write!(out, ",B{}..{}", born.start(), born.end())?;
        } else {
            write!(out, ",S{},B{}", spell(&self.survivals, middle), spell(&self.births, 0))?;
            if self.shape == "M" {
                return Ok(());
            }
        }
        let lower_hex = |(at, symbol): (usize, char)| {
            if at > 0 && symbol.is_ascii_hexdigit() { symbol.to_ascii_lowercase() } else { symbol }
        };
        write!(out, ",N{}", self.shape.char_indices().map(lower_hex).collect::<String>())
    }
}
