//! `farlife soup`

use super::args::{Crop, Printing, Rules, parse_dimensions, parse_rule};
use super::failure::{Outcome, Status};
use super::report::Report;
use super::saving::{Destination, Saving};
use super::search::symmetry_help;
use clap::Args;
use farlife::{SoupSymmetry, Universe};
use std::path::Path;

/// Make a random rectangle of cells; the same seed gives the same cells everywhere
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife soup 16x16 --seed 7
  farlife soup --id mine_4711 --symmetry D8_1
  farlife soup 4096x4096 | farlife run - -g 1e9
  farlife soup 200x100 --density 0.3 --rule B3/S23:T200,100 -o torus.rle")]
pub struct Soup {
    /// The width and the height
    #[arg(value_name = "WxH", value_parser = parse_dimensions, required_unless_present = "id")]
    size: Option<(u32, u32)>,
    /// Any number from 0 to 2^64 - 1
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The chance that a cell is alive
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = parse_density)]
    density: f64,
    /// Make the soup that has this id in `search`, and on Catagolue, instead
    #[arg(long, conflicts_with_all = ["size", "seed", "density"])]
    id: Option<String>,
    #[arg(long, value_name = "NAME", default_value = "C1", help = symmetry_help(), conflicts_with = "size")]
    symmetry: SoupSymmetry,
    /// The rule to save with it; on a bounded grid the soup is centred
    #[arg(long, default_value = "B3/S23", value_parser = parse_rule)]
    rule: String,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    printing: Printing,
}

fn parse_density(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|density| (0.0..=1.0).contains(density))
        .ok_or("a density is a number from 0 to 1")
}

impl Soup {
    pub fn execute(self) -> Outcome {
        let destination = Destination::new(
            self.saving.output.as_deref().unwrap_or(Path::new("-")),
            self.saving.format,
        )?;
        let rule = self.rules.named(&self.rule, "soup")?;
        let (mut universe, comment) = match (&self.id, self.size) {
            (Some(id), _) => (
                Universe::soup_with_id(rule, self.symmetry, id)?,
                format!("farlife soup --id {id} --symmetry {}", self.symmetry),
            ),
            (None, size) => {
                let (width, height) = size.expect("clap requires a size or an id");
                let Self { seed, density, .. } = self;
                (
                    Universe::soup(rule, (width, height), density, seed)?,
                    format!("farlife soup {width}x{height} --seed {seed} --density {density}"),
                )
            }
        };
        universe.set_comments(vec![comment]);
        self.crop.apply(&mut universe)?;
        destination.save_unless_stopped(&universe)?;
        if self.printing.json {
            let mut report = Report::about(Path::new("soup"), &universe);
            if let Some(id) = self.id {
                report.key("id", id);
                report.key("symmetry", self.symmetry.to_string());
            } else {
                report.key("seed", self.seed.to_string());
            }
            report.state(&universe);
            report.print(true, destination.is_standard_output())?;
        }
        Ok(Status::Done)
    }
}
