//! Any rule file is compiled or refused without a panic, and is saved whole with its pattern.

#![no_main]

use farlife::{Format, Loader, Universe};

libfuzzer_sys::fuzz_target!(|sections: &[u8]| {
    // A rule that fills empty space needs the torus.
    let pattern = [b"x = 2, y = 2, rule = Fuzzed:T8,8\nAA$A!\n@RULE Fuzzed\n", sections].concat();
    let universe = match Loader::new().memory_limit(4 << 20).read(&pattern[..]) {
        Ok(universe) => universe,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let rule = universe.rule();
    let mut names = (0..=u8::MAX).filter_map(|state| rule.state_name(state));
    assert!(!names.any(|name| name.contains(char::is_control)));
    let mut text = Vec::new();
    universe.write(&mut text, Format::Rle).unwrap();
    assert_eq!(Universe::parse(str::from_utf8(&text).unwrap()).unwrap().rule(), rule);
});
