//! One picture in the making, under the limits of time and memory.

use super::bitmap::{self, Gif};
use super::frame::{Frame, Room, Subject};
use super::target::{Kind, Target};
use super::text::{self, Glyphs};
use super::{Render, svg};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::numbers;
use crate::cli::progress::ProgressLine;
use crate::cli::stop::{self, Deadline};
use farlife::{BigUint, Universe, default_memory_limit};
use std::io::Write;

const MAX_PIXELS: u64 = 256_000_000;

const STILL_ROOM: Room = Room::AtMost { size: (1600, 1600), cell_pixels: 24 };

/// Lines left for the caption and the shell's prompt.
const SPARE_LINES: u32 = 2;

/// The bytes for each column: a row of shares, of pixels, and the encoder's copies.
const COLUMN_BYTES: u64 = 32;

pub struct Job<'a> {
    pub args: &'a Render,
    pub target: Target,
    pub line: ProgressLine,
    pub deadline: Deadline,
}

/// The part of `memory` that the cells may take, leaving the rest for their densities.
pub fn memory_for_cells(memory: Option<usize>) -> usize {
    memory.unwrap_or_else(default_memory_limit) / 8 * 7
}

impl Job<'_> {
    /// The bytes that drawing at this size takes. Fails for a size beyond a limit.
    pub fn drawing_memory(&self, size: (u32, u32)) -> Outcome<usize> {
        let (width, height) = (u64::from(size.0), u64::from(size.1));
        let name =
            format!("a picture of {} × {}", numbers::grouped(width), numbers::grouped(height));
        if width * height > MAX_PIXELS {
            return Err(Failure::new(format!(
                "{name} passes the limit of 256 megapixels; lower --size"
            )));
        }
        let held_pixels = match self.target.kind {
            // A frame, and its compressed form.
            Kind::Gif => Gif::size(size).map(|_| 2 * width * height)?,
            Kind::Text if self.holds_text() => 8 * width * height,
            _ => 0,
        };
        let bytes = usize::try_from(width * COLUMN_BYTES + held_pixels).unwrap_or(usize::MAX);
        if bytes > self.args.reading.memory.unwrap_or_else(default_memory_limit) / 2 {
            return Err(Failure::new(format!(
                "{name} takes {}, over half of the memory limit; raise --memory or lower --size",
                numbers::bytes(bytes)
            )));
        }
        Ok(bytes)
    }

    /// Whether the picture is to be part of the JSON report.
    pub fn holds_text(&self) -> bool {
        self.target.kind == Kind::Text && self.args.printing.json && self.args.output.is_none()
    }

    pub fn advance(&self, universe: &mut Universe, goal: &BigUint) -> Outcome<()> {
        let _hold = stop::hold();
        let mut control = self.line.control(Some(goal), self.deadline.time_left());
        universe.advance_with(goal - universe.generation(), &mut control).map_err(Failure::stop)
    }

    /// Fails after a signal or the timeout.
    pub fn check(&self) -> Outcome<()> {
        Ok(self.deadline.check()?)
    }

    /// A file is replaced only if `write` succeeds before any stop.
    pub fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Outcome<()>) -> Outcome<()> {
        self.target.sink.fill_until(self.deadline, write)
    }

    /// Draws a still. Text that [the report holds](Self::holds_text) goes to `held`.
    pub fn draw(&self, universe: &mut Universe, held: &mut Vec<u8>) -> Outcome<Frame> {
        self.line.erase();
        self.args.crop.apply(universe)?;
        let crop = self.args.crop.crop.as_ref();
        let subject = Subject::choose(crop, universe, universe.bounding_box());
        if self.target.kind == Kind::Text {
            let (glyphs, frame) = self.lay_out_text(&subject);
            let frame = self.reserve(frame, universe)?;
            if self.holds_text() {
                glyphs.write(held, &frame, universe)?;
            } else {
                self.fill(|out| glyphs.write(out, &frame, universe))?;
            }
            return Ok(frame);
        }
        let frame = self.reserve(Frame::fit(&subject, self.room(STILL_ROOM)), universe)?;
        if self.target.kind == Kind::Svg {
            svg::check(&frame, universe)?;
            self.fill(|out| svg::write(out, &frame, universe))?;
        } else {
            self.fill(|out| bitmap::write_png(out, &frame, universe, || self.check()))?;
        }
        Ok(frame)
    }

    pub fn room(&self, default: Room) -> Room {
        self.args.size.map_or(default, Room::Exactly)
    }

    /// Takes the memory for drawing `frame` from the universe's share.
    pub fn reserve(&self, frame: Frame, universe: &mut Universe) -> Outcome<Frame> {
        let drawing = self.drawing_memory(frame.size)?;
        universe.set_memory_limit(memory_for_cells(self.args.reading.memory) - drawing);
        Ok(frame)
    }

    fn lay_out_text(&self, subject: &Subject) -> (Glyphs, Frame) {
        let is_shown =
            self.target.sink.is_standard_output() && !self.holds_text() && text::is_on_screen();
        let characters = self.args.size.unwrap_or_else(|| match text::screen_size() {
            (columns, rows) if is_shown => (columns, rows.saturating_sub(SPARE_LINES).max(1)),
            _ => text::default_size(subject.has_edges),
        });
        let best =
            if is_shown { Glyphs::best_for(&subject.cells, characters) } else { Glyphs::Plain };
        let glyphs = self.args.cells.unwrap_or(best);
        (glyphs, Frame::tight(&subject.cells, glyphs.dots_in(characters)))
    }
}
