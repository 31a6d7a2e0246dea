//! `farlife render`

mod job;
mod target;

use super::args::{
    Crop, Distance, Printing, Reading, Stepping, parse_dimensions, parse_duration, parse_step,
};
use super::failure::{Failure, Outcome, Status};
use super::input::PATTERN_HELP;
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline};
use super::{console, glyphs, numbers, terminal};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use farlife::pictures::{Drawing, Glyphs, Picture, Theme};
use farlife::{BigUint, Universe};
use job::Job;
use num_traits::Zero;
use serde_json::json;
use std::{path::PathBuf, time::Duration};
use target::{Kind, Target};

const DEFAULT_FRAMES: u32 = 60;

/// Draw a pattern at any generation: PNG, SVG, animated GIF, or text
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife render acorn -g 5206                               text, fitted to the terminal
  farlife render breeder.rle -g 1e12 -o breeder.png
  farlife render max -g 1e6 --crop -40,-40,80,80 --size 800 -o middle.png
  farlife render pulsar -o pulsar.svg
  farlife render acorn -g 5206 --theme light --axes --scale-bar -o figure.png
  farlife render gosper-gun -g 120 --crop -2,-2,50,32 --frames 30 -o gun.gif
  farlife render copperhead --frames 10 --follow -o ship.gif")]
pub struct Render {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    #[command(flatten)]
    distance: Distance,
    /// Save the picture: .png, .svg, .gif or .txt; - is standard output [default: print text]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The picture's format, whatever the file's name
    #[arg(long, ignore_case = true)]
    format: Option<Kind>,
    #[command(flatten)]
    crop: Crop,
    /// The size in pixels; for text, the most characters [default: to suit the pattern]
    #[arg(long, value_name = "WxH", value_parser = parse_dimensions)]
    size: Option<(u32, u32)>,
    /// The colours: light is dark cells on white, for print [default: dark]
    #[arg(long, ignore_case = true, value_parser = theme_parser())]
    theme: Option<Theme>,
    /// Draw axes with the cells' coordinates
    #[arg(long)]
    axes: bool,
    /// Draw a bar as long as a round number of cells
    #[arg(long)]
    scale_bar: bool,
    /// The frames of a GIF [default: 60]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Picture::MAX_FRAMES)))]
    frames: Option<u32>,
    /// Generations between the frames of a GIF [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_step, allow_negative_numbers = true)]
    step: Option<BigUint>,
    /// The time that each frame of a GIF is shown
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "100ms")]
    delay: Duration,
    /// Move the view of a GIF along with a ship
    #[arg(long)]
    follow: bool,
    /// The characters of text [default: blocks or braille on a terminal, else plain]
    #[arg(long, value_name = "STYLE", value_parser = glyphs::parser())]
    cells: Option<Glyphs>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    stepping: Stepping,
    /// Stop after this long, such as 30s or 2h, and report how far it came
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    printing: Printing,
}

fn theme_parser() -> impl TypedValueParser<Value = Theme> {
    PossibleValuesParser::new(["dark", "light"])
        .map(|name| if name.eq_ignore_ascii_case("light") { Theme::Light } else { Theme::Dark })
}

impl Render {
    pub fn execute(self) -> Outcome {
        let target = Target::new(self.output.as_deref(), self.format)?;
        if target.kind != Kind::Gif && (self.frames.is_some() || self.step.is_some() || self.follow)
        {
            return Err(Failure::new(
                "--frames, --step and --follow are for a GIF; add -o FILE.gif, or use `farlife play`",
            ));
        }
        if target.kind == Kind::Text && (self.theme.is_some() || self.axes || self.scale_bar) {
            return Err(Failure::new(
                "--theme, --axes and --scale-bar are for a PNG, an SVG or a GIF; add -o FILE.png",
            ));
        }
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let job = Job { args: &self, target, line: ProgressLine::new(self.printing), deadline };
        let is_output_taken = job.target.sink.is_standard_output() && !job.holds_text();

        let name = label(&self.pattern);
        let mut universe = (self
            .reading
            .with_threads(self.stepping.threads.count())
            .open(&self.pattern, deadline))
        .map_err(|failure| self.printing.show_stop(&self.pattern, failure, is_output_taken))?;
        let goal = self.distance.target(&universe).map_err(|failure| failure.about(&name))?;
        self.stepping.apply(&mut universe);
        job.picture(&universe).check(&universe)?;

        let mut held = Vec::new();
        let drawn = match job.advance(&mut universe, &goal) {
            Ok(()) => job.draw(&mut universe, &mut held),
            Err(error) => Err(Failure::stop(error).about(&name)),
        };
        job.line.erase();
        let drawn = match drawn {
            Err(failure) if failure.status <= Status::BadInput => return Err(failure),
            drawn => drawn,
        };
        self.printing.show_statistics(&universe);
        match &drawn {
            Ok(drawing) if job.target.kind == Kind::Text && self.is_bare() => {
                caption(drawing.zoom, &universe);
            }
            _ => {
                let report = self.report(&job, &universe, &drawn, &held);
                report.print(self.printing.json, is_output_taken)?;
            }
        }
        drawn.map(|_| Status::Done)
    }

    fn frames(&self) -> u32 {
        self.frames.unwrap_or(DEFAULT_FRAMES)
    }

    fn step(&self) -> BigUint {
        self.step.clone().unwrap_or(1u8.into())
    }

    /// Whether the picture itself is all that was asked for.
    fn is_bare(&self) -> bool {
        self.output.is_none() && !self.printing.json
    }

    fn report(
        &self,
        job: &Job,
        universe: &Universe,
        drawn: &Outcome<Drawing>,
        held: &[u8],
    ) -> Report {
        let _hold = stop::hold();
        let mut report = Report::about(&self.pattern, universe);
        report.state(universe);
        report.completion(drawn.as_ref().err());
        if let Ok(Drawing { size: (width, height), zoom, dot_pixels, ref origin, .. }) = *drawn {
            if let Some(path) = &self.output {
                report.text("output", path.display());
            }
            report.key("width", width);
            report.key("height", height);
            report.key("cells_per_pixel", (BigUint::from(1u8) << zoom).to_string());
            report.key("pixels_per_cell", dot_pixels);
            let scale = if zoom == 0 { format!("{dot_pixels}:1") } else { numbers::scale(zoom) };
            report.line("picture", format!("{width} × {height} at {scale}"));
            if let Some((x, y)) = origin {
                report.key("origin", json!({ "x": x.to_string(), "y": y.to_string() }));
                if !(x.is_zero() && y.is_zero()) {
                    report.line("origin", format!("{x},{y}"));
                }
            }
            if job.target.kind == Kind::Gif {
                report.number("frames", self.frames());
            }
            if job.holds_text() {
                report.key("text", String::from_utf8_lossy(held));
            }
        } else {
            report.line("complete", "no: the picture was not made");
        }
        report.time(job.line.elapsed());
        report
    }
}

/// Text has no shades to show that it is zoomed out, so a line says so.
fn caption(zoom: u32, universe: &Universe) {
    if zoom > 0 || terminal::shows_output() {
        console::aside(&format!(
            "generation {}  population {}  scale {}\n",
            numbers::brief(universe.generation()),
            numbers::brief(universe.population()),
            numbers::scale(zoom)
        ));
    }
}
