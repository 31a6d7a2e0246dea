//! Says why a rule cannot be read, naming its family if it is of one that is not supported.

use crate::error::{Error, quoted};

/// `cause` is why `text` is not in a two-state notation.
pub(super) fn explain(text: &str, cause: &str) -> Error {
    let (lower, text) = (text.to_ascii_lowercase(), quoted(text));
    if is_isotropic_hexagonal(&lower) {
        return Error::unsupported(format!(
            "the rule {text} is an isotropic hexagonal rule; hexagonal rules are supported only with plain counts, or as MAP"
        ));
    }
    if lower.starts_with("3d") {
        return Error::unsupported(format!(
            "the rule {text} is a 3D rule; only two dimensions are supported"
        ));
    }
    match many_state_family(&lower) {
        Some(family) => Error::unsupported(format!(
            "the rule {text} is {family}; only two-state rules on the nearest neighbours are supported"
        )),
        None => Error::invalid(format!(
            "cannot read the rule {text}: {cause} (a rule looks like B3/S23)"
        )),
    }
}

/// The letters `o`, `m` and `p` stand for the ortho, meta and para arrangements.
fn is_isotropic_hexagonal(lower: &str) -> bool {
    let base = lower.strip_suffix("history").or(lower.strip_suffix("super")).unwrap_or(lower);
    base.contains('h')
        && base.contains(['o', 'm', 'p'])
        && base.contains(['2', '3', '4'])
        && base.chars().all(|symbol| symbol.is_ascii_digit() || "bscgh/_-omp".contains(symbol))
}

fn many_state_family(lower: &str) -> Option<&'static str> {
    let starts =
        |letter| lower.starts_with(letter) && lower[1..].starts_with(|c: char| c.is_ascii_digit());
    let state_count = lower.rsplit_once('/').filter(|(_, last)| {
        let digits = last.trim_start_matches(['c', 'g']).trim_end_matches(['h', 'v']);
        digits.parse::<u16>().is_ok_and(|count| count != 2)
    });
    let is_generations = state_count.is_some_and(|(rest, _)| match rest.strip_prefix("map") {
        Some(data) => matches!(data.trim_end_matches('=').len(), 6 | 22 | 86),
        None => rest.contains('/'),
    });
    if is_generations || starts('g') && !lower.starts_with("g2b") && !lower.starts_with("g2/") {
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
