//! Standard output and standard error, without panics and without control codes from any file.

use super::failure::{Failure, Outcome, Status};
use super::terminal;
use crate::printable::printable;
use anstyle::{AnsiColor, Style};
use crossterm::terminal::{Clear, ClearType};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// The escapes that erase the line that the cursor is on.
pub fn erase_line() -> String {
    format!("\r{}", Clear(ClearType::UntilNewLine))
}

/// Prints a result, and a line end. A closed pipe is a quiet failure, which ends the work.
pub fn say(text: &str) -> Outcome<()> {
    // Written in one piece, lines reach a pipe whole.
    (io::stdout().write_all(format!("{text}\n").as_bytes()))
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
        if !stream::wait_until_writable(io::stderr(), deadline) {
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

/// Prints an error, a warning or a note.
pub fn note(label: &str, message: &str) {
    let message = printable(message);
    if !terminal::shows_messages() {
        return aside(&format!("{label}: {message}\n"));
    }
    let colour = if label == "error" { AnsiColor::Red } else { AnsiColor::Yellow };
    let style = if terminal::allows_colour() { colour.on_default().bold() } else { Style::new() };
    aside(&format!("{}{style}{label}:{style:#} {message}\n", erase_line()));
}

pub fn warn(name: &str, warnings: &[String]) {
    for warning in warnings {
        note("warning", &format!("{name}: {warning}"));
    }
}

/// Rows with their columns aligned; those in `right` are aligned to the right.
pub fn table(rows: &[Vec<String>], right: &[usize]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if right.contains(&column) { padding + cell } else { format!("{cell}{padding}") }
    };
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().enumerate().map(pad).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_are_aligned_by_their_width_on_the_screen() {
        let rows = [["銀河", "8"], ["e\u{301}", "10"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(super::table(&rows, &[1]), "銀河   8\ne\u{301}     10");
    }
}
