//! A whole picture: a frame of cells, and the axes and the scale bar around it.

use super::decimal::{self, Round};
use super::frame::{Frame, Room, Subject};
use super::margins::{Guides, Margins, em_around, em_within, label_width};
use super::marks::{Anchor, Mark, text_width};
use super::ruler::{LONGEST_LABEL, Ruler};
use super::theme::Theme;
use num_bigint::BigInt;

/// Ticks are at most the frame's longer side divided by this apart, if their labels allow.
const LEAST_TICKS: u32 = 4;

/// The scale bar is at most the frame's width divided by this, unless that is very short, or less than a cell.
const BARS_IN_WIDTH: u32 = 3;

#[derive(Clone)]
pub struct Page {
    pub frame: Frame,
    pub margins: Margins,
    pub theme: Theme,
}

impl Page {
    pub fn bare(frame: Frame, theme: Theme) -> Self {
        Self { frame, margins: Margins::default(), theme }
    }

    /// The closest view of `subject` that leaves room for `guides`. One that `moves` has room for any label.
    pub fn fit(subject: &Subject, room: Room, theme: Theme, guides: Guides, moves: bool) -> Self {
        let bare = Frame::fit(subject, room);
        if !guides.any() {
            return Self::bare(bare, theme);
        }
        let with_labels_of = |characters| {
            let (Room::Exactly(size) | Room::AtMost { size, .. }) = room;
            let is_exact = matches!(room, Room::Exactly(_));
            let em = if is_exact { em_within(size) } else { em_around(bare.size) };
            let mut margins = Margins::new(guides, em, characters);
            let least = if is_exact { size } else { (margins.least_width(), 0) };
            let size = margins.within(size);
            let room = match room {
                Room::AtMost { cell_pixels, .. } => Room::AtMost { size, cell_pixels },
                // Axes run along the edges of a crop or a board.
                _ if guides.axes && subject.has_edges => {
                    Room::AtMost { size, cell_pixels: u32::MAX }
                }
                Room::Exactly(_) => Room::Exactly(size),
            };
            let frame = Frame::fit(subject, room);
            margins.grow(frame.size, least);
            Self { frame, margins, theme }
        };
        // The labels depend on the view, and the view on the room that they take.
        let snug = (1..LONGEST_LABEL).filter(|_| !moves).find_map(|characters| {
            let page = with_labels_of(characters);
            page.rulers().iter().all(|ruler| ruler.longest_label() <= characters).then_some(page)
        });
        snug.unwrap_or_else(|| with_labels_of(LONGEST_LABEL))
    }

    /// The size in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.margins.around(self.frame.size)
    }

    /// The same page, this many cells further on.
    pub fn moved(&self, x: &BigInt, y: &BigInt) -> Self {
        Self { frame: self.frame.moved(x, y), ..*self }
    }

    /// The cell that the labels of the axes count from, if there are axes.
    pub fn origin(&self) -> Option<(BigInt, BigInt)> {
        self.margins.guides.axes.then(|| self.rulers().map(|ruler| ruler.origin).into())
    }

    fn rulers(&self) -> [Ruler; 2] {
        let ([across, down], em) = (self.frame.spans(), self.margins.em);
        let (width, height) = self.frame.size;
        // Both axes get the same step, unless that would leave one with a single tick.
        let spacing = |own: u32| (width.max(height) / LEAST_TICKS).max(4 * em).min(own / 2);
        [
            Ruler::new(&across, spacing(width), |characters| label_width(characters, em) + em),
            Ruler::new(&down, spacing(height), |_| em * 3 / 2),
        ]
    }

    /// All that is drawn in the margins.
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        if self.margins.guides.axes {
            self.add_axes(&mut marks);
        }
        if self.margins.guides.scale_bar {
            self.add_scale_bar(&mut marks);
        }
        marks
    }

    fn add_axes(&self, marks: &mut Vec<Mark>) {
        let (Margins { em, left, top, .. }, (width, height)) = (self.margins, self.frame.size);
        let (stroke, tick_length, gap) = ((em / 12).max(1), em / 3, em * 2 / 3);
        let (right, bottom) = (left + width, top + height);
        let mut bar = |x, y, width, height| marks.push(Mark::Bar { x, y, width, height });
        for y in [top - stroke, bottom] {
            bar(left - stroke, y, width + 2 * stroke, stroke);
        }
        for x in [left - stroke, right] {
            bar(x, top, stroke, height);
        }
        let [across, down] = self.rulers();
        for tick in &across.ticks {
            bar(left + tick.pixel - stroke / 2, bottom + stroke, stroke, tick_length);
        }
        for tick in &down.ticks {
            bar(left - stroke - tick_length, top + tick.pixel - stroke / 2, tick_length, stroke);
        }
        marks.push(self.title(across.title('x'), left + width / 2, bottom + em * 3));
        marks.push(self.title(down.title('y'), left - gap, top - em * 9 / 10));
        for tick in across.ticks {
            let (x, baseline) = (left + tick.pixel, bottom + em * 3 / 2);
            marks.push(Mark::Text { text: tick.label, x, baseline, em, anchor: Anchor::Middle });
        }
        for tick in down.ticks {
            // Digits are three quarters of an em high.
            let (x, baseline) = (left - gap, top + tick.pixel + em * 3 / 8 + 1);
            marks.push(Mark::Text { text: tick.label, x, baseline, em, anchor: Anchor::End });
        }
    }

    /// A text centred on `middle`, but moved and made smaller as far as it must to be in the picture.
    fn title(&self, text: String, middle: u32, baseline: u32) -> Mark {
        let (width, edge) = (self.size().0, self.margins.em / 3);
        let fits = |&em: &u32| text_width(&text, em) + 2 * edge <= width;
        let em = (1..=self.margins.em).rev().find(fits).unwrap_or(1);
        let reach = text_width(&text, em) / 2 + edge;
        let x = middle.max(reach).min(width.saturating_sub(reach));
        Mark::Text { text, x, baseline, em, anchor: Anchor::Middle }
    }

    fn add_scale_bar(&self, marks: &mut Vec<Mark>) {
        let ([across, _], em) = (self.frame.spans(), self.margins.em);
        let longest = (self.frame.size.0 / BARS_IN_WIDTH).max(2 * em);
        let cells = Round::up_to(&across.cells_in(longest)).value();
        let (length, thickness) = (across.pixels_in(&cells), em / 3);
        let unit = if cells == 1.into() { "cell" } else { "cells" };
        let text = format!("{} {unit}", decimal::exact(&cells).expect("it has one digit"));
        let (width, bottom) =
            (self.size().0, self.margins.top + self.frame.size.1 + self.margins.depth());
        let (x, baseline) = (self.margins.left.max(em * 3 / 4), bottom - em * 3 / 4);
        let (after, y) = (x + length + em / 2, baseline - em * 3 / 8 - thickness / 2);
        if after + text_width(&text, em) < width {
            marks.push(Mark::Bar { x, y, width: length, height: thickness });
            marks.push(Mark::Text { text, x: after, baseline, em, anchor: Anchor::Start });
        } else {
            // There is no room beside the bar, so the words go above it.
            let (x, y) = (x.min(width - length), bottom - thickness - em / 6);
            marks.push(Mark::Bar { x, y, width: length, height: thickness });
            marks.push(self.title(text, x + length / 2, y - em / 6));
        }
    }
}
