//! A maze in text, with marks on some of its cells.
//!
//! ```text
//!     S . #       +---+---+
//!     # . .       | S     |      the second form, if there are thin walls
//!     . . E       +---+   +
//!                 |     E |
//!                 +---+---+
//! ```

use mazepaths::{Cell, Maze, Move};

/// Whether a thin wall parts the open `cell` from an open neighbour towards `side`.
pub fn is_thin_wall(maze: &Maze, cell: Cell, side: Move) -> bool {
    maze.is_open(cell) && maze.is_open(cell.after(side)) && !maze.exits(cell).contains(side)
}

pub fn has_thin_walls(maze: &Maze) -> bool {
    let walled =
        |cell| is_thin_wall(maze, cell, Move::Down) || is_thin_wall(maze, cell, Move::Right);
    cells((maze.rows(), maze.cols())).any(walled)
}

/// ASCII lines of equal length, in which each cell has one byte.
pub struct Drawing {
    pub text: Vec<u8>,
    /// The rows and columns of the maze that are drawn.
    pub size: (usize, usize),
    /// The place of the first cell, and the distances to the next row and column.
    first: usize,
    strides: (usize, usize),
}

impl Drawing {
    pub fn of(maze: &Maze) -> Self {
        Self::within(maze, usize::MAX, usize::MAX)
    }

    /// The top left of the maze: at most `rows` of it, in lines of at most `columns`.
    pub fn within(maze: &Maze, rows: usize, columns: usize) -> Self {
        let size = |cols: usize| (maze.rows().min(rows), maze.cols().min(cols.max(1)));
        if has_thin_walls(maze) {
            return Self::rooms(maze, size(columns.saturating_sub(1) / 4));
        }
        let pitch = if 2 * maze.cols() - 1 <= columns { 2 } else { 1 };
        Self::grid(size(columns), pitch, |cell| if maze.is_open(cell) { b'.' } else { b'#' })
    }

    /// A symbol for each cell, `pitch` columns apart.
    pub fn grid(size: (usize, usize), pitch: usize, symbol: impl Fn(Cell) -> u8) -> Self {
        let line = " ".repeat((size.1 - 1) * pitch + 1) + "\n";
        let text = line.repeat(size.0).into();
        let mut drawing = Self { text, size, first: 0, strides: (line.len(), pitch) };
        cells(size).for_each(|cell| drawing.mark(cell, symbol(cell)));
        drawing
    }

    fn rooms(maze: &Maze, size: (usize, usize)) -> Self {
        let walls = "+---".repeat(size.1) + "+\n";
        let text =
            ((walls.clone() + &"| # ".repeat(size.1) + "|\n").repeat(size.0) + &walls).into();
        let line = walls.len();
        let mut drawing = Self { text, size, first: line + 2, strides: (2 * line, 4) };
        for cell in cells(size).filter(|&cell| maze.is_open(cell)) {
            let (place, exits) = (drawing.place(cell), maze.exits(cell));
            drawing.text[place] = b' ';
            if exits.contains(Move::Right) {
                drawing.text[place + 2] = b' ';
            }
            if exits.contains(Move::Down) {
                drawing.text[place + line - 1..][..3].fill(b' ');
            }
        }
        drawing
    }

    /// Where in the text `cell` is, which must be drawn.
    pub fn place(&self, cell: Cell) -> usize {
        self.first + cell.row * self.strides.0 + cell.col * self.strides.1
    }

    /// Puts `symbol` on `cell`, if that is drawn.
    pub fn mark(&mut self, cell: Cell, symbol: u8) {
        if cell.row < self.size.0 && cell.col < self.size.1 {
            let place = self.place(cell);
            self.text[place] = symbol;
        }
    }
}

/// The cells of so many rows and columns, in reading order.
pub fn cells((rows, cols): (usize, usize)) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
}
