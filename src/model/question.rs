//! Which paths are asked about.

use super::{Cell, Maze, Moves};

/// The two ends, and the filters that a path between them must pass.
///
/// ```
/// use mazepaths::{Cell, Length, Question};
///
/// let longest_through_the_middle = Question {
///     via: vec![Cell::new(2, 2)],
///     length: Length::Longest,
///     ..Question::between(Cell::new(0, 0), Cell::new(4, 4))
/// };
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    /// Where paths start.
    pub src: Cell,
    /// Where paths end.
    pub dst: Cell,
    /// The moves that a path may make.
    pub moves: Moves,
    /// Cells that a path must visit, in any order.
    pub via: Vec<Cell>,
    /// Whether a path must visit every open cell.
    pub cover_all: bool,
    /// How many moves a path may have.
    pub length: Length,
}

impl Question {
    /// Every path from `src` to `dst`.
    pub fn between(src: Cell, dst: Cell) -> Self {
        Self { src, dst, moves: Moves::ALL, via: Vec::new(), cover_all: false, length: Length::ANY }
    }

    /// Every path from the top-left cell of `maze` to its bottom-right one.
    pub fn corner_to_corner(maze: &Maze) -> Self {
        Self::between(Cell::new(0, 0), Cell::new(maze.rows() - 1, maze.cols() - 1))
    }

    /// Whether a path that makes only the allowed moves may still be rejected.
    pub(crate) fn has_filter(&self) -> bool {
        self.cover_all || !self.via.is_empty() || self.length != Length::ANY
    }
}

/// A filter on a path's number of moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// From the first number of moves to the second, both included.
    Between(usize, usize),
    /// As few moves as the rest of the question allows.
    Shortest,
    /// As many moves as the rest of the question allows.
    Longest,
}

impl Length {
    /// No filter.
    pub const ANY: Self = Self::Between(0, usize::MAX);
}
