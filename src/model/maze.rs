//! A rectangle of cells, and which of them lead to which.

use std::fmt;

use super::{Move, Moves};

/// A place in a maze: row, then column, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Cell {
    /// The cell in row `row` and column `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The neighbour that `step` leads to. Above row 0 or left of column 0, it is in no maze.
    pub const fn after(self, step: Move) -> Self {
        let (down, right) = step.offset();
        Self::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// Set in an open cell's byte, above the four bits of its exits.
const OPEN: u8 = 1 << 4;

/// A rectangle of open cells and walls, with optional thin walls between two open cells.
///
/// ```
/// use mazepaths::{Cell, Maze};
///
/// let pillar = Cell::new(1, 1);
/// let ring = Maze::from_fn(3, 3, |cell| cell != pillar);
/// assert_eq!(ring.open_cells(), 8);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    rows: usize,
    cols: usize,
    /// Row by row. No exit leads off the grid, so a walk along exits needs no test of the border.
    cells: Vec<u8>,
}

impl Maze {
    /// The most cells that a maze may have.
    pub const MAX_CELLS: usize = 1 << 30;

    /// A maze whose open cells are those for which `is_open` holds.
    ///
    /// # Panics
    ///
    /// If the maze would have no cells, or more than [`Maze::MAX_CELLS`].
    pub fn from_fn(rows: usize, cols: usize, mut is_open: impl FnMut(Cell) -> bool) -> Self {
        assert!((1..=Self::MAX_CELLS).contains(&rows.saturating_mul(cols)), "bad maze size");
        let mut flags = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            flags.extend((0..cols).map(|col| u8::from(is_open(Cell::new(row, col)))));
        }
        Self::from_flags(cols, flags)
    }

    /// A maze from whole rows of `cols` bytes: 1 for an open cell, 0 for a wall.
    pub(crate) fn from_flags(cols: usize, mut cells: Vec<u8>) -> Self {
        let rows = cells.len() / cols;
        let mut above = vec![0; cols + 2];
        let mut here = above.clone();
        let mut below = above.clone();
        below[1..=cols].copy_from_slice(&cells[..cols]);
        for row in 0..rows {
            (above, here, below) = (here, below, above);
            match cells.get((row + 1) * cols..(row + 2) * cols) {
                Some(next) => below[1..=cols].copy_from_slice(next),
                None => below.fill(0),
            }
            let vertical = above[1..].iter().zip(&below[1..]);
            let horizontal = here.iter().zip(&here[2..]);
            let line = cells[row * cols..][..cols].iter_mut();
            for (cell, ((up, down), (left, right))) in line.zip(vertical.zip(horizontal)) {
                let exits = (down * Move::Down.bit())
                    | (left * Move::Left.bit())
                    | (right * Move::Right.bit())
                    | (up * Move::Up.bit());
                *cell *= OPEN | exits;
            }
        }
        Self { rows, cols, cells }
    }

    /// Puts a thin wall between `cell` and its neighbour towards `side`, if one led to the other.
    pub fn add_wall(&mut self, cell: Cell, side: Move) {
        if self.exits(cell).contains(side) {
            let index = self.index(cell);
            let neighbour = self.step(index, side);
            self.cells[index] &= !side.bit();
            self.cells[neighbour] &= !side.opposite().bit();
        }
    }

    /// Shuts these sides of each cell, row by row. A wall must be given for both of its cells.
    pub(crate) fn add_walls(&mut self, shut: &[Moves]) {
        self.cells.iter_mut().zip(shut).for_each(|(cell, sides)| *cell &= !sides.bits());
    }

    /// Makes the cell a wall.
    pub(crate) fn fill(&mut self, index: usize) {
        for side in self.exits_at(index) {
            let neighbour = self.step(index, side);
            self.cells[neighbour] &= !side.opposite().bit();
        }
        self.cells[index] = 0;
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether `cell` lies inside the rectangle.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// Whether `cell` lies inside the rectangle and is no wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.is_open_at(self.index(cell))
    }

    /// The moves that lead from `cell` to an open cell.
    pub fn exits(&self, cell: Cell) -> Moves {
        if self.contains(cell) { self.exits_at(self.index(cell)) } else { Moves::NONE }
    }

    /// The number of open cells.
    pub fn open_cells(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != 0).count()
    }

    /// The number of cells, walls included. Indices run below it, row by row.
    pub(crate) fn area(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.cols, index % self.cols)
    }

    pub(crate) fn is_open_at(&self, index: usize) -> bool {
        self.cells[index] != 0
    }

    pub(crate) fn exits_at(&self, index: usize) -> Moves {
        Moves::from_bits(self.cells[index])
    }

    /// The index that `step`, one of the cell's exits, leads to.
    pub(crate) fn step(&self, index: usize, step: Move) -> usize {
        let (down, right) = step.offset();
        index.wrapping_add_signed(down * self.cols as isize + right)
    }
}
