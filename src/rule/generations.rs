//! The spellings of Generations rules.

use super::family::Family;
use super::notation::{self, Base, HexOrder};

/// The canonical name and the rule, or the cause of its refusal, if `text` has a count of states.
pub(super) fn parse(text: &str) -> Option<Result<(String, Family), String>> {
    let lower = text.to_ascii_lowercase();
    let (base, count) = if let Some(rest) = lower.strip_prefix("map") {
        let (data, count) = without_last_count(rest)?;
        let is_whole = matches!(data.trim_end_matches('=').len(), 6 | 22 | 86);
        (is_whole.then(|| notation::map(&text[3..][..data.len()], HexOrder::TopFirst))?, count)
    } else {
        let (lists, count) = count_first(&lower).or_else(|| count_last(&lower))?;
        (notation::birth_and_survival(&lists), count)
    };
    Some(base.and_then(|base| on_base(&base, count)))
}

fn on_base(base: &Base, count: &str) -> Result<(String, Family), String> {
    let states = count.parse().ok().filter(|states| (2..=256).contains(states));
    let states = states.ok_or("a Generations rule has 2 to 256 states")?;
    if states == 2 {
        return Ok((base.name.clone(), Family::TwoState(base.table)));
    }
    if base.table.lives(0) {
        return Err("a Generations rule cannot have B0, which fills empty space".into());
    }
    let name = match base.name.strip_prefix('B').and_then(|lists| lists.split_once("/S")) {
        Some((birth, rest)) => {
            let (survival, neighbourhood) = rest.split_at(rest.trim_end_matches(['H', 'V']).len());
            format!("{survival}/{birth}/{states}{neighbourhood}")
        }
        None => format!("{}/{states}", base.name_top_first),
    };
    Ok((name, Family::Generations { table: base.table, states }))
}

/// `g4b2s345` and `g4/b2/s345`.
fn count_first(lower: &str) -> Option<(String, &str)> {
    let rest = lower.strip_prefix(['g', 'c'])?;
    let (count, lists) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let lists = lists.strip_prefix('/').unwrap_or(lists);
    (!count.is_empty() && lists.starts_with(['b', 's'])).then(|| (lists.into(), count))
}

/// `345/2/4`, `b2/s345/c4`, `b2s345g4` and `34/2/4h`.
fn count_last(lower: &str) -> Option<(String, &str)> {
    let (rest, neighbourhood) =
        lower.split_at(lower.strip_suffix(['h', 'v']).unwrap_or(lower).len());
    let (lists, count) = without_last_count(rest)?;
    // Otherwise a slip such as B3/239 would be a rule of 239 states.
    let has_both = lists.contains(['/', '_']) || lists.contains('b') && lists.contains('s');
    has_both.then(|| (format!("{lists}{neighbourhood}"), count))
}

fn without_last_count(lower: &str) -> Option<(&str, &str)> {
    let (rest, count) = lower.split_at(lower.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let rest =
        ["/", "/c", "/g", "_", "_c", "_g", "g"].iter().find_map(|mark| rest.strip_suffix(mark))?;
    (!count.is_empty()).then_some((rest, count))
}
