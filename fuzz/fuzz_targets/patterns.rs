//! Any bytes are read or refused without a panic, and what is read survives every writer.

#![no_main]

use farlife::{ErrorKind, Format, Loader, Universe};

/// Larger patterns are written only as macrocell, so that each input stays quick.
const LISTED_SIDE: u32 = 1000;

fn check_round_trip(original: &Universe, format: Format) {
    let mut text = Vec::new();
    let warnings = match original.write(&mut text, format) {
        Ok(warnings) => warnings,
        // Only these hold every state and every grid.
        Err(error) if error.kind() == ErrorKind::Unsupported => {
            return assert!(![Format::Rle, Format::Macrocell].contains(&format), "{error}");
        }
        Err(error) => return assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
    };
    if warnings.iter().any(|warning| warning.contains("cannot hold the rule's file")) {
        return;
    }
    let copy =
        Loader::new().all_states(true).read(str::from_utf8(&text).unwrap().as_bytes()).unwrap();
    let is_of_comments = |warning: &String| {
        warning.starts_with("a comment names") || warning.starts_with("a LifeViewer script")
    };
    assert!(copy.warnings().iter().all(is_of_comments));
    assert_eq!(copy.state_counts(), original.state_counts(), "{format:?}");
    let lost = |what| warnings.iter().any(|warning| warning.contains(what));
    assert!(lost("the position") || copy.bounding_box() == original.bounding_box(), "{format:?}");
    assert!(lost("the position") || copy.digest() == original.digest(), "{format:?}");
    assert!(lost("the rule") || copy.rule() == original.rule(), "{format:?}");
    assert!(lost("the generation") || copy.generation() == original.generation(), "{format:?}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loader = Loader::new().memory_limit(4 << 20).wrap(bytes.len() % 16 == 15);
    let loader = loader.all_states(bytes.len().is_multiple_of(2));
    let universe = match loader.read(bytes) {
        Ok(universe) => universe,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!(!universe.comments().concat().contains(char::is_control));
    check_round_trip(&universe, Format::Macrocell);
    let side = universe.bounding_box().map(|bounds| bounds.width().max(bounds.height()));
    if universe.population() < (LISTED_SIDE * 10).into() {
        check_round_trip(&universe, Format::Rle);
        check_round_trip(&universe, Format::Life106);
        check_round_trip(&universe, Format::MCell);
    }
    if side < Some(LISTED_SIDE.into()) {
        check_round_trip(&universe, Format::Plaintext);
    }
});
