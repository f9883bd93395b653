//! A maze as it was read, and what can be said about the reading.

use std::fmt;

use super::place::Quoted;
use super::polarity::Inverse;
use super::survey::connects;
use crate::error::counted;
use crate::model::{Cell, Maze, Question};

/// A maze as it was read. It displays as one line: kind, size, what is open, both ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The maze.
    pub maze: Maze,
    /// Where paths start: a cell inside the maze, though perhaps a wall.
    pub src: Cell,
    /// Where paths end: a cell inside the maze, though perhaps a wall.
    pub dst: Cell,
    /// What kind of file it was.
    pub kind: Kind,
    /// The symbols that were taken for open cells, marks aside.
    pub open_symbols: Vec<String>,
    /// Doubts about the reading that its user should see.
    pub notes: Vec<Note>,
    /// Whether each end was given as a row and a column.
    pub(super) by_position: [bool; 2],
    /// The cells of the marks, if all other cells are 0 or 1 and just one of those is open.
    pub(super) marks_among_bits: Option<Vec<Cell>>,
}

/// The kinds of maze file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A grid of numbers.
    Numbers,
    /// A character for each cell, such as `#` and `.`.
    Picture,
    /// Rooms between lines such as `+--+`.
    Drawing,
    /// A map of the Moving AI benchmarks.
    MovingAi,
    /// A PNG image.
    Png,
}

/// A doubt about a reading. It displays as a sentence with the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// `1` was taken as open, but the grid looks as if `0` were, for this reason.
    ZeroMayBeFloor(&'static str),
    /// A gap before this row, counted from 0, may part two mazes.
    GapBeforeRow(usize),
    /// A first row or column that counts up was taken for labels, though it could be cells.
    LabelsLeftOut,
    /// A first row or column of just 0, or 0 and 1, was taken for cells, though it could be labels.
    LabelsKept,
    /// Every row ends in a comma or a semicolon, which was taken for its end and not for a cell.
    EmptyColumn,
    /// Space is floor and no wall surrounds the picture, so blanks leave its size in doubt.
    BlanksInDoubt {
        /// The rows that were read.
        rows: usize,
        /// The columns that were read.
        cols: usize,
    },
}

/// Why no path at all joins the ends. It displays as a sentence with what might help.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The source, if it is a wall.
    pub src_wall: Option<Cell>,
    /// The destination, if it is a wall. If neither end is, walls cut them off from each other.
    pub dst_wall: Option<Cell>,
    /// The digit that would join the ends if it were the open one.
    pub other_floor: Option<u8>,
    /// The ends with row and column swapped, if those are joined.
    pub swapped: Option<(Cell, Cell)>,
}

impl Reading {
    /// Every path between the two ends.
    pub fn question(&self) -> Question {
        Question::between(self.src, self.dst)
    }

    /// What keeps the ends apart, if anything does. This is a search: ask after a count of 0.
    ///
    /// ```
    /// let reading = mazepaths::read("10\n01".as_bytes(), &Default::default())?;
    /// assert!(reading.obstacle().is_some_and(|obstacle| obstacle.src_wall.is_none()));
    /// # Ok::<(), mazepaths::ReadError>(())
    /// ```
    pub fn obstacle(&self) -> Option<Obstacle> {
        let (maze, src, dst) = (&self.maze, self.src, self.dst);
        if connects(maze, src, dst) {
            return None;
        }
        let wall = |end: Cell| (!maze.is_open(end)).then_some(end);
        let swap = |end: Cell, given| if given { Cell::new(end.col, end.row) } else { end };
        let swapped = (swap(src, self.by_position[0]), swap(dst, self.by_position[1]));
        let inverse_joins = self.inverse().is_some_and(|inverse| inverse.connects(src, dst));
        Some(Obstacle {
            src_wall: wall(src),
            dst_wall: wall(dst),
            other_floor: inverse_joins.then(|| u8::from(self.open_symbols == ["0"])),
            swapped: Some(swapped)
                .filter(|&ends| ends != (src, dst) && connects(maze, ends.0, ends.1)),
        })
    }

    pub(super) fn inverse(&self) -> Option<Inverse<'_>> {
        self.marks_among_bits.as_ref().map(|marks| Inverse { maze: &self.maze, marks })
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 6;
        let (rows, cols) = (counted(self.maze.rows(), "row"), counted(self.maze.cols(), "column"));
        write!(f, "{}, {rows} by {cols}, open: ", self.kind)?;
        match (self.kind, &self.open_symbols[..]) {
            (Kind::Png, [flag]) => {
                write!(f, "{} pixels", if flag == "1" { "light" } else { "dark" })?
            }
            (Kind::Drawing, [_]) => f.write_str("every room")?,
            (_, []) => f.write_str("marks only")?,
            (_, symbols) => {
                let quote = |symbol: &String| Quoted::from(&symbol[..]).to_string();
                let shown: Vec<_> = symbols.iter().take(MOST_SHOWN).map(quote).collect();
                f.write_str(&shown.join(" "))?;
                f.write_str(if symbols.len() > MOST_SHOWN { " …" } else { "" })?;
            }
        }
        write!(f, ", from {} to {}", self.src, self.dst)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Numbers => "numbers",
            Self::Picture => "picture",
            Self::Drawing => "drawn walls",
            Self::MovingAi => "Moving AI map",
            Self::Png => "PNG image",
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroMayBeFloor(reason) => {
                write!(f, "1 is taken as open, but 0 may be, since {reason}; if so, give --open 0")
            }
            Self::GapBeforeRow(row) => write!(
                f,
                "the rows on both sides of the gap before row {row} are read as one maze; \
                 if they are two, keep one"
            ),
            Self::LabelsLeftOut => f.write_str(
                "the first row or column counts up, so it is taken for labels; \
                 if it is cells, list their symbols in --open or --wall",
            ),
            Self::LabelsKept => {
                f.write_str("the first row or column is read as cells; if it is labels, delete it")
            }
            Self::EmptyColumn => f.write_str(
                "every row ends in a separator; if a last column of cells is missing, fill it in",
            ),
            Self::BlanksInDoubt { rows, cols } => write!(
                f,
                "blanks leave the picture's size in doubt, and it is read as {} by {}; \
                 if that is wrong, put its size on a line above it",
                counted(*rows, "row"),
                counted(*cols, "column")
            ),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.src_wall, self.dst_wall) {
            (Some(src), Some(dst)) => {
                write!(f, "the source {src} and the destination {dst} are walls")
            }
            (Some(src), None) => write!(f, "the source {src} is a wall"),
            (None, Some(dst)) => write!(f, "the destination {dst} is a wall"),
            (None, None) => f.write_str("the destination is cut off from the source by walls"),
        }?;
        if let Some(digit) = self.other_floor {
            write!(f, "; the ends connect with --open {digit}")?;
        }
        if let Some((src, dst)) = self.swapped {
            write!(f, "; the ends connect with row and column swapped: --src {src} --dst {dst}")?;
        }
        Ok(())
    }
}
