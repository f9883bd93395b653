//! A rectangle of walls and open cells, and the graph that it forms.

pub const WALL: u8 = b'0';
pub const OPEN: u8 = b'1';

/// Row, then column.
pub type Cell = (usize, usize);

#[derive(Clone)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// [`WALL`] or [`OPEN`], in row order.
    pub cells: Vec<u8>,
}

/// Vertices are the open cells, numbered from 1 in row order, as the peers' files want them.
pub struct Graph {
    pub vertices: u32,
    /// In row order, the smaller vertex first.
    pub edges: Vec<(u32, u32)>,
    pub ends: [u32; 2],
}

impl Grid {
    pub fn filled(rows: usize, cols: usize, value: u8) -> Self {
        Self { rows, cols, cells: vec![value; rows * cols] }
    }

    pub fn from_packed(text: &[u8]) -> Self {
        let lines: Vec<&[u8]> = text.trim_ascii_end().split(|&byte| byte == b'\n').collect();
        Self { rows: lines.len(), cols: lines[0].len(), cells: lines.concat() }
    }

    pub fn contains(&self, (row, col): Cell) -> bool {
        row < self.rows && col < self.cols
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.cells[self.index(cell)] == OPEN
    }

    pub fn set(&mut self, cell: Cell, value: u8) {
        let index = self.index(cell);
        self.cells[index] = value;
    }

    pub fn corners(&self) -> [Cell; 2] {
        [(0, 0), (self.rows - 1, self.cols - 1)]
    }

    /// The graph between `ends`, or else between the corners.
    pub fn graph(&self, ends: Option<[Cell; 2]>) -> Graph {
        let mut vertices = 0;
        let mut number = |&cell: &u8| {
            vertices += u32::from(cell == OPEN);
            vertices
        };
        let numbers: Vec<u32> = self.cells.iter().map(&mut number).collect();
        let vertex = |cell| numbers[self.index(cell)];
        let edges = (0..self.rows)
            .flat_map(|row| (0..self.cols).map(move |col| (row, col)))
            .flat_map(|(row, col)| [((row, col), (row, col + 1)), ((row, col), (row + 1, col))])
            .filter(|&(from, to)| self.is_open(from) && self.is_open(to))
            .map(|(from, to)| (vertex(from), vertex(to)))
            .collect();
        Graph { vertices, edges, ends: ends.unwrap_or(self.corners()).map(vertex) }
    }

    fn index(&self, (row, col): Cell) -> usize {
        row * self.cols + col
    }
}
