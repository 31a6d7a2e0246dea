//! Any text is read or refused without a panic, and a canonical name means the same rule.

#![no_main]

use farlife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        let again: Rule = rule.to_string().parse().unwrap();
        assert_eq!(again, rule);
        assert_eq!(again.to_string(), rule.to_string());
    }
});
