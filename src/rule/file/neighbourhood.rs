//! The neighbourhoods and symmetries that a table can name.

use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;

#[derive(PartialEq, Eq)]
pub(super) struct Neighbourhood {
    name: &'static str,
    /// In the order of a transition's entries.
    pub cells: &'static [Cell],
    /// Each symmetry's name, how many rotations it has, and whether it has their mirror images.
    symmetries: &'static [(&'static str, usize, bool)],
}

const NEIGHBOURHOODS: &[Neighbourhood] = &[
    Neighbourhood {
        name: "vonNeumann",
        cells: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
        ],
    },
    Neighbourhood {
        name: "Moore",
        cells: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate4", 4, false),
            ("rotate4reflect", 4, true),
            ("reflect_horizontal", 1, true),
            ("rotate8", 8, false),
            ("rotate8reflect", 8, true),
        ],
    },
    Neighbourhood {
        name: "hexagonal",
        cells: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &[
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
    },
    Neighbourhood {
        name: "oneDimensional",
        cells: &[(-1, 0), (1, 0)],
        // On a line, the mirror image is the half turn.
        symmetries: &[("reflect", 2, false)],
    },
];

pub(super) enum Symmetry {
    /// Each form lists the entry that goes to each neighbour.
    Forms(Vec<Vec<usize>>),
    Permute,
}

impl Neighbourhood {
    pub fn named(name: &str) -> Result<&'static Self> {
        NEIGHBOURHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = NEIGHBOURHOODS.iter().map(|known| known.name).collect();
            let (name, known) = (quoted(name), known.join(", "));
            Error::invalid(format!("the neighborhood {name} is not one of {known}"))
        })
    }

    pub fn symmetry(&self, name: &str) -> Result<Symmetry> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(Symmetry::Permute);
        }
        let all = || [("none", 1, false)].iter().chain(self.symmetries);
        let Some(&(_, turns, mirrors)) = all().find(|known| known.0.eq_ignore_ascii_case(name))
        else {
            let known: Vec<_> = all().map(|known| known.0).collect();
            return Err(Error::invalid(format!(
                "the symmetries of {} are {} and permute, not {}",
                self.name,
                known.join(", "),
                quoted(name)
            )));
        };
        let count = self.cells.len();
        let mut forms = Vec::new();
        for shift in (0..count).step_by(count / turns) {
            forms.push((0..count).map(|at| (shift + at) % count).collect());
            if mirrors {
                forms.push((0..count).map(|at| (shift + count - at) % count).collect());
            }
        }
        Ok(Symmetry::Forms(forms))
    }
}
