//! The picture on the screen, as lines of text.

use super::camera::Camera;
use super::timeline::Timeline;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::{glyphs, terminal};
use anstyle::{Ansi256Color, Reset};
use farlife::pictures::{Character, brightness};
use farlife::{BigInt, Rect};

/// Blue to orange among the 256 colours, all of which show on both dark and light backgrounds.
const SHADES: [u8; 8] = [63, 99, 135, 170, 169, 204, 209, 214];
const EDGE_COLOUR: u8 = 244;
/// The same, among the colours of a rule.
const EDGE_GREY: [u8; 3] = [128; 3];

/// The columns and rows of characters just outside a board.
struct Border {
    columns: [i64; 2],
    rows: [i64; 2],
}

impl Border {
    fn new(board: &Rect, camera: &Camera) -> Self {
        let (board, screen) = (board.to_dots(camera.zoom), camera.dots());
        let (across, down) = camera.glyphs.dots_in((1, 1));
        let character = |dot: &BigInt, first: &BigInt, dots: u32| {
            let near = (dot - first).clamp(i32::MIN.into(), i32::MAX.into());
            i64::try_from(near).expect("it was clamped").div_euclid(dots.into())
        };
        let column = |x| character(x, screen.min_x(), across);
        let row = |y| character(y, screen.min_y(), down);
        Self {
            columns: [column(board.min_x()) - 1, column(board.max_x()) + 1],
            rows: [row(board.min_y()) - 1, row(board.max_y()) + 1],
        }
    }

    fn at(&self, column: i64, row: i64) -> Option<char> {
        let part = |at: i64, [first, last]: [i64; 2]| {
            (first..=last).contains(&at).then(|| usize::from(at > first) + usize::from(at == last))
        };
        let pieces = [['┌', '─', '┐'], ['│', ' ', '│'], ['└', '─', '┘']];
        Some(pieces[part(row, self.rows)?][part(column, self.columns)?]).filter(|&c| c != ' ')
    }
}

/// One line for each row of the camera's characters, each of its full width.
pub fn lines(timeline: &mut Timeline, camera: &Camera) -> Outcome<Vec<String>> {
    let lines = timeline.draw(camera.glyphs, &camera.dots(), camera.zoom).map_err(Failure::stop)?;
    let border = timeline.universe.rule().grid_area().map(|board| Border::new(&board, camera));
    let has_colour = terminal::allows_colour();
    let text = |(row, mut line): (i64, Vec<Character>)| {
        let edge = |column: usize| border.as_ref()?.at(column as i64, row);
        for (column, character) in line.iter_mut().enumerate() {
            if let Some(glyph) = edge(column) {
                character.glyph = glyph;
                character.colours = character.colours.map(|[_, back]| [EDGE_GREY, back]);
            }
        }
        match line.first() {
            _ if !has_colour => line.iter().map(|character| character.glyph).collect(),
            Some(Character { colours: Some(_), .. }) => glyphs::in_colour(&line),
            _ => shaded(&line, camera.zoom, |column| edge(column).is_some()),
        }
    };
    Ok((0..).zip(lines).map(text).collect())
}

/// A line of a rule without colours of its own, where colour shows density.
fn shaded(line: &[Character], zoom: u32, is_edge: impl Fn(usize) -> bool) -> String {
    let shade = |share: f32| {
        let along = brightness(share, zoom) * (SHADES.len() - 1) as f32;
        (zoom > 0).then(|| SHADES[along.round() as usize])
    };
    let (mut text, mut pen) = (String::new(), None);
    for (column, &Character { glyph, share, .. }) in line.iter().enumerate() {
        let colour = if is_edge(column) { Some(EDGE_COLOUR) } else { shade(share) };
        if glyph != ' ' && colour != pen {
            pen = colour;
            text += &pen
                .map_or(Reset.to_string(), |colour| Ansi256Color(colour).render_fg().to_string());
        }
        text.push(glyph);
    }
    if pen.is_some() { format!("{text}{Reset}") } else { text }
}
