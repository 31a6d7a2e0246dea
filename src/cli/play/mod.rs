//! `farlife play`

mod camera;
mod events;
mod keys;
mod plain;
mod player;
mod prompt;
mod scene;
mod screen;
mod status;
mod timeline;

pub use screen::give_back as restore_terminal;

use super::args::{Crop, Distance, Reading, Stepping, parse_duration, parse_step};
use super::failure::Outcome;
use super::input::PATTERN_HELP;
use super::paths::label;
use super::stop::Deadline;
use super::{glyphs, terminal};
use clap::Args;
use farlife::BigUint;
use farlife::pictures::Glyphs;
use std::{num::NonZero, path::PathBuf, time::Duration};

/// Animate a pattern in the terminal; ? lists the keys
#[derive(Args)]
#[command(
    mut_arg("crop", |crop| crop.help("Look at this rectangle [default: the pattern or its board]")),
    after_help = "\
Examples:
  farlife play gosper-gun
  farlife play board.life --wrap --delay 50ms
  farlife play acorn -g 1000 --step 8
  farlife soup 64x64 --seed 7 | farlife play -
  farlife play glider --frames 5 --delay 0 > frames.txt     plain frames of . and O"
)]
pub struct Play {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    #[command(flatten)]
    distance: Distance,
    /// Generations from one frame to the next
    #[arg(long, value_name = "N", value_parser = parse_step, default_value = "1", allow_negative_numbers = true)]
    step: BigUint,
    /// The pause between frames, such as 50ms or 1s
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "100ms")]
    delay: Duration,
    /// End after this many frames
    #[arg(long, value_name = "N")]
    frames: Option<NonZero<u64>>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Keep the pattern in the middle of the screen
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    crop: Crop,
    /// The characters for cells [default: blocks or braille on a terminal, else plain]
    #[arg(long, value_name = "STYLE", value_parser = glyphs::parser())]
    cells: Option<Glyphs>,
    /// The most characters in a frame that does not go to a terminal
    #[arg(long, value_name = "WxH", value_parser = plain::parse_size)]
    size: Option<(u32, u32)>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    stepping: Stepping,
}

impl Play {
    pub fn execute(self) -> Outcome {
        let name = label(&self.pattern);
        let mut universe = self
            .reading
            .with_threads(self.stepping.threads.count())
            .open(&self.pattern, Deadline::NEVER)?;
        let start = self.distance.target(&universe).map_err(|failure| failure.about(&name))?;
        self.stepping.apply(&mut universe);
        if terminal::shows_output() {
            player::play(&self, universe, start)
        } else {
            plain::print(&self, universe, start)
        }
        .map_err(|failure| failure.or_signal().about(&name))
    }
}
