//! One line of progress on a terminal.

use super::args::Printing;
use super::console::{self, ERASE_LINE};
use super::{numbers, stop};
use farlife::{BigUint, Control, Progress};
use std::cell::Cell;
use std::time::{Duration, Instant};

/// Anything quicker than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);

/// The line is erased when this is dropped.
pub struct ProgressLine {
    started: Instant,
    is_enabled: bool,
    is_shown: Cell<bool>,
}

impl ProgressLine {
    pub fn new(printing: Printing) -> Self {
        Self {
            started: Instant::now(),
            is_enabled: !printing.quiet && console::is_interactive(),
            is_shown: Cell::new(false),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// A control that shows its progress here, and stops on a signal or after `time_limit`.
    pub fn control<'a>(&'a self, target: Option<&'a BigUint>, time_limit: Duration) -> Control<'a> {
        let control = Control::new().cancelled_by(&stop::CANCEL).time_limit(time_limit);
        control.on_progress(move |progress| self.show(|| describe(progress, target)))
    }

    pub fn show(&self, text: impl FnOnce() -> String) {
        if self.is_enabled && self.elapsed() >= DELAY {
            let width = crossterm::terminal::size()
                .ok()
                .filter(|size| size.0 > 0)
                .map_or(80, |size| usize::from(size.0));
            let line = format!("{}  {}", numbers::duration(self.elapsed()), text());
            console::aside(&format!(
                "{ERASE_LINE}{}",
                line.chars().take(width - 1).collect::<String>()
            ));
            self.is_shown.set(true);
        }
    }

    pub fn erase(&self) {
        if self.is_shown.take() {
            console::aside(ERASE_LINE);
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.erase();
    }
}

fn describe(progress: &Progress, target: Option<&BigUint>) -> String {
    let mut text = format!(
        "{}  generation {}",
        numbers::bytes(progress.memory),
        numbers::brief(&progress.generation)
    );
    if let Some(target) = target {
        text += &format!(" of {}", numbers::brief(target));
    }
    if progress.step.bits() > 3 {
        text += &format!(
            ", {:.1}% of a step of 2^{}",
            100.0 * progress.step_done,
            progress.step.bits() - 1
        );
    }
    text
}
