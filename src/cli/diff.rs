//! `farlife diff`

use super::args::{Crop, Printing, Reading};
use super::console;
use super::failure::{Outcome, Status};
use super::input::{PATTERN_HELP, read_standard_input_once};
use super::numbers::exact;
use super::report::Report;
use super::stop::Deadline;
use clap::{Args, ValueEnum};
use farlife::{BigInt, Symmetry};
use serde_json::json;
use std::path::PathBuf;

/// Compare the cells of two patterns; the status is 0 if they are the same, and 1 if not
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife diff a.rle b.mc
  farlife run glider -g 4e9 -o - | farlife diff glider - --up-to shift")]
pub struct Diff {
    #[arg(value_name = "A", help = PATTERN_HELP)]
    first: PathBuf,
    /// The pattern to compare it with
    #[arg(value_name = "B")]
    second: PathBuf,
    /// Also count these as the same
    #[arg(long, value_name = "WHAT")]
    up_to: Option<Tolerance>,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    printing: Printing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Tolerance {
    /// The same cells elsewhere
    Shift,
    /// The same cells elsewhere, rotated or reflected
    Symmetry,
}

/// What a symmetry makes of (x, y).
fn image(symmetry: Symmetry) -> &'static str {
    match symmetry {
        Symmetry::Identity => "(x, y)",
        Symmetry::RotateClockwise => "(-y, x)",
        Symmetry::RotateHalf => "(-x, -y)",
        Symmetry::RotateAnticlockwise => "(y, -x)",
        Symmetry::FlipX => "(-x, y)",
        Symmetry::FlipY => "(x, -y)",
        Symmetry::FlipDiagonal => "(y, x)",
        Symmetry::FlipAntidiagonal => "(-y, -x)",
    }
}

impl Diff {
    pub fn execute(self) -> Outcome {
        read_standard_input_once([&self.first, &self.second])?;
        let mut first = self.reading.open(&self.first, Deadline::NEVER)?;
        let mut second = self.reading.open_beside(&first, &self.second, Deadline::NEVER)?;
        self.crop.apply(&mut first)?;
        self.crop.apply(&mut second)?;
        if first.rule() != second.rule() {
            console::note(
                "note",
                &format!(
                    "the rules differ ({} and {}); only the cells are compared",
                    first.rule(),
                    second.rule()
                ),
            );
        }
        let comparison = first.compare(&second)?;

        let (relation, words, is_same) = match &comparison.congruence {
            Some((Symmetry::Identity, shift)) if *shift == (BigInt::ZERO, BigInt::ZERO) => {
                ("same", "same", true)
            }
            Some((Symmetry::Identity, _)) => ("shift", "same up to a shift", self.up_to.is_some()),
            Some(_) => (
                "symmetry",
                "same up to rotation or reflection",
                self.up_to == Some(Tolerance::Symmetry),
            ),
            None => ("different", "different", false),
        };
        let mut report = Report::default();
        report.key("a", self.first.to_string_lossy());
        report.key("b", self.second.to_string_lossy());
        report.key("relation", relation);
        report.line("cells", words);
        if let Some((symmetry, (x, y))) = comparison.congruence.filter(|_| relation != "same") {
            let (name, image) = (symmetry.to_string(), image(symmetry));
            if symmetry != Symmetry::Identity {
                report.key("symmetry", &*name);
                report.line(
                    "symmetry",
                    format!("{}: (x, y) becomes {image}", name.replace('_', " ")),
                );
            }
            report.key("shift", json!({"x": x.to_string(), "y": y.to_string()}));
            report.line("shift", format!("x {}, y {}", exact(x), exact(y)));
        }
        for (key, label, count) in [
            ("only_in_a", "only in A", comparison.only_in_first),
            ("only_in_b", "only in B", comparison.only_in_second),
        ] {
            report.key(key, count.to_string());
            if relation == "different" {
                report.line(label, exact(count));
            }
        }
        report.print(self.printing.json, false)?;
        Ok(if is_same { Status::Done } else { Status::No })
    }
}
