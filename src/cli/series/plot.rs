//! Population against generation, as SVG or PNG.

use crate::cli::chart::{Axis, Chart, ChartFile, Curve, Scale};
use crate::cli::failure::Outcome;
use farlife::BigUint;
use std::{ops::Range, path::Path};

/// A series of any length is kept as the lowest and highest point in each of this many columns.
const COLUMNS: f64 = 2000.0;

#[derive(Clone)]
struct Sample {
    x: f64,
    population: BigUint,
}

pub(super) struct Plot {
    file: ChartFile,
    across: Axis,
    x_range: Range<f64>,
    columns: Vec<[Sample; 2]>,
}

impl Plot {
    /// Fails now if the file could not be written later.
    pub fn new(
        path: &Path,
        is_logarithmic: bool,
        first: &BigUint,
        last: &BigUint,
    ) -> Outcome<Self> {
        let across = Axis::of_generations(is_logarithmic, first, last);
        let x_range = across.range(across.place(first), across.place(last));
        Ok(Self { file: ChartFile::new(path)?, across, x_range, columns: Vec::new() })
    }

    pub fn is_standard_output(&self) -> bool {
        self.file.is_standard_output()
    }

    pub fn add(&mut self, generation: &BigUint, population: &BigUint) {
        if !self.across.holds(generation) || self.across.is_logarithmic() && population.bits() == 0
        {
            return;
        }
        let sample = Sample { x: self.across.place(generation), population: population.clone() };
        let column = |x: f64| {
            ((x - self.x_range.start) / (self.x_range.end - self.x_range.start) * COLUMNS) as usize
        };
        match self.columns.last_mut().filter(|[low, _]| column(low.x) == column(sample.x)) {
            Some([low, _]) if sample.population < low.population => *low = sample,
            Some([_, high]) if sample.population >= high.population => *high = sample,
            Some(_) => {}
            None => self.columns.push([sample.clone(), sample]),
        }
    }

    pub fn save(self, title: &str) -> Outcome<()> {
        let populations = || self.columns.iter().flatten().map(|sample| &sample.population);
        let least = populations().min().cloned().unwrap_or_default();
        let largest = populations().max().cloned().unwrap_or_default();
        let up = Axis::of_populations(self.across.is_logarithmic(), &least, &largest);
        let mut points: Vec<_> = self
            .columns
            .iter()
            .flatten()
            .map(|sample| (sample.x, up.place(&sample.population)))
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup();
        let y_range = if up.is_logarithmic() {
            up.range(up.place(&least), up.place(&largest))
        } else {
            up.range(0.0, up.place(&largest) * 1.05)
        };
        self.file.save(&Chart {
            title,
            across: Scale {
                title: self.across.title("generation", "generations after"),
                range: self.x_range.clone(),
                // Longer labels would overprint each other.
                most_labels: if self.x_range.end < 1e5 { 11 } else { 6 },
                label: &|&at| self.across.label(at, self.x_range.end),
            },
            up: Scale {
                title: up.title("population", "population above"),
                range: y_range.clone(),
                most_labels: 11,
                label: &|&at| up.label(at, y_range.end),
            },
            curves: vec![Curve { legend: Vec::new(), style: 0, points }],
        })
    }
}
