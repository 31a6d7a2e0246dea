//! Says why a rule cannot be read or run.

use crate::error::{Error, quoted};

/// `cause` is why `text` is in no notation, and `searched` says where no file of that name is.
pub(super) fn explain(text: &str, cause: &str, searched: Option<&str>) -> Error {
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
    if [".rule", ".table", ".tree"].iter().any(|extension| lower.ends_with(extension)) {
        return Error::unsupported(format!(
            "the rule {text} is a file's name; give the name without its folder and extension, and the folder with `--rules`"
        ));
    }
    let malformed = format!("cannot read the rule {text}: {cause} (a rule looks like B3/S23)");
    match searched {
        Some(searched) if matches!(&*lower, "hutton32" | "modjvn-32") => {
            Error::unsupported(format!(
                "the rule {text} is not built in, and runs only from a rule table that you supply: {searched}"
            ))
        }
        Some(searched) if !starts_like_a_notation(&lower) => Error::unsupported(format!(
            "the rule {text} is an unknown name, or a rule table that is missing: {searched}"
        )),
        Some(searched) if has_a_word(&lower) => {
            Error::invalid(format!("{malformed}; if it is a rule table, {searched}"))
        }
        None if !starts_like_a_notation(&lower) => Error::unsupported(format!(
            "the rule {text} is an unknown name, and no rule file can be called that"
        )),
        _ => Error::invalid(malformed),
    }
}

pub(super) fn fills_space(name: &str) -> Error {
    Error::unsupported(format!(
        "the rule {} fills empty space, so it needs a grid that is finite in both directions, such as :T100,100",
        quoted(name)
    ))
}

/// The letters `o`, `m` and `p` stand for the ortho, meta and para arrangements.
fn is_isotropic_hexagonal(lower: &str) -> bool {
    let base = ["history", "super", "investigator"].iter().find_map(|end| lower.strip_suffix(end));
    let base = base.unwrap_or(lower);
    base.contains('h')
        && base.contains(['o', 'm', 'p'])
        && base.contains(['2', '3', '4'])
        && base.chars().all(|symbol| symbol.is_ascii_digit() || "bscgh/_-omp".contains(symbol))
}

fn starts_like_a_notation(lower: &str) -> bool {
    let starts =
        |letter| lower.starts_with(letter) && lower[1..].starts_with(|c: char| c.is_ascii_digit());
    lower.trim_start_matches(['b', 's']).starts_with(|c: char| c.is_ascii_digit() || c == '/')
        || lower.len() < 3
        || lower.starts_with("map")
        || starts('w')
        || starts('g')
}

/// Names such as `2x2Marked` and `Maple` start like a notation.
fn has_a_word(lower: &str) -> bool {
    !lower.contains('/')
        && lower.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic))
}
