//! How cells age, under Generations and Larger than Life alike.

/// The next state of a cell, if its neighbours do or do not let it live.
pub(super) fn aged(state: u8, lives: bool, states: usize) -> u8 {
    match state {
        0 => u8::from(lives),
        1 if lives => 1,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}
