//! Standard output and standard error, without panics and without control codes from any file.

use super::failure::{Failure, Outcome, Status};
use crate::printable::printable;
use std::io::{self, IsTerminal, Write};

/// Erases the progress line.
pub const ERASE_LINE: &str = "\r\x1b[K";

/// Prints a result, and a line end. A closed pipe is a quiet failure, which ends the work.
pub fn say(text: &str) -> Outcome<()> {
    writeln!(io::stdout().lock(), "{text}")
        .map_err(|error| Failure::from(error).about("standard output").or_signal())
}

/// As [`say`], where the work or its status must outlive a closed pipe.
pub fn say_if_open(text: &str) -> Outcome<()> {
    match say(text) {
        Err(failure) if failure.is_closed_pipe() => Ok(()),
        outcome => outcome,
    }
}

/// Prints to standard error, where a failure has nowhere to be reported.
pub fn aside(text: &str) {
    // A full pipe or a paused terminal must not keep a stopped run from saving its checkpoint.
    #[cfg(unix)]
    {
        use super::stop::{stream, watchdog};

        let deadline = watchdog::command_deadline().with_overtime();
        if !stream::wait_until_ready(io::stderr(), rustix::event::PollFlags::OUT, deadline) {
            return;
        }
    }
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints the message of a failure, and gives its status.
pub fn announce(failure: Failure) -> Status {
    if !failure.message.is_empty() {
        note(if failure.status > Status::BadInput { "stopped" } else { "error" }, &failure.message);
    }
    failure.status
}

pub fn is_interactive() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Prints an error, a warning or a note.
pub fn note(label: &str, message: &str) {
    let message = printable(message);
    if !is_interactive() {
        aside(&format!("{label}: {message}\n"));
    } else if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        aside(&format!("{ERASE_LINE}{label}: {message}\n"));
    } else {
        let colour = if label == "error" { 31 } else { 33 };
        aside(&format!("{ERASE_LINE}\x1b[1;{colour}m{label}:\x1b[0m {message}\n"));
    }
}

pub fn warn(name: &str, warnings: &[String]) {
    warnings.iter().for_each(|warning| note("warning", &format!("{name}: {warning}")));
}

/// Rows with their columns aligned; those in `right` are aligned to the right.
pub fn table(rows: &[Vec<String>], right: &[usize]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                _ if right.contains(&column) => format!("{cell:>width$}"),
                _ if column + 1 == row.len() => cell.clone(),
                _ => format!("{cell:width$}"),
            });
        printable(cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
