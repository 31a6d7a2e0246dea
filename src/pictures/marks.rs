//! Lines and words in the margins, and their pixels.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};

/// The strengths of ink that smooth the edges of letters, from none to full.
pub const INK_LEVELS: usize = 12;

/// The part of a text that stands at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// Something to draw in ink. Positions are in pixels from the top-left corner of the picture.
pub enum Mark {
    Bar { x: u32, y: u32, width: u32, height: u32 },
    Text { text: String, x: u32, baseline: u32, em: u32, anchor: Anchor },
}

fn font(em: u32) -> ab_glyph::PxScaleFont<FontRef<'static>> {
    let font = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in");
    // The scale of `ab_glyph` is the height of a line, and that of SVG the em.
    let lines_in_em = font.height_unscaled() / font.units_per_em().expect("the font has an em");
    font.into_scaled(PxScale::from(em as f32 * lines_in_em))
}

/// The width of `text` in pixels.
pub fn text_width(text: &str, em: u32) -> u32 {
    let font = font(em);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>().ceil() as u32
}

/// A run of pixels in one row, with one strength of ink.
struct Run {
    y: u32,
    x: u32,
    length: u32,
    level: u8,
}

/// Marks as pixels, for a picture that is written row by row.
pub struct Raster {
    /// Sorted by row, and within it from faint to full, so that a letter's edge never rubs out another.
    runs: Vec<Run>,
    /// Each has its columns and its rows.
    bars: Vec<[std::ops::Range<u32>; 2]>,
}

impl Raster {
    pub fn new(marks: &[Mark]) -> Self {
        let mut raster = Self { runs: Vec::new(), bars: Vec::new() };
        for mark in marks {
            match *mark {
                Mark::Bar { x, y, width, height } => {
                    raster.bars.push([x..x + width, y..y + height])
                }
                Mark::Text { ref text, x, baseline, em, anchor } => {
                    let before = match anchor {
                        Anchor::Start => 0,
                        Anchor::Middle => text_width(text, em) / 2,
                        Anchor::End => text_width(text, em),
                    };
                    raster.write(text, (x.saturating_sub(before), baseline), em);
                }
            }
        }
        raster.runs.sort_by_key(|run| (run.y, run.level));
        raster
    }

    fn write(&mut self, text: &str, (left, baseline): (u32, u32), em: u32) {
        let (font, mut pen) = (font(em), 0.0);
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = point(pen, 0.0);
            pen += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let x = (left + x).saturating_add_signed(corner.x as i32);
                let y = (baseline + y).saturating_add_signed(corner.y as i32);
                let level = (coverage.min(1.0) * (INK_LEVELS - 1) as f32).round() as u8;
                match self.runs.last_mut() {
                    _ if level == 0 => {}
                    Some(run) if (run.y, run.x + run.length, run.level) == (y, x, level) => {
                        run.length += 1;
                    }
                    _ => self.runs.push(Run { y, x, length: 1, level }),
                }
            });
        }
    }

    /// Puts the marks of row `y` on `line`, given the pixel for each strength of ink.
    pub fn paint<P: Copy>(&self, y: u32, line: &mut [P], ink: &[P; INK_LEVELS]) {
        let mut fill = |x: u32, length: usize, pixel: P| {
            line.iter_mut().skip(x as usize).take(length).for_each(|old| *old = pixel);
        };
        let from_this_row = &self.runs[self.runs.partition_point(|run| run.y < y)..];
        for run in from_this_row.iter().take_while(|run| run.y == y) {
            fill(run.x, run.length as usize, ink[usize::from(run.level)]);
        }
        for [columns, _] in self.bars.iter().filter(|[_, rows]| rows.contains(&y)) {
            fill(columns.start, columns.len(), ink[INK_LEVELS - 1]);
        }
    }
}
