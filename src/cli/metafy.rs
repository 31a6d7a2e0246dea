//! `farlife metafy`

use super::building::Building;
use super::failure::{Failure, Outcome};
use super::input::PATTERN_HELP;
use clap::Args;
use farlife::{BigUint, parse_count};
use std::path::PathBuf;

/// Put a tile in the place of each cell of a pattern's box
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife metafy blinker --on on.mc --off off.mc --pitch 2048 --margin 2 -o meta.mc
  farlife metafy pulsar --on beehive --off block --pitch 8")]
pub struct Metafy {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The tile for a live cell, as it stands for the cell (0, 0)
    #[arg(long, value_name = "A")]
    on: PathBuf,
    /// The tile for a dead cell
    #[arg(long, value_name = "B")]
    off: PathBuf,
    /// The cells from one tile to the next; tiles may overlap
    #[arg(long, value_name = "N", value_parser = parse_pitch, allow_negative_numbers = true)]
    pitch: BigUint,
    /// Add this many dead cells on each side of the box, as room for metacells to be born in
    #[arg(long, value_name = "N", default_value_t = 0)]
    margin: u64,
    #[command(flatten)]
    building: Building,
}

fn parse_pitch(text: &str) -> Result<BigUint, String> {
    match parse_count(text) {
        Ok(pitch) if pitch == BigUint::ZERO => Err("a pitch is at least 1 cell".into()),
        pitch => pitch.map_err(|error| error.to_string()),
    }
}

impl Metafy {
    pub fn execute(self) -> Outcome {
        let (reading, tiles) = (self.building.reading(), [self.on, self.off]);
        self.building.build(&self.pattern, &tiles, |cells, line, deadline| {
            let on = reading.open_beside(&cells, &tiles[0], deadline)?;
            let off = reading.open_beside(&cells, &tiles[1], deadline)?;
            let control = &mut line.control(None, deadline.time_left());
            cells.metafied(&on, &off, self.pitch, self.margin, control).map_err(Failure::stop)
        })
    }
}
