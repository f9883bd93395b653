//! From the bytes of a file to a maze and its two ends.
//!
//! ```text
//!                  ┌─ plain ─┐
//! intake ─ bytes ──┼─ image ─┼── grid of symbols ── interpret (marks, legend) ── reading
//!                  └─ text ──┘
//! ```

mod error;
mod grid;
mod image;
mod intake;
mod interpret;
mod legend;
mod marks;
mod options;
mod place;
mod plain;
mod polarity;
mod reading;
mod survey;
mod symbol;
mod text;
mod wide_cells;

use std::io;
use std::str::FromStr;

pub use error::ReadError;
pub use options::{End, ParseEndError, ReadOptions};
pub use place::Place;
pub use reading::{Kind, Note, Obstacle, Reading};

use crate::model::Maze;
use error::Fault;
use interpret::interpret;

/// Reads a maze of any [`Kind`], which is told from the content.
///
/// ```
/// use mazepaths::{Cell, ReadOptions};
///
/// let reading = mazepaths::read("S.#\n#.E\n".as_bytes(), &ReadOptions::default())?;
/// assert_eq!((reading.src, reading.dst), (Cell::new(0, 0), Cell::new(1, 2)));
///
/// let zero_is_floor = ReadOptions { open: vec!["0".into()], ..ReadOptions::default() };
/// let reading = mazepaths::read("[[0, 0], [1, 0]]".as_bytes(), &zero_is_floor)?;
/// assert_eq!(reading.maze.open_cells(), 3);
/// # Ok::<(), mazepaths::ReadError>(())
/// ```
///
/// # Errors
///
/// If the input cannot be read, is past the size limit, is no maze, or can be read in two ways
/// that `options` do not decide between.
pub fn read(input: impl io::Read, options: &ReadOptions) -> Result<Reading, ReadError> {
    let bytes = intake::take_in(input).map_err(unplaced)?;
    read_bytes(bytes, &options.canonical())
}

fn read_bytes(bytes: Vec<u8>, options: &ReadOptions) -> Result<Reading, ReadError> {
    let grid = if image::is_png(&bytes) {
        image::read(&bytes, options.cell_size).map_err(unplaced)?
    } else {
        match plain::read(bytes) {
            Ok(grid) => grid,
            Err(bytes) => return read_text(&encoding_rs::UTF_8.decode(&bytes).0, options),
        }
    };
    interpret(grid, options).map_err(unplaced)
}

fn read_text(text: &str, options: &ReadOptions) -> Result<Reading, ReadError> {
    let reading = text::read(text, options).and_then(|grid| interpret(grid, options));
    reading.map_err(|fault| fault.placed_in(text))
}

fn unplaced(fault: impl Into<Fault>) -> ReadError {
    fault.into().placed_in("")
}

/// Reads text as [`read`] does with the default options, and keeps only the maze.
///
/// ```
/// let ring: mazepaths::Maze = "111\n101\n111".parse()?;
/// assert_eq!(ring.open_cells(), 8);
/// # Ok::<(), mazepaths::ReadError>(())
/// ```
impl FromStr for Maze {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Ok(read(text.as_bytes(), &ReadOptions::default())?.maze)
    }
}
