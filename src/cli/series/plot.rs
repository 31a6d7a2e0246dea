//! Population against generation, as SVG or PNG.

use super::axis::Axis;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::sink::Sink;
use crate::printable::printable;
use farlife::BigUint;
use plotters::coord::Shift;
use plotters::prelude::*;
use std::{ops::Range, path::Path};

const SIZE: (u32, u32) = (960, 600);
const FONT: &str = "sans-serif";
const LINE_COLOUR: RGBColor = RGBColor(0x1f, 0x6f, 0xb5);

/// A longer title would run off the picture.
const TITLE_CHARACTERS: usize = 60;

/// A series of any length is kept as the lowest and highest point in each of this many columns.
const COLUMNS: f64 = 2000.0;

#[derive(Clone)]
struct Sample {
    x: f64,
    population: BigUint,
}

pub(super) struct Plot {
    sink: Sink,
    is_png: bool,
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
        let is_png = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" || extension == "svg" => extension == "png",
            _ => {
                return Err(Failure::new("the name of a plot ends in .svg or .png")
                    .about(&path.to_string_lossy()));
            }
        };
        let across = Axis::of_generations(is_logarithmic, first, last);
        let x_range = across.range(across.place(first), across.place(last));
        Ok(Self { sink: Sink::new(path)?, is_png, across, x_range, columns: Vec::new() })
    }

    pub fn is_standard_output(&self) -> bool {
        self.sink.is_standard_output()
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
        let failed =
            |cause: &dyn std::fmt::Display| Failure::new(format!("cannot draw the plot: {cause}"));
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| failed(&"its font is damaged"))?;
        if !self.is_png {
            let mut svg = String::new();
            self.draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), title)
                .map_err(|error| failed(&error))?;
            return self.sink.fill(|out| Ok(out.write_all(svg.as_bytes())?));
        }
        let mut pixels = vec![0; 3 * (SIZE.0 * SIZE.1) as usize];
        self.draw(&BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area(), title)
            .map_err(|error| failed(&error))?;
        let encode = |out: &mut Vec<u8>| {
            let mut encoder = png::Encoder::new(out, SIZE.0, SIZE.1);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&pixels)?;
            writer.finish()
        };
        let mut png = Vec::new();
        encode(&mut png).map_err(|error| failed(&error))?;
        self.sink.fill(|out| Ok(out.write_all(&png)?))
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        title: &str,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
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
        let mut caption: String = printable(title).chars().take(TITLE_CHARACTERS).collect();
        if title.chars().count() > TITLE_CHARACTERS {
            caption.push('…');
        }

        // Longer labels would overprint each other.
        let most_x_labels = if self.x_range.end < 1e5 { 11 } else { 6 };

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(caption, (FONT, 24))
            .margin(20)
            .margin_right(60)
            .x_label_area_size(55)
            .y_label_area_size(135)
            .build_cartesian_2d(self.x_range.clone(), y_range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_labels(most_x_labels)
            .x_desc(self.across.title("generation", "generations after"))
            .y_desc(up.title("population", "population above"))
            .x_label_formatter(&|&at| self.across.label(at, self.x_range.end))
            .y_label_formatter(&|&at| up.label(at, y_range.end))
            .draw()?;
        if let [point] = points[..] {
            chart.draw_series([Circle::new(point, 4, LINE_COLOUR.filled())])?;
        }
        chart.draw_series(LineSeries::new(points, LINE_COLOUR.stroke_width(2)))?;
        area.present()
    }
}
