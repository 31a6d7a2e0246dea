//! What the terminal can do.

use std::io::{self, IsTerminal};

/// Whether `stream` is a terminal that understands escapes.
///
/// `anstream` would also rule out a terminal without `TERM`, and send colour into a pipe under
/// `CLICOLOR_FORCE`, where scripts read messages.
fn can_draw(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

pub fn shows_output() -> bool {
    can_draw(io::stdout())
}

pub fn shows_messages() -> bool {
    can_draw(io::stderr())
}

pub fn allows_colour() -> bool {
    !anstyle_query::no_color()
}

/// The columns and rows.
pub fn size() -> (u32, u32) {
    let size = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
    size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
}
