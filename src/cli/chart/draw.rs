//! How a chart looks.

use super::{Chart, Curve, FONT, SIZE};
use crate::printable::printable;
use plotters::coord::Shift;
use plotters::prelude::*;

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// A longer title would run off the picture.
const TITLE_CHARACTERS: usize = 60;

/// The width of the strip on the right that holds the legend.
const LEGEND_WIDTH: i32 = 200;
const LEGEND_TOP: i32 = 70;
const LEGEND_LINE: i32 = 20;

/// Each has a colour and the corners of a marker, so that curves differ in grey too.
const STYLES: [(RGBColor, &[(i32, i32)]); 5] = [
    (
        RGBColor(0x1f, 0x6f, 0xb5),
        &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    ),
    (RGBColor(0xd5, 0x5e, 0x00), &[(-4, -4), (4, -4), (4, 4), (-4, 4)]),
    (RGBColor(0x00, 0x9e, 0x73), &[(0, -6), (5, 4), (-5, 4)]),
    (RGBColor(0xb8, 0x5c, 0x9c), &[(0, -6), (5, 0), (0, 6), (-5, 0)]),
    (RGBColor(0x40, 0x40, 0x40), &[(0, 6), (5, -4), (-5, -4)]),
];

impl Curve {
    fn colour(&self) -> RGBColor {
        STYLES[self.style % STYLES.len()].0
    }

    fn marker(&self, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
        let corners = STYLES[self.style % STYLES.len()].1.iter();
        let corners: Vec<_> = corners.map(|(right, down)| (x + right, y + down)).collect();
        Polygon::new(corners, self.colour())
    }
}

impl Chart<'_> {
    pub(super) fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let mut caption: String = printable(self.title).chars().take(TITLE_CHARACTERS).collect();
        if self.title.chars().count() > TITLE_CHARACTERS {
            caption.push('…');
        }
        let has_legend = self.curves.iter().any(|curve| !curve.legend.is_empty());

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(caption, (FONT, 24))
            .margin(20)
            .margin_right(if has_legend { LEGEND_WIDTH } else { 60 })
            .x_label_area_size(55)
            .y_label_area_size(if has_legend { 90 } else { 135 })
            .build_cartesian_2d(self.across.range.clone(), self.up.range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .x_labels(self.across.most_labels)
            .y_labels(self.up.most_labels)
            .x_desc(&self.across.title)
            .y_desc(&self.up.title)
            .x_label_formatter(self.across.label)
            .y_label_formatter(self.up.label)
            .draw()?;
        for curve in &self.curves {
            let line = curve.colour().stroke_width(2);
            chart.draw_series(LineSeries::new(curve.points.iter().copied(), line))?;
            if has_legend {
                let mut places = curve.points.iter().map(|point| chart.backend_coord(point));
                places.try_for_each(|place| area.draw(&curve.marker(place)))?;
            } else if let [point] = curve.points[..] {
                chart.draw_series([Circle::new(point, 4, curve.colour().filled())])?;
            }
        }
        if has_legend {
            self.draw_legend(area)?;
        }
        area.present()
    }

    /// It stands beside the curves, since they may pass through any corner.
    fn draw_legend<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let (left, mut y) = (SIZE.0 as i32 - LEGEND_WIDTH + 20, LEGEND_TOP);
        for curve in &self.curves {
            area.draw(&PathElement::new(
                [(left, y), (left + 30, y)],
                curve.colour().stroke_width(2),
            ))?;
            area.draw(&curve.marker((left + 15, y)))?;
            for (line, size) in curve.legend.iter().zip([18, 15]) {
                area.draw(&Text::new(line.as_str(), (left + 40, y - size / 2), (FONT, size)))?;
                y += LEGEND_LINE;
            }
            y += LEGEND_LINE / 2;
        }
        Ok(())
    }
}
