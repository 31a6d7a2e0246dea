//! Where the screen looks, and how closely.

use crate::cli::glyphs;
use farlife::pictures::Glyphs;
use farlife::{BigInt, Rect, Rule, Universe};

/// Characters kept free around a fitted pattern, where a board's edges go.
const MARGIN: u32 = 3;

/// A followed pattern may stray this many dots, so that its phases do not shake the view.
const SLACK: u8 = 3;

/// One key pans by this fraction of the screen.
const PAN_FRACTION: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracking {
    /// Fits the pattern again whenever it leaves the screen.
    Fit,
    /// Keeps the pattern's middle in the middle of the screen.
    Follow,
    Still,
}

pub struct Camera {
    /// The cell in the middle of the screen.
    centre: (BigInt, BigInt),
    pub zoom: u32,
    pub tracking: Tracking,
    pub glyphs: Glyphs,
    /// Whether the user chose the glyphs.
    keeps_glyphs: bool,
    /// Whether only letters can tell the states apart.
    needs_letters: bool,
    /// The picture's columns and rows of characters.
    pub characters: (u32, u32),
}

impl Camera {
    pub fn new(
        rule: &Rule,
        glyphs: Option<Glyphs>,
        tracking: Tracking,
        characters: (u32, u32),
    ) -> Self {
        Self {
            centre: Default::default(),
            zoom: 0,
            tracking,
            glyphs: glyphs.unwrap_or(Glyphs::Blocks),
            keeps_glyphs: glyphs.is_some(),
            needs_letters: glyphs::needs_letters(rule),
            characters,
        }
    }

    /// The dots on the screen.
    pub fn dots(&self) -> Rect {
        let (x, y) = self.centre.clone();
        let middle = rect(x, y, (1, 1)).to_dots(self.zoom);
        let (across, down) = self.glyphs.dots_in(self.characters);
        rect(middle.min_x() - across / 2, middle.min_y() - down / 2, (across, down))
    }

    pub fn fit(&mut self, cells: &Rect) {
        let within_margin = |length: u32| length.saturating_sub(MARGIN).max(1);
        let room = (within_margin(self.characters.0), within_margin(self.characters.1));
        if !self.keeps_glyphs {
            self.glyphs = glyphs::best_for(cells, room, self.needs_letters);
        }
        (self.centre, self.zoom) = (cells.centre(), cells.zoom_to_fit(self.glyphs.dots_in(room)));
    }

    /// Keeps up with `cells`, as the tracking asks.
    pub fn track(&mut self, cells: &Rect) {
        match self.tracking {
            Tracking::Fit if self.dots().union(&cells.to_dots(self.zoom)) != self.dots() => {
                self.fit(cells);
            }
            Tracking::Follow => {
                let (slack, (x, y)) = (BigInt::from(SLACK) << self.zoom, cells.centre());
                let near = |own: &BigInt, to: BigInt| own.clone().clamp(&to - &slack, to + &slack);
                self.centre = (near(&self.centre.0, x), near(&self.centre.1, y));
            }
            _ => {}
        }
    }

    /// Moves by whole characters, so that the picture keeps its look.
    pub fn pan(&mut self, right: i8, down: i8) {
        let part = |length: u32| (length / PAN_FRACTION).max(1);
        let dots = self.glyphs.dots_in((part(self.characters.0), part(self.characters.1)));
        self.centre.0 += (BigInt::from(dots.0) * right) << self.zoom;
        self.centre.1 += (BigInt::from(dots.1) * down) << self.zoom;
        self.tracking = Tracking::Still;
    }

    pub fn centre(&self) -> &(BigInt, BigInt) {
        &self.centre
    }

    pub fn go_to(&mut self, centre: (BigInt, BigInt)) {
        (self.centre, self.tracking) = (centre, Tracking::Still);
    }

    pub fn set_zoom(&mut self, zoom: u32) {
        self.zoom = zoom.min(Universe::MAX_ZOOM);
        if self.tracking == Tracking::Fit {
            self.tracking = Tracking::Still;
        }
    }

    pub fn switch_glyphs(&mut self) {
        self.glyphs = match self.glyphs {
            Glyphs::Blocks => Glyphs::Braille,
            Glyphs::Braille if self.needs_letters => Glyphs::Plain,
            _ => Glyphs::Blocks,
        };
        self.keeps_glyphs = true;
    }
}

fn rect(x: BigInt, y: BigInt, (width, height): (u32, u32)) -> Rect {
    Rect::new(x, y, width.max(1), height.max(1)).expect("both sides are positive")
}
