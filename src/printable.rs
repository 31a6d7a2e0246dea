//! Users' text, made safe to show. The library and the program both compile this file.

/// `text` as one line that cannot steer a terminal, and holds only characters that XML allows.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|character| !is_printable(character), " ")
}

/// False for control codes, line separators, bidirectional overrides, and what XML forbids.
pub(crate) fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        )
}
