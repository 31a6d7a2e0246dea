//! One picture in the making, under the command's time limit.

use super::Render;
use super::target::{Kind, Target};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::progress::ProgressLine;
use crate::cli::stop::{self, Deadline};
use crate::cli::{glyphs, terminal};
use farlife::pictures::{Drawing, Glyphs, Picture, PictureFormat, small_board};
use farlife::{BigUint, ErrorKind, Rect, Universe};
use std::io::{self, Write};

/// Lines left for the caption and the shell's prompt.
const SPARE_LINES: u32 = 2;

/// The bytes for each dot of text in a report: as it is drawn, as JSON, and as it is printed.
const REPORT_DOT_BYTES: usize = 8;

pub struct Job<'a> {
    pub args: &'a Render,
    pub target: Target,
    pub line: ProgressLine,
    pub deadline: Deadline,
}

impl Job<'_> {
    /// Whether the picture is to be part of the JSON report.
    pub fn holds_text(&self) -> bool {
        self.target.kind == Kind::Text && self.args.printing.json && self.args.output.is_none()
    }

    /// The picture that the arguments ask for. On a terminal, text is chosen to suit `universe`.
    pub fn picture(&self, universe: &Universe) -> Picture {
        let args = self.args;
        let mut picture = Picture::new(match self.target.kind {
            Kind::Png => PictureFormat::Png,
            Kind::Svg => PictureFormat::Svg,
            Kind::Gif => PictureFormat::Gif,
            Kind::Text => PictureFormat::Text(self.glyphs(universe)),
        });
        if let Some((width, height)) = args.size.or_else(|| self.screen()) {
            picture = picture.size(width, height);
        }
        if self.screen().is_some() && terminal::allows_colour() {
            picture = picture.style(glyphs::in_colour);
        }
        if let Some(crop) = &args.crop.crop {
            picture = picture.crop(crop.clone());
        }
        picture = picture.theme(args.theme.unwrap_or_default());
        picture = picture.axes(args.axes).scale_bar(args.scale_bar);
        picture.frames(args.frames()).step(args.step()).delay(args.delay).follow(args.follow)
    }

    /// The characters that there is room for, if the picture is text for a terminal.
    fn screen(&self) -> Option<(u32, u32)> {
        let is_printed = self.target.sink.is_standard_output() && !self.holds_text();
        (self.target.kind == Kind::Text && is_printed && terminal::shows_output()).then(|| {
            let (columns, rows) = terminal::size();
            (columns, rows.saturating_sub(SPARE_LINES).max(1))
        })
    }

    fn glyphs(&self, universe: &Universe) -> Glyphs {
        match (self.args.cells, self.screen()) {
            (Some(chosen), _) => chosen,
            (None, None) => Glyphs::Plain,
            (None, Some(screen)) => self.subject(universe).map_or(Glyphs::Blocks, |cells| {
                let needs_letters = glyphs::needs_letters(universe.rule());
                glyphs::best_for(&cells, self.args.size.unwrap_or(screen), needs_letters)
            }),
        }
    }

    fn subject(&self, universe: &Universe) -> Option<Rect> {
        let edges = self.args.crop.crop.clone().or_else(|| small_board(universe.rule()));
        edges.or_else(|| universe.bounding_box())
    }

    pub fn advance(&self, universe: &mut Universe, goal: &BigUint) -> farlife::Result<()> {
        let _hold = stop::hold();
        let mut control = self.line.control(Some(goal), self.deadline.time_left());
        universe.advance_with(goal - universe.generation(), &mut control)
    }

    /// Draws the picture, and leaves the universe as its last frame shows it. Text that
    /// [the report holds](Self::holds_text) goes to `held`.
    pub fn draw(&self, universe: &mut Universe, held: &mut Vec<u8>) -> Outcome<Drawing> {
        if self.target.kind != Kind::Gif {
            self.line.erase();
            self.args.crop.apply(universe)?;
        }
        let picture = self.picture(universe);
        if self.holds_text() {
            let _reservation = universe.reserve_memory(self.report_bytes(&picture, universe))?;
            return picture.write(universe, held).map_err(Failure::stop);
        }
        // The sink would blame the file for any error, so those of drawing are kept from it.
        let mut own_failure = None;
        let drawing = self.target.sink.fill_until(self.deadline, |out| {
            self.write(&picture, universe, out)?
                .inspect_err(|failure| own_failure = Some(failure.clone()))
        });
        let drawing = drawing.map_err(|failure| own_failure.unwrap_or(failure))?;
        if let Some(crop) = drawing.crop.as_ref().filter(|_| self.target.kind == Kind::Gif) {
            universe.crop(crop).map_err(Failure::stop)?;
        }
        Ok(drawing)
    }

    /// The outer error is one of writing, and the inner one of drawing.
    fn write(
        &self,
        picture: &Picture,
        universe: &mut Universe,
        out: &mut dyn Write,
    ) -> Outcome<Outcome<Drawing>> {
        let (start, mut stopped_by) = (universe.generation().clone(), None);
        let drawing = picture.write_with(universe, out, |universe, generations| {
            // The sink sees a stop in text, but a bitmap, even within an SVG, may go long between writes.
            if self.target.kind != Kind::Text
                && let Err(cause) = self.deadline.check()
            {
                stopped_by = Some(cause);
                return Err(io::Error::other("stopped").into());
            }
            if generations != BigUint::ZERO {
                return self.advance(universe, &(universe.generation() + generations));
            }
            if self.target.kind == Kind::Gif {
                let frame = (universe.generation() - &start) / self.args.step() + 1u8;
                self.line.show(|| format!("frame {frame} of {}", self.args.frames()));
            }
            Ok(())
        });
        match (drawing, stopped_by) {
            (_, Some(cause)) => Ok(Err(cause.into())),
            (Err(error), _) if error.kind() == ErrorKind::Io => Err(error.into()),
            (drawing, _) => Ok(drawing.map_err(Failure::stop)),
        }
    }

    fn report_bytes(&self, picture: &Picture, universe: &Universe) -> usize {
        let room = self.glyphs(universe).dots_in(picture.max_size(universe));
        let Some(cells) = self.subject(universe) else { return 0 };
        let dots = cells.to_dots(cells.zoom_to_fit(room));
        (dots.width() * dots.height() * REPORT_DOT_BYTES).try_into().unwrap_or(usize::MAX)
    }
}
