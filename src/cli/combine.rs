//! `farlife combine`

use super::building::Building;
use super::failure::{Failure, Outcome};
use super::input::PATTERN_HELP;
use super::paths::label;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use farlife::Combination;
use std::path::PathBuf;

/// Put patterns together, or take one from another
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife combine gosper-gun eater@flip_x@50,36 -o stopped.rle
  farlife combine pulsar pulsar@+1 pulsar@+2 --op intersection
  farlife combine before.mc after.mc --op xor -o changes.mc")]
pub struct Combine {
    #[arg(value_name = "A", help = PATTERN_HELP)]
    first: PathBuf,
    /// The patterns to combine it with, in turn; they must have its rule
    #[arg(value_name = "B", required = true)]
    others: Vec<PathBuf>,
    /// Which cells to keep
    #[arg(long, default_value = "union", value_parser = combination_parser())]
    op: Combination,
    #[command(flatten)]
    building: Building,
}

fn combination_parser() -> impl TypedValueParser<Value = Combination> {
    PossibleValuesParser::new(Combination::ALL.iter().map(Combination::to_string))
        .try_map(|name| name.parse::<Combination>())
}

impl Combine {
    pub fn execute(self) -> Outcome {
        let reading = self.building.reading();
        self.building.build(&self.first, &self.others, |mut all, line, deadline| {
            for pattern in &self.others {
                let other = reading.open_beside(&all, pattern, deadline)?;
                let combined =
                    all.combined(self.op, &other, &mut line.control(None, deadline.time_left()));
                line.erase();
                all = combined.map_err(|error| Failure::stop(error).about(&label(pattern)))?;
            }
            Ok(all)
        })
    }
}
