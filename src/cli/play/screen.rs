//! The terminal: taken over, redrawn line by line, and given back whatever happens.

use crate::cli::failure::{Failure, Outcome};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// Shared with the panic hook, which may run on any thread.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal is restored when this is dropped.
pub struct Screen {
    /// What each row shows now.
    lines: Vec<String>,
}

impl Screen {
    pub fn open() -> Outcome<Self> {
        // Before the message is printed, or it would vanish with the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        let mut screen = Self { lines: Vec::new() };
        screen.take()?;
        Ok(screen)
    }

    pub fn take(&mut self) -> Outcome<()> {
        terminal::enable_raw_mode().map_err(|error| {
            Failure::new(format!(
                "cannot read keys from the terminal: {error}; pipe the output for plain frames"
            ))
        })?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        self.forget();
        Ok(execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?)
    }

    /// Makes the next frame write every row.
    pub fn forget(&mut self) {
        self.lines.clear();
    }

    /// Overwrites the rows that changed, in one write. Nothing is erased, so nothing flickers.
    pub fn show(&mut self, lines: Vec<String>) -> io::Result<()> {
        if lines == self.lines {
            return Ok(());
        }
        let mut update = Vec::new();
        queue!(update, BeginSynchronizedUpdate)?;
        for (row, line) in lines.iter().enumerate() {
            if self.lines.get(row) != Some(line) {
                queue!(update, MoveTo(0, row as u16), Print(line))?;
            }
        }
        queue!(update, EndSynchronizedUpdate)?;
        self.lines = lines;
        let mut out = io::stdout().lock();
        out.write_all(&update)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

/// A failure here means that the terminal is gone, and has nowhere to be reported.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // This goes first, since a write to the terminal may block.
        let _ = terminal::disable_raw_mode();
        let plain = SetAttribute(Attribute::Reset);
        let _ = execute!(io::stdout(), plain, EnableLineWrap, Show, LeaveAlternateScreen);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// Runs itself again under a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_is_reported_on_the_restored_terminal() {
        const IS_CHILD: &str = "FARLIFE_TEST_PANIC";
        if std::env::var_os(IS_CHILD).is_some() {
            let _screen = Screen::open().unwrap();
            panic!("the reason");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_is_reported_on_the_restored_terminal", "--nocapture"]);
        command.env(IS_CHILD, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let output = io::read_to_string(pty.master.try_clone_reader().unwrap()).unwrap();
        assert!(!child.wait().unwrap().success());
        let (_, after_leaving) = output.split_once("\x1b[?1049l").unwrap();
        assert!(after_leaving.contains("the reason"), "{output}");
        assert_eq!(pty.master.get_termios(), modes);
    }
}
