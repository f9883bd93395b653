//! What a grid of 0 and 1 would be if the two changed places, and the signs that they should.

use super::survey::{border, connects, region};
use crate::model::{Cell, Maze};

/// A maze of 0, 1 and marks, seen the other way round.
pub struct Inverse<'a> {
    pub maze: &'a Maze,
    /// Open either way.
    pub marks: &'a [Cell],
}

impl Inverse<'_> {
    /// The reason to think that the walls are meant as the floor, if there is one. Each test begins
    /// with what costs nothing, so that an ordinary maze is not searched.
    pub fn sign(&self, src: Cell, dst: Cell) -> Option<&'static str> {
        if self.connects(src, dst) && !connects(self.maze, src, dst) {
            Some("only then do the ends connect")
        } else if self.is_walled_in() {
            Some("a border of 1s surrounds one large region of 0s")
        } else {
            None
        }
    }

    pub fn connects(&self, src: Cell, dst: Cell) -> bool {
        self.is_open(src) && self.is_open(dst) && connects(&self.build(), src, dst)
    }

    fn is_walled_in(&self) -> bool {
        let (rows, cols) = (self.maze.rows(), self.maze.cols());
        if rows < 7
            || cols < 7
            || border(self.maze).filter(|&cell| self.is_open(cell)).nth(2).is_some()
        {
            return false;
        }
        let zeros = rows * cols - self.maze.open_cells();
        let is_zero = |index: &usize| !self.maze.is_open_at(*index);
        zeros >= (rows * cols).div_ceil(4)
            && (0..rows * cols).find(is_zero).is_some_and(|first| {
                region(&self.build(), self.maze.cell(first)).filter(is_zero).count() == zeros
            })
    }

    fn is_open(&self, cell: Cell) -> bool {
        !self.maze.is_open(cell) || self.marks.contains(&cell)
    }

    fn build(&self) -> Maze {
        let cells = 0..self.maze.area();
        let mut flags: Vec<u8> =
            cells.map(|index| u8::from(!self.maze.is_open_at(index))).collect();
        self.marks.iter().for_each(|&mark| flags[self.maze.index(mark)] = 1);
        Maze::from_flags(self.maze.cols(), flags)
    }
}
