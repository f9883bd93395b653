//! A maze in text, with marks on some of its cells.
//!
//! ```text
//!     S . #       +---+---+
//!     # . .       | S     |      the second form, if there are thin walls
//!     . . E       +---+   +
//!                 |     E |
//!                 +---+---+
//! ```

use mazepaths::{Cell, Maze, Move, Path};

/// Whether a thin wall parts the open `cell` from an open neighbour towards `side`.
pub fn is_thin_wall(maze: &Maze, cell: Cell, side: Move) -> bool {
    maze.is_open(cell) && maze.is_open(cell.after(side)) && !maze.exits(cell).contains(side)
}

pub fn has_thin_walls(maze: &Maze) -> bool {
    let walled =
        |cell| is_thin_wall(maze, cell, Move::Down) || is_thin_wall(maze, cell, Move::Right);
    cells((maze.rows(), maze.cols())).any(walled)
}

/// How much room each cell gets.
#[derive(Clone, Copy)]
pub enum Pattern {
    Packed,
    Spaced,
    PackedRooms,
    Rooms,
}

impl Pattern {
    /// Spaced out, if that takes no more than `columns`.
    pub fn of(maze: &Maze, columns: usize) -> Self {
        match has_thin_walls(maze) {
            true if 4 * maze.cols() < columns => Self::Rooms,
            true => Self::PackedRooms,
            false if 2 * maze.cols() - 1 <= columns => Self::Spaced,
            false => Self::Packed,
        }
    }

    /// The rows and columns of cells that fit in so much text, and one of each at least.
    pub fn cells_within(self, lines: usize, columns: usize) -> (usize, usize) {
        let (rows, cols) = match self {
            Self::Packed => (lines, columns),
            Self::Spaced => (lines, columns.div_ceil(2)),
            Self::PackedRooms => (lines.saturating_sub(1) / 2, columns.saturating_sub(1) / 2),
            Self::Rooms => (lines.saturating_sub(1) / 2, columns.saturating_sub(1) / 4),
        };
        (rows.max(1), cols.max(1))
    }
}

/// ASCII lines of equal length, in which each cell has one byte.
pub struct Drawing {
    pub text: Vec<u8>,
    /// The rows and columns of the maze that are drawn.
    size: (usize, usize),
    /// The place of the first cell, and the distances to the next row and column.
    first: usize,
    strides: (usize, usize),
}

impl Drawing {
    /// So many rows and columns of the maze, from its top left.
    pub fn of(maze: &Maze, pattern: Pattern, size: (usize, usize)) -> Self {
        let symbol = |cell| if maze.is_open(cell) { b'.' } else { b'#' };
        match pattern {
            Pattern::Packed => Self::grid(size, 1, symbol),
            Pattern::Spaced => Self::grid(size, 2, symbol),
            Pattern::PackedRooms => Self::rooms(maze, size, 2),
            Pattern::Rooms => Self::rooms(maze, size, 4),
        }
    }

    /// A symbol for each cell, `pitch` columns apart.
    pub fn grid(size: (usize, usize), pitch: usize, symbol: impl Fn(Cell) -> u8) -> Self {
        let line = " ".repeat((size.1 - 1) * pitch + 1) + "\n";
        let text = line.repeat(size.0).into();
        let mut drawing = Self { text, size, first: 0, strides: (line.len(), pitch) };
        cells(size).for_each(|cell| drawing.mark(cell, symbol(cell)));
        drawing
    }

    fn rooms(maze: &Maze, size: (usize, usize), pitch: usize) -> Self {
        let (inside, half) = (pitch - 1, pitch / 2);
        let walls = format!("{:-<pitch$}", '+').repeat(size.1) + "+\n";
        let rooms = format!("|{:^inside$}", '#').repeat(size.1) + "|\n";
        let text = ((walls.clone() + &rooms).repeat(size.0) + &walls).into();
        let line = walls.len();
        let mut drawing = Self { text, size, first: line + half, strides: (2 * line, pitch) };
        for cell in cells(size).filter(|&cell| maze.is_open(cell)) {
            let (place, exits) = (drawing.place(cell), maze.exits(cell));
            drawing.text[place] = b' ';
            if exits.contains(Move::Right) {
                drawing.text[place + half] = b' ';
            }
            if exits.contains(Move::Down) {
                drawing.text[place + line + 1 - half..][..inside].fill(b' ');
            }
        }
        drawing
    }

    /// Where in the text `cell` is, which must be drawn.
    fn place(&self, cell: Cell) -> usize {
        self.first + cell.row * self.strides.0 + cell.col * self.strides.1
    }

    /// Calls `visit` with the place of each cell that `path` leaves and the move that it makes
    /// there, and returns the place where it ends. The whole path must be drawn.
    pub fn trace(&self, path: &Path, mut visit: impl FnMut(usize, Move)) -> usize {
        let (line, pitch) = (self.strides.0.cast_signed(), self.strides.1.cast_signed());
        let strides = Move::ALL.map(Move::offset).map(|(down, right)| down * line + right * pitch);
        path.moves().iter().fold(self.place(path.start()), |place, &step| {
            visit(place, step);
            place.wrapping_add_signed(strides[step as usize])
        })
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

#[test]
fn rooms_are_packed_where_they_would_be_too_wide() {
    let maze: Maze = "+--+--+\n|  |  |\n+  +  +\n|     |\n+--+--+".parse().unwrap();
    let drawn = |columns| Drawing::of(&maze, Pattern::of(&maze, columns), (2, 2)).text;
    assert_eq!(drawn(9), b"+---+---+\n|   |   |\n+   +   +\n|       |\n+---+---+\n");
    assert_eq!(drawn(8), b"+-+-+\n| | |\n+ + +\n|   |\n+-+-+\n");
}
