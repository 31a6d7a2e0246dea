//! The room that axes and a scale bar take around the cells. Lengths follow the size of the letters.

use super::marks::text_width;
use super::ruler::LONGEST_LABEL;

/// Smaller letters cannot be read.
const LEAST_EM: u32 = 12;
const MOST_EM: u32 = 256;

/// Letters are this many times smaller than the picture, so that they can be read when it is
/// printed in one column of a page.
const EMS_IN_LONGER_SIDE: u32 = 48;
const EMS_IN_SHORTER_SIDE: u32 = 14;

/// What is drawn around the cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guides {
    pub axes: bool,
    pub scale_bar: bool,
}

impl Guides {
    pub fn any(self) -> bool {
        self.axes || self.scale_bar
    }

    /// The smallest picture that has room for these and for some cells.
    pub fn least_size(self) -> (u32, u32) {
        let margins = Margins::new(self, LEAST_EM, LONGEST_LABEL);
        margins.around((6 * LEAST_EM, 2 * LEAST_EM))
    }
}

/// The size of letters for cells that take `size` pixels, with margins to be added.
pub fn em_around(size: (u32, u32)) -> u32 {
    (size.0.max(size.1) / EMS_IN_LONGER_SIDE).clamp(LEAST_EM, MOST_EM)
}

/// The size of letters for a picture whose margins come out of `size`.
pub fn em_within(size: (u32, u32)) -> u32 {
    em_around(size).min(size.0.min(size.1) / EMS_IN_SHORTER_SIDE).max(LEAST_EM)
}

/// The pixels that a label of so many characters may take.
pub fn label_width(characters: usize, em: u32) -> u32 {
    // The minus sign is wider than a digit.
    text_width(&format!("−{}", "0".repeat(characters.saturating_sub(1))), em)
}

#[derive(Clone, Copy, Default)]
pub struct Margins {
    pub guides: Guides,
    /// The size of letters, in pixels.
    pub em: u32,
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Margins {
    /// With room for labels of so many characters.
    pub fn new(guides: Guides, em: u32, characters: usize) -> Self {
        let mut margins = Self { guides, em, ..Self::default() };
        if guides.axes {
            let label = label_width(characters, em);
            (margins.left, margins.right) = (label + em * 3 / 2, label / 2 + em / 2);
            (margins.top, margins.bottom) = (em * 9 / 4, em * 15 / 4);
        }
        if guides.scale_bar {
            margins.bottom += if guides.axes { em * 3 / 2 } else { em * 9 / 4 };
        }
        margins
    }

    /// The size of a picture whose cells take `size`.
    pub fn around(&self, size: (u32, u32)) -> (u32, u32) {
        (self.left + size.0 + self.right, self.top + size.1 + self.bottom)
    }

    /// What is left for the cells in a picture of `size`.
    pub fn within(&self, size: (u32, u32)) -> (u32, u32) {
        (size.0 - self.left - self.right, size.1 - self.top - self.bottom)
    }

    /// Grows on all sides, until a picture whose cells take `size` is at least as large as `least`.
    pub fn grow(&mut self, size: (u32, u32), least: (u32, u32)) {
        let (width, height) = self.around(size);
        let (across, down) = (least.0.saturating_sub(width), least.1.saturating_sub(height));
        (self.left, self.right) = (self.left + across / 2, self.right + across.div_ceil(2));
        (self.top, self.bottom) = (self.top + down / 2, self.bottom + down.div_ceil(2));
    }

    /// The width that titles need.
    pub fn least_width(&self) -> u32 {
        EMS_IN_SHORTER_SIDE * self.em
    }

    /// How far below the cells the guides end.
    pub fn depth(&self) -> u32 {
        Self::new(self.guides, self.em, 0).bottom
    }
}
