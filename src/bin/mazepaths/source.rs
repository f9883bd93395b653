//! Where the maze comes from, and what to tell the user about how it was read.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use mazepaths::{End, ReadOptions, Reading};

use crate::terminal::{mention, say};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The maze, its ends, and how to read it.
#[derive(Debug, clap::Args)]
pub struct Source {
    /// The maze: numbers, a picture, drawn walls, a Moving AI map or a PNG [default: stdin]
    #[arg(value_name = "MAZE", help_heading = None)]
    maze: Option<PathBuf>,

    /// Where paths start: ROW,COL from 0, or a symbol that stands once in the maze
    ///
    /// By default the file's mark (S or A), else the first of two gaps in a picture's border, else
    /// the top-left cell.
    #[arg(long, aliases = ["start", "from"], value_name = "R,C", allow_hyphen_values = true)]
    src: Option<End>,

    /// Where paths end: ROW,COL from 0, or a symbol that stands once in the maze
    ///
    /// By default the file's mark (E, G, F or B), else the second of two gaps in a picture's
    /// border, else the bottom-right cell.
    #[arg(long, aliases = ["end", "to"], value_name = "R,C", allow_hyphen_values = true)]
    dst: Option<End>,

    /// These symbols (comma-separated) are open, and all others are walls: --open 0 if 0 is floor
    #[arg(long, value_name = "SYMBOLS", value_delimiter = ',', allow_hyphen_values = true)]
    open: Vec<String>,

    /// These symbols (comma-separated) are walls, and all others are open
    #[arg(long, value_name = "SYMBOLS", value_delimiter = ',', allow_hyphen_values = true)]
    wall: Vec<String>,

    /// The width of one cell: pixels of a PNG, or characters of a picture
    #[arg(long, value_name = "N")]
    cell_size: Option<NonZeroUsize>,
}

impl Source {
    /// Whether the maze is read from this file, by whatever name.
    pub fn is_file(&self, path: &Path) -> bool {
        let [ours, theirs] = [self.maze.as_deref(), Some(path)].map(|it| it?.canonicalize().ok());
        ours.is_some() && ours == theirs
    }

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
                    let how = "type or paste a maze, such as rows of 1 (open) and 0 (wall)";
                    say("note", format_args!("no file named, so {how}, then {END_OF_INPUT}"));
                }
                mazepaths::read(io::stdin().lock(), &options)?
            }
        };
        mention("maze", &reading);
        reading.notes.iter().for_each(|note| say("note", note));
        Ok(reading)
    }
}
