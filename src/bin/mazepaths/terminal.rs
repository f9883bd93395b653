//! Notes on stderr, and the room that a terminal has.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use terminal_size::{terminal_size, terminal_size_of};

/// For a terminal that does not tell.
const USUAL_WIDTH: usize = 80;

/// Writes a line on stderr. If nobody reads it, the work still goes on.
pub fn say(label: &str, text: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {text}");
}

/// The columns of stdout, if it is a terminal.
pub fn stdout_width() -> Option<usize> {
    let width = || terminal_size().map_or(USUAL_WIDTH, |(width, _)| width.0.into());
    io::stdout().is_terminal().then(width)
}

/// The columns of stderr, which is a terminal.
pub fn stderr_width() -> usize {
    terminal_size_of(io::stderr()).map_or(USUAL_WIDTH, |(width, _)| width.0.into())
}
