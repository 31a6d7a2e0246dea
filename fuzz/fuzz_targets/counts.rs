//! Any text is read or refused without a panic, and a count is within the limit.

#![no_main]

use farlife::{BigUint, parse_count};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(count) = parse_count(text) {
        assert!(count <= BigUint::from(10u8).pow(1000));
        assert_eq!(parse_count(&count.to_string()).unwrap(), count);
        assert!(text.parse::<BigUint>().ok().is_none_or(|plain| plain == count));
    }
});
