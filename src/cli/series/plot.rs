//! Population against generation, as SVG or PNG.
//!
//! Values pass what a float holds, so each axis plots either their logarithms, or the values
//! divided by a power of ten, and only the labels know their true size.

use crate::cli::failure::{Failure, Outcome};
use crate::cli::{console, numbers};
use farlife::{BigUint, Output};
use num_traits::{Pow, ToPrimitive, Zero};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::{io, ops::Range, path::Path};

const SIZE: (u32, u32) = (960, 600);
const FONT: &str = "sans-serif";
const LINE_COLOUR: RGBColor = RGBColor(0x1f, 0x6f, 0xb5);

/// A series of any length is kept as the lowest and highest point in each of this many columns.
const COLUMNS: f64 = 2000.0;

#[derive(Clone)]
struct Sample {
    x: f64,
    population: BigUint,
}

pub(super) struct Plot {
    file: Output,
    is_png: bool,
    across: Axis,
    x_range: Range<f64>,
    columns: Vec<[Sample; 2]>,
}

#[derive(Clone, Copy)]
enum Axis {
    Logarithmic,
    /// In units of 10^exponent.
    Linear {
        exponent: usize,
    },
}

impl Axis {
    fn new(is_logarithmic: bool, largest: &BigUint) -> Self {
        if is_logarithmic {
            Self::Logarithmic
        } else {
            Self::Linear { exponent: largest.to_string().len().saturating_sub(15) }
        }
    }

    fn place(self, value: &BigUint) -> f64 {
        let float = |value: BigUint| value.to_f64().unwrap_or(f64::MAX);
        match self {
            Self::Logarithmic => {
                let dropped = value.bits().saturating_sub(64);
                float(value >> dropped).max(1.0).log10() + dropped as f64 * 2f64.log10()
            }
            Self::Linear { exponent } => float(value / BigUint::from(10u8).pow(exponent)),
        }
    }

    /// Ticks between whole numbers, or between powers of ten, go unlabelled.
    fn label(self, at: f64) -> String {
        match self {
            _ if (at - at.round()).abs() > 1e-6 => String::new(),
            Self::Logarithmic if at < 4.0 => numbers::grouped(10u32.pow(at.round() as u32)),
            Self::Logarithmic => format!("1e{at:.0}"),
            Self::Linear { exponent } if at == 0.0 || exponent == 0 && at < 1e9 => {
                numbers::grouped(at.round())
            }
            Self::Linear { exponent } => {
                let text = format!("{at:e}");
                let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
                format!("{mantissa}e{}", power.parse().unwrap_or(0) + exponent)
            }
        }
    }

    fn range(self, low: f64, high: f64) -> Range<f64> {
        let (low, high) = if matches!(self, Self::Logarithmic) {
            (low.floor(), high.ceil())
        } else {
            (low, high)
        };
        low..high.max(low + 1.0)
    }
}

impl Plot {
    /// Fails now if the file could not be written later.
    pub fn new(
        path: &Path,
        is_logarithmic: bool,
        first: &BigUint,
        last: &BigUint,
    ) -> Outcome<Self> {
        let is_png = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" || extension == "svg" => extension == "png",
            _ => {
                return Err(Failure::new("the name of a plot ends in .svg or .png")
                    .about(&path.to_string_lossy()));
            }
        };
        let across = Axis::new(is_logarithmic, last);
        let x_range = across.range(across.place(first), across.place(last));
        Ok(Self { file: Output::new(path)?, is_png, across, x_range, columns: Vec::new() })
    }

    pub fn add(&mut self, generation: &BigUint, population: &BigUint) {
        if matches!(self.across, Axis::Logarithmic)
            && (generation.is_zero() || population.is_zero())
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
        let failed =
            |cause: &dyn std::fmt::Display| Failure::new(format!("cannot draw the plot: {cause}"));
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| failed(&"its font is damaged"))?;
        if !self.is_png {
            let mut svg = String::new();
            self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), title)
                .map_err(|error| failed(&error))?;
            return Ok(self.file.replace(|out| Ok(out.write_all(svg.as_bytes())?))?);
        }
        let mut pixels = vec![0; 3 * (SIZE.0 * SIZE.1) as usize];
        self.draw(&BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area(), title)
            .map_err(|error| failed(&error))?;
        Ok(self.file.replace(|out| {
            let mut encoder = png::Encoder::new(out, SIZE.0, SIZE.1);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header().map_err(io::Error::from)?;
            Ok(writer
                .write_image_data(&pixels)
                .and_then(|()| writer.finish())
                .map_err(io::Error::from)?)
        })?)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        title: &str,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let is_logarithmic = matches!(self.across, Axis::Logarithmic);
        let largest = self
            .columns
            .iter()
            .map(|[_, high]| &high.population)
            .max()
            .cloned()
            .unwrap_or_default();
        let up = Axis::new(is_logarithmic, &largest);
        let mut points: Vec<_> = self
            .columns
            .iter()
            .flatten()
            .map(|sample| (sample.x, up.place(&sample.population)))
            .collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup();
        let lowest = points
            .iter()
            .map(|point| point.1)
            .reduce(f64::min)
            .filter(|_| is_logarithmic)
            .unwrap_or(0.0);
        let y_range =
            up.range(lowest, up.place(&largest) * if is_logarithmic { 1.0 } else { 1.05 });

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(console::harmless(title), (FONT, 24))
            .margin(20)
            .margin_right(50)
            .x_label_area_size(55)
            .y_label_area_size(110)
            .build_cartesian_2d(self.x_range.clone(), y_range)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_desc("generation")
            .y_desc("population")
            .x_label_formatter(&|&at| self.across.label(at))
            .y_label_formatter(&|&at| up.label(at))
            .draw()?;
        chart.draw_series(LineSeries::new(points, LINE_COLOUR.stroke_width(2)))?;
        area.present()
    }
}
