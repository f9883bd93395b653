//! Where the maze comes from, and what to tell the user about how it was read.

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use mazepaths::{End, ReadOptions, Reading};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The maze, its ends, and how to read it.
#[derive(Debug, clap::Args)]
pub struct Source {
    /// The maze: numbers, a picture, drawn walls, a Moving AI map or a PNG [default: stdin]
    #[arg(value_name = "MAZE")]
    maze: Option<PathBuf>,

    /// Where paths start: ROW,COL from 0, or a symbol that stands once in the maze
    #[arg(long, value_name = "R,C", allow_negative_numbers = true)]
    src: Option<End>,

    /// Where paths end: ROW,COL from 0, or a symbol that stands once in the maze
    #[arg(long, value_name = "R,C", allow_negative_numbers = true)]
    dst: Option<End>,

    /// These symbols (comma-separated) are open, and all others are walls
    #[arg(long, value_name = "SYMBOLS", value_delimiter = ',', allow_hyphen_values = true)]
    open: Vec<String>,

    /// These symbols (comma-separated) are walls, and all others are open
    #[arg(long, value_name = "SYMBOLS", value_delimiter = ',', allow_hyphen_values = true)]
    wall: Vec<String>,

    /// The side of one cell of a PNG, in pixels
    #[arg(long, value_name = "N")]
    cell_size: Option<NonZeroUsize>,
}

impl Source {
    /// Reads the maze. A failure to do so downcasts to [`mazepaths::ReadError`].
    pub fn load(&self) -> anyhow::Result<Reading> {
        let options = ReadOptions {
            src: self.src.clone(),
            dst: self.dst.clone(),
            open: self.open.clone(),
            wall: self.wall.clone(),
            cell_size: self.cell_size,
        };
        let reading = match self.maze.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => {
                let file = File::open(path).with_context(|| format!("cannot open {path:?}"))?;
                mazepaths::read(file, &options).with_context(|| format!("cannot use {path:?}"))?
            }
            None => {
                if io::stdin().is_terminal() {
                    tell(format_args!(
                        "no file named, so type or paste a maze, such as rows of 1 (open) and 0 \
                         (wall), and end it with {END_OF_INPUT}"
                    ));
                }
                mazepaths::read(io::stdin().lock(), &options)?
            }
        };
        if io::stderr().is_terminal() {
            tell(format_args!("maze: {reading}"));
        }
        reading.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
        Ok(reading)
    }
}

/// After an answer of 0, says on stderr why, if an end is a wall or the ends are cut off from
/// each other. Returns whether it did; if not, the filters are what left no path.
pub fn explain_zero(reading: &Reading) -> bool {
    reading.obstacle().inspect(|obstacle| tell(format_args!("note: {obstacle}"))).is_some()
}

/// Writes a line on stderr. A closed stderr is no reason to withhold the answer.
fn tell(line: fmt::Arguments) {
    let _ = writeln!(io::stderr(), "{line}");
}
