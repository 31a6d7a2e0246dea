//! The characters for cells, and their colours on a terminal.

use super::terminal;
use anstyle::{Color, Reset, RgbColor};
use clap::ValueEnum;
use clap::builder::{EnumValueParser, TypedValueParser};
use farlife::pictures::{Character, Glyphs};
use farlife::{Rect, Rule};

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// Half blocks: two dots to a character
    Blocks,
    /// Eight dots to a character
    Braille,
    /// . and O, or the letters of states
    Plain,
}

pub fn parser() -> impl TypedValueParser<Value = Glyphs> {
    EnumValueParser::new().map(|style| match style {
        Style::Blocks => Glyphs::Blocks,
        Style::Braille => Glyphs::Braille,
        Style::Plain => Glyphs::Plain,
    })
}

/// Whether only letters can tell the rule's states apart on the terminal.
pub fn needs_letters(rule: &Rule) -> bool {
    rule.states() > 2 && !terminal::allows_colour()
}

/// Letters if they are needed, or else half blocks, if those can show each of `cells` in this many
/// characters. Otherwise Braille.
pub fn best_for(cells: &Rect, characters: (u32, u32), needs_letters: bool) -> Glyphs {
    let fits = |glyphs: Glyphs| cells.zoom_to_fit(glyphs.dots_in(characters)) == 0;
    if needs_letters && fits(Glyphs::Plain) {
        Glyphs::Plain
    } else if fits(Glyphs::Blocks) {
        Glyphs::Blocks
    } else {
        Glyphs::Braille
    }
}

/// A line in the rule's colours, if it has any. The background is the rule's too, since its states
/// might not show on the terminal's own.
pub fn in_colour(line: &[Character]) -> String {
    let has_true_colour = anstyle_query::truecolor();
    let colour = |[red, green, blue]: [u8; 3]| -> Option<Color> {
        let colour = RgbColor(red, green, blue);
        Some(if has_true_colour {
            colour.into()
        } else {
            anstyle_lossy::rgb_to_xterm(colour).into()
        })
    };
    let (mut text, mut pen) = (String::new(), None);
    for &Character { glyph, colours, .. } in line {
        if let Some([front, back]) = colours.filter(|_| colours != pen) {
            pen = colours;
            text +=
                &anstyle::Style::new().fg_color(colour(front)).bg_color(colour(back)).to_string();
        }
        let has_two_halves = glyph == '█' && colours.is_some_and(|[upper, lower]| upper != lower);
        text.push(if has_two_halves { '▀' } else { glyph });
    }
    if pen.is_some() { format!("{text}{Reset}") } else { text }
}
