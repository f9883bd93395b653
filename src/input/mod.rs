//! From the bytes of a file to a maze and its two ends.

mod options;

use std::str::FromStr;
use std::{fmt, io};

pub use options::{End, ParseEndError, ReadOptions};

use crate::{Cell, Maze, Question};

/// A maze as it was read. It displays as one line: size, what is open, both ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The maze.
    pub maze: Maze,
    /// Where paths start: a cell inside the maze, though perhaps a wall.
    pub src: Cell,
    /// Where paths end: a cell inside the maze, though perhaps a wall.
    pub dst: Cell,
}

impl Reading {
    /// Every path between the two ends.
    pub fn question(&self) -> Question {
        Question::between(self.src, self.dst)
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cols) = (self.maze.rows(), self.maze.cols());
        write!(f, "{rows} rows by {cols} columns, from {} to {}", self.src, self.dst)
    }
}

/// Why a maze could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The bytes could not be had.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The maze is past the size limit.
    #[error("the maze has more than {} cells", Maze::MAX_CELLS)]
    TooLarge,
    /// The input is no maze, or not the one that the options describe.
    #[error("{0}")]
    Unusable(String),
}

impl ReadError {
    /// Whether the input is past a size limit, as opposed to faulty.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self, Self::TooLarge)
    }
}

/// Reads a maze: rows of `1` for open cells and `0` for walls.
pub fn read(input: impl io::Read, options: &ReadOptions) -> Result<Reading, ReadError> {
    let (mut flags, mut cols) = (Vec::new(), 0);
    for (line, number) in io::read_to_string(input)?.lines().zip(1..) {
        let fault = |what| Err(ReadError::Unusable(format!("line {number}: {what}")));
        let before = flags.len();
        for symbol in line.bytes() {
            match symbol {
                b'0' | b'1' => flags.push(symbol - b'0'),
                b' ' | b'\t' | b',' => {}
                _ => return fault("a cell must be 0 or 1"),
            }
        }
        match flags.len() - before {
            found if cols == 0 => cols = found,
            found if found != 0 && found != cols => return fault("rows differ in length"),
            _ => {}
        }
    }
    let maze = match flags.len() {
        0 => return Err(ReadError::Unusable("the input is empty".into())),
        1..=Maze::MAX_CELLS => Maze::from_flags(cols, flags),
        _ => return Err(ReadError::TooLarge),
    };
    let place = |end: &Option<End>, default| match end {
        None => Ok(default),
        Some(End::At(cell)) if maze.contains(*cell) => Ok(*cell),
        Some(_) => Err(ReadError::Unusable("an end is not in the maze".into())),
    };
    let corners = Question::corner_to_corner(&maze);
    let (src, dst) = (place(&options.src, corners.src)?, place(&options.dst, corners.dst)?);
    Ok(Reading { maze, src, dst })
}

impl FromStr for Maze {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Ok(read(text.as_bytes(), &ReadOptions::default())?.maze)
    }
}
