//! What the walk finds for each dot.

use crate::tree::Rgb;

/// Some dots, row by row from the top.
#[derive(Default)]
pub(crate) struct Dots {
    pub shares: Vec<f32>,
    /// One for each share, or none at all if the rule has no colours.
    pub tints: Vec<Tint>,
}

/// What the live cells of a dot look like.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "pictures"), expect(dead_code))]
pub(crate) struct Tint {
    /// Their mean colour.
    pub colour: Rgb,
    /// The state, if the dot is one cell, and otherwise 0.
    pub state: u8,
}
