//! The choice of characters for cells.

use clap::ValueEnum;
use clap::builder::{EnumValueParser, TypedValueParser};
use farlife::Rect;
use farlife::pictures::Glyphs;

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// Half blocks: two dots to a character
    Blocks,
    /// Eight dots to a character
    Braille,
    /// . and O
    Plain,
}

pub fn parser() -> impl TypedValueParser<Value = Glyphs> {
    EnumValueParser::new().map(|style| match style {
        Style::Blocks => Glyphs::Blocks,
        Style::Braille => Glyphs::Braille,
        Style::Plain => Glyphs::Plain,
    })
}

/// Half blocks if they can show each of `cells` in this many characters, or else Braille.
pub fn best_for(cells: &Rect, characters: (u32, u32)) -> Glyphs {
    match cells.zoom_to_fit(Glyphs::Blocks.dots_in(characters)) {
        0 => Glyphs::Blocks,
        _ => Glyphs::Braille,
    }
}
