//! One line of progress on a terminal.

use super::args::Printing;
use super::{console, numbers, stop, terminal};
use crossterm::cursor::{MoveDown, MoveLeft, MoveRight, MoveUp};
use farlife::{BigUint, Control, Progress};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, TermLike};
use std::cell::RefCell;
use std::time::{Duration, Instant};
use std::{fmt::Display, io};

/// Anything quicker than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);

const DRAWS_A_SECOND: u8 = 20;

/// The line is erased when this is dropped.
pub struct ProgressLine {
    started: Instant,
    is_enabled: bool,
    bar: RefCell<Option<ProgressBar>>,
}

impl ProgressLine {
    pub fn new(printing: Printing) -> Self {
        Self {
            started: Instant::now(),
            is_enabled: !printing.quiet && terminal::shows_messages(),
            bar: RefCell::default(),
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.is_enabled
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
            let line = format!("{}  {}", numbers::duration(self.elapsed()), text());
            self.bar.borrow_mut().get_or_insert_with(new_bar).set_message(line);
        }
    }

    pub fn erase(&self) {
        self.bar.take();
    }
}

fn new_bar() -> ProgressBar {
    let target = ProgressDrawTarget::term_like_with_hz(Box::new(StandardError), DRAWS_A_SECOND);
    ProgressBar::with_draw_target(None, target)
        .with_style(ProgressStyle::with_template("{wide_msg}").expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// The target that `indicatif` has for standard error would wait for ever on a paused terminal, and
/// keep a stopped run from saving its checkpoint. This one writes with [`console::aside`].
#[derive(Debug)]
struct StandardError;

impl StandardError {
    /// A terminal takes a move of 0 for one of 1.
    fn move_cursor<M: Display>(&self, count: usize, escape: fn(u16) -> M) -> io::Result<()> {
        if count == 0 { Ok(()) } else { self.write_str(&escape(count as u16).to_string()) }
    }
}

impl TermLike for StandardError {
    /// The last column stays free, so that the line never wraps.
    fn width(&self) -> u16 {
        (terminal::size().0 - 1).max(1) as u16
    }

    fn move_cursor_up(&self, count: usize) -> io::Result<()> {
        self.move_cursor(count, MoveUp)
    }

    fn move_cursor_down(&self, count: usize) -> io::Result<()> {
        self.move_cursor(count, MoveDown)
    }

    fn move_cursor_right(&self, count: usize) -> io::Result<()> {
        self.move_cursor(count, MoveRight)
    }

    fn move_cursor_left(&self, count: usize) -> io::Result<()> {
        self.move_cursor(count, MoveLeft)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(&format!("{text}\n"))
    }

    /// Padding is left out, since the echo of a Ctrl-C after it would start a new line.
    fn write_str(&self, text: &str) -> io::Result<()> {
        console::aside(text.trim_end_matches(' '));
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        self.write_str(&console::erase_line())
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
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
