//! The rules that agree with one rule on some neighbourhoods.

use super::hensel::List;
use super::table::{Orientation, Table, cell};
use super::{Rule, notation};

/// The rules among which a range is sought.
#[derive(Clone, Copy)]
pub(crate) enum RuleSpace {
    OuterTotalistic,
    Isotropic,
}

impl RuleSpace {
    /// A number below 512 that neighbourhoods share if these rules cannot tell them apart.
    fn class(self, cells: usize) -> usize {
        match self {
            Self::OuterTotalistic => {
                (cells & cell::CENTRE) + (cells & cell::MOORE).count_ones() as usize
            }
            Self::Isotropic => {
                Orientation::all().map(|turn| turn.neighbourhood(cells)).fold(cells, usize::min)
            }
        }
    }
}

impl Rule {
    /// Whether it has two states and the nearest neighbours, and empty space stays empty.
    pub(crate) fn has_range(&self) -> bool {
        matches!(&self.family, super::Family::TwoState(table) if !table.lives(0))
    }

    /// The rules of `space` with the fewest and the most conditions that do as this one does to the
    /// `used` neighbourhoods and to empty space, unless none does. They are on the same grid.
    pub(crate) fn range(&self, used: &[bool; 512], space: RuleSpace) -> Option<[Self; 2]> {
        let (table, mut fates) = (self.table(), [None; 512]);
        for cells in (0..=cell::ALL).filter(|&cells| used[cells] || cells == 0) {
            let lives = table.lives(cells);
            if *fates[space.class(cells)].get_or_insert(lives) != lives {
                return None;
            }
        }
        Some([false, true].map(|if_unused| {
            let table = Table::from_fn(|cells| fates[space.class(cells)].unwrap_or(if_unused));
            let [birth, survival] = [0, cell::CENTRE]
                .map(|centre| List::of(|live| table.lives(live | centre)).canonical());
            let base = notation::birth_and_survival(&format!("b{birth}/s{survival}"));
            Self::two_state(base.expect("canonical lists can be read")).on_grid(self.grid)
        }))
    }
}
