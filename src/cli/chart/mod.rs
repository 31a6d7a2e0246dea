//! Curves on a pair of axes, as SVG or PNG: what `series --plot` and `bench --plot` draw.

mod axis;
mod draw;

pub use axis::Axis;

use super::failure::{Failure, Outcome};
use super::sink::Sink;
use plotters::prelude::{BitMapBackend, FontStyle, IntoDrawingArea, SVGBackend};
use std::{ops::Range, path::Path};

const SIZE: (u32, u32) = (960, 600);
const FONT: &str = "sans-serif";

pub struct Chart<'a> {
    pub title: &'a str,
    pub across: Scale<'a>,
    pub up: Scale<'a>,
    pub curves: Vec<Curve>,
}

/// An axis as it is drawn.
pub struct Scale<'a> {
    pub title: String,
    pub range: Range<f64>,
    pub most_labels: usize,
    pub label: &'a dyn Fn(&f64) -> String,
}

pub struct Curve {
    /// The lines of its entry in the legend. A curve that has one also gets a marker at each point.
    pub legend: Vec<String>,
    /// Which colour and marker it has.
    pub style: usize,
    pub points: Vec<(f64, f64)>,
}

/// Where a chart is to be saved.
pub struct ChartFile {
    sink: Sink,
    is_png: bool,
}

impl ChartFile {
    /// Fails now if the file could not be written later.
    pub fn new(path: &Path) -> Outcome<Self> {
        let is_png = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "png" || extension == "svg" => extension == "png",
            _ => {
                return Err(Failure::new("the name of a plot ends in .svg or .png")
                    .about(&path.to_string_lossy()));
            }
        };
        Ok(Self { sink: Sink::new(path)?, is_png })
    }

    pub fn is_standard_output(&self) -> bool {
        self.sink.is_standard_output()
    }

    pub fn save(&self, chart: &Chart) -> Outcome<()> {
        let failed =
            |cause: &dyn std::fmt::Display| Failure::new(format!("cannot draw the plot: {cause}"));
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| failed(&"its font is damaged"))?;
        if !self.is_png {
            let mut svg = String::new();
            chart
                .draw(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())
                .map_err(|error| failed(&error))?;
            return self.sink.fill(|out| Ok(out.write_all(svg.as_bytes())?));
        }
        let mut pixels = vec![0; 3 * (SIZE.0 * SIZE.1) as usize];
        chart
            .draw(&BitMapBackend::with_buffer(&mut pixels, SIZE).into_drawing_area())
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
}
